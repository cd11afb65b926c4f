"""Ridge regression for many targets at once, each with the penalty that cross-validates best."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from profiler.stats.conjugate_gradients import conjugate_gradients
from profiler.stats.intervals import Array
from profiler.stats.regression import residuals, with_intercept

#: From this many rows up, three folds take the place of leave-one-out, as in Cutler and Kulis.
MANY_ROWS = 10_000
PENALTIES = np.logspace(-2, 2, 13, dtype=np.float32)

# A column that this share of the rows use is multiplied faster as a dense one.
_DENSE_SHARE = 0.06
_DENSE_COLUMNS = 4096
# Factors are kept for the next outcome, up to about this size.
_KEPT_BYTES = 1_000_000_000
_PRECONDITIONER_RANK = 100
_TOLERANCE = 3e-3


class Solution(NamedTuple):
    """Each array has a column for each target."""

    weights: Array
    intercepts: Array
    #: Each row's score from a fit that left it out, with the protected columns at zero.
    held_out: Array


class RidgeSolver:
    """Targets that have the same rows share one kernel and its factors.

    The intercept and the columns of `protected` are fixed effects, fitted without penalty.
    """

    def __init__(self, X: sparse.csc_array, protected: Array, penalties: Array = PENALTIES) -> None:
        self._X, self._penalties = X, penalties
        self._fixed = with_intercept(protected)
        self._latest: dict[bytes, _LeaveOneOut] = {}

    def solve(self, rows: Array, targets: Array, weights: Array | None = None) -> Solution:
        """Fit the targets of these rows. Their `weights`, if any, have a mean of one."""
        targets = targets.astype(np.float64)
        weights = np.ones(len(rows)) if weights is None else weights
        if self._X.shape[0] >= MANY_ROWS:
            return self._by_folds(rows, targets, weights)
        return self._by_leaving_one_out(rows, targets, weights)

    @cached_property
    def _kernel(self) -> Array:
        return gram(self._X)

    def _by_leaving_one_out(self, rows: Array, targets: Array, weights: Array) -> Solution:
        root_weights = np.sqrt(weights)[:, None]
        fixed, key = self._fixed[rows], rows.tobytes() + root_weights.tobytes()
        if key not in self._latest:
            self._latest.clear()
            kernel = self._kernel.take(rows, axis=0).take(rows, axis=1)
            kernel *= root_weights.astype(np.float32)
            kernel *= root_weights.astype(np.float32).T
            self._latest[key] = _LeaveOneOut(kernel, root_weights * fixed, self._penalties)
        duals, errors = self._latest[key].best(root_weights * (targets - targets.mean(axis=0)))
        X = self._rows(rows)
        coefficients = X.T @ (root_weights * duals).astype(np.float32)
        unexplained = root_weights * (targets - X @ coefficients)
        effects = np.linalg.lstsq(root_weights * fixed, unexplained)[0]
        held_out = targets - errors / root_weights - fixed[:, 1:] @ effects[1:]
        return Solution(coefficients, effects[0], held_out)

    @cached_property
    def _components(self) -> Array:
        """The rows' scores on the leading singular vectors."""
        from sklearn.utils.extmath import randomized_svd

        vectors, values, _ = randomized_svd(self._X, _PRECONDITIONER_RANK, n_iter=1, random_state=0)
        components: Array = vectors * values
        return components

    def _by_folds(self, rows: Array, targets: Array, weights: Array) -> Solution:
        X, fixed, components = self._rows(rows), self._fixed[rows], self._components[rows]
        folds, all_rows = np.arange(len(rows)) % 3, np.arange(len(rows))
        by_fold = _IterativeRidge(X, fixed, components, weights * (folds != np.arange(3)[:, None]))
        held_out, least_error = np.empty_like(targets), np.full(targets.shape[1], np.inf)
        penalties, duals = np.empty(targets.shape[1]), np.zeros((3, *targets.shape))
        # Small penalties converge slowly, so a target drops out once its error starts to rise.
        active = np.arange(targets.shape[1])
        for penalty in PENALTIES[::-2]:
            trial, scores, effects = by_fold.solve(targets[:, active], penalty, duals[..., active])
            predicted = (scores + fixed @ effects)[folds, all_rows]
            errors = weights @ (targets[:, active] - predicted) ** 2
            better = errors < least_error[active]
            active = active[better]
            if not len(active):
                break
            penalties[active], least_error[active] = penalty, errors[better]
            duals[..., active] = trial[..., better]
            held_out[:, active] = (scores + effects[:, :1])[folds, all_rows][:, better]
        whole = _IterativeRidge(X, fixed, components, weights[None])
        # Each row was trained on in two of the three folds.
        duals, _, effects = whole.solve(targets, penalties, duals.sum(axis=0)[None] / 2)
        coefficients = X.T @ (np.sqrt(weights)[:, None] * duals[0]).astype(np.float32)
        return Solution(coefficients, effects[0, 0], held_out)

    def _rows(self, rows: Array) -> sparse.csc_array:
        return self._X if len(rows) == self._X.shape[0] else self._X[rows]


class _LeaveOneOut:
    """Exact leave-one-out errors, from one Cholesky factor for each penalty that is asked for."""

    def __init__(self, kernel: Array, fixed: Array, penalties: Array) -> None:
        basis = linalg.orth(fixed).astype(np.float32)
        # Project the fixed effects out of the kernel, from both sides.
        cross = kernel @ basis
        cross -= basis @ (basis.T @ cross) / 2
        kernel -= np.hstack([cross, basis]) @ np.hstack([basis, cross]).T
        self._kernel, self._basis, self._penalties = kernel, basis, penalties
        self._factors: dict[int, tuple[Array, Array]] = {}

    def best(self, targets: Array) -> tuple[Array, Array]:
        """Each target's dual weights and errors, at its locally best penalty."""
        targets = residuals(targets, self._basis).astype(np.float32)

        @cache
        def fit(step: int) -> tuple[Array, Array]:
            inverse, diagonal = self._factor(step)
            duals = inverse.T @ (inverse @ targets)
            return duals, duals / diagonal[:, None]

        def error(step: int, column: int) -> float:
            if not 0 <= step < len(self._penalties):
                return np.inf
            return float(np.linalg.norm(fit(step)[1][:, column]))

        duals, errors = np.empty_like(targets), np.empty_like(targets)
        for column in range(targets.shape[1]):
            step = len(self._penalties) // 2
            for direction in (-1, 1):
                while error(step + direction, column) < error(step, column):
                    step += direction
            duals[:, column], errors[:, column] = (part[:, column] for part in fit(step))
        return duals, errors

    def _factor(self, step: int) -> tuple[Array, Array]:
        """The inverse factor, and the diagonal that turns dual weights into held-out errors."""
        if step not in self._factors:
            if len(self._factors) * self._kernel.nbytes > _KEPT_BYTES:
                self._factors.popitem()
            penalised = self._kernel.copy().T
            penalised[np.diag_indices(len(penalised))] += self._penalties[step]
            factor, failed = linalg.lapack.spotrf(penalised, lower=True, overwrite_a=True)
            inverse = linalg.lapack.strtri(factor, lower=True, overwrite_c=True)[0]
            diagonal = np.einsum("ij,ij->j", inverse, inverse)
            diagonal -= (self._basis**2).sum(axis=1) / self._penalties[step]
            # Where rounding defeats a tiny penalty, its errors are NaN and the search stops.
            self._factors[step] = inverse, np.maximum(diagonal, np.nan if failed else 1e-6)
        return self._factors[step]


class _IterativeRidge:
    """Ridge for more rows than a kernel can hold, with a fit for each row of `weights`.

    The fits are solved together, so that one pass over `X` serves them all. `components` are a
    low-rank approximation of `X`, and change only how soon the fits converge.
    """

    def __init__(
        self, X: sparse.csc_array, fixed: Array, components: Array, weights: Array
    ) -> None:
        self._X = X
        self._root_weights = np.sqrt(weights)[..., None]
        self._fixed = self._root_weights * fixed
        self._fixed_inverse = np.linalg.pinv(self._fixed)
        vectors, values, _ = np.linalg.svd(self._residuals(components), full_matrices=False)
        self._eigenvectors, self._eigenvalues = vectors, values[..., None] ** 2

    def solve(self, targets: Array, penalty: Array, start: Array) -> tuple[Array, Array, Array]:
        """The dual weights, the scores of `X` and the fixed effects, by fit and target."""
        # Shrinking the largest eigenvalues to the level of the rest saves most of the steps.
        shrinkage = 1 - (self._eigenvalues[:, -1:] + penalty) / (self._eigenvalues + penalty)

        def multiply(duals: Array) -> Array:
            product: Array = self._residuals(self._scores(duals)) + penalty * duals
            return product

        def precondition(values: Array) -> Array:
            excess: Array = self._eigenvectors @ (shrinkage * (self._eigenvectors.mT @ values))
            return values - excess

        centred = self._residuals(targets - targets.mean(axis=0))
        duals = conjugate_gradients(multiply, precondition, centred, _TOLERANCE, start)
        scores = self._scores(duals)
        return duals, scores, self._fixed_inverse @ (self._root_weights * (targets - scores))

    def _scores(self, duals: Array) -> Array:
        columns = np.concatenate(self._root_weights * duals, axis=1, dtype=np.float32)
        return np.stack(np.hsplit(self._X @ (self._X.T @ columns), len(duals)))

    def _residuals(self, values: Array) -> Array:
        weighted = self._root_weights * values
        unexplained: Array = weighted - self._fixed @ (self._fixed_inverse @ weighted)
        return unexplained


def gram(X: sparse.csc_array) -> Array:
    """``X @ X.T``, several times faster than a sparse product, as some words are so common."""
    columns = X.tocsc()
    common = np.diff(columns.indptr) > _DENSE_SHARE * X.shape[0]
    rare = columns[:, ~common]
    kernel: Array = (rare.tocsr() @ rare.T).toarray()
    dense = np.flatnonzero(common)
    for start in range(0, len(dense), _DENSE_COLUMNS):
        part = columns[:, dense[start : start + _DENSE_COLUMNS]].toarray()
        kernel += part @ part.T
    return kernel
