"""Standardised least squares of an outcome on each feature and the controls, all at once.

With the controls projected out, each regression is a ratio of two sums (Frisch and Waugh), so
one sparse product solves them all.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

Floats = NDArray[np.float64]

#: A column is explained by others when they leave less than this share of its sum of squares.
COLLINEAR = 1e-10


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
        squares = sparse.csc_array(
            (features.data**2, features.indices, features.indptr), features.shape
        ).sum(axis=0)
        left = squares - (self.loadings**2).sum(axis=1)
        #: Each feature's sum of squares about its mean, and about its fit by the controls.
        self.total: Floats = np.maximum(squares - self.loadings[:, 0] ** 2, 0)
        self.left: Floats = np.where(left > COLLINEAR * squares, left, np.nan)
        self.constant = self.total <= COLLINEAR * squares

    def solve(self, outcome: Floats) -> Coefficients:
        rest = residual(outcome, self.basis)
        degrees = len(outcome) - self.basis.shape[1] - 1
        slope = (self.features.T @ rest) / self.left
        error = np.sqrt(np.maximum(rest @ rest / self.left - slope**2, 0) / degrees)
        with np.errstate(divide="ignore"):
            p = 2 * special.stdtr(degrees, -np.abs(slope) / error)
        scale = np.sqrt(self.total / len(outcome)) / outcome.std()
        return Coefficients(slope * scale, error * scale, p, degrees)


def residual(values: Floats, basis: Floats) -> Floats:
    # The second pass removes what rounding left, which matters far from zero, as for years.
    for _ in range(2):
        values = values - basis @ (basis.T @ values)
    return values


def corrected(p: Floats, correction: str) -> Floats:
    """P-values adjusted for their number. A NaN is no test."""
    tests = int(np.count_nonzero(~np.isnan(p)))
    if correction == "none":
        return p
    if correction == "bonferroni":
        return np.minimum(p * tests, 1)
    order = np.argsort(p, axis=None)[:tests]
    stepped = p.flat[order] * tests / np.arange(1, tests + 1)
    adjusted = np.full(p.shape, np.nan)
    adjusted.flat[order] = np.minimum.accumulate(stepped[::-1])[::-1]
    return adjusted
