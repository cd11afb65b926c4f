"""How alike two texts about the same people score: two revisions, or two sources."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from profiler.models.scorer import probability
from profiler.render.tables import Table, figure
from profiler.stats.intervals import Array, Estimate, correlation, mean_of
from profiler.traits import title

_FEWEST_PEOPLE = 4
_MOST_PAIRS = 10


@dataclass(frozen=True)
class Agreement:
    first: str
    second: str
    people: int
    #: By trait: the correlation of the scores, and the second's probability less the first's.
    correlation: dict[str, Estimate]
    shift: dict[str, Estimate]
    #: The mean size of that difference, whichever its sign.
    change: dict[str, float]


def agreements(traits: Sequence[str], people: Iterable[Mapping[str, ArrayLike]]) -> list[Agreement]:
    """For the commonest pairs of texts. Each person has the log-odds of each text, by its name."""
    paired = defaultdict(list)
    for scores in people:
        for first, second in combinations(sorted(scores), 2):
            paired[first, second].append([scores[first], scores[second]])
    commonest = sorted(paired, key=lambda pair: (-len(paired[pair]), pair))[:_MOST_PAIRS]
    return [
        _agreement(*pair, traits, np.array(paired[pair]))
        for pair in commonest
        if len(paired[pair]) >= _FEWEST_PEOPLE
    ]


def _agreement(first: str, second: str, traits: Sequence[str], scores: Array) -> Agreement:
    """`scores` is by person, text and trait."""
    moves = dict(zip(traits, np.diff(probability(scores), axis=1)[:, 0].T, strict=True))
    return Agreement(
        first,
        second,
        len(scores),
        correlation={trait: correlation(*scores[..., at].T) for at, trait in enumerate(traits)},
        shift={trait: mean_of(move) for trait, move in moves.items()},
        change={trait: float(np.abs(move).mean()) for trait, move in moves.items()},
    )


def agreement_table(pair: Agreement) -> Table:
    rows = [
        [
            title(trait),
            figure(r, ".2f"),
            figure(pair.shift[trait], "+.3f"),
            figure(pair.change[trait]),
        ]
        for trait, r in pair.correlation.items()
    ]
    header = ["Trait", "Correlation", "Shift in probability", "Mean absolute change"]
    return Table(header, rows, f"For {pair.people:,} people: {pair.first}, and {pair.second}")
