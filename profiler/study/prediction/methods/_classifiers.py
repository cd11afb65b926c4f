"""Six standard classifiers, trained by scikit-learn and then kept as plain arrays."""

import warnings
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from profiler.stats.intervals import Array

CLASSIFIERS: dict[str, Any] = {
    "logistic regression": lambda: LogisticRegression(C=10, class_weight="balanced"),
    "linear SVM": lambda: LinearSVC(class_weight="balanced", random_state=0),
    "naive Bayes": lambda: MultinomialNB(alpha=0.1, fit_prior=False),
    # Where nearest neighbours would put every training author's row into the model file.
    "nearest centroid": None,
    "decision tree": lambda: DecisionTreeClassifier(class_weight="balanced", random_state=0),
    "random forest": lambda: RandomForestClassifier(
        class_weight="balanced", max_leaf_nodes=1000, random_state=0
    ),
}


def train(name: str, X: Array, labels: Array) -> dict[str, Any]:
    """A linear classifier's weights and intercepts, or the nodes of its trees."""
    classes = np.unique(labels)
    fitted: dict[str, Any] = {"name": name, "classes": classes}
    if CLASSIFIERS[name] is None or len(classes) == 1:
        centroids = np.column_stack([X[labels == label].mean(axis=0) for label in classes])
        return fitted | {"weights": centroids, "intercepts": -(centroids**2).sum(axis=0) / 2}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        model = CLASSIFIERS[name]().fit(X, labels)
    if isinstance(model, MultinomialNB):
        return fitted | {"weights": model.feature_log_prob_.T, "intercepts": model.class_log_prior_}
    if hasattr(model, "coef_"):
        signs = np.array([-1, 1] if len(classes) == 2 else [1])
        return fitted | {"weights": model.coef_.T * signs, "intercepts": model.intercept_ * signs}
    return fitted | {"trees": [_nodes(one.tree_) for one in getattr(model, "estimators_", [model])]}


def classify(fitted: dict[str, Any], X: Array) -> Array:
    labels: Array = fitted["classes"][np.argmax(decision_scores(fitted, X), axis=1)]
    return labels


def decision_scores(fitted: dict[str, Any], X: Array) -> Array:
    """A column for each class, centred in each row."""
    if "trees" in fitted:
        scores = sum(_descend(tree, X) for tree in fitted["trees"])
    else:
        scores = X @ fitted["weights"] + fitted["intercepts"]
    centred: Array = scores - np.mean(scores, axis=1, keepdims=True)
    return centred


def _nodes(tree: Any) -> dict[str, Array]:
    return {
        "left": tree.children_left.astype(np.int32),
        "right": tree.children_right.astype(np.int32),
        "feature": tree.feature.astype(np.int32),
        "threshold": tree.threshold.copy(),
        "shares": tree.value[:, 0].astype(np.float32),
    }


def _descend(tree: dict[str, Array], X: Array) -> Array:
    """The classes' shares in the leaf that each row reaches."""
    nodes = np.zeros(len(X), np.int32)
    # No path is longer than the tree has nodes, unless the file was damaged.
    for _ in tree["left"]:
        if not len(rows := np.flatnonzero(tree["left"][nodes] >= 0)):
            break
        at = nodes[rows]
        below = X[rows, tree["feature"][at]] <= tree["threshold"][at]
        nodes[rows] = np.where(below, tree["left"][at], tree["right"][at])
    return tree["shares"][nodes]
