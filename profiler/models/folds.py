"""Deal people into the folds of a cross-validation."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from profiler.stats.intervals import Array

_INNER_FOLDS = 5
_ENOUGH_HELD_OUT = 2_500


def deal_folds(high: Array, folds: int, seed: int) -> Array:
    """A fold for each person, with every trait's poles spread evenly, so all can share the folds.

    People come in random rounds of one for each fold, and go where fewest are like them.
    """
    folds, order = min(folds, len(high)), np.random.default_rng(seed).permutation(len(high))
    if high.ndim == 1:
        return np.argsort(order[np.argsort(high[order], kind="stable")]) % folds
    poles = np.hstack([high == 1, high == 0]).astype(float)
    dealt, held = np.empty(len(high), dtype=int), np.zeros((folds, poles.shape[1]))
    for start in range(0, len(high), folds):
        people = order[start : start + folds]
        _, places = linear_sum_assignment(poles[people] @ held.T)
        dealt[people] = places
        held[places] += poles[people]
    return dealt


def inner_folds(high: Array) -> tuple[Array, range]:
    """Folds for tuning inside a training set, and those that are worth holding out in turn.

    A few constants are settled by a couple of thousand people, so a large sample needs fewer.
    """
    folds = deal_folds(high, _INNER_FOLDS, seed=0)
    enough = np.searchsorted(np.bincount(folds).cumsum(), _ENOUGH_HELD_OUT) + 1
    return folds, range(min(enough, folds.max() + 1))
