"""What is said of the person, joined with what the text is about: how a crowd would type them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING, Self

import numpy as np

from lexicon.traits import TRAITS
from profiler.models.features import Features
from profiler.models.scorer import Needs, Parts, Scorer, Targets, probability
from profiler.models.vocabulary import vocabulary
from profiler.stats.intervals import Array
from profiler.stats.tfidf import smooth_idf, stack_rows, tf_idf, unit_length

if TYPE_CHECKING:
    from scipy import sparse

PENALTY = 2.0
#: Verdicts begin where they are expected to be right this often.
ACCURACY = 0.82

_FEWEST_TEXTS = 3
# Calibration also sees each training text cut to these numbers of words.
_CUTS = (100, 300, 1000)
# Normal priors, for small samples: on the two slopes, the weights of the mean loading and of the
# statements, and the intercept.
_PRIOR_WIDTHS = np.array([3.0, 3.0, 15.0, 1.0, 2.0])
_LEAST_THRESHOLD = 0.7
# A text with this many terms, about 1,000 words, is midway between short and long.
_MIDWAY_TERMS = 300


@dataclass(frozen=True, eq=False)
class FullScorer(Scorer):
    """Ridge on the words, then a logistic model of that score and what is said of the person."""

    name = "full"
    needs = Needs(mentions=True, statements=True, topics=True)
    wording = (
        "a calibrated linear model of the descriptions' loadings, the balance of the statements "
        "and the tf-idf of the other words, which leaves out names and words for gender, "
        "ethnicity, nationality, religion and sexuality. It extends the technique of Poddar, "
        "Kattagoni and Singh (2015)"
    )

    #: Zero for the words that too few of the training texts had.
    idf: Array
    #: Of the descriptions' mean loading, by trait.
    reading_weights: Array
    #: How far the topics can be trusted: a row for very short texts, and one for very long ones.
    slopes: Array

    @classmethod
    def fit(
        cls,
        traits: Sequence[str],
        texts: Sequence[Features],
        targets: Targets,
        penalty: float = PENALTY,
        accuracy: float = ACCURACY,
    ) -> Self:
        """The logistic step sees only inner folds' held-out scores, so it calibrates them too."""
        from profiler.models.folds import inner_folds

        idf, (folds, held_out) = _idf(texts), inner_folds(targets.high)
        checked = np.isin(folds, held_out)
        whole, high = list(compress(texts, checked)), targets.high[checked]
        versions = [whole, *([one.cut(words) for one in whole] for words in _CUTS)]
        rows = _rows(texts, idf)
        matrices = [rows[checked], *(_rows(version, idf) for version in versions[1:])]
        # The average text of every length scores 0, or short sources would all lean one way.
        averages = np.array([matrix.mean(axis=0) for matrix in [rows, *matrices[1:]]])
        fitted = _word_weights(rows, averages, targets, folds, held_out, penalty)
        weights, *inner = fitted * (idf > 0)[:, None]
        designs = np.stack(
            [
                _design(traits, version, _held_out(matrix, inner, folds[checked]))
                for version, matrix in zip(versions, matrices, strict=True)
            ],
            axis=1,
        )
        fits = np.array([_calibrate(*pair) for pair in zip(designs, high.T, strict=True)])
        expected = probability(np.einsum("tpk,tk->pt", designs[:, 0], fits))
        return cls(
            traits=traits,
            baseline=fits[:, 4],
            threshold=_threshold(expected[~np.isnan(high)], accuracy),
            weights=weights.astype(np.float16),
            idf=idf,
            reading_weights=fits[:, 2],
            statement_weights=fits[:, 3],
            slopes=fits[:, :2].T.copy(),
        )

    def parts(self, features: Features) -> Parts:
        terms, values = _tf_idf(features, self.idf)
        slope = _length_mix(features) @ self.slopes
        return Parts(
            features.loadings[:, self.columns] * self.reading_weights,
            terms,
            np.outer(values, slope) * self.weights.take(terms, axis=0),
        )


def _tf_idf(features: Features, idf: Array) -> tuple[Array, Array]:
    terms, counts = features.counts
    return terms, unit_length(tf_idf(counts, idf.take(terms)))


def _length_mix(features: Features) -> Array:
    """How short and how long a text is, as two shares that sum to 1."""
    long = len(features.terms) / (len(features.terms) + _MIDWAY_TERMS)
    return np.array([1 - long, long])


def _word_weights(
    rows: "sparse.csr_array",
    averages: Array,
    targets: Targets,
    folds: Array,
    held_out: range,
    penalty: float,
) -> Array:
    """By fit, word and trait: the fit to everyone, and then one without each inner fold.

    A trait is corrected for the protected groups where that narrows the gap between them.
    """
    from profiler.models.ridge import fit_word_weights

    signed = (2 * targets.high - 1) * targets.strength
    hidden = [np.where(folds[:, None] == fold, np.nan, signed) for fold in held_out]
    groups = targets.protected[:, None] == np.unique(targets.protected)
    corrections = [False, True] if groups.shape[1] > 1 else [False]
    columns = np.hstack([signed, *hidden] * len(corrections))
    corrected = np.repeat(corrections, columns.shape[1] // len(corrections))
    fitted = fit_word_weights(rows, averages, columns, vocabulary(), penalty, groups, corrected)
    each = fitted.reshape(len(fitted), len(corrections), -1, signed.shape[1]).transpose(1, 2, 0, 3)
    checked = np.isin(folds, held_out)
    gaps = [
        _group_gaps(_held_out(rows, own[1:], folds), targets.high[checked], groups[checked])
        for own in each
    ]
    chosen: Array = np.where(gaps[-1] < gaps[0], each[-1], each[0])
    return chosen


def _design(traits: Sequence[str], texts: Sequence[Features], topics: Array) -> Array:
    """By trait and person: topics if short and if long, the mean loading, the statements, and 1."""
    short, long = np.array([_length_mix(one) for one in texts]).T
    columns = [TRAITS.index(trait) for trait in traits]
    loadings = np.array([one.loadings.sum(axis=0) for one in texts]).T[columns]
    said = np.array([one.balance.scores for one in texts]).T[columns]
    return np.stack([topics.T * short, topics.T * long, loadings, said, np.ones_like(said)], -1)


def _idf(X: Sequence[Features]) -> Array:
    terms = np.concatenate([one.counts[0] for one in X])
    texts = np.bincount(terms, minlength=len(vocabulary().words))
    return np.where(texts >= _FEWEST_TEXTS, smooth_idf(texts, len(X)), 0).astype(np.float16)


def _rows(X: Sequence[Features], idf: Array) -> "sparse.csr_array":
    idf = idf.astype(np.float32)
    rows = stack_rows([_tf_idf(one, idf) for one in X], len(idf))
    rows.eliminate_zeros()
    return rows


def _held_out(rows: "sparse.csr_array", weights: Iterable[Array], folds: Array) -> Array:
    """The scores of the rows whose folds have weights, in the order of the rows."""
    scores = [rows[folds == fold] @ unseen for fold, unseen in enumerate(weights)]
    order = np.argsort(folds[folds < len(scores)], kind="stable")
    return np.vstack(scores).take(np.argsort(order), axis=0)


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
    from profiler.stats.calibration import fit_logistic

    labelled = ~np.isnan(high)
    # A person's whole text is half of their weight, and its cuts are the other half.
    shares = np.repeat([0.5, *[0.5 / len(_CUTS)] * len(_CUTS)], labelled.sum())
    rows, labels = np.concatenate(design[:, labelled]), np.tile(high[labelled], len(design))
    return fit_logistic(rows, labels, _PRIOR_WIDTHS, shares, nonnegative=len(_PRIOR_WIDTHS) - 1)


def _threshold(probabilities: Array, accuracy: float) -> float:
    """The least confidence above which the mean confidence is still `accuracy`."""
    confidence = np.sort(np.maximum(probabilities, 1 - probabilities))[::-1]
    reached = confidence[confidence.cumsum() >= accuracy * np.arange(1, len(confidence) + 1)]
    return float(np.clip(reached[-1] if len(reached) else accuracy, _LEAST_THRESHOLD, accuracy))
