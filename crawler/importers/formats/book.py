"""Make a page of the blocks that a reader has found in a file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml.html import HtmlElement

from crawler.cleaning import Block, clean
from crawler.cleaning.marks import tidy
from crawler.corpus.pages import Page
from crawler.errors import UserError
from crawler.extraction.document import MAX_TAGS
from crawler.extraction.markup import parse_tolerantly
from crawler.files.opening import file_name

#: Ten thousand full pages.
MAX_LINES = 500_000


def book_page(
    path: Path, blocks: Iterable[Block], title: str = "", dated: str | None = None
) -> Page:
    prose = clean(_limited(path, blocks), titled=True)
    return Page(
        file_name(path),
        prose.text,
        file_name(path),
        tidy(title) or prose.title,
        sections=prose.sections,
        locators=prose.locators,
        dated=dated,
    )


def book_tree(path: Path, html: str) -> HtmlElement:
    if html.count("<") > MAX_TAGS:
        raise UserError(f"{path} has over {MAX_TAGS:,} tags in one part. Split it.")
    return parse_tolerantly(html)


def check_length(path: Path, lines: int) -> None:
    if lines > MAX_LINES:
        raise UserError(f"{path} has over {MAX_LINES:,} lines or paragraphs. Split it.")


def _limited(path: Path, blocks: Iterable[Block]) -> Iterator[Block]:
    lines = 0
    for block in blocks:
        lines += 1 + block.text.count("\n")
        check_length(path, lines)
        yield block
