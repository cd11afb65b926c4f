"""What a reader hands to the cleaning step, and the lines that it is made of."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from crawler.cleaning.marks import tidy_line

_SENTENCE_END = re.compile(r"""[.!?…:][)\]"'”’]*$""")


class Block(NamedTuple):
    """A heading, or a stretch of text with the line breaks that a reader would see in it."""

    text: str
    #: From 1 for a heading, and 0 for prose.
    level: int = 0
    #: Where a reader finds it: ``p. 12``, or a chapter.
    locator: str = ""
    #: Whether the format shows that it goes on with the paragraph before it.
    runs_on: bool = False


@dataclass(slots=True)
class TextLine:
    text: str
    block: Block
    #: The blank lines above it. A new block counts as one.
    gap: int
    runs_on: bool = False
    #: Whether it is the first of a printed page.
    opens_page: bool = False


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-8:]))


def is_unfinished(line: str) -> bool:
    """Whether a line stops where no sentence, title or entry of a list would."""
    last = line[-1]
    return (last in "-\xad" and line[-2:-1].isalpha()) or (
        (last.islower() or last == ",") and line.count(" ") > 1
    )


def lines_of(blocks: Iterable[Block]) -> Iterator[TextLine]:
    """The lines that are not blank, each tidied but for a soft hyphen that breaks a word."""
    gap, opens_page = 0, False
    for block in blocks:
        gap, runs_on = 0 if block.runs_on else gap + 1, block.runs_on
        for raw in [block.text] if block.level else block.text.split("\n"):
            for number, part in enumerate(raw.split("\f")):
                opens_page = opens_page or number > 0
                if text := part and tidy_line(part):
                    yield TextLine(text, block, gap, runs_on, opens_page)
                    gap, runs_on, opens_page = -1, False, False
            gap += 1
