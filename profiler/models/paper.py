"""Poddar, Kattagoni and Singh (2015): for each trait, L1 logistic on which of its markers occur."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lexicon.markers import default_lexicon
from profiler.analysis.biography import CitedMention
from profiler.models.features import Features
from profiler.models.scorer import MarkerScorer, Needs, Parts, Targets


@dataclass(frozen=True, eq=False)
class PaperScorer(MarkerScorer):
    """A marker counts once, whomever it describes."""

    name = "paper"
    needs = Needs(adjectives=True)
    wording = (
        "an L1 logistic model of which markers occur anywhere in the text, following Poddar, "
        "Kattagoni and Singh (2015)"
    )

    @classmethod
    def fit(cls, traits: Sequence[str], texts: Sequence[Features], targets: Targets) -> Self:
        from sklearn.feature_extraction import DictVectorizer

        from profiler.models.logistic import LASSO_THRESHOLD, fit_lasso

        markers = sorted(default_lexicon().published())
        columns = DictVectorizer().fit([dict.fromkeys(markers, 1)])
        present = columns.transform({marker: 1 for _, marker in one.adjectives} for one in texts)
        weights, baseline = np.zeros((len(markers), len(traits))), np.zeros(len(traits))
        for number, (trait, high) in enumerate(zip(traits, targets.high.T, strict=True)):
            own = np.isin(markers, paper_markers(trait))
            weights[own, number], baseline[number] = fit_lasso(present[:, own], high)
        return cls(traits, baseline, LASSO_THRESHOLD, weights, markers)

    def parts(self, features: Features) -> Parts:
        present = {marker for _, marker in features.adjectives} & self.rows.keys()
        added = np.zeros((len(features.descriptions), len(self.traits)))
        uses = Counter(one.mention.marker for one in features.descriptions)
        for number, marker in enumerate(one.mention.marker for one in features.descriptions):
            if marker in present:
                added[number] = self.weights[self.rows[marker]] / uses[marker]
        rows = np.array(sorted(self.rows[marker] for marker in present - uses.keys()), dtype=int)
        return Parts(added, rows, self.weights[rows])

    def cites(self, mention: CitedMention, trait: str) -> bool:
        return mention.tier == "published" and mention.trait == trait


def paper_markers(trait: str) -> list[str]:
    """The published adjectives whose largest absolute loading is on this trait."""
    return sorted(word for word, one in default_lexicon().published().items() if one.trait == trait)
