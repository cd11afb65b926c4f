"""A column of the authors' table as numbers: an outcome, a control or a group."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from crawler.errors import UserError
from crawler.files.tables import MISSING, Row, parse_number
from profiler.study.corpus.messages import level_key

Kind = Literal["numeric", "binary", "categorical"]

_DECIMAL_COMMA = re.compile(r"[+−-]?(0?,\d+|\d+,(\d\d?|\d{4,}))")
_NO, _YES = {"n", "no", "false", "low", "0"}, {"y", "yes", "true", "high", "1"}


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    kind: Kind
    #: For each author the number, or the position of their level in `levels`. NaN is missing.
    values: NDArray[np.float64]
    #: All levels in the table, sorted. Of a binary variable's, yes, true or high comes second.
    levels: tuple[str, ...] = ()

    @property
    def known(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.values)

    def take(self, rows: ArrayLike) -> "Variable":
        """The variable for some of its authors, by position or by mask."""
        return replace(self, values=self.values[np.asarray(rows)])


def parse_variable(rows: Sequence[Row], column: str, *, categorical: bool = False) -> Variable:
    """Numbers are numeric unless `categorical`, and any two distinct values are binary."""
    cells = [row[column] for row in rows]
    given = Counter(cell for cell in cells if cell.casefold() not in MISSING)
    if not given:
        raise UserError(f'The column "{column}" has no values.')
    numeric = sum(count for cell, count in given.items() if _is_number(cell))
    if categorical or numeric <= given.total() / 2:
        if not numeric and not set(map(level_key, given)) <= _NO | _YES:
            # Beside "mild" and "severe", or among religions, "none" is an answer.
            given.update(cell for cell in cells if cell.casefold() == "none")
        return _levels(column, cells, given)
    if any(map(_DECIMAL_COMMA.fullmatch, given)) and not any("." in cell for cell in given):
        # Alone, 1,234 is ambiguous. In a column with 0,567 it is not.
        rows = [replace(row, cells={column: row[column].replace(",", ".")}) for row in rows]
    # A stray word among numbers is a mistake, which `Row.number` reports with its line.
    values = np.array([row.number(column) for row in rows], dtype=float)
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) != 2:
        return Variable(column, "numeric", values)
    codes = np.where(np.isnan(values), np.nan, values == distinct[1])
    return Variable(column, "binary", codes, tuple(f"{value:.15g}" for value in distinct))


def _is_number(cell: str) -> bool:
    try:
        parse_number(cell)
    except ValueError:
        return cell.replace(",", "").lstrip("+-").isdecimal()
    return True


def _levels(column: str, cells: list[str], given: Counter[str]) -> Variable:
    keys = {cell: level_key(cell) for cell in given}
    if set(keys.values()) <= _NO | _YES:
        keys = {cell: str(key in _YES) for cell, key in keys.items()}
    # Each level goes by its most common spelling.
    names = {keys[cell]: cell for cell, _ in reversed(given.most_common())}
    codes = {key: code for code, key in enumerate(sorted(names))}
    values = np.array([codes[keys[cell]] if cell in keys else np.nan for cell in cells], float)
    kind: Kind = "binary" if len(names) == 2 else "categorical"
    return Variable(column, kind, values, tuple(names[key] for key in codes))
