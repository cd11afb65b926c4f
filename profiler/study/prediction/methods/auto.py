"""The default method: two linear models, blended by how well they predict unseen authors."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from profiler.stats.calibration import calibrate
from profiler.stats.intervals import Array
from profiler.stats.regression import residuals, with_intercept
from profiler.stats.ridge import PENALTIES, RidgeSolver, Solution
from profiler.study.prediction import protection
from profiler.study.prediction.counts import (
    Counts,
    TfIdf,
    count_features,
    count_ngrams_of_all_kinds,
)
from profiler.study.prediction.learner import (
    Inference,
    Learner,
    Pairs,
    TopWords,
    bands,
    restore,
    state_of,
)
from profiler.study.prediction.protection import Protected

#: The most features of each kind, and the kind's share of the first model's kernel.
KINDS = {"words": (20_000, 0.5), "pairs": (20_000, 0.25), "characters": (5_000, 0.3)}
MODELS = ("all n-grams", "strongest cues")
BANDS = 8
_MIN_USERS = 3
CUES = 50
_CUE_USERS = 10
_CUE_FOLDS = 5
_CUE_PENALTY = 3.0
# How far a blend's weights are expected to lie from trusting its first model alone.
_PRIOR_SD = 0.6


@dataclass(eq=False)
class Blend(Learner):
    """A class is predicted by its probability.

    A number is predicted twice, directly and as the chances of passing each of its octiles, which
    suits one that is skewed or comes in clusters. Those two are blended in turn.
    """

    #: The most characters in an n-gram.
    longest_gram: int = 3

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        # Version 0.1 always counted four, and did not store the number.
        return super().from_state({"longest_gram": 4} | state)

    def read(self, messages: Pairs, *, training: bool = False, parallel: bool = True) -> Counts:
        least = _MIN_USERS if training else 1
        counter = partial(count_ngrams_of_all_kinds, longest_gram=self.longest_gram)
        return count_features(messages, counter, least, parallel=parallel)

    def _fit(self, X: Counts, y: Array, protected: Array) -> None:
        tfidfs = {
            name: TfIdf(size, _MIN_USERS, 1, gentle=True) for name, (size, _) in KINDS.items()
        }
        blocks = [tfidf.fit_transform(X.blocks[name]) for name, tfidf in tfidfs.items()]
        self.tfidfs_ = {name: state_of(tfidf) for name, tfidf in tfidfs.items()}
        features = sparse.hstack(blocks, format="csc")
        scales = _column_scales(blocks)
        del blocks
        # Every other penalty predicts as well as all of them, with half of the factorisations.
        ridge = partial(RidgeSolver, penalties=PENALTIES[::2])
        solvers = [
            Protected(ridge, _scaled(features, scales[0]), protected),
            Protected(CueSolver, _scaled(features, scales[1]), protected),
        ]
        del features
        self.outcomes_ = [
            _fit_outcome(solvers, scales, values, classes, protected)
            for values, classes in zip(y.T, self.classes, strict=True)
        ]

    def infer(self, X: Counts) -> Inference:
        blocks = [restore(TfIdf, self.tfidfs_[name]).transform(X.blocks[name]) for name in KINDS]
        features = sparse.hstack(blocks, format="csc")
        columns, class_scores = [], []
        for fitted, classes in zip(self.outcomes_, self.classes, strict=True):
            scores = features @ fitted["weights"] + fitted["intercepts"]
            if classes:
                log_odds = _log_odds(scores, fitted)
                class_scores.append(np.hstack([-log_odds, log_odds]) if classes == 2 else log_odds)
                columns.append(class_scores[-1].argmax(axis=1))
            else:
                class_scores.append(scores[:, :0])
                columns.append(_two_ways(scores, fitted) @ fitted["mix"] + fitted["offset"])
        return Inference(np.column_stack(columns).astype(float), class_scores)

    def contrasts(self, outcome: int) -> list[TopWords]:
        fitted, words = self.outcomes_[outcome], self.tfidfs_["words"]["keys_"]
        weights, classes = fitted["weights"][: len(words)], self.classes[outcome]
        if not classes:
            return [TopWords.of(None, None, words, weights[:, 0])]
        if classes == 2:
            return [TopWords.of(0, 1, words, weights[:, 0])]
        return [TopWords.of(None, label, words, weights[:, label]) for label in range(classes)]

    def is_calibrated(self, outcome: int) -> bool:
        return True

    def vocabulary_sizes(self) -> dict[str, int]:
        names = ["words", "word pairs", "character n-grams"]
        return dict(zip(names, (len(self.tfidfs_[kind]["keys_"]) for kind in KINDS), strict=True))

    def describe(self, protect: str | None) -> str:
        return (
            "Two linear models were fitted to tf-idf features: ridge regression on words, word "
            f"pairs and character 1- to {self.longest_gram}-grams, and a small model of the {CUES} "
            "words and pairs that covary most with the outcome. The penalty and the models' blend "
            "were chosen by cross-validation among the training authors."
        ) + (protection.DESCRIPTION if protect else "")

    def choices(self, outcome: int) -> dict[str, str]:
        shares = self.outcomes_[outcome]["shares"]
        return {
            f"weight of {name}": f"{share:.2f}" for name, share in zip(MODELS, shares, strict=True)
        }


def _column_scales(blocks: list[sparse.csc_array]) -> list[Array]:
    """How each of the `MODELS` scales the columns. It leaves out those with a scale of zero."""
    widths = [block.shape[1] for block in blocks]
    everything = np.repeat(np.sqrt([share for _, share in KINDS.values()]), widths)
    users = np.concatenate([np.diff(block.indptr) for block in blocks[:2]])
    cues = np.pad(users >= _CUE_USERS, (0, widths[2]))
    return [everything.astype(np.float32), cues.astype(np.float32)]


def _scaled(features: sparse.csc_array, scale: Array) -> sparse.csc_array:
    part = features[:, np.flatnonzero(scale)]
    part.data *= np.repeat(scale[scale > 0], np.diff(part.indptr))
    return part


def _fit_outcome(
    solvers: list[Protected], scales: list[Array], values: Array, classes: int, protected: Array
) -> dict[str, Any]:
    rows = np.flatnonzero(~np.isnan(values))
    values, fixed = values[rows], with_intercept(protected[rows])
    fitted: dict[str, Any] = {}
    if classes:
        targets = events = values[:, None] == ([1] if classes == 2 else np.arange(classes))
    else:
        codes, fitted["means"] = bands(values, BANDS)
        events = codes[:, None] > np.arange(codes.max())
        targets = np.column_stack([values, events])
    targets = targets.astype(float)
    solutions = [solver.solve(rows, targets) for solver in solvers]
    held_out = np.stack([solution.held_out for solution in solutions], axis=-1)
    blends = [_blend(held_out[:, column], target, fixed) for column, target in enumerate(targets.T)]
    shares, offsets = map(np.array, zip(*blends, strict=True))
    weights = np.zeros((len(scales[0]), targets.shape[1]), np.float32)
    for solution, scale, share in zip(solutions, scales, shares.T, strict=True):
        weights[scale > 0] += scale[scale > 0, None] * solution.weights * share.astype(np.float32)
    intercepts = np.column_stack([solution.intercepts for solution in solutions])
    scores = (held_out * shares).sum(axis=-1) + offsets
    last = scores[:, scores.shape[1] - events.shape[1] :]
    logits = [calibrate(*pair, fixed[:, 1:]) for pair in zip(last.T, events.T, strict=True)]
    fitted |= {
        "weights": weights,
        "intercepts": (intercepts * shares).sum(axis=1) + offsets,
        "logits": np.reshape(logits, (-1, 2)),
        "shares": shares.mean(axis=0),
    }
    if not classes:
        fitted["mix"], fitted["offset"] = _blend(_two_ways(scores, fitted), values, fixed)
    return fitted


def _blend(scores: Array, target: Array, fixed: Array) -> tuple[Array, float]:
    """Non-negative weights for held-out scores, shrunk towards the first, and an intercept."""
    from scipy.optimize import nnls

    X, y = residuals(scores, fixed), residuals(target, fixed)
    prior = np.eye(scores.shape[1]) * (np.std(y - X[:, 0]) or 1) / _PRIOR_SD
    shares = nnls(np.vstack([X, prior]), np.concatenate([y, prior[0]]))[0]
    return shares, float(np.linalg.lstsq(fixed, target - scores @ shares)[0][0])


def _log_odds(scores: Array, fitted: dict[str, Any]) -> Array:
    log_odds: Array = scores * fitted["logits"][:, 0] + fitted["logits"][:, 1]
    return log_odds


def _two_ways(scores: Array, fitted: dict[str, Any]) -> Array:
    """A number as expected from its bands' probabilities, and as predicted directly."""
    steps = expit(_log_odds(scores[:, 1:], fitted)) @ np.diff(fitted["means"])
    return np.column_stack([fitted["means"][0] + steps, scores[:, 0]])


class CueSolver:
    """A small model on the few features that covary most with a target.

    Ridge spreads its weight over everything, and so underrates a giveaway such as "my husband".
    A held-out score comes from cues that were chosen without its author.
    """

    def __init__(self, X: sparse.csc_array, protected: Array) -> None:
        self._X = X
        self._fixed = with_intercept(protected)
        sd = np.sqrt(np.maximum(X.power(2).mean(axis=0) - X.mean(axis=0) ** 2, 0))
        self._scale = np.divide(1, sd, out=np.zeros_like(sd), where=sd > 1e-6)

    def solve(self, rows: Array, targets: Array) -> Solution:
        weights = np.zeros((self._X.shape[1], targets.shape[1]), np.float32)
        intercepts, held_out = np.empty(targets.shape[1]), np.empty_like(targets, dtype=float)
        folds = np.arange(len(rows)) % _CUE_FOLDS
        trainings = [*(folds != fold for fold in range(_CUE_FOLDS)), np.full(len(rows), True)]
        for column, target in enumerate(targets.T):
            centred = np.zeros((self._X.shape[0], len(trainings)), np.float32)
            for fold, train in enumerate(trainings):
                centred[rows[train], fold] = residuals(target[train], self._fixed[rows[train]])
            strengths = np.abs(self._X.T @ centred).T * self._scale
            for train, strength in zip(trainings, strengths, strict=True):
                cues, scale = self._choose(strength)
                X = self._X[:, cues].toarray()[rows] * scale
                slopes, intercept = _ridge(X[train], target[train], self._fixed[rows[train]])
                held_out[~train, column] = X[~train] @ slopes + intercept
            # The last fit was to everyone.
            weights[cues, column], intercepts[column] = slopes * scale, intercept
        return Solution(weights, intercepts, held_out)

    def _choose(self, strength: Array) -> tuple[Array, Array]:
        """The cues, each standardised and then scaled by its margin over the weakest."""
        cues, margin = np.arange(len(strength)), strength
        if len(strength) >= CUES:
            cues = np.sort(np.argpartition(strength, -CUES)[-CUES:])
            margin = strength[cues] - strength[cues].min()
        return cues, margin / (np.linalg.norm(margin) or 1) * self._scale[cues]


def _ridge(X: Array, target: Array, fixed: Array) -> tuple[Array, float]:
    centred = residuals(X, fixed)
    penalised = centred.T @ centred + _CUE_PENALTY * np.eye(X.shape[1])
    slopes = np.linalg.solve(penalised, centred.T @ target)
    return slopes, np.linalg.lstsq(fixed, target - X @ slopes)[0][0]


METHOD = Blend
