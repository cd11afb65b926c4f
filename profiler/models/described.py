"""For each trait, L1 logistic on the markers that describe the person, and on their loadings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lexicon.traits import TRAITS
from profiler.models.features import Features
from profiler.models.scorer import MarkerScorer, Needs, Parts, Targets
from profiler.stats.intervals import Array

# Mean loadings are far smaller than the 1 of a present marker, which L1 would hold against them.
_LOADING_SCALE = 30


@dataclass(frozen=True, eq=False)
class DescribedScorer(MarkerScorer):
    """A description counts by its loading, and by a weight of its own if training gave it one."""

    name = "described"
    needs = Needs(mentions=True)
    wording = "an L1 logistic model of the markers that describe the person"

    #: Of the descriptions' mean loading, by trait.
    reading_weights: Array

    @classmethod
    def fit(cls, traits: Sequence[str], texts: Sequence[Features], targets: Targets) -> Self:
        from scipy import sparse
        from sklearn.feature_extraction import DictVectorizer

        from profiler.models.logistic import LASSO_THRESHOLD, fit_lasso

        columns = DictVectorizer()
        signs = columns.fit_transform(map(_marker_totals, texts))
        means = _LOADING_SCALE * np.array([one.loadings.sum(axis=0) for one in texts])
        fits = [
            fit_lasso(sparse.hstack([signs, means[:, [TRAITS.index(trait)]]], "csr"), high)
            for trait, high in zip(traits, targets.high.T, strict=True)
        ]
        weights = np.column_stack([weights for weights, _ in fits])
        baseline = np.array([intercept for _, intercept in fits])
        used = np.flatnonzero(weights[:-1].any(axis=1))
        markers = [columns.feature_names_[row] for row in used]
        return cls(
            traits, baseline, LASSO_THRESHOLD, weights[used], markers, _LOADING_SCALE * weights[-1]
        )

    def parts(self, features: Features) -> Parts:
        added = features.loadings[:, self.columns] * self.reading_weights
        for number, (marker, share) in enumerate(_marker_shares(features)):
            if marker in self.rows:
                added[number] += share * self.weights[self.rows[marker]]
        return Parts(added, np.zeros(0, dtype=int), self.weights[:0])


def _marker_shares(features: Features) -> list[tuple[str, float]]:
    """Each description's marker and signed share, so that a marker counts once in all."""
    uses = Counter(one.mention.marker for one in features.descriptions)
    return [
        (one.mention.marker, one.sign / uses[one.mention.marker]) for one in features.descriptions
    ]


def _marker_totals(features: Features) -> dict[str, float]:
    totals: dict[str, float] = {}
    for marker, share in _marker_shares(features):
        totals[marker] = totals.get(marker, 0) + share
    return totals
