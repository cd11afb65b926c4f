"""What every method is: its needs, its wording, its fit, and the arrays that it scores with.

Scoring needs NumPy alone, and so starts quickly. A method imports SciPy and scikit-learn as it
fits. Every score is a sum on the log-odds scale, so its explanation is its computation.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from lexicon.traits import TRAITS
from profiler.analysis.biography import CitedMention
from profiler.models.features import Features
from profiler.stats.intervals import Array


class Needs(NamedTuple):
    """What a method needs to have read."""

    #: The paper's 435 adjectives, whomever they describe.
    adjectives: bool = False
    #: The lexicon's markers that describe the person.
    mentions: bool = False
    #: The statements about the person's character.
    statements: bool = False
    #: The other words. They mean something only in a biography, and may stand in for gender.
    topics: bool = False
    #: Whether it has anything to learn from people with known traits.
    labels: bool = True


class Targets(NamedTuple):
    #: By person and trait: 1, 0, or NaN where there is no label.
    high: Array
    #: How clear each label is, from 0 to about 1.
    strength: Array
    #: Each person's group, which a method may try not to learn by proxy.
    protected: Array


class Parts(NamedTuple):
    """What each word of a text adds to the log-odds, with a column for each trait."""

    #: A row for each description.
    descriptions: Array
    #: The other words that count, by their row in the weights, and a row for each.
    terms: Array
    topics: Array


@dataclass(frozen=True, eq=False)
class Scorer(ABC):
    """A subclass is a method, and an instance is that method once fitted."""

    name: ClassVar[str]
    needs: ClassVar[Needs]
    #: What a paper's methods section calls it.
    wording: ClassVar[str]

    traits: Sequence[str]
    #: The log-odds of someone of whom nothing is known.
    baseline: Array
    #: The probability, on either side, from which a verdict is given.
    threshold: float
    #: A row for each word, and a column for each trait.
    weights: Array
    #: Of the balance of each trait's statements. Models of format 1 have none.
    statement_weights: Array | float = field(default=0.0, kw_only=True)

    @classmethod
    @abstractmethod
    def fit(cls, traits: Sequence[str], texts: Sequence[Features], targets: Targets) -> Self: ...

    @abstractmethod
    def parts(self, features: Features) -> Parts: ...

    def log_odds(self, features: Features) -> Array:
        parts = self.parts(features)
        total: Array = self.baseline + parts.descriptions.sum(axis=0) + parts.topics.sum(axis=0)
        if np.any(self.statement_weights):
            total += self.statement_weights * features.balance.scores[self.columns]
        return total

    def words(self, vocabulary: Sequence[str]) -> Sequence[str]:
        """What the rows of the weights stand for."""
        return vocabulary

    def cites(self, mention: CitedMention, trait: str) -> bool:
        """Whether a description that bears on a trait is shown as evidence for it."""
        return True

    def check(self, traits: tuple[int], words: int) -> None:
        """Raise an error where an array has the wrong shape, or holds what is no number."""
        arrays = [value for value in vars(self).values() if isinstance(value, np.ndarray)]
        zero, last_word = np.zeros(1, np.int32), np.arange(words)[-1:]
        last = Features(zero, zero, zero, last_word, zero, (), ())
        if not (
            self.weights.shape == (words, *traits)
            and self.baseline.shape == self.log_odds(last).shape == traits
            and len(self.columns) == traits[0]
            and 0.5 <= self.threshold <= 1
            and all(np.isfinite(array).all() for array in arrays)
        ):
            raise ValueError(self.name)

    @cached_property
    def columns(self) -> list[int]:
        """The places of its traits among all five."""
        return [TRAITS.index(trait) for trait in self.traits]


@dataclass(frozen=True, eq=False)
class MarkerScorer(Scorer):
    markers: Sequence[str]

    def words(self, vocabulary: Sequence[str]) -> Sequence[str]:
        return self.markers

    @cached_property
    def rows(self) -> dict[str, int]:
        return {marker: row for row, marker in enumerate(self.markers)}


def probability(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def verdict(chance: float | Array, threshold: float) -> str:
    return "high" if chance >= threshold else "low" if chance <= 1 - threshold else "unclear"
