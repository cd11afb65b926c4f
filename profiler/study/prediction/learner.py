"""What all methods share: how they take outcomes, and how they are stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from profiler.stats.intervals import Array
from profiler.study.prediction.outcomes import Outcome

TOP_WORDS = 55

#: Each message's author and text.
Pairs = Iterable[tuple[str, str]]


@dataclass(frozen=True)
class TopWords:
    """The words that weigh most towards each of two poles, the strongest first."""

    #: The poles' classes. None is the low or high end of a number, or all the other classes.
    low: int | None
    high: int | None
    low_words: list[str]
    high_words: list[str]

    @classmethod
    def of(cls, low: int | None, high: int | None, words: Sequence[str], weights: Array) -> Self:
        order = np.argsort(weights, kind="stable")
        lows = [words[column] for column in order[:TOP_WORDS] if weights[column] < 0]
        highs = [words[column] for column in order[::-1][:TOP_WORDS] if weights[column] > 0]
        return cls(low, high, lows, highs)


class Inference(NamedTuple):
    """What a learner makes of some authors. Each array has a row for each of them."""

    #: A column for each outcome: the number, or the class.
    values: Array
    #: For each outcome, a column for each class that rises with its probability. A number has none.
    class_scores: list[Array]

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Self:
        scores = zip(*(part.class_scores for part in parts), strict=True)
        return cls(np.vstack([part.values for part in parts]), [np.vstack(own) for own in scores])


@dataclass(eq=False)
class Learner:
    """A scikit-learn estimator of several outcomes at once.

    `X` comes from `read`. `y` has a column for each outcome, with NaN where it is missing.
    `classes` says how many classes each outcome has, numbered from 0, or 0 if it is a number.
    It does not inherit from `BaseEstimator`, whose import would add a second to each command.
    """

    #: Whether one fit keeps all cores busy, and takes too long to repeat for each fold.
    slow: ClassVar[bool] = False
    can_protect: ClassVar[bool] = True
    classes: Sequence[int] = (0,)

    def read(self, messages: Pairs, *, training: bool = False, parallel: bool = True) -> Any:
        """A row for each author. For `training`, what no fold could use is left out."""
        raise NotImplementedError

    def fit(self, X: Any, y: ArrayLike, protected: Array | None = None) -> Self:
        """The columns of `protected` are features in training, and zero ever after."""
        outcomes = np.asarray(y, dtype=float).reshape(len(X), len(self.classes))
        for values, classes in zip(outcomes.T, self.classes, strict=True):
            if classes and not np.isin(values[~np.isnan(values)], range(classes)).all():
                raise ValueError(f"Number an outcome's {classes} classes from 0 to {classes - 1}.")
        self._fit(X, outcomes, np.empty((len(X), 0)) if protected is None else protected)
        return self

    def predict(self, X: Any) -> Array:
        return self.infer(X).values

    def infer(self, X: Any) -> Inference:
        raise NotImplementedError

    def set_outcomes(self, outcomes: Sequence[Outcome]) -> None:
        self.classes = [len(outcome.levels) for outcome in outcomes]

    def is_calibrated(self, outcome: int) -> bool:
        """Whether an outcome's class scores are log-odds as they stand."""
        return False

    def describe(self, protect: str | None) -> str:
        """The fitted method, in sentences for a paper. `protect` names the protected attribute."""
        raise NotImplementedError

    def vocabulary_sizes(self) -> dict[str, int]:
        """How many features of each kind the fitted model has."""
        return {}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        learner: Self = restore(cls, state)
        return learner

    def contrasts(self, outcome: int) -> list[TopWords]:
        """The words behind an outcome's predictions."""
        return []

    def choices(self, outcome: int) -> dict[str, str]:
        """What the method chose for an outcome, in words."""
        return {}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        if foreign := params.keys() - self.get_params().keys():
            raise ValueError(f"{type(self).__name__} has no parameter {min(foreign)}.")
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags(None, TargetTags(required=True, multi_output=True))

    def _fit(self, X: Any, y: Array, protected: Array) -> None:
        raise NotImplementedError


def state_of(estimator: object) -> dict[str, Any]:
    """An estimator's parameters and fitted values, which must be plain data."""
    return {name: value for name, value in vars(estimator).items() if not name.startswith("_")}


def restore(kind: type[Any], state: dict[str, Any]) -> Any:
    estimator = kind(**{name: value for name, value in state.items() if not name.endswith("_")})
    vars(estimator).update(state)
    return estimator


def balanced(labels: Array) -> Array:
    """Weights, with a mean of one, under which every class counts the same."""
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    weights: Array = len(labels) / (len(sizes) * sizes[codes])
    return weights


def bands(values: Array, most: int) -> tuple[Array, Array]:
    """Cut numbers into bands of like size: each value's band, and each band's mean."""
    if len(np.unique(values)) > most:
        cuts = np.quantile(values, np.arange(1, most) / most, method="lower")
        codes = np.unique(np.searchsorted(cuts, values), return_inverse=True)[1]
    else:
        codes = np.unique(values, return_inverse=True)[1]
    return codes, np.bincount(codes, values) / np.bincount(codes)
