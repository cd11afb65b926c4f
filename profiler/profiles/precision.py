"""How much a score owes to the chance of which paragraphs were written."""

from collections.abc import Iterator

import numpy as np

from profiler.models.features import Features
from profiler.models.scorer import Scorer
from profiler.stats.intervals import Array

_REPLICATES = 16
# A Hadamard matrix: any two columns agree in just half of the rows.
_SIDES = np.bitwise_count(np.bitwise_and.outer(range(_REPLICATES), range(_REPLICATES))) % 2
_FEWEST_PARAGRAPHS = 8


def split_halves(features: Features) -> Iterator[tuple[Features, Features]]:
    """Sixteen ways to halve a text.

    This is balanced repeated replication (McCarthy 1969). Neighbouring paragraphs are paired, and
    each split takes one from every pair. The first split is odd paragraphs against even ones.
    """
    units: Array = np.cumsum(np.diff(features.paragraphs, prepend=features.paragraphs[0]) > 0)
    if units[-1] + 1 < _FEWEST_PARAGRAPHS:
        units = np.arange(len(units))
    for half in _SIDES[:, units // 2 % _REPLICATES] == units % 2:
        yield features.of_sentences(half), features.of_sentences(~half)


def half_scores(scorer: Scorer, features: Features) -> Array:
    """Log-odds by split, half and trait."""
    return np.array([list(map(scorer.log_odds, halves)) for halves in split_halves(features)])


def standard_errors(halves: Array) -> Array:
    """A whole text's score is near the mean of its halves, and strays half as far."""
    errors: Array = np.sqrt(np.mean((halves[:, 0] - halves[:, 1]) ** 2, axis=0)) / 2
    return errors
