"""Headings and paragraphs, and the one text with an outline that they make."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from crawler.corpus.pages import Outline

_WORD = re.compile(r"\w")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u200e\u200f\u2060\ufeff]")
# Mirrors of Wikipedia keep its citation marks as plain text.
_CITATION = re.compile(
    r"\[(?:\d{1,3}|(?<=\S\[)[a-z]|(?:note|nb) \d+|edit|[a-z ]{4,20} needed)\](?![a-z])"
)


class Block(NamedTuple):
    text: str
    #: 1 to 6 for a heading, and 0 for a paragraph.
    level: int = 0


def tidy(text: str) -> str:
    """One line of text, without citation marks or invisible characters."""
    if "[" in text:
        text = _CITATION.sub("", text)
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())


def assemble(blocks: Iterable[Block]) -> tuple[str, Outline]:
    """The paragraphs as one text, and the headings that each stretch of it stands under."""
    paragraphs = []
    sections = []
    headings: list[Block] = []
    offset, section = 0, ""
    for block in blocks:
        if block.level:
            headings = [*(above for above in headings if above.level < block.level), block]
        elif _WORD.search(block.text):
            path = " > ".join(heading.text for heading in headings)
            if path != section:
                sections.append((offset, path))
                section = path
            paragraphs.append(block.text)
            offset += len(block.text) + 2
    return "\n\n".join(paragraphs), tuple(sections)
