"""Read the date of a source."""

import re
from datetime import date, datetime

from crawler.errors import UserError

_ISO = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ]\d.*)?)?)?", re.ASCII)
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})(?: \d.*)?", re.ASCII)
_IN_WORDS = {"%d %B %Y": 10, "%d %b %Y": 10, "%B %d %Y": 10, "%b %d %Y": 10, "%B %Y": 7, "%b %Y": 7}


def iso_date(text: str, place: str) -> str:
    """``1852``, ``1852-11`` or ``1852-11-27``: as much of the date as the text gives."""
    # pandas makes decimals of a column of years that has a gap.
    readings = _readings(text.strip().removesuffix(".0"))
    if len(readings) == 1:
        return readings[0]
    if readings:
        raise UserError(f'{place}: "{text}" could be {" or ".join(readings)}. Write it that way.')
    raise UserError(f'{place}: "{text[:40]}" is not a date. Write 1852, 1852-11 or 1852-11-27.')


def stated_date(text: str) -> str | None:
    """The date in a file's metadata, if it can be read."""
    readings = _readings(text.strip())
    return readings[0] if len(readings) == 1 else None


def _readings(text: str) -> list[str]:
    if found := _ISO.fullmatch(text):
        return _valid(*filter(None, found.groups()))
    if found := _DAY_AND_MONTH.fullmatch(text):
        first, mark, second, year = found.groups()
        # With dots, the day comes first everywhere.
        month_first = [] if mark == "." else _valid(year, first, second)
        return sorted({*_valid(year, second, first), *month_first})
    words = " ".join(re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)", "", text)))
    for form, length in _IN_WORDS.items():
        try:
            return [datetime.strptime(words, form).date().isoformat()[:length]]
        except ValueError:
            continue
    return []


def _valid(year: str, month: str = "", day: str = "") -> list[str]:
    """The date in ISO form, as precise as it was given, if the calendar has it."""
    try:
        full = date(int(year), int(month or 1), int(day or 1)).isoformat()
    except ValueError:
        return []
    return [full if day else full[:7] if month else full[:4]]
