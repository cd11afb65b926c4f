"""Assemble a file's paragraphs into a page, noting where a reader finds each."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from crawler.corpus.pages import Page
from crawler.errors import UserError
from crawler.extraction.prose import Block, assemble, tidy
from crawler.files.opening import file_name

MAX_HEADING_CHARACTERS = 200
#: Ten thousand full pages.
MAX_LINES = 500_000

_LIGATURE = re.compile("[\ufb00-\ufb06]")


def as_read(text: str) -> str:
    """Text on one line, with its ligatures as the letters that they stand for."""
    if not text.isascii():
        text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = unicodedata.normalize("NFC", text)
    return tidy(text)


def check_length(path: Path, lines: int) -> None:
    if lines > MAX_LINES:
        raise UserError(f"{path} has over {MAX_LINES:,} lines or paragraphs. Split it.")


class Prose:
    """A text under construction. A heading or a locator applies to what is added after it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._count = 0
        self.locator = ""
        #: Each block's level, and its runs of text with their locators.
        self._blocks: list[tuple[int, list[tuple[str, str]]]] = []

    def heading(self, level: int, title: str) -> None:
        self._count_one()
        if title := as_read(title)[:MAX_HEADING_CHARACTERS]:
            self._blocks.append((level, [(title, "")]))

    def add(self, text: str, *, runs_on: bool = False) -> None:
        """Start a paragraph, or go on with the last one."""
        self._count_one()
        if text := as_read(text):
            if not runs_on or not self._blocks or self._blocks[-1][0]:
                self._blocks.append((0, []))
            self._blocks[-1][1].append((text, self.locator))

    def page(self, title: str = "", dated: str | None = None) -> Page:
        blocks = [Block(" ".join(text for text, _ in runs), level) for level, runs in self._blocks]
        levels = [block.level for block in blocks if block.level]
        # A first heading that stands above all the others is the title, and no section.
        titled = len(levels) > 1 and 0 < blocks[0].level < min(levels[1:])
        text, sections = assemble(blocks[1:] if titled else blocks)
        return Page(
            file_name(self._path),
            text,
            file_name(self._path),
            tidy(title) or (blocks[0].text if titled else ""),
            sections=sections,
            locators=tuple(self._locators(blocks, text + "\n\n")),
            dated=dated,
        )

    def _count_one(self) -> None:
        self._count += 1
        check_length(self._path, self._count)

    def _locators(self, blocks: list[Block], text: str) -> Iterator[tuple[int, str]]:
        offset, last = 0, ""
        for block, (_, runs) in zip(blocks, self._blocks, strict=True):
            # Headings, and rows of asterisks, are not in the text.
            if block.level or not text.startswith(block.text + "\n\n", offset):
                continue
            for run, locator in runs:
                if locator != last:
                    yield offset, locator
                    last = locator
                offset += len(run) + 1
            offset += 1
