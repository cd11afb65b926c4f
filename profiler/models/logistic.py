"""Logistic regression with an L1 penalty, for the methods that see markers alone."""

import numpy as np
import sklearn
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from profiler.models.folds import inner_folds
from profiler.stats.intervals import Array

#: The lasso is not calibrated, so the probability from which it gives a verdict is a convention.
LASSO_THRESHOLD = 0.75

# Values of C, from the strongest penalty to the weakest.
_PENALTIES = (0.05, 0.1, 0.2, 0.5, 1.5, 5.0)


def fit_lasso(X: sparse.csr_array, high: Array) -> tuple[Array, float]:
    """Weights and intercept, at the penalty with the least cross-validated log loss."""
    X, high = X[~np.isnan(high)], high[~np.isnan(high)]
    ones, zeros = np.sum(high == 1), np.sum(high == 0)
    if min(ones, zeros) < 2:
        return np.zeros(X.shape[1]), float(np.log((ones + 0.5) / (zeros + 0.5)))
    X = sparse.csr_array((X.data, X.indices.astype(np.int32), X.indptr.astype(np.int32)), X.shape)
    folds, held_out = inner_folds(high)
    splits = [
        (X[folds != fold], high[folds != fold], X[folds == fold], 2 * high[folds == fold] - 1)
        for fold in held_out
    ]
    least, best = np.inf, _PENALTIES[0]
    for penalty in _PENALTIES:
        loss = 0.0
        for train, labels, test, signs in splits:
            weights, intercept = _l1_logistic(train, labels, penalty)
            loss += np.logaddexp(0, -signs * (test @ weights + intercept)).sum()
        if loss < least:
            least, best = loss, penalty
        elif loss > 1.01 * least:
            break  # Overfitting has begun, and weaker penalties are the slowest to fit.
    return _l1_logistic(X, high, best)


def _l1_logistic(X: sparse.csr_array, high: Array, C: float) -> tuple[Array, float]:
    # liblinear penalises the intercept too, unless its column is scaled up.
    model = LogisticRegression(
        C=C, l1_ratio=1, solver="liblinear", intercept_scaling=10, tol=1e-3, random_state=0
    )
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        model.fit(X, high)
    return model.coef_[0], float(model.intercept_[0])
