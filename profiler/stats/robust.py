"""The standardised slope of one variable beside controls, with an error that survives outliers."""

import math

import numpy as np

from profiler.stats.intervals import Array, Estimate

#: With fewer residual degrees of freedom, a robust error is itself mostly noise.
FEWEST_DEGREES = 4

_NEGLIGIBLE = 1e-9


def robust_slope(
    outcome: Array, variable: Array, controls: Array, weights: Array
) -> tuple[Estimate, float]:
    """The slope by weighted least squares, and its p-value. Both are NaN if it is undefined.

    `controls` has a column for each, and they may repeat each other. The error is HC3 (MacKinnon
    and White 1985) or the classical one, whichever is larger: HC3 alone is far too small when a
    few people happen to agree.
    """
    from scipy.special import stdtr, stdtrit

    if len(outcome) <= FEWEST_DEGREES or not (np.ptp(outcome) and np.ptp(variable)):
        return Estimate(), math.nan
    columns = np.column_stack([outcome, variable, controls[:, np.ptp(controls, axis=0) > 0]])
    root = np.sqrt(weights / weights.sum())[:, None]
    columns = root * (columns - np.average(columns, axis=0, weights=weights))
    columns /= np.linalg.norm(columns, axis=0)
    axes, lengths, _ = np.linalg.svd(np.hstack([root, columns[:, 2:]]), full_matrices=False)
    basis = axes[:, lengths > _NEGLIGIBLE]
    # With the controls projected out, the slope is that of a simple regression (Frisch and Waugh).
    y, x = (columns[:, :2] - basis @ (basis.T @ columns[:, :2])).T
    spread, degrees = float(x @ x), len(x) - basis.shape[1] - 1
    if degrees < FEWEST_DEGREES or spread < _NEGLIGIBLE:
        return Estimate(), math.nan
    slope = float(x @ y) / spread
    errors, leverage = y - slope * x, (basis**2).sum(axis=1) + x**2 / spread
    # Someone who is alone in a control's category is fitted exactly, and moves nothing.
    influence = x * errors / np.maximum(1 - leverage, _NEGLIGIBLE) / spread
    error = math.sqrt(
        max(influence @ influence, errors @ errors / degrees / spread, _NEGLIGIBLE**2)
    )
    margin = error * float(stdtrit(degrees, 0.975))
    p = 2 * float(stdtr(degrees, -abs(slope) / error))
    return Estimate(slope, slope - margin, slope + margin), p


def holm(p: Array) -> Array:
    """P-values corrected by Holm's method, for the chance of any false finding. NaN is no test."""
    order = np.argsort(p)[: np.isfinite(p).sum()]
    corrected = np.full(len(p), math.nan)
    corrected[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return corrected
