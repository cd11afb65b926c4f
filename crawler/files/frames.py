"""Files, data frames and mappings as the rows of a table, so that all are read alike."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from crawler.errors import UserError
from crawler.files.tables import Row, column_key, read_table

_PLACE = Path("The table in memory")

#: A path, a pandas or Polars data frame, or a mapping of columns.
TableSource = Any


def is_frame(table: object) -> bool:
    """Whether this is a table in memory."""
    return isinstance(table, Mapping) or hasattr(table, "columns")


def table_name(table: TableSource) -> Path:
    """What messages call a table."""
    return Path(table) if isinstance(table, str | os.PathLike) else _PLACE


def as_cell(value: object) -> str:
    """A value as a file would spell it. Whatever stands for a missing value is empty."""
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, str):
        # A tweet that was cut short may end in half a surrogate pair.
        return value.strip().encode(errors="ignore").decode()
    # Parquet's lists arrive as arrays, whose printed form leaves out the middle.
    if getattr(value, "shape", ()) and isinstance(value, Iterable):
        value = list(value)
    if isinstance(value, list | tuple):
        return json.dumps(value, default=str)
    text = str(value)
    return "" if text in {"None", "nan", "<NA>", "NaT"} else text


def read_rows(table: TableSource, required: list[tuple[str, ...]]) -> Iterator[Row]:
    """Like `read_table`, for a path, a pandas or Polars data frame, or a mapping of columns."""
    if isinstance(table, str | os.PathLike):
        yield from read_table(Path(table), required)
        return
    if not is_frame(table):
        raise UserError("Give a table as a path, a data frame or a dictionary of columns.")
    if levels := getattr(getattr(table, "index", None), "names", None):
        table = table.reset_index([name for name in levels if name and name not in table.columns])
    headers = list(table if isinstance(table, Mapping) else table.columns)
    keys = [column_key(str(header)) for header in headers]
    for names in required:
        name = next((name for name in names if name in keys), None)
        if name is None:
            raise UserError(f'The table needs a column "{names[0]}". It has: {", ".join(keys)}')
        keys[keys.index(name)] = names[0]
    if twice := next((key for key in keys if keys.count(key) > 1), None):
        raise UserError(f'The table has two columns called "{twice}". Rename or remove one.')
    columns = [table[header] for header in headers]
    if len({len(column) for column in columns}) > 1:
        raise UserError("The table's columns differ in length. Give each a value for every row.")
    for line, values in enumerate(zip(*columns, strict=True), 1):
        yield Row(_PLACE, line, dict(zip(keys, map(as_cell, values), strict=True)))
