"""Fitted models as plain arrays. Scoring needs NumPy alone, and so starts quickly.

Every scorer is additive on the log-odds scale, so its explanation is its computation.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexicon.traits import TRAITS
from profiler.models.features import Features
from profiler.models.reading import shrunken_loadings
from profiler.stats.intervals import Array

# A text with this many terms, about 1,000 words, is midway between short and long.
_MIDWAY_TERMS = 300


class Parts(NamedTuple):
    """What each thing in a text adds to the log-odds, with a column for each trait."""

    #: A row for each description.
    descriptions: Array
    #: The other words that count, by their number in the model's vocabulary, and a row for each.
    terms: Array
    topics: Array


@dataclass(frozen=True, eq=False)
class Scorer(ABC):
    traits: Sequence[str]
    #: The log-odds of someone of whom nothing is known.
    baseline: Array
    #: The probability, on either side, from which a verdict is given.
    threshold: float
    #: A row for each word of the vocabulary, and a column for each trait.
    weights: Array

    @abstractmethod
    def parts(self, features: Features) -> Parts: ...

    def log_odds(self, features: Features) -> Array:
        parts = self.parts(features)
        total: Array = self.baseline + parts.descriptions.sum(axis=0) + parts.topics.sum(axis=0)
        return total

    @cached_property
    def _columns(self) -> list[int]:
        return [TRAITS.index(trait) for trait in self.traits]


@dataclass(frozen=True, eq=False)
class MarkerScorer(Scorer):
    markers: Sequence[str]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {marker: row for row, marker in enumerate(self.markers)}


@dataclass(frozen=True, eq=False)
class PaperScorer(MarkerScorer):
    """A marker counts once, whomever it describes."""

    def parts(self, features: Features) -> Parts:
        present = {marker for _, marker in features.adjectives} & self._rows.keys()
        added = np.zeros((len(features.descriptions), len(self.traits)))
        uses = Counter(one.mention.marker for one in features.descriptions)
        for number, marker in enumerate(one.mention.marker for one in features.descriptions):
            if marker in present:
                added[number] = self.weights[self._rows[marker]] / uses[marker]
        rows = np.array(sorted(self._rows[marker] for marker in present - uses.keys()), dtype=int)
        return Parts(added, rows, self.weights[rows])


@dataclass(frozen=True, eq=False)
class DescribedScorer(MarkerScorer):
    """A description counts by its loading, and by a weight of its own if training gave it one."""

    reading_weights: Array

    def parts(self, features: Features) -> Parts:
        added = shrunken_loadings(features)[:, self._columns] * self.reading_weights
        for number, (marker, share) in enumerate(marker_shares(features)):
            if marker in self._rows:
                added[number] += share * self.weights[self._rows[marker]]
        return Parts(added, np.zeros(0, dtype=int), self.weights[:0])


@dataclass(frozen=True, eq=False)
class FullScorer(Scorer):
    """The descriptions' loadings, and the tf-idf of every other word."""

    #: Zero for the words that too few of the training texts had.
    idf: Array
    reading_weights: Array
    #: How far the topics can be trusted: a row for very short texts, and one for very long ones.
    slopes: Array

    def parts(self, features: Features) -> Parts:
        terms, values = tf_idf(features, self.idf)
        slope = length_mix(features) @ self.slopes
        return Parts(
            shrunken_loadings(features)[:, self._columns] * self.reading_weights,
            terms,
            values[:, None] * self.weights[terms] * slope,
        )


SCORERS: dict[str, type[Scorer]] = {
    "paper": PaperScorer,
    "described": DescribedScorer,
    "full": FullScorer,
}


def marker_shares(features: Features) -> list[tuple[str, float]]:
    """Each description's marker and signed share, so that a marker counts once in all."""
    uses = Counter(one.mention.marker for one in features.descriptions)
    return [
        (one.mention.marker, one.sign / uses[one.mention.marker]) for one in features.descriptions
    ]


def tf_idf(features: Features, idf: Array) -> tuple[Array, Array]:
    """Sublinear and of unit length, so that saying more does not by itself move a score."""
    terms, counts = features.counts
    values = (1 + np.log(counts)) * idf[terms]
    return terms, values / (np.sqrt(values @ values) or 1)


def length_mix(features: Features) -> Array:
    """How short and how long a text is, as two shares that sum to 1."""
    long = len(features.terms) / (len(features.terms) + _MIDWAY_TERMS)
    return np.array([1 - long, long])


def probability(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
