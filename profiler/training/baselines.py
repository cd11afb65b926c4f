"""Simple predictors that a method has to beat, on the same folds as the method."""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from profiler.analysis.biography import Biography
from profiler.models.folds import deal_folds
from profiler.parallel import parallel_map
from profiler.stats.conjugate_gradients import conjugate_gradients
from profiler.stats.intervals import Array
from profiler.stats.tfidf import SparseRow, smooth_idf, stack_rows, tf_idf
from profiler.training.protocols import FOLDS
from profiler.training.sample import Sample

# From training rows, their labels as -1 and 1, and test rows, to scores that are above 0 for high.
_Predictor = Callable[[Array, Array, Array], Array]

_HASHES = 1 << 20
# Splitting bytes is several times as fast as a regular expression.
_LETTERS_ONLY = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))
_PENALTY, _TOLERANCE = 1.0, 0.01


def all_words(biography: Biography) -> SparseRow:
    """The counts of every word, names and pronouns included, for the tf-idf baseline."""
    text = " ".join(sentence.text for sentence in biography.sentences).lower()
    words = Counter(text.encode("latin-1", "replace").translate(_LETTERS_ONLY).split())
    hashes = np.fromiter(map(zlib.crc32, words), np.uint32, len(words)) % _HASHES
    counts = np.fromiter(words.values(), np.uint32, len(words))
    return hashes.astype(np.int32), counts.astype(np.min_scalar_type(counts.max(initial=0)))


def baseline_scores(
    sample: Sample, counts: Sequence[SparseRow], occupations: Array | None
) -> dict[str, Array]:
    """By baseline, then person and trait."""
    folds, signs = deal_folds(sample.high, FOLDS, seed=0), 2 * sample.high - 1
    lengths = np.log([example.words for example in sample.examples])
    scores = {"length": _cross_validated(_line, lengths, folds, signs)}
    if occupations is not None:
        numbers = np.unique(occupations, return_inverse=True)[1]
        scores["occupation"] = _cross_validated(_group_means, numbers, folds, signs)
    work = partial(_tf_idf_folds, _without_unused_columns(counts), folds, signs)
    by_fold = chain(*parallel_map(work, np.array_split(np.unique(folds), 2)))
    scores["tf-idf"] = np.zeros(signs.shape)
    for fold, own in enumerate(by_fold):
        scores["tf-idf"][folds == fold] = own
    return scores


def _cross_validated(predictor: _Predictor, X: Array, folds: Array, signs: Array) -> Array:
    scores = np.zeros(signs.shape)
    for trait, column in enumerate(signs.T):
        for fold in np.unique(folds):
            training, test = (folds != fold) & ~np.isnan(column), folds == fold
            if training.any():
                scores[test, trait] = predictor(X[training], column[training], X[test])
    return scores


def _line(training: Array, signs: Array, test: Array) -> Array:
    return np.asarray(Ridge().fit(training[:, None], signs).predict(test[:, None]))


def _group_means(training: Array, signs: Array, test: Array) -> Array:
    """Each occupation's mean label, with two imagined average people in it."""
    size = max(training.max(), test.max()) + 1
    sums, counts = np.bincount(training, signs, size), np.bincount(training, minlength=size)
    return np.asarray(((sums + 2 * signs.mean()) / (counts + 2))[test])


def _without_unused_columns(counts: Sequence[SparseRow]) -> sparse.csr_array:
    X = stack_rows(counts, _HASHES)
    used = np.zeros(_HASHES, dtype=bool)
    used[X.indices] = True
    columns = (used.cumsum(dtype=np.int32) - 1)[X.indices]
    return sparse.csr_array((X.data, columns, X.indptr), (X.shape[0], used.sum()))


def _tf_idf_folds(counts: sparse.csr_array, folds: Array, signs: Array, some: Array) -> list[Array]:
    return [_tf_idf(counts, signs, folds == fold) for fold in some]


def _tf_idf(counts: sparse.csr_array, signs: Array, test: Array) -> Array:
    """Ridge regression in its dual form, which fits all the traits in one pass over the words."""
    training = counts[~test]
    texts = np.bincount(training.indices, minlength=counts.shape[1])
    known = texts >= min(2, training.shape[0])
    idf = (smooth_idf(texts, training.shape[0]) * known).astype(np.float32)

    def weighted(X: sparse.csr_array) -> sparse.csr_array:
        X.data = tf_idf(X.data.astype(np.float32), idf[X.indices])
        X.eliminate_zeros()
        return normalize(X, copy=False)

    X, labelled = weighted(training), ~np.isnan(signs[~test])
    people = np.maximum(labelled.sum(axis=0), 1).astype(np.float32)

    def centred(values: Array) -> Array:
        kept = labelled * values
        apart: Array = labelled * (kept - kept.sum(axis=0) / people)
        return apart

    def multiply(duals: Array) -> Array:
        product: Array = centred(X @ (X.T @ duals)) + _PENALTY * duals
        return product

    targets = np.nan_to_num(signs[~test]).astype(np.float32)
    weights = X.T @ conjugate_gradients(multiply, np.copy, centred(targets), _TOLERANCE)
    intercepts = (labelled * (targets - X @ weights)).sum(axis=0) / people
    scores: Array = weighted(counts[test]) @ weights + intercepts
    return scores
