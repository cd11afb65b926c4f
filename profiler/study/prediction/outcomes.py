"""Outcomes and groups, between the user's own values and the numbers that learners take."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crawler.errors import UserError
from crawler.files.frames import read_rows
from crawler.files.tables import column_key
from profiler.progress import counted
from profiler.stats.intervals import Array
from profiler.study.corpus.authors import Authors
from profiler.study.corpus.variables import Variable, parse_variable
from profiler.study.prediction.crank import BIRTH_YEAR

MIN_AUTHORS = 10
MAX_CLASSES = 50
MAX_GROUPS = 200
# Numbers with more values than this make three groups, and not one for each value.
_GROUPED_VALUES = 10


@dataclass(frozen=True)
class Outcome:
    name: str
    #: The classes, as the user spells them. Empty for a number.
    levels: tuple[str, ...] = ()

    @property
    def is_year(self) -> bool:
        """Birth years are predicted as whole years, and scored within PAN's window too."""
        return column_key(self.name) in BIRTH_YEAR and not self.levels

    def baseline(self, values: Array) -> float:
        """What to predict without reading anything: the most common class, or the mean."""
        known = values[~np.isnan(values)]
        return float(np.bincount(known.astype(int)).argmax() if self.levels else known.mean())

    def spell(self, codes: Array) -> list[str] | list[float]:
        if self.levels:
            return [self.levels[int(code)] for code in codes]
        return [round(code) if self.is_year else float(f"{code:.10g}") for code in codes]

    def truth(self, table: Authors, authors: Sequence[str]) -> tuple[Array, list[str]]:
        """Another table's values, in this outcome's terms, and the classes with any new ones."""
        variable = table.variable(self.name, authors, categorical=bool(self.levels))
        if not self.levels and not variable.levels:
            return variable.values, []
        rows = list(read_rows({"level": [*self.levels, *variable.levels]}, []))
        if not self.levels:
            try:
                return _recoded(variable, [float(level) for level in variable.levels]), []
            except ValueError:
                raise UserError(
                    f'The model predicts "{self.name}" as a number, and the table has words.'
                ) from None
        # Read as one column, "yes" and "Y" or "Male" and "male" get the same code.
        codes = parse_variable(rows, "level", categorical=True).values.tolist()
        order, theirs = list(dict.fromkeys(codes)), codes[len(self.levels) :]
        if not set(theirs) & set(codes[: len(self.levels)]):
            raise UserError(
                f'The model knows "{self.name}" as {", ".join(self.levels[:5])}, and the table '
                f"has {', '.join(variable.levels[:5])}. Use the model's values."
            )
        classes = [rows[codes.index(code)]["level"] for code in order]
        return _recoded(variable, [order.index(code) for code in theirs]), classes


def as_outcome(variable: Variable) -> tuple[Outcome, Array]:
    """An outcome with only the classes that these authors have, and their values."""
    known = variable.values[variable.known]
    present = np.unique(known)
    if len(known) < MIN_AUTHORS:
        raise UserError(
            f'Only {len(known)} authors have both text and "{variable.name}". '
            f"It takes at least {MIN_AUTHORS}, and hundreds to learn much."
        )
    if len(present) < 2:
        raise UserError(f'All authors have the same "{variable.name}". Leave that outcome out.')
    if not variable.levels:
        return Outcome(variable.name), variable.values
    if len(present) > MAX_CLASSES:
        raise UserError(
            f'"{variable.name}" has {len(present):,} classes, and the limit is {MAX_CLASSES}. '
            "Merge the rare ones, or leave them empty."
        )
    levels = tuple(variable.levels[int(code)] for code in present)
    codes = np.searchsorted(present, np.arange(len(variable.levels)))
    return Outcome(variable.name, levels), _recoded(variable, codes.tolist())


def group_names(variable: Variable) -> Array:
    """Each author's group, or an empty name. A number with many values is cut into thirds."""
    names = np.full(len(variable.values), "", object)
    values = variable.values[variable.known]
    if variable.levels:
        names[variable.known] = [variable.levels[int(code)] for code in values]
    else:
        many = len(np.unique(values)) > _GROUPED_VALUES
        cuts = np.quantile(values, [1 / 3, 2 / 3], method="lower") if many else np.unique(values)
        parts = np.searchsorted(cuts, values)
        for part in np.unique(parts):
            ends = dict.fromkeys(f"{end(values[parts == part]):.10g}" for end in (min, max))
            names[np.flatnonzero(variable.known)[parts == part]] = " to ".join(ends)
    if not 2 <= (groups := len(set(names) - {""})) <= MAX_GROUPS:
        raise UserError(
            f'"{variable.name}" takes {counted(groups, "value")} among these authors. '
            f"Groups are compared by a column with 2 to {MAX_GROUPS}."
        )
    return names


def encode_protected(variable: Variable) -> Array:
    """The paper's -1, 0 and 1 for one group, unknown and the other.

    More groups get a column each but for the first, so zero is again their midpoint. A number is
    standardised.
    """
    values, known = variable.values, variable.known
    if not variable.levels:
        return np.column_stack([np.nan_to_num((values - np.nanmean(values)) / np.nanstd(values))])
    first, *others = np.unique(values[known])
    return np.column_stack([(values == other) * 1.0 - (values == first) for other in others])


def _recoded(variable: Variable, codes: Sequence[float]) -> Array:
    places = np.nan_to_num(variable.values, nan=len(codes)).astype(int)
    return np.take([*codes, np.nan], places)
