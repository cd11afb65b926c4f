"""cRank, the measure of the PAN 2019 celebrity profiling task, as its evaluator computes it."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from crawler.errors import UserError
from crawler.files.frames import read_rows
from crawler.files.tables import MISSING, Row
from profiler.render.frames import data_frame
from profiler.study.corpus.messages import AUTHOR, author_key, level_key

if TYPE_CHECKING:
    from pandas import DataFrame

PAN_TRAITS = ("gender", "fame", "occupation", "birthyear")
BIRTH_YEAR = ("birthyear", "birth_year")


@dataclass(frozen=True)
class CRank:
    crank: float
    #: Whether some of PAN's four traits are absent, so that the figure is not PAN's.
    partial: bool
    f1: dict[str, float]
    scored: int
    #: People in the truth who have no prediction. PAN drops them without penalty.
    unpredicted: int
    #: Predicted classes that the truth never has, which may be another spelling of one it does.
    unknown: list[str]

    def to_frame(self) -> "DataFrame":
        """A row for each trait."""
        return data_frame({"trait": list(self.f1), "f1": list(self.f1.values())})


def crank(predictions: Any, truth: Any) -> CRank:
    """Score predictions against the truth. Each is a path, a data frame or a mapping of columns."""
    guesses, answers = _people(predictions), _people(truth)
    if not guesses:
        raise UserError("The predictions have no rows.")
    for person, row in guesses.items():
        if person not in answers:
            raise UserError(
                f'{row.place}: "{row["author"]}" is not in the truth. '
                "Give the predictions first and the truth second."
            )
    f1, unknown = {}, []
    for trait in PAN_TRAITS:
        pairs = [(_value(answers[key], trait), _value(row, trait)) for key, row in guesses.items()]
        pairs = [(true, guess) for true, guess in pairs if true is not None]
        if any(guess is not None for _, guess in pairs):
            f1[trait] = pan_f1(*zip(*pairs, strict=True), years=trait == "birthyear")
            if trait != "birthyear":
                known = {None, *(_value(row, trait) for row in answers.values())}
                unknown += sorted({str(guess) for _, guess in pairs if guess not in known})
    if not f1:
        raise UserError(f"The two files share none of PAN's traits: {', '.join(PAN_TRAITS)}.")
    overall = float(statistics.harmonic_mean(list(f1.values())))
    partial = len(f1) < len(PAN_TRAITS)
    return CRank(overall, partial, f1, len(guesses), len(answers) - len(guesses), unknown)


def pan_f1(truth: Sequence[Any], predicted: Sequence[Any], *, years: bool = False) -> float:
    """The harmonic mean of the classes' mean precision and mean recall, which is not macro-F1.

    A hit is booked under its true value, and a miss under the predicted one.
    """
    hits: Counter[Any] = Counter()
    booked: Counter[Any] = Counter()
    for true, guess in zip(truth, predicted, strict=True):
        hit = in_window(true, guess) if years and guess is not None else true == guess
        hits[true] += hit
        booked[true if hit else guess] += 1
    sizes = Counter(truth)
    precision = statistics.fmean(hits[value] / max(booked[value], 1) for value in sizes)
    recall = statistics.fmean(hits[value] / size for value, size in sizes.items())
    return float(statistics.harmonic_mean([precision, recall]))


def in_window(year: float, guess: float) -> bool:
    """Within (2028 - year) / 10 of the year, with both ends rounded down."""
    return (11 * year - 2028) // 10 <= guess <= (9 * year + 2028) // 10


def _people(source: Any) -> dict[str, Row]:
    """Each person's last row."""
    return {author_key(row["author"]): row for row in read_rows(source, [AUTHOR])}


def _value(row: Row, trait: str) -> str | float | None:
    if trait == "birthyear":
        year = row.number(next((name for name in BIRTH_YEAR if name in row.cells), trait))
        if year is not None and year < 100:
            raise UserError(f"{row.place}: {year:g} is not a year. Write it as 1960.")
        return year
    return None if row[trait].casefold() in MISSING else level_key(row[trait])
