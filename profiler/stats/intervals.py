"""Figures with their 95% intervals."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

Z95 = 1.959964
RESAMPLES = 1000


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value and its 95% interval. All three are NaN where the figure is undefined."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        if math.isnan(self.value):
            return "–"
        if math.isnan(self.low):
            return format(self.value, spec)
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


def proportion(hits: float, total: int) -> Estimate:
    """A share with Wilson's interval, which holds for small groups too."""
    if not total:
        return Estimate()
    share, spread = hits / total, Z95**2 / total
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
    return Estimate(float(share), max(centre - half, 0.0), min(centre + half, 1.0))


def correlation(first: ArrayLike, second: ArrayLike) -> Estimate:
    """Pearson's r with Fisher's interval, over the pairs in which neither is NaN."""
    pairs = np.array([first, second], dtype=float)
    pairs = pairs[:, ~np.isnan(pairs).any(axis=0)]
    if pairs.shape[1] < 4 or not np.ptp(pairs, axis=1).all():
        return Estimate()
    r = float(np.corrcoef(pairs)[0, 1])
    z = math.atanh(min(max(r, -1 + 1e-12), 1 - 1e-12))
    half = Z95 / math.sqrt(pairs.shape[1] - 3)
    return Estimate(r, min(math.tanh(z - half), r), max(math.tanh(z + half), r))


def resamples(size: int, count: int = RESAMPLES) -> Iterator[Array]:
    """Seeded draws of row numbers. Equal sizes get equal draws, so comparisons are paired."""
    random = np.random.default_rng(0)
    return (random.integers(size, size=size) for _ in range(count))


def percentile_interval(value: float, draws: ArrayLike) -> Estimate:
    """A value with the middle 95% of its bootstrap draws. Undefined draws are left out."""
    draws = np.asarray(draws, dtype=float)
    if math.isnan(value) or np.isnan(draws).all():
        return Estimate(float(value))
    return Estimate(float(value), *map(float, np.nanpercentile(draws, [2.5, 97.5])))


def bootstrap(statistic: Callable[[Array], float], size: int) -> Estimate:
    """A statistic of row numbers, on all `size` rows, with its percentile interval."""
    if not size:
        return Estimate()
    draws = [statistic(rows) for rows in resamples(size)]
    return percentile_interval(statistic(np.arange(size)), draws)


def mean_of(values: Array) -> Estimate:
    """A mean with Student's interval."""
    from scipy.special import stdtrit

    if len(values) < 2:
        return Estimate(*map(float, values))
    mean = float(values.mean())
    half = float(stdtrit(len(values) - 1, 0.975) * values.std(ddof=1)) / math.sqrt(len(values))
    return Estimate(mean, mean - half, mean + half)


def auc_of_classes(truth: Array, scores: Array) -> Estimate:
    """Each class's AUC against the rest, weighted by its size, with DeLong's interval.

    `truth` numbers each case's class, and `scores` has a column for each class. The interval is
    taken on the log-odds scale, which keeps it between 0 and 1.
    """
    classes = np.unique(truth).astype(int)
    if len(classes) < 2:
        return Estimate()
    auc, influence = 0.0, np.zeros(len(truth))
    for label in classes:
        members = truth == label
        inside, outside = scores[members, label], scores[~members, label]
        above, below = _placements(inside, outside), 1 - _placements(outside, inside)
        auc += float(members.mean() * above.mean())
        influence[members] += members.mean() * (above - above.mean()) / len(above)
        influence[~members] += members.mean() * (below - below.mean()) / len(below)
    error = float(np.linalg.norm(influence))
    if error < 1e-12:
        return Estimate(auc)
    factor = math.exp(Z95 * error / (auc * (1 - auc)))
    low, high = auc / (1 - auc) / factor, auc / (1 - auc) * factor
    return Estimate(auc, low / (1 + low), high / (1 + high))


def _placements(values: Array, others: Array) -> Array:
    """The share of `others` under each value, with a tie counted as half."""
    ordered = np.sort(others)
    ranks = np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    return ranks / (2 * len(others))
