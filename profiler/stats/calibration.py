"""Turn scores into probabilities, and check whether probabilities mean what they say."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from profiler.stats.intervals import Array

_BINS = 10
#: The log-odds of an event that always happened.
_CERTAIN = 20.0
#: A prior this wide only keeps a coefficient finite where the classes are separable.
_FLAT_PRIOR_SD = 1000.0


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


def fit_logistic(
    design: Array,
    events: Array,
    prior_sd: ArrayLike,
    weights: Array | float = 1.0,
    nonnegative: int = 0,
) -> Array:
    """Logistic regression with a normal prior on each coefficient. `design` holds the intercept.

    The first `nonnegative` coefficients stay at or above zero, which scikit-learn cannot do.
    """
    from scipy.optimize import minimize

    # The optimiser takes fewest steps where all columns are on one scale.
    scale = np.sqrt(np.mean(design**2, axis=0) + 1 / np.square(prior_sd) / len(design))
    signed = design / scale * np.where(events, 1, -1)[:, None]
    penalty = 1 / np.square(scale * prior_sd)

    def loss_and_gradient(coefficients: Array) -> tuple[float, Array]:
        margins = signed @ coefficients
        loss = np.sum(weights * np.logaddexp(0, -margins)) + penalty @ coefficients**2 / 2
        return loss, penalty * coefficients - (weights * expit(-margins)) @ signed

    start = np.zeros(design.shape[1])
    bounds = [(0 if column < nonnegative else None, None) for column in range(len(start))]
    best: Array = minimize(loss_and_gradient, start, jac=True, bounds=bounds, tol=1e-12).x / scale
    return best


def calibrate(score: Array, event: Array, protected: Array) -> tuple[float, float]:
    """The slope and intercept from a linear probability to log-odds, with `protected` at zero.

    Ridge shrinks its scores towards the larger class, so a cut at one half would favour it.
    """
    if event.all() or not event.any():
        return 0.0, _CERTAIN if event.all() else -_CERTAIN
    design = np.column_stack([score - score.mean(), protected, np.ones(len(score))])
    # A well-calibrated score would have about this slope.
    prior_sd = np.append(np.full(design.shape[1] - 1, 1 / event.var()), np.inf)
    slope, *_, intercept = fit_logistic(design, event, prior_sd, nonnegative=1)
    return slope, intercept - slope * score.mean()


def calibration(log_odds: Array, high: Array) -> Calibration:
    """Both arrays are by person and trait, and the traits are pooled."""
    log_odds, high = log_odds[~np.isnan(high)], high[~np.isnan(high)]
    if not len(high):
        return Calibration(math.nan, math.nan, [], [])
    probabilities = expit(log_odds)
    binned = np.minimum(probabilities * _BINS, _BINS - 1).astype(int)
    bins = [
        (float(probabilities[cases].mean()), float(high[cases].mean()), int(cases.sum()))
        for cases in (binned == number for number in np.unique(binned))
    ]
    error = sum(abs(predicted - observed) * size for predicted, observed, size in bins) / len(high)
    slope = math.nan
    if np.ptp(high) and np.ptp(log_odds):
        design = np.column_stack([log_odds, np.ones(len(high))])
        slope = float(fit_logistic(design, high, _FLAT_PRIOR_SD)[0])
    right = ((log_odds > 0) == high)[np.argsort(-np.abs(log_odds), kind="stable")]
    shares = (np.arange(1, 21) / 20).tolist()
    curve = [(share, float(right[: math.ceil(share * len(right))].mean())) for share in shares]
    return Calibration(error, slope, bins, curve)
