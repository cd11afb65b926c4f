"""Cutler and Kulis's (2018) bag of words: ridge on tf-idf, and a vote of pairs for categories."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse

from crawler.errors import UserError
from profiler.progress import counted
from profiler.stats.calibration import calibrate
from profiler.stats.intervals import Array
from profiler.stats.regression import residuals, with_intercept
from profiler.stats.ridge import RidgeSolver, Solution
from profiler.study.prediction import protection
from profiler.study.prediction.counts import Counts, TfIdf, count_features, count_words
from profiler.study.prediction.learner import (
    Inference,
    Learner,
    Pairs,
    TopWords,
    balanced,
    restore,
    state_of,
)
from profiler.study.prediction.protection import Protected

# The lasso considers this many words beyond those that it may keep.
_CANDIDATES = 2000


@dataclass(eq=False)
class PairwiseRidge(Learner):
    """With `words`, an L1 penalty leaves that many words for each number or pair of classes.

    `min_authors` is the paper's 10 unless given, or a tenth of the authors if that is less.
    """

    words: int | None = None
    vocabulary: int = 40_000
    min_authors: int | None = None
    max_share: float = 0.6

    def read(self, messages: Pairs, *, training: bool = False, parallel: bool = True) -> Counts:
        least = (self.min_authors or 2) if training else 1
        return count_features(messages, count_words, least, parallel=parallel)

    def _fit(self, X: Counts, y: Array, protected: Array) -> None:
        least = self.min_authors or min(10, max(2, len(X) // 10))
        tfidf = TfIdf(self.vocabulary, least, self.max_share)
        features = tfidf.fit_transform(X.blocks["words"])
        if not tfidf.keys_:
            raise UserError(
                f"No word is used by at least {least} authors and at most {self.max_share:.0%} of "
                "them. Change --min-authors or --max-share, or use --method auto."
            )
        solver = Protected(RidgeSolver, features, protected)
        self.tfidf_ = state_of(tfidf)
        self.outcomes_: list[dict[str, Any]] = []
        for values, classes in zip(y.T, self.classes, strict=True):
            pairs, solutions = [], []
            for pair, rows, target, weights in _problems(values, classes):
                pairs.append(pair)
                if self.words:
                    solution = _lasso(features[rows], target, weights, protected[rows], self.words)
                elif classes == 2:
                    solution = _with_threshold(solver, rows, target > 0, protected[rows])
                else:
                    solution = solver.solve(rows, target[:, None], weights)
                solutions.append(solution)
            self.outcomes_.append(
                {
                    "pairs": pairs,
                    "weights": np.hstack([solution.weights for solution in solutions]),
                    "intercepts": np.hstack([solution.intercepts for solution in solutions]),
                }
            )

    def infer(self, X: Counts) -> Inference:
        features = restore(TfIdf, self.tfidf_).transform(X.blocks["words"])
        columns, class_scores = [], []
        for fitted, classes in zip(self.outcomes_, self.classes, strict=True):
            scores, pairs = features @ fitted["weights"] + fitted["intercepts"], fitted["pairs"]
            columns.append(vote(scores, pairs, classes) if classes else scores[:, 0])
            class_scores.append(_margins(scores, pairs, classes) if classes else scores[:, :0])
        return Inference(np.column_stack(columns).astype(float), class_scores)

    def is_calibrated(self, outcome: int) -> bool:
        return self.classes[outcome] == 2 and not self.words

    def vocabulary_sizes(self) -> dict[str, int]:
        return {"words": len(self.tfidf_["keys_"])}

    def describe(self, protect: str | None) -> str:
        text = (
            "Following Cutler and Kulis (2018), the features were the sublinear tf-idf, in unit "
            f"rows, of the most common words that at least {self.tfidf_['min_users']:,} authors "
            f"and at most {self.max_share:.0%} of them used. "
        )
        if self.words:
            text += f"An L1 penalty left at most {counted(self.words, 'word')} in each regression."
        else:
            text += "Ridge's penalty was chosen by cross-validation among the training authors."
        if max(self.classes) > 2:
            text += " Class-weighted classifiers, one for each pair, voted on the class."
        if 2 in self.classes and not self.words:
            text += " The threshold between two classes was set on held-out scores."
        return text + (protection.DESCRIPTION if protect and not self.words else "")

    def contrasts(self, outcome: int) -> list[TopWords]:
        fitted = self.outcomes_[outcome]
        return [
            TopWords.of(low, high, self.tfidf_["keys_"], weights)
            for (low, high), weights in zip(fitted["pairs"], fitted["weights"].T, strict=True)
        ]

    def choices(self, outcome: int) -> dict[str, str]:
        used = np.count_nonzero(self.outcomes_[outcome]["weights"].any(axis=1))
        return {"words with a weight": f"{used:,}"}


def vote(scores: Array, pairs: Sequence[Sequence[int]], classes: int) -> Array:
    """The class that wins most pairs. Of those that tie, the one with the widest margins."""
    wins = np.zeros((len(scores), classes))
    for (low, high), score in zip(pairs, scores.T, strict=True):
        wins[:, high] += score > 0
        wins[:, low] += score <= 0
    leading = wins == wins.max(axis=1, keepdims=True)
    winners: Array = np.where(leading, _margins(scores, pairs, classes), -np.inf).argmax(axis=1)
    return winners


def _margins(scores: Array, pairs: Sequence[Sequence[int]], classes: int) -> Array:
    """Each class's mean margin over the others."""
    margins = np.zeros((len(scores), classes))
    for (low, high), score in zip(pairs, scores.T, strict=True):
        margins[:, high] += score
        margins[:, low] -= score
    return margins / (classes - 1)


def _problems(values: Array, classes: int) -> Iterator[tuple[list[Any], Array, Array, Array]]:
    """The poles, authors, target and weights of each regression that an outcome needs."""
    known = np.flatnonzero(~np.isnan(values))
    if not classes:
        yield [None, None], known, values[known], np.ones(len(known))
        return
    present = np.unique(values[known]).astype(int).tolist()
    # A training fold may have lost a rare class, and be left with one.
    for low, high in combinations(present, 2) if len(present) > 1 else [present * 2]:
        rows = np.flatnonzero((values == low) | (values == high))
        target = np.where(values[rows] == high, 1.0, -1.0)
        yield [low, high], rows, target, balanced(target)


def _with_threshold(solver: Protected, rows: Array, high: Array, protected: Array) -> Solution:
    """Two classes need no weights: their threshold is set on the held-out scores."""
    weights, intercepts, held_out = solver.solve(rows, high[:, None])
    slope, shift = calibrate(held_out[:, 0], high, protected)
    # A slope of zero would erase the words' order.
    slope = max(float(slope), 1e-6)
    return Solution(slope * weights, slope * intercepts + shift, slope * held_out + shift)


def _lasso(
    X: sparse.csc_array, target: Array, weights: Array, protected: Array, words: int
) -> Solution:
    """Follow the L1 path to the last point at which no more than `words` words have a weight."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import lars_path

    root_weights = np.sqrt(weights)
    fixed = root_weights[:, None] * with_intercept(protected)
    centred = residuals(root_weights * target, fixed)
    candidates = np.argsort(-np.abs(X.T @ (root_weights * centred)), kind="stable")[
        : words + _CANDIDATES
    ]
    design = residuals(root_weights[:, None] * X[:, candidates].toarray(), fixed)
    # LARS stops at a fixed tolerance, so the target gets a large scale whatever its unit.
    unit = (centred.std() or 1) / len(centred)
    # Of two words that always go together, LARS keeps one, and warns.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        path = lars_path(design, centred / unit, method="lasso", max_iter=2 * words + 10)[2] * unit
    last = np.flatnonzero(np.count_nonzero(path, axis=0) <= words)[-1]
    coefficients = np.zeros((X.shape[1], 1), np.float32)
    coefficients[candidates, 0] = path[:, last]
    effects = np.linalg.lstsq(fixed, root_weights * (target - X @ coefficients[:, 0]))[0]
    return Solution(coefficients, effects[:1], np.empty((0, 1)))


METHOD = PairwiseRidge
