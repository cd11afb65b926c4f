"""Prose from MediaWiki's markup, in time that grows only with the text's length."""

import calendar
import html
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from crawler.cleaning import Block
from crawler.cleaning.marks import is_note_mark
from crawler.extraction.mediawiki import EMPTY_BRACKETS, without_appendices

MAX_NESTING = 40

_SILENT = re.compile(
    r"<(?:!--|(ref|references|gallery|math|chem|score|timeline|imagemap|graph|mapframe|source"
    r"|syntaxhighlight|pre|hiero|table|includeonly|s|del|strike"
    r"|(?:span|div)(?=[^<>]*(?:display: ?none|line-through)))\b[^<>]*>)",
    re.IGNORECASE,
)
# Most links hold no other markup, and one pass over those is quicker than the stack.
_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]{}|:\n]*+\|)?+([^\[\]{}|:\n]*+)\]\]")
_BRACKET = re.compile(r"(\{\{|\}\}|\[\[|\]\](?!\](?!\])))")
_OPENERS = {"}}": "{{", "]]": "[["}
_UNSEEN_LINK = re.compile(
    r"\s*(?:(?i:file|image|category|media)\s*|[a-z]{2,3}(?:-[a-z-]+)?|simple):"
)
_ARGUMENT = re.compile(r"\{([\w|]+)\}")
_WEB_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
_BREAK = re.compile(r"</?(?:blockquote|p|div|poem|center)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<br\b[^<>]*>()|</?[a-z][a-z0-9]*+(?:\s[^<>]*|/)?>", re.IGNORECASE)
_RAISED = re.compile(r"(?<=(...))<sup>([^<>]{1,20})</sup>")
_SENTENCE_SO_FAR = re.compile(r"\S ['\"“]*\Z")
_SENTENCE_GOES_ON = re.compile(r" [a-z]")
_WORDS = re.compile(r"[A-Za-z]?[a-z][^\d{}/_]*")
_SENTENCE = re.compile(r"[a-z] [a-z]+ \S.{0,2000}?[.!?][\"”']*(?:\s|$)")
_POINTER = re.compile(r":+\s*''.*''\s*$")
_SHORTEST_QUOTATION = 15


def blocks(source: str) -> Iterator[Block]:
    """Headings and paragraphs, without notes, tables, lists, captions and appendices."""
    return without_appendices(_blocks(source))


def _blocks(source: str) -> Iterator[Block]:
    text = _expanded(_PLAIN_LINK.sub(r"\1", without_notes(source)))
    text = _BREAK.sub("\n\n", _WEB_LINK.sub(r"\1", text))
    paragraph: list[str] = []
    tables = 0
    for line in [*map(str.strip, text.split("\n")), ""]:
        level = min(len(line) - len(line.lstrip("=")), len(line) - len(line.rstrip("=")), 6)
        tables = 0 if level else tables + line.lstrip(":").startswith("{|")
        if line and not (
            level or tables or line.startswith(("*", "#", ":", ";", "|", "!", "----"))
        ):
            paragraph.append(line)
            continue
        if paragraph:
            yield Block(_plain(" ".join(paragraph)))
        paragraph = []
        if level:
            yield Block(_plain(line.strip("=")), level)
        elif tables:
            tables -= line.startswith("|}")
        elif _is_quotation(line):
            yield Block(_plain(line.lstrip(":")))


def without_notes(source: str) -> str:
    """Markup without its comments, its footnotes and the tags whose contents are not prose."""
    kept = []
    at = 0
    unclosed = set()
    while found := _SILENT.search(source, at):
        kept.append(source[at : found.start()])
        at = found.end()
        tag = (found[1] or "").lower()
        if found[0].endswith("/>") or tag in unclosed:
            continue
        if end := _closer(tag).search(source, at):
            at = end.end()
        else:
            unclosed.add(tag)
    return "".join([*kept, source[at:]])


@cache
def _closer(tag: str) -> re.Pattern[str]:
    return re.compile(rf"</{tag}\s*>" if tag else "-->", re.IGNORECASE)


def _expanded(source: str) -> str:
    """Replace templates and links, from the inside out, with the words that they show."""
    stack: list[tuple[str, list[str]]] = [("", [])]
    tokens = _BRACKET.split(source)
    for at, token in enumerate(tokens):
        if token in ("{{", "[["):
            if len(stack) <= MAX_NESTING:
                stack.append((token, []))
        elif token not in _OPENERS:
            stack[-1][1].append(token)
        elif any(opener == _OPENERS[token] for opener, _ in reversed(stack)):
            opener, inside = "", ""
            while opener != _OPENERS[token]:
                opener, parts = stack.pop()
                inside = "".join(parts) + inside
            if opener == "{{":
                shown = _template(inside, stack[-1][1][-3:], tokens[at + 1])
            else:
                shown = _link(inside)
            stack[-1][1].append(shown.replace("|", "&#124;").replace("=", "&#61;"))
    return "".join(part for _, parts in stack for part in parts)


def _link(inside: str) -> str:
    target, _, label = inside.partition("|")
    unseen = _UNSEEN_LINK.match(target) and not (
        label and target[0].islower() and "." not in target
    )
    return "" if unseen else label or target.lstrip(":")


def _template(inside: str, before: list[str], after: str) -> str:
    name, *given = re.sub(r"(?i)^formatnum:", "formatnum|", inside).split("|")
    form = _form(name.strip().lower().replace("_", " ")[:60])
    if form == "" or not (form or given):
        return ""
    unnamed = [argument.strip() for argument in given if "=" not in argument]
    arguments = {str(number): value for number, value in enumerate(unnamed, 1)}
    for key, equals, value in (argument.partition("=") for argument in given):
        if equals:
            arguments[key.strip()] = value.strip()
    if form is None:
        return _wrapped_words(arguments, unnamed, _is_in_sentence(before, after))
    year, month, day = [*unnamed, "", "", ""][:3]
    if re.fullmatch(r"0?[1-9]|1[0-2]", month):
        arguments["date"] = f"{day.lstrip('0')} {calendar.month_name[int(month)]} {year}".strip()
    else:
        arguments["date"] = year
    return _ARGUMENT.sub(
        lambda keys: next(filter(None, map(arguments.get, keys[1].split("|"))), ""), form
    )


def _is_in_sentence(before: list[str], after: str) -> bool:
    ending = "".join(part[-2:] for part in before)
    opens = not ending.strip() or ending.endswith(". ")
    return bool(_SENTENCE_GOES_ON.match(after) if opens else _SENTENCE_SO_FAR.search(ending))


def _wrapped_words(arguments: dict[str, str], unnamed: list[str], in_sentence: bool) -> str:
    """What an unknown template shows: an argument that is prose, or fills a gap in a sentence."""
    if named := next(filter(None, map(arguments.get, ("text", "quote", "content"))), ""):
        return named
    last = unnamed[-1] if unnamed else arguments.get("1", "")
    if in_sentence and len(unnamed) <= 2 and _WORDS.fullmatch(last):
        return last
    longest = max([last, *unnamed], key=len)
    return longest if _SENTENCE.search(longest) else ""


def _form(name: str) -> str | None:
    exact, prefixes = _forms()
    if name in exact or not name.startswith(prefixes):
        return exact.get(name)
    return next(exact[prefix + "*"] for prefix in prefixes if name.startswith(prefix))


@cache
def _forms() -> tuple[dict[str, str], tuple[str, ...]]:
    forms = tomllib.loads(files(__package__).joinpath("templates.toml").read_text("utf-8"))
    return forms, tuple(name[:-1] for name in forms if name.endswith("*"))


def _is_quotation(line: str) -> bool:
    """Old articles indent quotations, and also pointers to other articles, in italics."""
    return line[:1] == ":" and not _POINTER.match(line) and line.count(" ") >= _SHORTEST_QUOTATION


def _plain(text: str) -> str:
    if "<" in text:
        text = _RAISED.sub(lambda up: "" if is_note_mark(up[2], up[1]) else up[0], text)
        text = _TAG.sub(lambda tag: "" if tag[1] is None else " ", text)
    text = text.replace("'''''", "").replace("'''", "").replace("''", "")
    if "__" in text:
        text = re.sub(r"__[A-Z]+__", "", text)
    text = html.unescape(text)
    return EMPTY_BRACKETS.sub("", " ".join(text.split())) if "(" in text else text
