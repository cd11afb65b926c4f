"""Accuracy and AUC, with intervals from one set of resamples, so that all figures are paired.

A measure's "draws" have a row for each trait. Their first column is the figure itself, and each
other column is the figure in one bootstrap resample of the people.
"""

from functools import cached_property

import numpy as np

from profiler.stats.intervals import RESAMPLES, Array, Estimate, percentile_interval, resamples
from profiler.training.protocols import TraitPredictions
from profiler.training.sample import Sample

#: A figure for each trait, and one called "mean".
ByTrait = dict[str, Estimate]


class Measures:
    def __init__(self, sample: Sample, resampled: int = RESAMPLES) -> None:
        self.sample = sample
        size = len(sample.examples)
        self._weights = np.ones((size, 1 + resampled), np.float32)
        for draw, rows in enumerate(resamples(size, resampled), 1):
            self._weights[:, draw] = np.bincount(rows, minlength=size)

    @cached_property
    def occupations(self) -> Array | None:
        names = np.array(
            [example.label.cells.get("occupation", "") for example in self.sample.examples]
        )
        return names if any(names) else None

    def summary(
        self, predictions: TraitPredictions, among: Array | None = None, *, occupations: bool = True
    ) -> dict[str, ByTrait]:
        high = self._labels(among)
        ones, zeros, known = high == 1, high == 0, ~np.isnan(high)
        right = (predictions.log_odds > 0) == high
        larger = np.where(ones.sum(axis=0) >= zeros.sum(axis=0), ones, zeros)
        sure = predictions.sure & known
        draws = {
            "accuracy": self.share(right, known),
            "majority_baseline": self.share(larger, known),
            "balanced_accuracy": (self.share(right, ones) + self.share(right, zeros)) / 2,
            "auc": self.auc(predictions.log_odds, among),
        }
        if occupations and self.occupations is not None:
            draws["auc_within_occupations"] = self.auc(
                predictions.log_odds, among, self.occupations
            )
        draws |= {
            "verdict_share": self.share(sure, known),
            "verdict_accuracy": self.share(right, sure),
        }
        figures = {measure: self.estimates(values) for measure, values in draws.items()}
        # A trait with few verdicts would count for too much in a plain mean.
        pooled = [
            self._weighted(cases)[self.sample.in_mean].sum(axis=0) for cases in (right & sure, sure)
        ]
        figures["verdict_accuracy"]["mean"] = _estimate(_ratio(*pooled))
        return figures

    def share(self, hits: Array, cases: Array) -> Array:
        """Draws of the share of cases that are hits. Either may have an axis of repeats."""
        return _ratio(self._weighted(hits & cases), self._weighted(cases))

    def auc(self, scores: Array, among: Array | None = None, strata: Array | None = None) -> Array:
        """Draws of the chance that a high person outscores a low one of the same stratum."""
        high = self._labels(among)
        if strata is None:
            strata = np.zeros(len(high), dtype=int)
        else:
            high = np.where((strata == "")[:, None], np.nan, high)
            strata = np.unique(strata, return_inverse=True)[1]
        return np.array(
            [
                np.mean([self._concordance(labels, run, strata) for run in scores[..., trait]], 0)
                for trait, labels in enumerate(high.T)
            ]
        )

    def estimates(self, draws: Array) -> ByTrait:
        rows = [*draws, draws[self.sample.in_mean].mean(axis=0)]
        return dict(zip([*self.sample.traits, "mean"], map(_estimate, rows), strict=True))

    def _labels(self, among: Array | None) -> Array:
        return (
            self.sample.high
            if among is None
            else np.where(among[:, None], self.sample.high, np.nan)
        )

    def _weighted(self, cases: Array) -> Array:
        by_person = cases.reshape(-1, *self.sample.high.shape).mean(axis=0, dtype=np.float32)
        totals: Array = by_person.T @ self._weights
        return totals

    def _concordance(self, high: Array, scores: Array, strata: Array) -> Array:
        # One rank orders people by stratum and then by score, and tied people share it.
        span = len(scores)
        ranks = strata * span + np.unique(scores, return_inverse=True)[1]
        lows, highs = np.flatnonzero(high == 0), np.flatnonzero(high == 1)
        lows = lows[np.argsort(ranks[lows])]
        running = np.zeros((len(lows) + 1, self._weights.shape[1]), np.float32)
        np.cumsum(self._weights[lows], axis=0, out=running[1:])

        def lows_below(rank: Array) -> Array:
            return running[np.searchsorted(ranks[lows], rank)]

        floor = lows_below(strata[highs] * span)
        beaten = (lows_below(ranks[highs]) + lows_below(ranks[highs] + 1)) / 2 - floor
        met = lows_below((strata[highs] + 1) * span) - floor
        weights = self._weights[highs]
        return _ratio(*((weights * count).sum(axis=0, dtype=float) for count in (beaten, met)))


def _ratio(hits: Array, cases: Array) -> Array:
    ratio: Array = np.divide(hits, cases, out=np.full(cases.shape, np.nan), where=cases > 0)
    return ratio


def _estimate(draws: Array) -> Estimate:
    # Resamples that all agree, as two right answers out of two do, give no honest interval.
    interval = percentile_interval(draws[0], draws[1:])
    return interval if interval.low < interval.high else Estimate(interval.value)
