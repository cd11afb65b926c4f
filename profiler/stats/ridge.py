"""Ridge regression for many targets at once, each with the penalty that cross-validates best."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from profiler.stats.intervals import Array

#: From this many authors up, three folds take the place of leave-one-out, as in the paper.
MANY_AUTHORS = 10_000
PENALTIES = np.logspace(-2, 2, 13, dtype=np.float32)

# A column that this share of the authors use is multiplied faster as a dense one.
_DENSE_SHARE = 0.06
_DENSE_COLUMNS = 4096
# Factors are kept for the next outcome, up to about this size.
_KEPT_BYTES = 1_000_000_000
_SKETCHED = 100


class Solution(NamedTuple):
    """Each array has a column for each target."""

    weights: Array
    intercepts: Array
    #: Each author's score from a fit that left them out, with the protected attribute at zero.
    held_out: Array


class _LeaveOneOut:
    """Exact leave-one-out errors, from one Cholesky factor for each penalty that is asked for."""

    def __init__(self, kernel: Array, fixed: Array) -> None:
        self._basis = basis = linalg.orth(fixed).astype(np.float32)
        # Project the fixed columns out of the kernel, from both sides.
        cross = kernel @ basis
        cross -= basis @ (basis.T @ cross) / 2
        kernel -= np.hstack([cross, basis]) @ np.hstack([basis, cross]).T
        self._kernel = kernel
        self._factors: dict[int, tuple[Array, Array]] = {}

    def best(self, targets: Array) -> tuple[Array, Array]:
        """Each target's dual weights and errors, at the penalty that a walk downhill ends on."""
        targets = residuals(targets, self._basis).astype(np.float32)

        @cache
        def fit(step: int) -> tuple[Array, Array]:
            inverse, diagonal = self._factor(step)
            duals = inverse.T @ (inverse @ targets)
            return duals, duals / diagonal[:, None]

        def descend(column: int) -> list[Array]:
            step = len(PENALTIES) // 2
            for way in (-1, 1):
                while 0 <= step + way < len(PENALTIES):
                    here, there = (np.linalg.norm(fit(s)[1][:, column]) for s in (step, step + way))
                    if not there < here:
                        break
                    step += way
            return [part[:, column] for part in fit(step)]

        duals, errors = np.stack([descend(column) for column in range(targets.shape[1])], axis=-1)
        return duals, errors

    def _factor(self, step: int) -> tuple[Array, Array]:
        """The inverse factor, and what turns each dual weight into a leave-one-out error."""
        if step not in self._factors:
            if len(self._factors) * self._kernel.nbytes > _KEPT_BYTES:
                self._factors.popitem()
            penalised = self._kernel.copy().T
            penalised[np.diag_indices(len(penalised))] += PENALTIES[step]
            factor, failed = linalg.lapack.spotrf(penalised, lower=True, overwrite_a=True)
            inverse = linalg.lapack.strtri(factor, lower=True, overwrite_c=True)[0]
            diagonal = np.einsum("ij,ij->j", inverse, inverse)
            diagonal -= (self._basis**2).sum(axis=1) / PENALTIES[step]
            # Where rounding defeats a tiny penalty, its errors are NaN and the walk stops short.
            self._factors[step] = inverse, np.maximum(diagonal, np.nan if failed else 1e-6)
        return self._factors[step]


class RidgeSolver:
    """Targets that have the same authors share one kernel and its factors.

    The intercept and the columns of `protected` are fitted without penalty.
    """

    def __init__(self, X: sparse.csr_array, protected: Array) -> None:
        self._X = X
        self._fixed = with_intercept(protected)
        self._latest: dict[bytes, _LeaveOneOut] = {}

    def solve(self, rows: Array, targets: Array, weights: Array | None = None) -> Solution:
        """Fit these authors' targets. Their `weights`, if any, have a mean of one."""
        targets = targets.astype(np.float64)
        weights = np.ones(len(rows)) if weights is None else weights
        if self._X.shape[0] >= MANY_AUTHORS:
            return self._by_folds(rows, targets, weights)
        return self._by_leaving_one_out(rows, targets, weights)

    @cached_property
    def _kernel(self) -> Array:
        return gram(self._X)

    def _by_leaving_one_out(self, rows: Array, targets: Array, weights: Array) -> Solution:
        roots = np.sqrt(weights)[:, None]
        fixed, key = self._fixed[rows], rows.tobytes() + roots.tobytes()
        if key not in self._latest:
            self._latest.clear()
            kernel = self._kernel.take(rows, axis=0).take(rows, axis=1)
            kernel *= roots.astype(np.float32)
            kernel *= roots.astype(np.float32).T
            self._latest[key] = _LeaveOneOut(kernel, roots * fixed)
        duals, errors = self._latest[key].best(roots * (targets - targets.mean(axis=0)))
        X = self._of(rows)
        coefficients = X.T @ (roots * duals).astype(np.float32)
        effects = np.linalg.lstsq(roots * fixed, roots * (targets - X @ coefficients))[0]
        held_out = targets - errors / roots - fixed[:, 1:] @ effects[1:]
        return Solution(coefficients, effects[0], held_out)

    @cached_property
    def _sketch(self) -> Array:
        """The authors' places along the few directions in which they differ most."""
        from sklearn.utils.extmath import randomized_svd

        axes, lengths, _ = randomized_svd(self._X, _SKETCHED, n_iter=1, random_state=0)
        places: Array = axes * lengths
        return places

    def _by_folds(self, rows: Array, targets: Array, weights: Array) -> Solution:
        X, fixed, sketch = self._of(rows), self._fixed[rows], self._sketch[rows]
        folds, everyone = np.arange(len(rows)) % 3, np.arange(len(rows))
        thirds = Weightings(X, fixed, sketch, weights * (folds != np.arange(3)[:, None]))
        held_out, least = np.empty_like(targets), np.full(targets.shape[1], np.inf)
        penalties, duals = np.empty(targets.shape[1]), np.zeros((3, *targets.shape))
        # Small penalties converge slowly, so a target drops out once its error starts to rise.
        active = np.arange(targets.shape[1])
        for penalty in PENALTIES[::-2]:
            own = targets[:, active]
            found, scores, effects = thirds.solve(own, penalty, duals[..., active])
            errors = weights @ (own - (scores + fixed @ effects)[folds, everyone]) ** 2
            better = errors < least[active]
            if not len(active := active[better]):
                break
            penalties[active], least[active] = penalty, errors[better]
            duals[..., active] = found[..., better]
            held_out[:, active] = (scores + effects[:, :1])[folds, everyone][:, better]
        whole = Weightings(X, fixed, sketch, weights[None])
        found, _, effects = whole.solve(targets, penalties, duals.sum(axis=0)[None] / 2)
        coefficients = X.T @ (np.sqrt(weights)[:, None] * found[0]).astype(np.float32)
        return Solution(coefficients, effects[0, 0], held_out)

    def _of(self, rows: Array) -> sparse.csr_array:
        return self._X if len(rows) == self._X.shape[0] else self._X[rows]


def with_intercept(protected: Array) -> Array:
    return np.column_stack([np.ones(len(protected)), protected])


def residuals(values: Array, fixed: Array) -> Array:
    """What least squares on the fixed columns leaves of the values."""
    left: Array = values - fixed @ (np.linalg.pinv(fixed) @ values)
    return left


def gram(X: sparse.csr_array) -> Array:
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


_TOLERANCE = 3e-3


class Weightings:
    """A fit for each row of `weights`, solved as one system, so a pass over `X` serves them all.

    The columns of `fixed` go unpenalised. Those of `sketch` approximate the strongest directions
    of `X`, and change only how soon the fits converge.
    """

    def __init__(self, X: sparse.csr_array, fixed: Array, sketch: Array, weights: Array) -> None:
        self._X = X
        self._roots = np.sqrt(weights)[..., None]
        self._fixed = self._roots * fixed
        self._effects = np.linalg.pinv(self._fixed)
        self._axes, lengths, _ = np.linalg.svd(self._unexplained(sketch), full_matrices=False)
        self._strengths = lengths[..., None] ** 2

    def solve(self, targets: Array, penalty: Array, start: Array) -> tuple[Array, Array, Array]:
        """The dual weights, the scores of `X` and the fixed effects, by weighting and target."""
        from scipy.sparse.linalg import LinearOperator, cg

        # Shrinking the strongest directions to the level of the rest saves most of the steps.
        rest = self._strengths[:, -1:]
        shrinkage = 1 - (rest + penalty) / (self._strengths + penalty)

        def product(flat: Array) -> Array:
            duals = flat.reshape(start.shape)
            return np.ravel(self._unexplained(self._scores(duals)) + penalty * duals)

        def shrunk(flat: Array) -> Array:
            left = flat.reshape(start.shape)
            return np.ravel(left - self._axes @ (shrinkage * (self._axes.mT @ left)))

        system, M = (LinearOperator((start.size,) * 2, f, dtype=float) for f in (product, shrunk))
        # One tolerance must suit all targets, whatever their units.
        units = np.where(np.ptp(targets, axis=0), targets.std(axis=0), 1)
        wanted = self._unexplained(targets - targets.mean(axis=0)) / units
        flat = cg(system, wanted.ravel(), (start / units).ravel(), rtol=_TOLERANCE, M=M)[0]
        duals = flat.reshape(start.shape) * units
        scores = self._scores(duals)
        return duals, scores, self._effects @ (self._roots * (targets - scores))

    def _scores(self, duals: Array) -> Array:
        columns = np.concatenate(self._roots * duals, axis=1, dtype=np.float32)
        return np.stack(np.hsplit(self._X @ (self._X.T @ columns), len(duals)))

    def _unexplained(self, values: Array) -> Array:
        weighted = self._roots * values
        left: Array = weighted - self._fixed @ (self._effects @ weighted)
        return left
