"""Accuracy by amount of text and by density of markers, as the paper reports it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from profiler.stats.intervals import Array, correlation, proportion
from profiler.training.measures import ByTrait
from profiler.training.protocols import TraitPredictions
from profiler.training.sample import Sample

_WORD_EDGES = (5_000, 10_000, 15_000, 20_000)
_RATIO_EDGES = (0.001, 0.002, 0.003)


@dataclass(frozen=True)
class Band:
    name: str
    people: int
    accuracy: ByTrait
    #: The share of the group's own larger class.
    majority_baseline: ByTrait


def accuracy_by_group(sample: Sample, predictions: TraitPredictions) -> dict[str, list[Band]]:
    words, ratios = _quantities(sample).values()
    groupings = {
        "words": (words, _WORD_EDGES, lambda edge: f"{edge / 1000:g}k"),
        "words_quartiles": (words, _quartiles(words), "{:,.0f}".format),
        "marker_ratio": (ratios, _RATIO_EDGES, "{:.3f}".format),
        "marker_ratio_quartiles": (ratios, _quartiles(ratios), "{:.4f}".format),
    }
    right = _right(sample, predictions)
    return {
        grouping: [
            _group(name, sample, right, np.digitize(values, edges) == number)
            for number, name in enumerate(_names(list(map(label, edges))))
        ]
        for grouping, (values, edges, label) in groupings.items()
    }


def accuracy_correlations(sample: Sample, predictions: TraitPredictions) -> dict[str, ByTrait]:
    """The paper's two correlations, but over people: over a few groups' means they are inflated."""
    right = _right(sample, predictions)
    averaged = np.ma.masked_invalid(right[:, sample.in_mean])
    columns = dict(zip(sample.traits, right.T, strict=True))
    columns["mean"] = averaged.mean(axis=1).filled(np.nan)
    return {
        quantity: {trait: correlation(values, column) for trait, column in columns.items()}
        for quantity, values in _quantities(sample).items()
    }


def _quantities(sample: Sample) -> dict[str, Array]:
    words = np.array([example.words for example in sample.examples])
    markers = np.array([len(features.adjectives) for features in sample.features])
    return {"words": words, "marker_ratio": markers / words}


def _quartiles(values: Array) -> list[float]:
    return list(np.percentile(values, [25, 50, 75]))


def _names(edges: Sequence[str]) -> list[str]:
    return [
        f"under {edges[0]}",
        *(f"{low}–{high}" for low, high in pairwise(edges)),
        f"over {edges[-1]}",
    ]


def _right(sample: Sample, predictions: TraitPredictions) -> Array:
    """By person and trait, the share of repeats that were right."""
    right = np.mean((predictions.log_odds > 0) == sample.high, axis=0)
    return np.where(np.isnan(sample.high), np.nan, right)


def _group(name: str, sample: Sample, right: Array, members: Array) -> Band:
    ones, zeros = (np.sum(sample.high[members] == pole, axis=0) for pole in (1, 0))
    in_mean = sample.in_mean

    def shares(hits: Array) -> ByTrait:
        cases = ones + zeros
        each = {
            trait: proportion(hits[at], int(cases[at])) for at, trait in enumerate(sample.traits)
        }
        return each | {"mean": proportion(hits[in_mean].sum(), int(cases[in_mean].sum()))}

    accuracy = shares(np.nansum(right[members], axis=0))
    return Band(name, int(members.sum()), accuracy, shares(np.maximum(ones, zeros)))
