"""What the sources say of a person's character, and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lexicon.traits import TRAITS
from profiler.models.balance import SOURCE_CORRELATION, THRESHOLD
from profiler.models.features import Features
from profiler.models.scorer import Needs, Parts, Scorer, Targets


@dataclass(frozen=True, eq=False)
class PortraitScorer(Scorer):
    """A trait's score is the balance of its statements, which no label has any part in."""

    name = "portrait"
    needs = Needs(statements=True, labels=False)
    wording = (
        "the balance of the statements about character, log((high + 1) / (low + 1)), where each "
        "statement weighs from a half to 1 by the reader's confidence in it, a repeated remark "
        "counts once, and those of one source are discounted for an assumed correlation of "
        f"{SOURCE_CORRELATION}. "
        "Intervals come from the beta posterior, and nothing was fitted to personality labels"
    )

    @classmethod
    def fit(cls, traits: Sequence[str], texts: Sequence[Features], targets: Targets) -> Self:
        zeros = np.zeros(len(traits))
        return cls(
            traits, zeros, THRESHOLD, np.zeros((0, len(traits))), statement_weights=zeros + 1
        )

    def check(self, traits: tuple[int], words: int) -> None:
        if tuple(self.traits) != TRAITS:
            raise ValueError(self.name)
        super().check(traits, words)

    def parts(self, features: Features) -> Parts:
        unweighed = np.zeros((len(features.descriptions), len(self.traits)))
        return Parts(unweighed, np.zeros(0, dtype=int), self.weights)
