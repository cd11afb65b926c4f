"""The two methods that see markers alone: `paper` and `described`."""

from collections.abc import Sequence

import numpy as np
import sklearn
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from lexicon.markers import default_lexicon
from lexicon.traits import TRAITS
from profiler.models.classifier import Targets, TraitClassifier, base_log_odds, deal_folds
from profiler.models.features import Features
from profiler.models.matrix import paper_markers
from profiler.models.reading import shrunken_loadings
from profiler.models.scorers import DescribedScorer, PaperScorer, marker_shares
from profiler.stats.intervals import Array

#: These methods are not calibrated, so their threshold is a convention.
THRESHOLD = 0.75

_INNER_FOLDS = 5
# Values of C, from the strongest penalty to the weakest.
_PENALTIES = (0.05, 0.1, 0.2, 0.5, 1.5, 5.0)
# Readings are far smaller than the 1 of a present marker, which L1 would hold against them.
_READING_SCALE = 30


class PaperClassifier(TraitClassifier):
    """Poddar, Kattagoni and Singh (2015): for each trait, L1 logistic on its markers."""

    def _fit(self, X: Sequence[Features], targets: Targets) -> PaperScorer:
        markers = sorted(default_lexicon().published())
        columns = DictVectorizer().fit([dict.fromkeys(markers, 1)])
        present = columns.transform({marker: 1 for _, marker in one.adjectives} for one in X)
        weights, baseline = np.zeros((len(markers), len(self.traits))), np.zeros(len(self.traits))
        for number, trait in enumerate(self.traits):
            own = np.isin(markers, paper_markers(trait))
            weights[own, number], baseline[number] = _lasso(
                present[:, own], targets.high[:, number]
            )
        return PaperScorer(self.traits, baseline, THRESHOLD, weights, markers)


class DescribedClassifier(TraitClassifier):
    """An L1 logistic model a trait, on the markers that describe the person and their loadings."""

    def _fit(self, X: Sequence[Features], targets: Targets) -> DescribedScorer:
        markers = sorted({one.mention.marker for features in X for one in features.descriptions})
        column = {marker: number for number, marker in enumerate(markers)}
        signs = sparse.dok_array((len(X), len(markers)))
        for row, features in enumerate(X):
            for marker, share in marker_shares(features):
                signs[row, column[marker]] += share
        readings = _READING_SCALE * np.array([shrunken_loadings(one).sum(axis=0) for one in X])
        fits = [
            _lasso(sparse.hstack([signs, readings[:, [TRAITS.index(trait)]]], "csr"), labels)
            for trait, labels in zip(self.traits, targets.high.T, strict=True)
        ]
        weights = np.column_stack([weights for weights, _ in fits])
        baseline = np.array([intercept for _, intercept in fits])
        used = np.flatnonzero(weights[:-1].any(axis=1))
        kept = [markers[row] for row in used.tolist()]
        return DescribedScorer(
            self.traits, baseline, THRESHOLD, weights[:-1][used], kept, _READING_SCALE * weights[-1]
        )


def _lasso(X: sparse.csr_array, high: Array) -> tuple[Array, float]:
    """Weights and intercept, at the penalty with the least cross-validated log loss."""
    X, high = X[~np.isnan(high)], high[~np.isnan(high)]
    if min(np.sum(high == 1), np.sum(high == 0)) < 2:
        return np.zeros(X.shape[1]), base_log_odds(high)
    X = sparse.csr_array((X.data, X.indices.astype(np.int32), X.indptr.astype(np.int32)), X.shape)
    folds = deal_folds(high, _INNER_FOLDS, seed=0)
    splits = [
        (X[folds != fold], high[folds != fold], X[folds == fold], 2 * high[folds == fold] - 1)
        for fold in np.unique(folds)
    ]
    least, best = np.inf, _PENALTIES[0]
    for penalty in _PENALTIES:
        loss = 0.0
        for train, labels, test, signs in splits:
            weights, intercept = _logistic(train, labels, penalty)
            loss += np.logaddexp(0, -signs * (test @ weights + intercept)).sum()
        if loss < least:
            least, best = loss, penalty
        elif loss > 1.01 * least:
            break  # Overfitting has begun, and weaker penalties are the slowest to fit.
    return _logistic(X, high, best)


def _logistic(X: sparse.csr_array, high: Array, C: float) -> tuple[Array, float]:
    # liblinear penalises the intercept too, unless its column is scaled up.
    model = LogisticRegression(
        C=C, l1_ratio=1, solver="liblinear", intercept_scaling=10, tol=1e-3, random_state=0
    )
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        model.fit(X, high)
    return model.coef_[0], float(model.intercept_[0])
