"""Read the cells of Excel and OpenDocument workbooks."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, PasswordError

from crawler.errors import UserError
from crawler.files.opening import extension, open_zip, read_bytes

MAX_CELLS = 20_000_000
MAX_UNPACKED_BYTES = 500_000_000

_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^/>]{0,80}>')
_STRING = re.compile(rb"<(?:\w+:)?si\b")
_SHARED_CELL = re.compile(rb"""t=["']s["'][^>]{0,80}>\s*<(?:\w+:)?v>(\d{1,9})<""")


def read_sheets(path: Path) -> Iterator[Iterator[list[object]]]:
    """Each sheet's rows, from its first."""
    data = read_bytes(path)
    if extension(path) != ".xls" or data.startswith(b"PK"):
        with open_zip(path, "a workbook", MAX_UNPACKED_BYTES, data) as archive:
            parts = [name for name in archive.namelist() if name.endswith(".xml")]
            shared = [name for name in parts if name.lower().endswith("sharedstrings.xml")]
            sizes = list(map(len, _STRING.split(archive.read(shared[0]))))[1:] if shared else []
            for name in parts:
                _check_sheet(archive.open(name), sizes, path)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            yield map(list, sheet.to_python(skip_empty_area=False))
    except PasswordError:
        raise UserError(f"{path} is encrypted. Save a copy without the password.") from None
    except CalamineError as error:
        raise UserError(f"{path} is not a workbook that can be read ({error}).") from None


def _check_sheet(sheet: IO[bytes], sizes: list[int], path: Path) -> None:
    """A sheet is loaded as a full rectangle, with a copy of a shared string in each of its cells.

    So one stray cell far away, or one long text in many cells, would fill the memory.
    """
    width = height = text = 0
    tail = b""
    while chunk := sheet.read(2**20):
        if cells := _FILLED_CELL.findall(tail + chunk):
            width = max(width, *map(_column_number, {column for column, _ in cells}))
            height = max(height, *map(int, {row for _, row in cells}))
        text += sum(sizes[at] for at in map(int, _SHARED_CELL.findall(chunk)) if at < len(sizes))
        tail = chunk[-100:]
    if text > MAX_UNPACKED_BYTES:
        raise UserError(f"{path} has a sheet of over {MAX_UNPACKED_BYTES:,} bytes. Split it.")
    if width * height > MAX_CELLS:
        raise UserError(
            f"{path} has a sheet of {height:,} rows by {width:,} columns, which is over "
            f"{MAX_CELLS:,} cells. Delete any stray cells, or save it as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))
