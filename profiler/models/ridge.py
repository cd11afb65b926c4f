"""Ridge regression of many targets on tf-idf rows, in time that grows linearly with the people.

A thousand biographies are too few to learn each word by itself. So the prior lets words of like
meaning move together: weights have covariance I + BB', where B holds each word's vector and cues.
"""

import numpy as np
from scipy import linalg, sparse

from profiler.models.vocabulary import TopicVocabulary
from profiler.stats.conjugate_gradients import conjugate_gradients
from profiler.stats.intervals import Array

# The prior variance of the vectors together, and of each cue, where all single words have 1.
_VECTOR_VARIANCE = 0.2
_CUE_VARIANCE = 0.01
_TOLERANCE = 0.01
# Texts that are nearly all alike vary by less than this, and would get enormous weights.
_LEAST_VARIANCE = 1e-6


def fit_word_weights(
    X: sparse.csr_array,
    means: Array,
    targets: Array,
    vocabulary: TopicVocabulary,
    penalty: float,
    groups: Array,
    corrected: Array,
) -> Array:
    """A column of word weights for each column of `targets`, whose NaN rows it does not see.

    The weights are orthogonal to each row of `means`, so that an average text scores 0.
    The columns that `corrected` marks also get the 0/1 columns of `groups` as features in training.
    Their weights are then dropped, which is Cutler and Kulis's (2018) correction.
    """
    mean_basis = linalg.orth(means.T.astype(np.float32), rcond=1e-3)

    def project(weights: Array) -> Array:
        along_means: Array = mean_basis @ (mean_basis.T @ weights)
        return weights - along_means

    basis = _scaled_basis(X, project(vocabulary.vectors), project(vocabulary.cues))
    dense, mean_scores = X @ basis, X @ mean_basis
    labelled = ~np.isnan(targets)
    filled = np.where(labelled, targets, 0)
    centred = (filled - filled.sum(axis=0) / np.maximum(labelled.sum(axis=0), 1)) * labelled
    # The dense part holds the kernel's large eigenvalues, and Woodbury's identity inverts it.
    inverse = np.linalg.inv(dense.T @ dense + (1 + penalty) * np.eye(basis.shape[1], dtype="f4"))
    groups = (groups - groups.mean(axis=0)).astype(np.float32)

    def multiply(duals: Array) -> Array:
        words = X @ (X.T @ duals) - mean_scores @ (mean_scores.T @ duals)
        words += groups @ (groups.T @ duals * corrected)
        product: Array = labelled * (words + dense @ (dense.T @ duals)) + penalty * duals
        return product

    def precondition(residuals: Array) -> Array:
        step: Array = labelled * (residuals - dense @ (inverse @ (dense.T @ residuals)))
        return step

    duals = conjugate_gradients(multiply, precondition, centred.astype(np.float32), _TOLERANCE)
    weights: Array = project(X.T @ duals) + basis @ (dense.T @ duals)
    return weights


def _scaled_basis(X: sparse.csr_array, vectors: Array, cues: Array) -> Array:
    """B. The vectors are half whitened, or the occupations' few directions would drown the rest."""
    texts = X @ vectors
    variances, axes = np.linalg.eigh(texts.T @ texts / X.shape[0])
    variances = np.maximum(variances, _LEAST_VARIANCE)
    scales = np.sqrt(_VECTOR_VARIANCE / np.sqrt(variances).sum()) / variances**0.25
    cue_scales = np.sqrt(_CUE_VARIANCE / (np.mean((X @ cues) ** 2, axis=0) + _LEAST_VARIANCE))
    return np.hstack([vectors @ (axes * scales), cues * cue_scales], dtype=np.float32)
