"""The default method: what is said of the person, joined with what the text is about."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import optimize, sparse

from lexicon.traits import TRAITS
from profiler.models.classifier import Targets, TraitClassifier, base_log_odds, deal_folds
from profiler.models.features import Features
from profiler.models.reading import shrunken_loadings
from profiler.models.ridge import fit_word_weights
from profiler.models.scorers import FullScorer, length_mix, probability, tf_idf
from profiler.models.vocabulary import vocabulary
from profiler.stats.intervals import Array

_INNER_FOLDS = 5
_FEWEST_TEXTS = 3
#: Calibration also sees each training text cut to these numbers of words.
_CUTS = (100, 300, 1000)
# Normal priors on the two slopes, the reading's weight and the intercept, for small samples.
_PRIOR_WIDTHS = np.array([3.0, 3.0, 15.0, 2.0])
_LEAST_THRESHOLD = 0.7


class FullClassifier(TraitClassifier):
    """Ridge on the words, then a logistic model of that score and the descriptions' loadings.

    The second step sees only scores from inner folds that had not seen the person, so it is the
    calibration too. Verdicts begin where they are expected to be right `accuracy` of the time.
    """

    def __init__(
        self, traits: Sequence[str] = TRAITS, penalty: float = 2.0, accuracy: float = 0.82
    ) -> None:
        self.traits = traits
        self.penalty = penalty
        self.accuracy = accuracy

    def _fit(self, X: Sequence[Features], targets: Targets) -> FullScorer:
        high, idf = targets.high, _idf(X)
        versions = [X, *([one.cut(words) for one in X] for words in _CUTS)]
        matrices = [_rows(texts, idf) for texts in versions]
        folds = deal_folds(high, _INNER_FOLDS, seed=0)
        weights, *inner = self._word_weights(matrices, targets, folds) * (idf > 0)[:, None]
        designs = np.stack(
            [
                self._design(texts, _held_out(matrix, inner, folds))
                for texts, matrix in zip(versions, matrices, strict=True)
            ],
            axis=1,
        )
        fits = np.array([_calibrate(*pair) for pair in zip(designs, high.T, strict=True)])
        expected = probability(np.einsum("tpk,tk->pt", designs[:, 0], fits))
        return FullScorer(
            traits=self.traits,
            baseline=fits[:, 3],
            threshold=_threshold(expected[~np.isnan(high)], self.accuracy),
            weights=weights.astype(np.float16),
            idf=idf,
            reading_weights=fits[:, 2],
            slopes=fits[:, :2].T.copy(),
        )

    def _word_weights(
        self, matrices: list[sparse.csr_array], targets: Targets, folds: Array
    ) -> Array:
        """By fit, word and trait: the fit to everyone, and then one without each inner fold.

        A trait is corrected for the protected groups where that narrows the gap between them.
        """
        # The average text of every length scores 0, or short sources would all lean one way.
        rows, averages = matrices[0], np.array([matrix.mean(axis=0) for matrix in matrices])
        signed = (2 * targets.high - 1) * targets.strength
        hidden = [np.where(folds[:, None] == fold, np.nan, signed) for fold in np.unique(folds)]
        groups = targets.protected[:, None] == np.unique(targets.protected)
        ways = [False, True][: groups.shape[1]]
        columns = np.hstack([signed, *hidden] * len(ways))
        told = np.repeat(ways, columns.shape[1] // len(ways))
        fitted = fit_word_weights(rows, averages, columns, vocabulary(), self.penalty, groups, told)
        each = fitted.reshape(len(fitted), len(ways), -1, len(self.traits)).transpose(1, 2, 0, 3)
        gaps = [_group_gaps(_held_out(rows, own[1:], folds), targets.high, groups) for own in each]
        chosen: Array = np.where(gaps[-1] < gaps[0], each[-1], each[0])
        return chosen

    def _design(self, texts: Sequence[Features], topics: Array) -> Array:
        """By trait and person: the topic score if short and if long, the reading, and 1."""
        short, long = np.array([length_mix(one) for one in texts]).T
        readings = np.array([shrunken_loadings(one).sum(axis=0) for one in texts]).T
        own = readings[[TRAITS.index(trait) for trait in self.traits]]
        return np.stack([topics.T * short, topics.T * long, own, np.ones_like(own)], axis=-1)


def _idf(X: Sequence[Features]) -> Array:
    terms = np.concatenate([one.counts[0] for one in X])
    texts = np.bincount(terms, minlength=len(vocabulary().words))
    idf = 1 + np.log((1 + len(X)) / (1 + texts))
    return np.where(texts >= _FEWEST_TEXTS, idf, 0).astype(np.float16)


def _rows(X: Sequence[Features], idf: Array) -> sparse.csr_array:
    idf = idf.astype(np.float32)
    terms, values = zip(*(tf_idf(one, idf) for one in X), strict=True)
    ends = np.cumsum([0, *map(len, terms)], dtype=np.int32)
    rows = sparse.csr_array(
        (np.concatenate(values), np.concatenate(terms), ends), (len(X), len(idf))
    )
    rows.eliminate_zeros()
    return rows


def _held_out(rows: sparse.csr_array, weights: Iterable[Array], folds: Array) -> Array:
    scores = [rows[folds == fold] @ unseen for fold, unseen in enumerate(weights)]
    return np.vstack(scores).take(np.argsort(np.argsort(folds, kind="stable")), axis=0)


def _group_gaps(scores: Array, high: Array, groups: Array) -> Array:
    """By trait, the share of the scores' variance that lies between groups with the same label."""
    between = np.zeros(high.shape[1])
    for pole in (high == 0, high == 1):
        apart = (scores - (scores * pole).sum(axis=0) / np.maximum(pole.sum(axis=0), 1)) * pole
        between += ((groups.T @ apart) ** 2 / np.maximum(groups.T @ (1.0 * pole), 1)).sum(axis=0)
    shares: Array = between / (scores.var(axis=0) * len(scores) + 1e-12)
    return shares


def _calibrate(design: Array, high: Array) -> Array:
    """Logistic coefficients that never turn a word or a description against its own sign."""
    labelled = ~np.isnan(high)
    design, signs = design[:, labelled] * _PRIOR_WIDTHS, 2 * high[labelled] - 1
    # A person's whole text is half of their weight, and its cuts are the other half.
    shares = np.array([0.5, *[0.5 / len(_CUTS)] * len(_CUTS)])[:, None]

    def loss(coefficients: Array) -> tuple[float, Array]:
        margins = signs * (design @ coefficients)
        misses = shares * signs * probability(-margins)
        value = (shares * np.logaddexp(0, -margins)).sum() + coefficients @ coefficients / 2
        return value, coefficients - np.einsum("vp,vpk->k", misses, design)

    start = np.array([0, 0, 0, base_log_odds(high)]) / _PRIOR_WIDTHS
    bounds = [(0, None)] * 3 + [(None, None)]
    best: Array = optimize.minimize(loss, start, jac=True, bounds=bounds).x * _PRIOR_WIDTHS
    return best


def _threshold(probabilities: Array, accuracy: float) -> float:
    """The least confidence above which the mean confidence is still `accuracy`."""
    confidence = np.sort(np.maximum(probabilities, 1 - probabilities))[::-1]
    reached = confidence[confidence.cumsum() >= accuracy * np.arange(1, len(confidence) + 1)]
    return float(np.clip(reached[-1] if len(reached) else accuracy, _LEAST_THRESHOLD, accuracy))
