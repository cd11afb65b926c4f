"""Ridge regression of many targets on tf-idf rows, in time that grows linearly with the people.

A thousand biographies are too few to learn each word by itself. So the prior lets words of like
meaning move together: weights have covariance I + BB', where B holds each word's vector and cues.
"""

from collections.abc import Callable

import numpy as np
from scipy import linalg, sparse

from profiler.models.vocabulary import Vocabulary
from profiler.stats.intervals import Array

# The prior variance of the vectors together, and of each cue, where all single words have 1.
_VECTOR_VARIANCE = 0.2
_CUE_VARIANCE = 0.01
_TOLERANCE = 0.01
_MAX_STEPS = 100
_TINY = 1e-12


def fit_word_weights(
    X: sparse.csr_array,
    averages: Array,
    targets: Array,
    vocabulary: Vocabulary,
    penalty: float,
    groups: Array,
    told: Array,
) -> Array:
    """A column of word weights for each column of `targets`, whose NaN rows it does not see.

    Each row of `averages` scores 0, so a word's weight is how it departs from the ordinary.
    The columns that `told` marks also get the 0/1 columns of `groups` as features in training.
    Their weights are then dropped, which is Cutler and Kulis's (2018) correction.
    """
    usual = linalg.orth(averages.T.astype(np.float32), rcond=1e-3)

    def unusual(weights: Array) -> Array:
        apart: Array = weights - usual @ (usual.T @ weights)
        return apart

    basis = _scaled_basis(X, unusual(vocabulary.vectors), unusual(vocabulary.cues))
    dense, ordinary = X @ basis, X @ usual
    seen = ~np.isnan(targets)
    known = np.where(seen, targets, 0)
    centred = (known - known.sum(axis=0) / np.maximum(seen.sum(axis=0), 1)) * seen
    # The dense part holds the kernel's large eigenvalues, and Woodbury's identity inverts it.
    inverse = np.linalg.inv(dense.T @ dense + (1 + penalty) * np.eye(basis.shape[1], dtype="f4"))

    groups = (groups - groups.mean(axis=0)).astype(np.float32)

    def kernel(duals: Array) -> Array:
        words = X @ (X.T @ duals) - ordinary @ (ordinary.T @ duals)
        words += groups @ (groups.T @ duals * told)
        product: Array = seen * (words + dense @ (dense.T @ duals)) + penalty * duals
        return product

    def nearly_solve(residuals: Array) -> Array:
        step: Array = seen * (residuals - dense @ (inverse @ (dense.T @ residuals)))
        return step

    duals = _conjugate_gradients(kernel, nearly_solve, centred.astype(np.float32))
    weights: Array = unusual(X.T @ duals) + basis @ (dense.T @ duals)
    return weights


def _scaled_basis(X: sparse.csr_array, vectors: Array, cues: Array) -> Array:
    """B. The vectors are half whitened, or the occupations' few directions would drown the rest."""
    texts = X @ vectors
    variances, axes = np.linalg.eigh(texts.T @ texts / X.shape[0])
    variances = np.maximum(variances, variances.max() * 1e-6 + _TINY)
    scales = np.sqrt(_VECTOR_VARIANCE / np.sqrt(variances).sum()) / variances**0.25
    cue_scales = np.sqrt(_CUE_VARIANCE / (np.mean((X @ cues) ** 2, axis=0) + _TINY))
    return np.hstack([vectors @ (axes * scales), cues * cue_scales], dtype=np.float32)


def _conjugate_gradients(
    multiply: Callable[[Array], Array], precondition: Callable[[Array], Array], targets: Array
) -> Array:
    """Solve for all columns in step. SciPy's solver takes one at a time, ten times as slowly."""
    solution, residual = np.zeros_like(targets), targets.copy()
    direction = precondition(residual)
    size = (residual * direction).sum(axis=0)
    enough = _TOLERANCE * np.linalg.norm(targets, axis=0)
    for _ in range(_MAX_STEPS):
        if (np.linalg.norm(residual, axis=0) <= enough).all():
            break
        image = multiply(direction)
        step = size / ((direction * image).sum(axis=0) + _TINY)
        solution += step * direction
        residual -= step * image
        improved = precondition(residual)
        previous, size = size, (residual * improved).sum(axis=0)
        direction = improved + size / (previous + _TINY) * direction
    return solution
