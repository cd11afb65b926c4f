"""The last step of every format: from what a file holds to the text that a person would read."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawler.cleaning.gutenberg import without_licence
from crawler.cleaning.lines import Block as Block
from crawler.cleaning.lines import lines_of
from crawler.cleaning.paragraphs import paragraphs_of
from crawler.cleaning.running_heads import without_running_heads
from crawler.corpus.headings import find_headings
from crawler.corpus.passages import Outline

MAX_HEADING_CHARACTERS = 200

_GOES_ON = re.compile(r"[\s_*]*[a-z]")
_WORD = re.compile(r"[^\W_]")


class Prose(NamedTuple):
    #: Paragraphs of one line each, with a blank line between them and without the headings.
    text: str
    sections: Outline
    locators: Outline
    #: A first heading that stands above all the others, where the text was to have one.
    title: str = ""


def clean(blocks: Iterable[Block], *, titled: bool = False) -> Prose:
    """The prose in a text's blocks, with the headings and locators that each stretch is under."""
    lines = without_running_heads(without_licence(list(lines_of(blocks))))
    levels = [line.block.level for line in lines if line.block.level]
    title = ""
    if titled and len(levels) > 1 and 0 < lines[0].block.level < min(levels[1:]):
        title = lines.pop(0).text
    paragraphs = []
    sections, locators = [(0, "")], [(0, "")]
    headings: dict[int, str] = {}
    offset, section = 0, ""
    for paragraph in paragraphs_of(lines):
        texts = [line.text.replace("\xad", "") for line in paragraph]
        text = " ".join(texts)
        if level := paragraph[-1].block.level:
            headings = {above: heading for above, heading in headings.items() if above < level}
            headings[level] = text[:MAX_HEADING_CHARACTERS]
            section = " > ".join(headings.values())
        elif _WORD.search(text):
            if section != sections[-1][1]:
                sections.append((offset, section))
            for line, words in zip(paragraph, texts, strict=True):
                if line.block.locator != locators[-1][1]:
                    locators.append((offset, line.block.locator))
                offset += len(words) + 1
            paragraphs.append(text)
            offset += 1
    return Prose("\n\n".join(paragraphs), tuple(sections[1:]), tuple(locators[1:]), title)


def clean_text(text: str) -> str:
    """The prose in text that has no markup.

    >>> clean_text("He was _not_ im¬\\n\\n42  LIFE OF DAVY\\n\\npatient.")
    'He was not impatient.'
    """
    return clean(typed_blocks(text)).text


def typed_blocks(text: str) -> Iterator[Block]:
    """The blocks of text that has no markup: a text file, a table's cell or a pipe."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    start = 0
    for heading in find_headings(text):
        if _GOES_ON.match(text, heading.end) and not heading.title.isupper():
            continue
        yield Block(text[start : heading.start])
        yield Block(heading.title, heading.level)
        start = heading.end
    yield Block(text[start:])
