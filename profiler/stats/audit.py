"""Does a model err more for one group than for another?

This is disparate mistreatment, as Cutler and Kulis (2018, section 4.5) measure it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from profiler.stats.intervals import Z95, Array, Estimate, mean_of, proportion

#: A rate that rests on fewer cases is shown, but takes no part in a gap.
MIN_CASES = 5


@dataclass(frozen=True)
class GroupErrors:
    name: str
    size: int
    rates: dict[str, Estimate]
    #: A row for each true class and a column for each predicted one. None for numbers.
    confusion: Array | None = None


@dataclass(frozen=True)
class Gap:
    """How far one rate's highest group lies above its lowest."""

    higher: str
    lower: str
    difference: Estimate


@dataclass(frozen=True)
class Audit:
    classes: list[Any]
    groups: list[GroupErrors]
    gaps: dict[str, Gap]


def audit_classes(
    truth: ArrayLike, predicted: ArrayLike, group: ArrayLike, classes: Sequence[Any] | None = None
) -> Audit:
    """Each group's confusion matrix and rates, with Wilson's intervals, and the gaps.

    The rates are ``error``, ``false_positive`` and ``false_negative``. Of two classes the second
    is the positive one. With more, each is positive in turn: ``false_positive: star``.

    >>> found = audit_classes([0, 0, 1, 1] * 10, [0, 1, 1, 1] * 5 + [0, 0, 1, 1] * 5,
    ...                       ["a"] * 20 + ["b"] * 20)
    >>> found.gaps["false_positive"].difference.value
    0.5
    """
    truth, predicted, group = map(np.asarray, (truth, predicted, group))
    classes = list(np.union1d(truth, predicted).tolist() if classes is None else classes)
    groups, cases = [], []
    for name in np.unique(group):
        matrix = confusion(truth[group == name], predicted[group == name], classes)
        mistakes = _mistakes(matrix, classes)
        rates = {rate: proportion(*counts) for rate, counts in mistakes.items()}
        groups.append(GroupErrors(str(name), int(matrix.sum()), rates, matrix))
        cases.append({rate: total for rate, (_, total) in mistakes.items()})
    return Audit(classes, groups, _gaps(groups, cases))


def audit_numbers(truth: ArrayLike, predicted: ArrayLike, group: ArrayLike) -> Audit:
    """Each group's ``mean_error`` (predicted minus true) and ``absolute_error``, and the gaps."""
    errors, group = np.subtract(predicted, truth, dtype=float), np.asarray(group)
    groups = []
    for name in np.unique(group):
        own = errors[group == name]
        rates = {"mean_error": mean_of(own), "absolute_error": mean_of(np.abs(own))}
        groups.append(GroupErrors(str(name), len(own), rates))
    return Audit([], groups, _gaps(groups, [dict.fromkeys(one.rates, one.size) for one in groups]))


def confusion(truth: Array, predicted: Array, classes: Sequence[Any]) -> Array:
    """Counts, with a row for each true class and a column for each predicted one."""
    from scipy.sparse import coo_array

    index = {label: number for number, label in enumerate(classes)}
    cells = tuple([index[label] for label in labels.tolist()] for labels in (truth, predicted))
    matrix: Array = coo_array((np.ones(len(truth), int), cells), (len(classes),) * 2).toarray()
    return matrix


def _mistakes(matrix: Array, classes: Sequence[Any]) -> dict[str, tuple[int, int]]:
    """For each rate, the mistakes and the cases in which that mistake was possible."""
    size = int(matrix.sum())
    counts = {"error": (size - int(matrix.trace()), size)}
    for positive in range(len(classes)) if len(classes) > 2 else [len(classes) - 1]:
        suffix = f": {classes[positive]}" if len(classes) > 2 else ""
        hits, members = int(matrix[positive, positive]), int(matrix[positive].sum())
        counts[f"false_positive{suffix}"] = (int(matrix[:, positive].sum()) - hits, size - members)
        counts[f"false_negative{suffix}"] = (members - hits, members)
    return counts


def _gaps(groups: list[GroupErrors], cases: list[dict[str, int]]) -> dict[str, Gap]:
    """Newcombe's (1998) interval for the difference between the two extreme groups.

    The extremes of many groups differ by chance alone, so the interval is widened by
    Bonferroni's correction for all the pairs that might have been picked.
    """
    gaps = {}
    for rate in groups[0].rates if groups else []:
        ranked = sorted(
            (one for one, totals in zip(groups, cases, strict=True) if totals[rate] >= MIN_CASES),
            key=lambda one: one.rates[rate].value,
        )
        if len(ranked) < 2:
            continue
        low, high = ranked[0].rates[rate], ranked[-1].rates[rate]
        widen = NormalDist().inv_cdf(1 - 0.025 / math.comb(len(ranked), 2)) / Z95
        gap = high.value - low.value
        below = widen * math.hypot(high.value - high.low, low.high - low.value)
        above = widen * math.hypot(high.high - high.value, low.value - low.low)
        gaps[rate] = Gap(ranked[-1].name, ranked[0].name, Estimate(gap, gap - below, gap + above))
    return gaps
