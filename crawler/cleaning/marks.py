"""Take out of a line what is printed in it but is not read: marks of notes, pages and italics."""

import re
import unicodedata

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]{0,20}m|"  # A terminal's colours.
    "[\x00-\x08\x0e-\x1b\x7f-\x9f\u034f\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
    r"|\xad(?=\S)|(?<!\w)\xad"
)
# UTF-8 that was once read as Windows-1252 or Mac Roman.
_GARBLED = re.compile(r"â€|‚Ä|[ÃÂ√][^\x00-\x7f]")
_TYPOGRAPHIC = re.compile("[\ufb00-\ufb06ſ¬¹²³⁰⁴-⁹†‡\u2010\u2011âÃÂ‚√]")
_LETTERS = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in [*range(0xFB00, 0xFB07), 0x17F]},
    **dict.fromkeys([0x2010, 0x2011], "-"),
}
_RAISED = re.compile(
    r"(?:(?<=[^\W\d]{3})|(?<=[.,;:!?”’\"')]))"
    r"(?:[¹²³⁰⁴-⁹]+|[†‡])(?:,[¹²³⁰⁴-⁹]+)*(?!\w)"
)
_BRACKETED = re.compile(
    r"\[(?:\^[^\[\]\s]{1,40}|\d{1,3}(?:[,–-] ?\d{1,3}){0,9}|[*†‡]|(?:note|nb) \d+|edit"
    r"|[a-z ]{4,20} needed|(?<=[^\s(\"“]\[)[A-Za-z])\](?![a-z])"
    r"|\[(?:[Pp]g|[Pp]age|p)\.? ?(?:\d{1,4}|[ivxlc]{1,7})\]|\[Illustration(?::[^\[\]]{0,999})?\]"
)
_STRANDED = re.compile(r" \0+(?=[.,;:!?])")
_BRACED_NUMBER = re.compile(r"\{\d{1,4}[a-z]?\}")
# Once its type is lost, a note's number is glued to the word or the stop before it.
_GLUED_NUMBER = re.compile(
    r"[1-9](?<=[a-z.,;!?”’\"].)(?:(?<=[a-z]{3}.)|(?<=[a-z]{3}[.,;!?].)"
    r"|(?<=[a-z]{2}[.,;!?][”’\"].))\d{0,2}(?=[.,;:]?(?: |$))"
)
_EMPHASIS = re.compile(
    r"(?<![\w*])(_{1,2}|\*{1,3})(?=[^\W_]|[*_“\"‘'])([^_*]{0,999}[^\s_*])\1(?![\w*])"
)
# Italics that run over a paragraph's end, or cover a part of a word: _un_kind.
_UNDERSCORE = re.compile(r"(?<![\w/@])_([^\W_]+)_|(?<![\w/@])_(?=[^\W_])|(?<=[^\s_])_(?!\w)")
_ASTERISK = re.compile(r"(?<=[a-z]{3})([.,;]?)\*(?=[.,;]?(?: |$))")
_NOTE_MARK = re.compile(
    r"[\[({]?(?:(?:note |fn? ?)?\d{1,4}[a-z]?|[*†‡§]{1,3}|(?P<letter>[A-Za-z]|[ivx]{2,5}))"
    r"(?: ?[,–-] ?\d{1,3})*,?[\])}]?"
)
_LONGEST_ABBREVIATION = 2


def tidy(text: str) -> str:
    """Text on one line, as it is read aloud.

    >>> tidy("He was _not_  self\\xadish,[3] but diﬃdent.²")
    'He was not selfish, but diffident.'
    """
    return tidy_line(text).replace("\xad", "")


def tidy_line(text: str) -> str:
    """`tidy`, but a soft hyphen stays where the rest of its word is yet to be found."""
    if not text.isascii():
        text = _plain_letters(text)
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", text).split())
    if "[" in text:
        text = _STRANDED.sub("", _BRACKETED.sub("\0", text)).replace("\0", "")
    if "{" in text:
        text = _BRACED_NUMBER.sub("", text)
    if "_" in text or "*" in text:
        text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))
        text = _ASTERISK.sub(r"\1", _UNDERSCORE.sub(r"\1", text))
    text = _GLUED_NUMBER.sub(_unless_in_a_name, text)
    return " ".join(text.split()) if "  " in text else text.strip()


def _unless_in_a_name(number: re.Match[str]) -> str:
    word = number.string[max(0, number.start() - 40) : number.start()].rpartition(" ")[2]
    return number[0] if word[-1].isalpha() and not word.islower() else ""


def _plain_letters(text: str) -> str:
    """Ligatures as their letters, accents composed, and OCR's hyphen as a soft one."""
    if _TYPOGRAPHIC.search(text):
        if _GARBLED.search(text):
            from ftfy import fix_encoding

            text = fix_encoding(text)
        text = re.sub(r"(?<=\w) ?¬", "\xad", _RAISED.sub("", text.translate(_LETTERS)))
    return unicodedata.normalize("NFC", text)


def is_note_mark(raised: str, before: str) -> bool:
    """Whether raised type points to a note, given the text before it. In "19th" it does not."""
    found = _NOTE_MARK.fullmatch(raised.strip())
    if not found or not found["letter"] or found["letter"] != raised.strip():
        return bool(found)
    # Old abbreviations raise their last letter: Mr, ye, 2d.
    word = re.split(r"[^\w.,;]", before[-9:])[-1]
    return len(word) > _LONGEST_ABBREVIATION and not word.isdigit()
