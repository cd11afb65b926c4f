"""Read tables as people save them: delimited text, workbooks and JSON.

The header is the first row that names the columns asked for. That one rule finds the
separator, and passes over titles and notes above the table.
"""

import csv
import logging
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from crawler.errors import UserError
from crawler.files.lines import Lines, as_text
from crawler.files.opening import extension, open_text

logger = logging.getLogger(__name__)

WORKBOOKS = frozenset({".xlsx", ".xlsm", ".xls", ".ods"})
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", ".", "-", "–", "—", "?"})

_HEADER_ROWS = 50
_LONGEST_HEADER = 1000
_SEPARATORS = ",;\t|"
# The apostrophe that keeps a spreadsheet from reading a cell as a formula.
_GUARDED = frozenset({"'=", "'+", "'-", "'@"})
_TOTALS = frozenset({"Total", "Totals", "TOTAL", "Total:", "Grand Total"})
_WIDE = str.maketrans("．，－＋％", ".,-+%")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")

Columns = Sequence[str | tuple[str, ...]]
_Records = Iterator[tuple[int, list[str]]]


class NoHeaderError(UserError):
    """A file lacks the columns that were asked for."""


@dataclass(frozen=True, slots=True)
class Row:
    """One row's cells, trimmed, under their `column_key`. An absent cell reads as empty."""

    path: Path
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def place(self) -> str:
        return f"{self.path} line {self.line}"

    def number(self, column: str) -> float | None:
        """The cell as a number, or None where it is missing."""
        try:
            return parse_number(self[column])
        except ValueError as error:
            raise UserError(f"{self.place}: {column} {error}") from None


def column_key(header: str) -> str:
    """``emotional_stability`` for ``Emotional Stability``."""
    header = unicodedata.normalize("NFKC", header).replace("\ufeff", "")
    return re.sub(r"[\s_-]+", "_", header.strip().casefold())


def parse_number(text: str) -> float | None:
    """Read a number with a decimal point or comma, or a percentage. None if it is missing."""
    if text.strip().casefold() in MISSING:
        return None
    digits = re.sub(
        r"(?<=\d)[\s'’](?=\d{3})|(?<!\s)\s+(?=%)", "", text.strip().translate(_WIDE)
    ).replace("−", "-")
    digits, scale = (digits[:-1], 100) if digits.endswith("%") else (digits, 1)
    if _THOUSANDS.fullmatch(digits):
        if digits.count(",") == 1 and "." not in digits:
            raise ValueError(
                f'"{text}" could be {digits.replace(",", "")} or {digits.replace(",", ".")}. '
                "Write it one of those ways."
            )
        digits = digits.replace(",", "")
    elif "." in digits.partition(",")[0] and "," in digits:
        digits = digits.replace(".", "")
    try:
        value = float(digits.replace(",", ".")) if "_" not in digits else math.nan
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f'"{text[:40]}" is not a number. Correct it or leave it empty.')
    return value / scale


def read_table(path: Path, required: Columns) -> Iterator[Row]:
    """Stream a table's rows.

    An item of `required` is a column's key, or a tuple of keys that mean the same. Rows hold
    such a column under the tuple's first key, whichever the file uses.
    """
    wanted = [(names,) if isinstance(names, str) else names for names in required]
    if extension(path) in WORKBOOKS:
        from crawler.files.workbooks import read_sheets

        sheets = ((list(map(as_text, row)) for row in sheet) for sheet in read_sheets(path))
        yield from _rows(path, (enumerate(sheet, 1) for sheet in sheets), wanted)
        return
    with open_text(path) as stream:
        lines = Lines(path, stream, _HEADER_ROWS)
        if lines.are_json():
            yield from _json_rows(path, lines.objects(), wanted)
        else:
            separator = max(_SEPARATORS, key=lambda mark: _header_width(lines.head, mark, wanted))
            yield from _rows(path, [lines.cells(separator)], wanted)


def _keys(header: Iterable[str], wanted: list[tuple[str, ...]]) -> list[str] | None:
    """The column keys of a header, or None if it lacks a wanted column."""
    keys = [column_key(cell[:_LONGEST_HEADER]) for cell in header]
    for names in wanted:
        name = next((name for name in names if name in keys), None)
        if name is None:
            return None
        keys[keys.index(name)] = names[0]
    return keys


def _header_width(head: list[str], separator: str, wanted: list[tuple[str, ...]]) -> int:
    for line in head:
        cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])
        if _keys(cells, wanted):
            return len(cells)
    return 0


def _rows(path: Path, sheets: Iterable[_Records], wanted: list[tuple[str, ...]]) -> Iterator[Row]:
    seen: list[str] = []
    read = 0
    for sheet, records in enumerate(sheets, 1):
        for _, header in islice(records, _HEADER_ROWS):
            if keys := _keys(header, wanted):
                if read:
                    logger.warning(
                        f"{path}: only sheet {read} was read, though sheet {sheet} has the columns "
                        "too. To read that one, save it as a file of its own."
                    )
                else:
                    read = sheet
                    yield from _body(path, header, keys, records)
                break
            seen = max(seen, header, key=lambda cells: sum(map(bool, cells)))
    if not read:
        raise _no_header(str(path), seen, wanted)


def _body(path: Path, header: list[str], keys: list[str], records: _Records) -> Iterator[Row]:
    if twice := [key for key, count in Counter(keys).items() if key and count > 1]:
        raise UserError(f'{path} has two columns called "{twice[0]}". Rename or remove one.')
    width, unnamed = len(keys), "" in keys
    # A row of totals is passed over only if it proves to be the last.
    totals = None
    for line, cells in records:
        values = [cell[1:].strip() if cell[:2] in _GUARDED else cell.strip() for cell in cells]
        if not any(values) or cells == header:
            continue
        if len(values) != width:
            if any(values[width:]):
                raise UserError(
                    f"{path} line {line} has {len(values)} cells, and the header has {width}. "
                    "Put quotation marks around a cell that contains the separator."
                )
            values += [""] * (width - len(values))
        row = Row(path, line, dict(zip(keys, values, strict=False)))
        if unnamed:
            del row.cells[""]
        if totals:
            yield totals
        totals = row if values[0] in _TOTALS else None
        if not totals:
            yield row


def _json_rows(
    path: Path, objects: Iterable[tuple[int, dict[str, str]]], wanted: list[tuple[str, ...]]
) -> Iterator[Row]:
    names: list[str] = []
    keys: list[str] | None = None
    for line, record in objects:
        if keys is None or list(record) != names:
            started, names, keys = keys is not None, list(record), _keys(record, wanted)
            if keys is None:
                error = _no_header(f"{path} line {line}", names, wanted, "an object")
                raise UserError(*error.args) if started else error
        yield Row(path, line, dict(zip(keys, record.values(), strict=True)))


def _no_header(
    place: str, seen: list[str], wanted: list[tuple[str, ...]], part: str = "a header"
) -> UserError:
    needs = " and ".join(f'"{names[0]}"' for names in wanted)
    found = ", ".join(cell for cell in seen if cell)[:120]
    state = f"It has: {found}" if found else "It is empty."
    return NoHeaderError(f"{place} needs {part} with {needs}. {state}")
