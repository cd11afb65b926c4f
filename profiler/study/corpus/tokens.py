"""Split social text into lower-case tokens. No token holds a space."""

import html
import re
import unicodedata

import regex

#: These stand for every address, since each one is rare and may identify its author.
URL, EMAIL = "<url>", "<email>"

_ENTITY = re.compile(r"&#?\w{2,8};")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufe0e\ufe0f\ufeff]")
_ADDRESS = re.compile(
    r"""(?:https?://|\bwww\.) [^\s<>"]* [^\s<>".,;:!?)\]']
      | (?<![\w.+-]) (?P<mailbox>[\w.+-]{1,64}) @ [\w-]{1,63} (?:\.[\w-]{1,63}){0,5} \.[a-z]{2,24}\b
    """,
    re.VERBOSE,
)
_DOTS = re.compile(r"\.\.+")
_TOKEN = regex.compile(
    r"""
      [a-z]++ (?![^\s,!?")])                                # the common case, first for speed
    | \n | <url> | <email>
    | (?:\p{L}\.){2,8} (?![\w.])                            # u.s.
    | [<>]?[:;=]['^o-]?(?:[)(\]\[/\\|*]|[dpos3](?!\w))      # :-)  ;p  >:(
    | (?<!\S)[(\[]-?[:;=](?!\w) | </?3+(?!\d)               # (:  <3
    | [\^>;*@-]_+[\^<;*@-] | [\^>-]\.[\^<-] | \^-?\^        # ^_^  >.<
    | [\p{Han}\p{Hiragana}]                                 # scripts without spaces
    | [#@]\w+                                               # hashtags and handles
    | \d+(?:[.,:/]\d+)+                                     # 3.14  10:30
    | [\w--\p{Han}\p{Hiragana}]+ (?:['&-]\w+)*              # don't  well-read  r&b
    | \.\.\. | --+
    | (?=[^\s\p{Cc}])\X                                      # a mark, or a whole emoji
    """,
    regex.VERBOSE | regex.VERSION1,
)


def tokenize(text: str) -> list[str]:
    """
    >>> tokenize("Can’t wait :-) #Friday www.example.org")
    ["can't", 'wait', ':-)', '#friday', '<url>']
    """
    return split_lines(" ".join(normalize(text).split()))


def normalize(text: str) -> str:
    """Lower case, with HTML's entities resolved and one spelling of accents and apostrophes."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text.replace("´", "'")))
        text = text.replace("’", "'").replace("‘", "'").replace("“", '"').replace("”", '"')
    return text.lower()


def split_lines(normalized: str) -> list[str]:
    """The tokens of normalised text, and each line break as a token of its own."""
    lines = [
        _ADDRESS.sub(_placeholder, line) if "@" in line or "//" in line or "www." in line else line
        for line in _DOTS.sub("...", normalized).split("\n")
    ]
    tokens: list[str] = _TOKEN.findall("\n".join(lines))
    return tokens


def _placeholder(address: re.Match[str]) -> str:
    return f" {EMAIL if address['mailbox'] else URL} "
