"""Tables of results, made once for the terminal, the page and the methods text."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str


class Section(NamedTuple):
    heading: str
    #: How to read its tables.
    note: str
    tables: Sequence[Table]


def figure(value: object, spec: str = ".3f") -> str:
    """A number or an `Estimate` in Python's format, and a dash for one that is undefined."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "–"
    return format(value, spec)


def filled(sections: Iterable[Section]) -> list[Section]:
    """Without the tables that have no rows, and the sections that then have no tables."""
    kept = [one._replace(tables=[table for table in one.tables if table.rows]) for one in sections]
    return [section for section in kept if section.tables]
