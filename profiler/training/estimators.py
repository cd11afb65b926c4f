"""The methods as scikit-learn estimators, for users' own pipelines and cross-validation."""

from collections.abc import Sequence
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from threadpoolctl import ThreadpoolController

from lexicon.traits import TRAITS
from profiler.models import full
from profiler.models.features import Features
from profiler.models.methods import DEFAULT_LEARNER, method_named
from profiler.models.scorer import Scorer, Targets, probability
from profiler.stats.intervals import Array


class TraitClassifier(ClassifierMixin, BaseEstimator):
    """`X` is a list of `Features`. `y` has a column for each of `traits`: 1, 0 or NaN.

    With one trait, `y` may be flat, and the estimator is an ordinary binary classifier.
    """

    def __init__(self, traits: Sequence[str] = TRAITS, method: str = DEFAULT_LEARNER) -> None:
        self.traits = traits
        self.method = method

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

    def _fit(self, X: Sequence[Features], targets: Targets) -> Scorer:
        return method_named(self.method).fit(self.traits, X, targets)


class FullClassifier(TraitClassifier):
    """The full method, with its ridge penalty and the accuracy that its verdicts aim at."""

    def __init__(
        self,
        traits: Sequence[str] = TRAITS,
        penalty: float = full.PENALTY,
        accuracy: float = full.ACCURACY,
    ) -> None:
        self.traits = traits
        self.penalty = penalty
        self.accuracy = accuracy

    def _fit(self, X: Sequence[Features], targets: Targets) -> Scorer:
        return full.FullScorer.fit(self.traits, X, targets, self.penalty, self.accuracy)


@cache
def _threads() -> ThreadpoolController:
    return ThreadpoolController()
