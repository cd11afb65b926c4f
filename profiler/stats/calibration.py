"""Whether probabilities mean what they say, with the traits pooled."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from profiler.stats.intervals import Array

_BINS = 10


@dataclass(frozen=True)
class Calibration:
    #: The mean gap between the predicted and the observed share, over ten bins of equal width.
    error: float
    #: Of the labels on the log-odds. Under 1 is overconfident.
    slope: float
    #: For each bin that is not empty: the predicted share, the observed share, and the cases.
    bins: list[tuple[float, float, int]]
    #: The accuracy on the most confident 5%, 10%, … of the cases.
    accuracy_by_coverage: list[tuple[float, float]]


def calibration(log_odds: Array, high: Array) -> Calibration:
    """Both arrays are by person and trait."""
    from sklearn.linear_model import LogisticRegression

    log_odds, high = log_odds[~np.isnan(high)], high[~np.isnan(high)]
    if not len(high):
        return Calibration(math.nan, math.nan, [], [])
    chances = expit(log_odds)
    places = np.minimum(chances * _BINS, _BINS - 1).astype(int)
    bins = [
        (float(chances[own].mean()), float(high[own].mean()), int(own.sum()))
        for own in (places == place for place in np.unique(places))
    ]
    error = sum(abs(said - seen) * cases for said, seen, cases in bins) / len(high)
    slope = math.nan
    if np.ptp(high) and np.ptp(log_odds):
        slope = float(LogisticRegression(C=1e6).fit(log_odds[:, None], high).coef_[0, 0])
    right = ((log_odds > 0) == high)[np.argsort(-np.abs(log_odds), kind="stable")]
    shares = (np.arange(1, 21) / 20).tolist()
    curve = [(share, float(right[: math.ceil(share * len(right))].mean())) for share in shares]
    return Calibration(error, slope, bins, curve)


_CERTAIN = 20.0
_MAX_STEPS = 100
_TOLERANCE = 1e-6


def calibrate(score: Array, event: Array, protected: Array) -> tuple[float, float]:
    """The slope and intercept from a linear probability to log odds, with `protected` at zero.

    Ridge shrinks its scores towards the larger class, so a cut at one half would favour it.
    """
    if event.all() or not event.any():
        return 0.0, _CERTAIN if event.all() else -_CERTAIN
    # The slope that a well-calibrated score would have, which sets the scale of the penalty.
    expected = 1 / event.var()
    design = np.column_stack([np.ones(len(score)), score - score.mean(), protected])
    design[:, 1:] *= expected
    intercept, slope = _logistic(design, event)[:2]
    slope = max(slope, 0) * expected
    return slope, intercept - slope * score.mean()


def _logistic(design: Array, event: Array) -> Array:
    """Newton's method, with a unit L2 penalty on all columns but the first."""
    penalty = np.diag(np.arange(design.shape[1]) > 0)

    def loss(weights: Array) -> float:
        odds = design @ weights
        return float(np.logaddexp(0, odds).sum() - odds @ event + weights @ penalty @ weights / 2)

    weights = np.zeros(design.shape[1])
    for _ in range(_MAX_STEPS):
        chances = (1 + np.tanh(design @ weights / 2)) / 2
        curvature = design.T * (chances * (1 - chances)) @ design + penalty
        step = np.linalg.lstsq(curvature, design.T @ (event - chances) - penalty @ weights)[0]
        while loss(weights + step) > loss(weights):
            step /= 2
        weights += step
        if np.abs(step).max() < _TOLERANCE:
            break
    return weights
