"""Read a PDF's lines of type, with their places on the page.

This runs as a process of its own, from standard input to a pickle on standard output, since PDFium
has no limit on what a page may unpack to and ends the program when memory runs out.
"""

import ctypes
import math
import pickle
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from crawler.errors import UserError
from crawler.files.opening import MAX_TEXT_CHARACTERS
from crawler.importers.formats.typeset import Leaf, Line

MAX_PAGES = 10_000
#: Beyond the file's own size.
MAX_MEMORY_BYTES = 1_000_000_000
MAX_SECONDS = 300

# PDFium joins a line that ends in a hyphen to the next, and leaves one of these in its place.
_LINE = re.compile("([^\r\n\x02\ufffe]+)([\x02\ufffe]?)")
_WORD = re.compile(r"\S+")
_NUMBER = re.compile(r"(?<=[^\s\d]) ?\d{1,3}(?:[,–]\d{1,3})*\b")
_RAISED_SIZE = 0.85
_LONGEST_HEADING = 80


def main() -> None:
    """Write the title and the leaves, or the rest of a message that starts with the file's name."""
    data = sys.stdin.buffer.read()
    _limit_resources(len(data))
    result: tuple[str, list[Leaf]] | str
    try:
        with pdfium.PdfDocument(data) as document:
            result = document.get_metadata_value("Title"), list(_leaves(document))
    except UserError as error:
        result = str(error)
    except pdfium.PdfiumError as error:
        result = "is corrupt, or is not a PDF. Get a new copy."
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            result = "is encrypted. Save a copy without the password."
    pickle.dump(result, sys.stdout.buffer)


def _limit_resources(size: int) -> None:
    # Windows has no such limits, and one that is lower already cannot be raised.
    with suppress(ImportError):
        from resource import RLIMIT_CORE, RLIMIT_CPU, RLIMIT_DATA, setrlimit

        limits = {RLIMIT_CORE: 0, RLIMIT_CPU: MAX_SECONDS, RLIMIT_DATA: MAX_MEMORY_BYTES + size}
        for kind, limit in limits.items():
            with suppress(ValueError):
                setrlimit(kind, (limit, limit))


def _leaves(document: pdfium.PdfDocument) -> Iterator[Leaf]:
    if len(document) > MAX_PAGES:
        raise UserError(f"has over {MAX_PAGES:,} pages. Split it.")
    bookmarks = defaultdict(list)
    for bookmark in document.get_toc():
        if target := bookmark.get_dest():
            bookmarks[target.get_index()].append((bookmark.level + 1, bookmark.get_title()))
    characters = 0
    for index, page in enumerate(document):
        text = page.get_textpage()
        if (characters := characters + text.count_chars()) > MAX_TEXT_CHARACTERS:
            raise UserError(f"has over {MAX_TEXT_CHARACTERS:,} characters. Split it.")
        lines = list(_lines(text))
        # A scanner or a library may stamp a line of real text on each picture.
        is_picture = sum(len(line.text) for line in lines) < 30 and any(
            page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
        )
        yield Leaf(lines, document.get_page_label(index), bookmarks[index], is_picture)
        page.close()


def _lines(page: pdfium.PdfTextPage) -> Iterator[Line]:
    whole = page.get_text_range(errors="replace")
    # PDFium counts in UTF-16, where a character beyond U+FFFF is two.
    units = re.sub("[\U00010000-\U0010ffff]", "??", whole)
    for found, place in zip(_LINE.finditer(whole), _LINE.finditer(units), strict=True):
        if not found[1].strip():
            continue
        words = [word.span() for word in _WORD.finditer(units, *place.span(1))]
        # A note's mark or a large initial may stand at either end, so type is measured between.
        first, middle, last = (
            raw.FPDFText_GetCharIndexFromTextIndex(page.raw, at)
            for at in (words[0][0], words[len(words) // 2][0], words[-1][1] - 1)
        )
        size = _size(page, middle)
        text = _without_note_marks(page, found[1], place.start(1), size).strip()
        yield Line(
            f"{text}-" if found[2] else text,
            left=_origin(page, first)[0],
            right=_origin(page, last)[0],
            y=_origin(page, middle)[1],
            size=size,
            bold=len(text) <= _LONGEST_HEADING and _is_bold(page, first) and _is_bold(page, last),
        )


def _without_note_marks(page: pdfium.PdfTextPage, line: str, start: int, size: float) -> str:
    """A number in small type inside a line points to a note."""

    def shown(number: re.Match[str]) -> str:
        index = raw.FPDFText_GetCharIndexFromTextIndex(page.raw, start + number.end() - 1)
        return "" if _size(page, index) < _RAISED_SIZE * size else number[0]

    return _NUMBER.sub(shown, line)


def _origin(page: pdfium.PdfTextPage, index: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(page.raw, index, x, y)
    return x.value, y.value


def _size(page: pdfium.PdfTextPage, index: int) -> float:
    # Many programs set all type at one point, and scale it with the matrix.
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(page.raw, index, matrix)
    size: float = raw.FPDFText_GetFontSize(page.raw, index)
    return round(abs(size) * math.hypot(matrix.c, matrix.d), 1)


def _is_bold(page: pdfium.PdfTextPage, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(page.raw, index, name, len(name), None)
    return b"bold" in name.value.lower()


if __name__ == "__main__":
    main()
