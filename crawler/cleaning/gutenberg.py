"""Find a book between Project Gutenberg's header and its licence."""

import re
from dataclasses import replace

from crawler.cleaning.lines import TextLine

# A marker's asterisks are gone where it was taken for a heading, or for bold type.
_START = re.compile(
    r"(?:^|\*+ ?)START OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"(?:[^*]{0,300}(?:\*+|$))?"
    # Until 2003 the licence came first, and was called the small print.
    r"|\*?END[* ]THE SMALL PRINT!.{0,60}(?:END\*?|$)"
)
_END = re.compile(
    r"(?:^|\*+ ?)(?:END OF (?:TH(?:E|IS) )?(?:\w+ )?PROJECT GUTENBERG|START: FULL LICENSE)"
    r"|^THE FULL PROJECT GUTENBERG.{0,3} LICENSE",
    re.IGNORECASE,
)
_OPENINGS = ("START", "END", "End of", "THE FULL")
_CREDIT = re.compile(
    r"(?:(?:This )?e-?(?:text|book) (?:was )?)?(?:produced|prepared|scanned|transcribed) "
    r"(?:by|from)|Credits?:|\[Portions of this header|\[Project Gutenberg is a TradeMark",
    re.IGNORECASE,
)
_MOST_CREDIT_LINES = 12


def without_licence(lines: list[TextLine]) -> list[TextLine]:
    """A file may hold several volumes, each with a header and a licence of its own."""
    books: list[TextLine] = []
    #: The lines since the last marker, or None inside a licence.
    stretch: list[TextLine] | None = []
    has_header = False
    for line in lines:
        text = line.text
        may_be_marker = "*" in text or text.startswith(_OPENINGS)
        if may_be_marker and (start := _START.search(text)):
            stretch, has_header = _rest(line, text[start.end() :]), True
        elif may_be_marker and (end := _END.search(text)):
            if stretch is not None:
                books += _without_credits(stretch + _rest(line, text[: end.start()]))
            stretch = None
        elif stretch is not None:
            stretch.append(line)
    return books + (_without_credits(stretch or []) if has_header else stretch or [])


def _rest(line: TextLine, text: str) -> list[TextLine]:
    """Where the line breaks were lost, a marker shares its line with the book."""
    return [replace(line, text=text.strip())] if text.strip() else []


def _without_credits(book: list[TextLine]) -> list[TextLine]:
    """A long title takes the marker onto a second line, and the volunteers' names follow it."""
    start = 1 if book and book[0].text.endswith("***") else 0
    while start < len(book) and _CREDIT.match(book[start].text):
        following = range(start + 1, min(len(book), start + _MOST_CREDIT_LINES))
        start = next((at for at in following if book[at].gap), start + 1)
    return book[start:]
