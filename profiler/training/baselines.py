"""Simple predictors that a method has to beat, on the same folds as the method."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import Ridge

from profiler.analysis.biography import Biography
from profiler.models.folds import deal_folds
from profiler.parallel import parallel_map
from profiler.stats.intervals import Array
from profiler.training.protocols import FOLDS
from profiler.training.sample import Sample

# From training rows, their labels as -1 and 1, and test rows, to scores that are above 0 for high.
_Predictor = Callable[[Array, Array, Array], Array]


def all_words(biography: Biography) -> sparse.csr_matrix:
    """The counts of every word, names and pronouns included, for the tf-idf baseline."""
    text = " ".join(sentence.text for sentence in biography.sentences)
    return HashingVectorizer(alternate_sign=False, norm=None, dtype=np.float32).transform([text])


def baseline_scores(
    sample: Sample, counts: Sequence[sparse.csr_matrix], occupations: Array | None
) -> dict[str, Array]:
    """By baseline, then person and trait."""
    lengths = np.log([example.words for example in sample.examples])
    stacked = sparse.vstack(counts, "csr")
    baselines: dict[str, tuple[_Predictor, Array]] = {"length": (_line, lengths)}
    if occupations is not None:
        baselines["occupation"] = (_group_means, np.unique(occupations, return_inverse=True)[1])
    baselines["tf-idf"] = (_tf_idf, stacked[:, np.unique(stacked.indices)])
    folds = deal_folds(sample.high, FOLDS, seed=0)
    scores = {name: np.zeros(sample.high.shape) for name in baselines}
    for name, (predictor, X) in baselines.items():
        work = partial(_cross_validated, predictor, X, folds)
        scores[name] = np.column_stack(list(parallel_map(work, 2 * sample.high.T - 1)))
    return scores


def _cross_validated(predictor: _Predictor, X: Array, folds: Array, signs: Array) -> Array:
    scores = np.zeros(len(signs))
    for fold in np.unique(folds):
        training = (folds != fold) & ~np.isnan(signs)
        if training.any():
            scores[folds == fold] = predictor(X[training], signs[training], X[folds == fold])
    return scores


def _line(training: Array, signs: Array, test: Array) -> Array:
    return np.asarray(Ridge().fit(training[:, None], signs).predict(test[:, None]))


def _group_means(training: Array, signs: Array, test: Array) -> Array:
    """Each occupation's mean label, with two imagined average people in it."""
    size = max(training.max(), test.max()) + 1
    sums, counts = np.bincount(training, signs, size), np.bincount(training, minlength=size)
    return np.asarray(((sums + 2 * signs.mean()) / (counts + 2))[test])


def _tf_idf(training: sparse.csr_matrix, signs: Array, test: sparse.csr_matrix) -> Array:
    known = np.bincount(training.indices, minlength=training.shape[1]) >= min(2, len(signs))
    weighting = TfidfTransformer(sublinear_tf=True).fit(training)
    weighting.idf_ = weighting.idf_ * known
    model = Ridge(alpha=1.0, tol=1e-2).fit(weighting.transform(training), signs)
    return np.asarray(model.predict(weighting.transform(test)))
