"""The groups, ratings and controls of a study, as numbers with a row for each person."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crawler.errors import UserError
from crawler.files.tables import MISSING, column_key, parse_number
from crawler.people import value_key
from profiler.cohort.members import Member
from profiler.selection import is_number
from profiler.stats.intervals import Array

#: No smaller group is compared, and no source that fewer people have is a control by itself.
SMALLEST_GROUP = 3
THE_REST = "the rest"
WORDS, BORN, SOURCES = "log_words", "born", "sources"

_MOST_SOURCES = 5
_WORDING = {
    WORDS: "the length of the text",
    BORN: "the year of birth",
    SOURCES: "the mix of sources",
}


class Predictor(NamedTuple):
    """A rating, or 1 for the members of a group and 0 for the rest. NaN is missing."""

    name: str
    values: Array
    level: str = ""
    against: str = ""


class Control(NamedTuple):
    name: str
    #: A column, or one for each category. Someone with a NaN is left out.
    values: Array


@dataclass(frozen=True)
class StudyDesign:
    group: str | None
    #: Each person's group, or an empty string.
    levels: list[str]
    variables: list[Predictor]
    controls: list[Control]
    born: Array


def control_wording(name: str) -> str:
    return _WORDING.get(name, name)


def read_design(
    rows: Sequence[tuple[str, Mapping[str, str]]],
    group: str | None,
    ratings: Sequence[str],
    controls: Sequence[str],
    born: Sequence[str],
) -> StudyDesign:
    """`rows` has each person's name and columns, and `born` their year of birth if it is known."""
    group = group and column_key(group)
    ratings, controls = (list(dict.fromkeys(map(column_key, one))) for one in (ratings, controls))
    if controls and not (group or ratings):
        raise UserError("--control adjusts an association. Give a --group or a --rating with it.")
    # The length of the text is held constant unasked.
    if not any("words" in columns for _, columns in rows):
        controls = [column for column in controls if column not in ("words", WORDS)]
    asked = Counter([group, *ratings, *controls])
    if twice := next((column for column, count in asked.items() if count > 1), None):
        raise UserError(f'"{twice}" can be only one of a group, a rating and a control.')
    levels = _levels(_cells(rows, group)) if group else [""] * len(rows)
    variables = _contrasts(group, levels) if group else []
    variables += [Predictor(column, _numbers(rows, column)) for column in ratings]
    years = np.array([float(year or math.nan) for year in born])
    return StudyDesign(group, levels, variables, [_control(rows, one) for one in controls], years)


def standing_controls(members: Sequence[Member], born: Array) -> list[Control]:
    """The length of the text, and the year of birth and the mix of sources where they vary."""
    words = np.array([max(member.profile.words, 1) for member in members])
    controls = [Control(WORDS, np.log(words)[:, None])]
    scored = np.array([member.profile.traits is not None for member in members])
    unknown = np.isnan(born)
    if len(set(born[scored & ~unknown])) > 1:
        # Those with no known year stay in, as a category of their own.
        controls.append(Control(BORN, np.column_stack([np.nan_to_num(born), unknown])))
    own = [{one.name: one.words for one in member.profile.by_source} for member in members]
    holders = Counter(source for sources in own for source in sources)
    common = [name for name, count in holders.most_common(_MOST_SOURCES) if count >= SMALLEST_GROUP]
    shares = (
        np.array([[sources.get(name, 0) for name in common] for sources in own]) / words[:, None]
    )
    if scored.any() and np.ptp(shares[scored], axis=0).any():
        controls.append(Control(SOURCES, shares))
    return controls


def _cells(rows: Sequence[tuple[str, Mapping[str, str]]], column: str) -> list[str]:
    cells = [columns.get(column, "") for _, columns in rows]
    if not any(cells):
        known = sorted({name for _, columns in rows for name in columns})
        advice = f"They have: {', '.join(known)}. " if known else ""
        raise UserError(
            f'None of these people has a column called "{column}". {advice}A names file adds its '
            "columns: `profiler cohort FILE`."
        )
    return cells


def _numbers(rows: Sequence[tuple[str, Mapping[str, str]]], column: str) -> Array:
    numbers = []
    for (name, _), cell in zip(rows, _cells(rows, column), strict=True):
        try:
            numbers.append(parse_number(cell))
        except ValueError as error:
            raise UserError(f"{column} of {name}: {error}") from None
    return np.array(numbers, dtype=float)


def _levels(cells: Sequence[str]) -> list[str]:
    """Each as it was first spelt. "None" is a party, or a religion, and not a gap."""
    spellings = dict.fromkeys(MISSING - {"none"}, "")
    return [spellings.setdefault(value_key(cell), cell) for cell in cells]


def in_order(levels: Sequence[str]) -> list[str]:
    """The distinct ones, so that 10 follows 9, and "high" follows "low" as "yes" does "no"."""

    def place(level: str) -> tuple[float, bool, str]:
        number = parse_number(level) if is_number(level) else None
        return math.inf if number is None else number, value_key(level) == "high", value_key(level)

    return sorted(set(levels) - {""}, key=place)


def _indicator(levels: Sequence[str], level: str) -> Array:
    return np.array([float(own == level) if own else math.nan for own in levels])


def _contrasts(column: str, levels: Sequence[str]) -> list[Predictor]:
    """Of two groups, the second against the first. Of more, each against the rest."""
    names, sizes = in_order(levels), Counter(levels)
    if len(names) == 2:
        return [Predictor(column, _indicator(levels, names[1]), names[1], names[0])]
    compared = [name for name in names if sizes[name] >= SMALLEST_GROUP] or names[:1]
    return [Predictor(column, _indicator(levels, name), name, THE_REST) for name in compared]


def _control(rows: Sequence[tuple[str, Mapping[str, str]]], column: str) -> Control:
    """A stray word among numbers is an error, and does not make the column categorical."""
    levels = _levels(_cells(rows, column))
    names = in_order(levels)
    if 2 * sum(map(is_number, names)) >= len(names):
        return Control(column, _numbers(rows, column)[:, None])
    if len(names) > max(len(rows) / 2, 2):
        raise UserError(
            f"{column} has {len(names):,} values among {len(rows):,} people, too many to hold "
            "constant. Give it fewer categories, or numbers."
        )
    return Control(column, np.column_stack([_indicator(levels, name) for name in names]))
