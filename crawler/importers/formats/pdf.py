"""Read a PDF's typeset pages as paragraphs and headings. Its pages are the locators."""

import logging
import pickle
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from crawler.cleaning import MAX_HEADING_CHARACTERS, Block
from crawler.cleaning.lines import ends_sentence
from crawler.cleaning.marks import tidy_line
from crawler.corpus.pages import Page
from crawler.errors import UserError
from crawler.files.opening import read_bytes
from crawler.importers.formats import typeset
from crawler.importers.formats.book import book_page
from crawler.importers.formats.typeset import Body, Leaf, Line
from crawler.people import name_key

logger = logging.getLogger(__name__)

_CHAPTER = re.compile(
    r"(?:Chapter|CHAPTER) (?:\d+|[IVXLC]+|[A-Z][A-Za-z-]+)(?:[.:]? [A-Z].{0,60})?"
)
# The dots that lead to a page's number in a table of contents.
_LEADER = re.compile(r"(?:\. ?){5}(?:\d+|[ivxl]+)$")
# Headings that no bookmark names rank below those that one does, the larger type first.
_UNLISTED_LEVEL = 10_000
_LISTED_PAGES = 12


def read_pdf(path: Path) -> Page:
    # -P keeps a folder of the user's that is called `crawler` from standing in for this one.
    command = [sys.executable, "-P", "-m", "crawler.importers.formats.pdf_lines"]
    reader = subprocess.run(command, input=read_bytes(path), capture_output=True)
    if reader.returncode:
        raise UserError(
            f"{path} is corrupt, or needs more memory or time than any book should. Get a new copy."
        )
    if isinstance(result := pickle.loads(reader.stdout), str):
        raise UserError(f"{path} {result}")
    title, leaves = result[0], [_tidied(leaf) for leaf in result[1]]
    pictures = sum(leaf.is_picture for leaf in leaves)
    if pictures > len(leaves) / 2 or not any(leaf.lines for leaf in leaves):
        bare = pictures or len(leaves)
        raise UserError(
            f"{path} has no text on {bare} of its {len(leaves)} pages, so it is probably scanned. "
            "Run OCR on it, and import the result."
        )
    if pictures:
        numbers = [str(number) for number, leaf in enumerate(leaves, 1) if leaf.is_picture]
        listed = ", ".join(numbers[:_LISTED_PAGES]) + (", …" if pictures > _LISTED_PAGES else "")
        logger.warning(
            f"{path}: {pictures} of its {len(leaves)} pages are pictures with no text, and were "
            f"not read ({listed}). If they are scans of its text, run OCR on it first."
        )
    return book_page(path, read_layout(leaves), title)


def _tidied(leaf: Leaf) -> Leaf:
    lines = (line._replace(text=tidy_line(line.text)) for line in leaf.lines)
    return leaf._replace(lines=[line for line in lines if line.text])


def read_layout(leaves: Sequence[Leaf]) -> Iterator[Block]:
    body = typeset.measure(leaves)
    margins = typeset.margins_of(leaves, body)
    pages = [
        typeset.without_notes([line for line in leaf.lines if line not in margin], body)
        for leaf, margin in zip(leaves, margins, strict=True)
    ]
    above: Line | None = None
    for leaf, lines, locator in zip(leaves, pages, typeset.locators(leaves, margins), strict=True):
        for number, item in enumerate(_with_headings(lines, leaf.bookmarks, body)):
            if isinstance(item, Block):
                yield item
                above = None
            else:
                runs_on = above is not None and not body.breaks(above, item, same_page=number > 0)
                yield Block(item.text, 0, locator, runs_on)
                above = item


def _with_headings(
    lines: list[Line], bookmarks: Sequence[tuple[int, str]], body: Body
) -> Iterator[Line | Block]:
    """A page's lines, with a `Block` in the place of each heading."""
    listed = {name_key(title): Block(title, level) for level, title in bookmarks}
    items: list[Line | Block] = []
    for line in _joined(lines, body):
        if _LEADER.search(line.text[-20:]):
            continue
        alone = not items or isinstance(items[-1], Block) or ends_sentence(items[-1].text)
        marked = line.bold or _CHAPTER.fullmatch(line.text)
        is_title = not ends_sentence(line.text) or len(line.text.split()) < 8
        is_heading = (body.is_large(line) and is_title) or (
            alone and marked and body.is_short(line) and not ends_sentence(line.text)
        )
        key = name_key(line.text) if listed else ""
        fits = (name for name in listed if name == key or (is_heading and key.endswith(name)))
        if name := next(fits, None):
            items.append(listed.pop(name))
        elif is_heading and len(line.text) <= MAX_HEADING_CHARACTERS:
            items.append(
                Block(line.text, max(20, _UNLISTED_LEVEL - round(min(line.size, 999) * 2)))
            )
        else:
            items.append(line)
    # A chapter starts with its page, even where the bookmark words its title in another way.
    yield from (heading for heading in listed.values() if heading.level == 1)
    yield from items


def _joined(lines: list[Line], body: Body) -> Iterator[Line]:
    """Lines, with a large heading that runs over several as one, and an initial with its word."""
    initial = ""
    for size, run in groupby(lines, lambda line: body.is_large(line) and line.size):
        first, *others = run
        if size and not others and re.fullmatch(r"\W?[A-Z]", first.text):
            initial = first.text
            continue
        if size:
            first, others = first._replace(text=" ".join(x.text for x in [first, *others])), []
        yield first._replace(text=initial + first.text) if first.text[0].islower() else first
        yield from others
        initial = ""
