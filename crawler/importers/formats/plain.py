"""Read plain text and Markdown."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from crawler.corpus.headings import Heading, find_headings
from crawler.corpus.pages import Page
from crawler.files.opening import read_text
from crawler.importers.formats.prose import Prose, check_length
from crawler.importers.formats.wrapping import Hyphens, ends_sentence

MAX_MARKDOWN_CHARACTERS = 5_000_000

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_FOOTNOTE = re.compile(r"^\[\^[^\[\]\n]+\]:.*|\[\^[^\[\]\n]+\]", re.MULTILINE)
_GUTENBERG = re.compile(r"^\*\*\* ?(?:START|END) OF TH(?:E|IS) PROJECT GUTENBERG.*", re.MULTILINE)
# No editor wraps text wider than this, so a longer line is a whole paragraph.
_WIDEST_WRAP = 132


def read_plain(path: Path) -> Page:
    text = read_text(path)
    check_length(path, text.count("\n"))
    if len(parts := _GUTENBERG.split(text)) == 3:
        text = parts[1]
    prose, hyphens = Prose(path), Hyphens(text)
    start = 0
    for heading in [*find_headings(text), Heading(len(text), len(text), 0, "")]:
        for block in re.split(r"\n\s*\n", text[start : heading.start]):
            for paragraph in _paragraphs(block, hyphens):
                prose.add(paragraph)
        prose.heading(heading.level, heading.title)
        start = heading.end
    return prose.page()


def read_markdown(path: Path) -> Page:
    from markdown_it import MarkdownIt

    source = _FOOTNOTE.sub("", _FRONT_MATTER.sub("", read_text(path, MAX_MARKDOWN_CHARACTERS)))
    check_length(path, source.count("\n"))
    prose, hyphens = Prose(path), Hyphens(source)
    opening = ""
    # In a biography an indented paragraph is a quotation, and not code.
    for token in MarkdownIt().enable("table").disable("code").parse(source):
        if token.type != "inline":
            opening = token.tag
            continue
        text = "".join(
            "\n" if child.type.endswith("break") else child.content
            for child in token.children or []
            if child.type not in {"image", "html_inline"}
        )
        if opening == "p":
            for paragraph in _paragraphs(text, hyphens):
                prose.add(paragraph)
        elif opening.startswith("h"):
            prose.heading(int(opening[1]), text)
    return prose.page()


def _paragraphs(block: str, hyphens: Hyphens) -> Iterator[str]:
    """Join lines that were broken to fit a width, and leave apart those that were not."""
    lines = [line.strip() for line in block.splitlines()]
    width = max(map(len, lines), default=0)
    parts = lines[:1]
    for line, following in pairwise(lines):
        had_room = len(line) + len(following.partition(" ")[0]) < 0.8 * width
        ended = ends_sentence(line) and (had_room or width > _WIDEST_WRAP)
        if (ended or len(line) > _WIDEST_WRAP) and not following[:1].islower():
            yield " ".join(parts)
            parts = [following]
        else:
            parts[-1:] = hyphens.mend(parts[-1], following)
    yield " ".join(parts)
