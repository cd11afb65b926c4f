"""The balance of the statements for each pole of each trait and facet: the portrait's arithmetic.

With `high` and `low` for the weight on each side, the share of what is said that is high has the
posterior Beta(high + 1, low + 1). A score is the log-odds of its mean, and 0 where nothing is said.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexicon.traits import FACETS, TRAITS
from profiler.analysis.remarks import Remark, originals
from profiler.stats.intervals import Array

#: Whatever gets a score, in the order of every array here.
SCALES = (*TRAITS, *FACETS)
#: The share, on either side, from which a verdict is given. It was chosen on the tuning texts,
#: together with `weight_of`. One statement never reaches it, and three unopposed always do.
THRESHOLD = 0.7
#: How alike two statements are for coming from one source. By Kish's design effect, no source
#: then weighs more on a trait than the inverse of this, however long it is.
SOURCE_CORRELATION = 0.1

_PLACES = {scale: place for place, scale in enumerate(SCALES)}
_VOTE = np.dtype(
    [("remark", "i4"), ("original", "i4"), ("source", "i4"), ("scale", "i1"), ("strength", "f4")]
)
# The posterior is summed over these log-odds, since SciPy takes longer to load than a profile.
_GRID = np.linspace(-9, 9, 361)
_LOG_SHARES = -np.logaddexp(0, [-_GRID, _GRID])


def weight_of(confidence: float) -> float:
    """Half for being a statement at all, and half by how sure the reader is of that."""
    return (1 + confidence) / 2


@dataclass(frozen=True, eq=False)
class Balance:
    #: A row for each pole of each remark, repeats included. A low pole's strength is negative.
    votes: Array

    @classmethod
    def of(cls, remarks: Sequence[Remark]) -> "Balance":
        sources: dict[str, int] = {}
        votes = []
        for number, (remark, original) in enumerate(zip(remarks, originals(remarks), strict=True)):
            source = sources.setdefault(remark.page.page.source, len(sources))
            # "Generous but vain" is half a statement for each pole of agreeableness.
            sides = Counter(scale for scale, _ in remark.poles)
            for scale, sign in sorted(remark.poles):
                strength = sign * weight_of(remark.statement.confidence) / sides[scale]
                votes.append((number, original, source, _PLACES[scale], strength))
        return cls(np.array(votes, _VOTE))

    def among(self, chosen: Array) -> "Balance":
        """With only the remarks that are True in `chosen`."""
        votes = self.votes[chosen[self.votes["remark"]]]
        return Balance(votes) if len(votes) else NOTHING_SAID

    def __reduce__(self) -> tuple[type, tuple[Array]]:
        return Balance, (self.votes,)

    @cached_property
    def counted(self) -> Array:
        """The votes of each remark that repeats no earlier one."""
        _, first, which = np.unique(self.votes["original"], return_index=True, return_inverse=True)
        counted: Array = self.votes[self.votes["remark"] == self.votes["remark"][first][which]]
        return counted

    @cached_property
    def counts(self) -> Array:
        """The number of statements, by pole (high, then low) and scale."""
        return self._summed(np.ones(len(self.counted))).astype(int)

    @cached_property
    def sides(self) -> Array:
        """Their weight, likewise."""
        return self._summed(self._weights)

    @cached_property
    def scores(self) -> Array:
        high, low = np.log1p(self.sides)
        scores: Array = high - low
        return scores

    def contributions(self) -> Array:
        """What each counted vote adds to its scale's score."""
        totals = self.sides.ravel()[self._cells]
        added: Array = np.sign(self.counted["strength"]) * self._weights * np.log1p(totals) / totals
        return added

    def uncertainty(self) -> tuple[Array, Array]:
        """Each score's posterior standard deviation, and the two ends of its 95% interval."""
        density = np.exp((self.sides.T + 1) @ _LOG_SHARES)
        density /= density.sum(axis=1, keepdims=True)
        deviations = np.sqrt(density @ _GRID**2 - (density @ _GRID) ** 2)
        below = density.cumsum(axis=1) - density / 2
        return deviations, np.array([np.interp([0.025, 0.975], row, _GRID) for row in below])

    @cached_property
    def _weights(self) -> Array:
        strengths = np.abs(self.counted["strength"], dtype=float)
        groups = self.counted["source"] * len(SCALES) + self.counted["scale"]
        sizes = np.bincount(groups, strengths)[groups]
        weights: Array = strengths / (1 + SOURCE_CORRELATION * np.maximum(sizes - 1, 0))
        return weights

    @cached_property
    def _cells(self) -> Array:
        cells: Array = (self.counted["strength"] < 0) * len(SCALES) + self.counted["scale"]
        return cells

    def _summed(self, values: Array) -> Array:
        return np.bincount(self._cells, values, 2 * len(SCALES)).reshape(2, -1)


NOTHING_SAID = Balance.of([])
