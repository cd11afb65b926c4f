"""What the three methods share as scikit-learn estimators."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from sklearn.base import BaseEstimator, ClassifierMixin
from threadpoolctl import ThreadpoolController

from lexicon.traits import TRAITS
from profiler.models.features import Features
from profiler.models.scorers import Scorer, probability
from profiler.stats.intervals import Array


class Targets(NamedTuple):
    high: Array
    strength: Array
    protected: Array


class TraitClassifier(ClassifierMixin, BaseEstimator, ABC):
    """`X` is a list of `Features`. `y` has a column for each of `traits`: 1, 0 or NaN.

    With one trait, `y` may be flat, and the estimator is an ordinary binary classifier.
    """

    def __init__(self, traits: Sequence[str] = TRAITS) -> None:
        self.traits = traits

    def fit(
        self,
        X: Sequence[Features],
        y: ArrayLike,
        strength: ArrayLike | None = None,
        protected: ArrayLike | None = None,
    ) -> Self:
        """`strength` has the shape of `y`, and says how clear each label is, from 0 to about 1.

        `protected` gives each person's group, which the full method tries not to learn by proxy.
        """
        high = np.asarray(y, dtype=float).reshape(len(X), -1)
        if high.shape[1] != len(self.traits) or not np.isin(high[~np.isnan(high)], [0, 1]).all():
            raise ValueError(f"y needs a column of 1, 0 or NaN for each of {list(self.traits)}")
        clear = np.ones_like(high) if strength is None else np.reshape(strength, high.shape)
        groups = np.zeros(len(X)) if protected is None else np.asarray(protected)
        self.classes_ = np.array([0, 1])
        self.flat_ = np.ndim(y) == 1
        # Threads would sum in another order, and make the last digits depend on the machine.
        with _threads().limit(limits=1):
            self.scorer_ = self._fit(X, Targets(high, clear, groups))
        return self

    def decision_function(self, X: Sequence[Features]) -> Array:
        log_odds = np.array([self.scorer_.log_odds(features) for features in X])
        return log_odds[:, 0] if self.flat_ else log_odds

    def predict_proba(self, X: Sequence[Features]) -> Array:
        """Of each trait's high pole, or for a flat `y`, of the low pole and the high one."""
        high = probability(self.decision_function(X))
        return np.column_stack([1 - high, high]) if self.flat_ else high

    def predict(self, X: Sequence[Features]) -> Array:
        return (self.decision_function(X) > 0).astype(int)

    @abstractmethod
    def _fit(self, X: Sequence[Features], targets: Targets) -> Scorer: ...


@cache
def _threads() -> ThreadpoolController:
    return ThreadpoolController()


def base_log_odds(high: Array) -> float:
    """The log-odds of the high pole, kept finite where only one pole was seen."""
    return float(np.log((np.sum(high == 1) + 0.5) / (np.sum(high == 0) + 0.5)))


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
