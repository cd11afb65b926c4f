"""How often chance gives a coefficient this large, without assuming a normal curve.

A word that a few authors use heavily makes the t-test's far tail much too thin. Here the
feature stays fixed, each author's outcome is drawn from the observed residuals, and the tail of
the sum of their products comes from the saddlepoint approximation (Lugannani and Rice, 1980).
The authors who never use the feature all weigh little, so their part of the sum is normal.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from profiler.stats.regression import Floats, Regression, project_out

_GRID = 0.1 * np.sinh(np.linspace(-12, 12, 600))
_BLOCK = 250_000
_STEPS = 60


class _Cumulants:
    """The cumulant generating function K of a standardised sample, and its derivatives."""

    def __init__(self, sample: Floats) -> None:
        values, counts = np.unique(sample.round(12), return_counts=True)
        table = []
        for u in _GRID:
            top = u * values[-1 if u > 0 else 0]
            weights = counts * np.exp(u * values - top)
            total = weights.sum()
            mean = weights @ values / total
            level = top + np.log(total / len(sample))
            # Divided by powers of u, they are flat enough near 0 to interpolate.
            table.append((level / u**2, mean / u, weights @ (values - mean) ** 2 / total))
        self.table = np.array(table).T

    def __call__(self, u: Floats, derivative: int) -> Floats:
        flat: Floats = np.interp(u, _GRID, self.table[derivative])
        return flat * u ** (2 - derivative)


def saddlepoint_p(regression: Regression, outcome: Floats, columns: NDArray[np.intp]) -> Floats:
    """Two-sided p-values for some of the regression's features."""
    if not len(columns):
        return np.empty(0)
    residuals = project_out(outcome, regression.basis)
    residuals /= residuals.std()
    cumulants = _Cumulants(residuals)
    block = np.cumsum(np.diff(regression.features.indptr)[columns]) // _BLOCK
    blocks = np.split(columns, np.flatnonzero(np.diff(block)) + 1)
    return np.concatenate([_block(regression, residuals, cumulants, part) for part in blocks])


def _block(
    regression: Regression, residuals: Floats, cumulants: _Cumulants, columns: NDArray[np.intp]
) -> Floats:
    features = regression.features[:, columns]
    sizes = np.diff(features.indptr)
    scale = regression.residual_ss[columns] ** -0.5
    observed = features.T @ residuals * scale
    # Scaled and signed so that each sum has a variance of 1 and lies in the upper tail.
    weights = features.data.copy()
    for axis, loadings in zip(regression.basis.T, regression.loadings[columns].T, strict=True):
        weights -= axis[features.indices] * np.repeat(loadings, sizes)
    weights *= np.repeat(np.copysign(scale, observed), sizes)
    observed = np.maximum(np.abs(observed), 1e-3)

    def sums(terms: Floats) -> Floats:
        return np.add.reduceat(terms, features.indptr[:-1])

    normal = np.maximum(1 - sums(weights**2), 0)
    point, low, high = observed, np.zeros(len(columns)), np.full(len(columns), np.inf)
    for step in range(_STEPS + 1):
        u = weights * np.repeat(point, sizes)
        gradient = sums(weights * cumulants(u, 1)) + normal * point - observed
        curvature = sums(weights**2 * cumulants(u, 2)) + normal + 1e-300
        converged = gradient**2 < 1e-6 * curvature
        if converged.all() or step == _STEPS:
            break
        # Newton's step, or half of the bracket where that would leave it.
        low, high = np.where(gradient < 0, point, low), np.where(gradient < 0, high, point)
        newton = np.minimum(point - gradient / curvature, 2 * point)
        moved = np.where((low < newton) & (newton < high), newton, (low + high) / 2)
        point = np.where(converged, point, np.minimum(moved, -_GRID[0]))
    exponent = point * observed - sums(cumulants(u, 0)) - normal * point**2 / 2
    w = np.sqrt(2 * np.maximum(exponent, 1e-12))
    tail = special.ndtr(-w - np.log(point * np.sqrt(curvature) / w) / w)
    # Chernoff's bound always holds, also at the largest possible sum, which has no saddlepoint.
    bounded: Floats = np.minimum(tail, np.exp(-exponent))
    return np.minimum(2 * bounded, 1)
