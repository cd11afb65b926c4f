"""Standardised least squares of an outcome on each feature and the controls, all at once.

With the controls projected out, each regression is a ratio of two sums (Frisch and Waugh), so
one sparse product solves them all.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from profiler.stats.intervals import Array

Floats = NDArray[np.float64]

#: A column is explained by others when they leave less than this share of its sum of squares.
COLLINEAR = 1e-10
# Features are squared this many at a time, so that the matrix is never held twice.
_BLOCK = 200


@dataclass(frozen=True, slots=True)
class Coefficients:
    """One entry for each feature. All are NaN where the controls determine the feature."""

    beta: Floats
    se: Floats
    p: Floats
    degrees: int

    @property
    def margin(self) -> Floats:
        """Half the width of the 95% interval."""
        return self.se * float(special.stdtrit(self.degrees, 0.975))


class Regression:
    """Features beside `basis`, whose columns are orthonormal and span the controls.

    The first column of `basis` is the intercept's.
    """

    def __init__(self, features: sparse.csc_array, basis: Floats) -> None:
        self.features, self.basis = features, basis
        self.loadings: Floats = features.T @ basis
        starts = range(0, features.shape[1], _BLOCK)
        squares = np.concatenate([(features[:, at : at + _BLOCK] ** 2).sum(0) for at in starts])
        residual_ss = squares - (self.loadings**2).sum(axis=1)
        #: Each feature's sum of squares about its mean, and about its fit by the controls.
        self.total_ss: Floats = np.maximum(squares - self.loadings[:, 0] ** 2, 0)
        self.residual_ss: Floats = np.where(residual_ss > COLLINEAR * squares, residual_ss, np.nan)
        self.constant = self.total_ss <= COLLINEAR * squares

    def solve(self, outcome: Floats) -> Coefficients:
        adjusted = project_out(outcome, self.basis)
        degrees = len(outcome) - self.basis.shape[1] - 1
        slope = (self.features.T @ adjusted) / self.residual_ss
        error = np.sqrt(np.maximum(adjusted @ adjusted / self.residual_ss - slope**2, 0) / degrees)
        with np.errstate(divide="ignore"):
            p = 2 * special.stdtr(degrees, -np.abs(slope) / error)
        scale = np.sqrt(self.total_ss / len(outcome)) / outcome.std()
        return Coefficients(slope * scale, error * scale, p, degrees)


def project_out(values: Floats, basis: Floats) -> Floats:
    """The values' residuals from orthonormal columns."""
    # The second pass removes what rounding left, which matters far from zero, as for years.
    for _ in range(2):
        values = values - basis @ (basis.T @ values)
    return values


def residuals(values: Array, design: Array) -> Array:
    """The values' residuals from least squares on any columns."""
    fitted: Array = design @ (np.linalg.pinv(design) @ values)
    return values - fitted


def with_intercept(columns: Array) -> Array:
    return np.column_stack([np.ones(len(columns)), columns])


def corrected(p: Floats, correction: str) -> Floats:
    """P-values after the correction ``bonferroni``, ``fdr`` or ``none``. A NaN is no test."""
    tested = ~np.isnan(p)
    adjusted = p.copy()
    if correction == "bonferroni":
        adjusted[tested] = np.minimum(p[tested] * tested.sum(), 1)
    elif correction == "fdr":
        from scipy.stats import false_discovery_control

        adjusted[tested] = false_discovery_control(p[tested])
    return adjusted
