from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, balanced_accuracy_score, roc_auc_score

from profiler.models.folds import deal_folds
from profiler.stats.calibration import calibration
from profiler.training.labels import Label
from profiler.training.measures import Measures
from profiler.training.protocols import TraitPredictions
from profiler.training.sample import Sample


def cases(seed, size=40):
    """Labels, scores with many ties, occupations, and their measures."""
    draw = np.random.default_rng(seed)
    high = np.arange(size) % 3 == 0
    scores, jobs = np.round(high + draw.normal(size=size)) + 0.1, draw.choice(["a", "b", ""], size)
    labels = [
        Label("", None, "", {"intellect": y}, {}, {"occupation": job})
        for y, job in zip(high, jobs, strict=True)
    ]
    sample = Sample([SimpleNamespace(label=label) for label in labels], ["intellect"], {})
    predictions = TraitPredictions(scores[None, :, None], np.abs(scores)[None, :, None] > 1)
    return high, scores, jobs, Measures(sample, resampled=200).summary(predictions)


@given(st.integers(0, 10_000))
def test_figures_equal_scikit_learns(seed):
    high, scores, _, figures = cases(seed)
    expected = {
        "auc": roc_auc_score(high, scores),
        "accuracy": accuracy_score(high, scores > 0),
        "balanced_accuracy": balanced_accuracy_score(high, scores > 0),
        "majority_baseline": 26 / 40,
        "verdict_accuracy": accuracy_score(high[abs(scores) > 1], scores[abs(scores) > 1] > 0),
    }
    assert {key: figures[key]["mean"].value for key in expected} == pytest.approx(expected)


@given(st.integers(0, 10_000))
def test_auc_within_occupations_counts_only_pairs_that_share_one(seed):
    high, scores, jobs, figures = cases(seed)
    pairs = product(np.flatnonzero(high), np.flatnonzero(~high))
    wins = [(np.sign(scores[a] - scores[b]) + 1) / 2 for a, b in pairs if jobs[a] == jobs[b] != ""]
    assert figures["auc_within_occupations"]["intellect"].value == pytest.approx(np.mean(wins))


def test_true_probabilities_are_calibrated_and_doubled_ones_are_not():
    draw = np.random.default_rng(0)
    log_odds = draw.normal(size=(20_000, 1))
    high = (draw.random(log_odds.shape) < 1 / (1 + np.exp(-log_odds))) * 1.0
    true, doubled = calibration(log_odds, high), calibration(2 * log_odds, high)
    assert true.error < 0.015 < 0.08 < doubled.error
    assert (true.slope, doubled.slope) == pytest.approx((1, 0.5), abs=0.05)


@given(st.lists(st.booleans(), min_size=10, max_size=80), st.integers(0, 9))
def test_folds_are_even_in_size_and_in_labels(labels, seed):
    folds = deal_folds(np.array(labels, float), 10, seed)
    assert np.ptp(np.bincount(folds)) <= 1
    assert np.ptp(np.bincount(folds, labels)) <= 1


@given(st.integers(0, 1000))
def test_folds_balance_every_trait_at_once(seed):
    high = (np.random.default_rng(seed).random((200, 5)) < 0.6) * 1.0
    folds = deal_folds(high, 10, seed)
    assert max(np.ptp(np.bincount(folds, column)) for column in high.T) <= 3
