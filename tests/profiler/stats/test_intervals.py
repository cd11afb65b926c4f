import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint

from profiler.stats.intervals import (
    Estimate,
    auc_of_classes,
    bootstrap,
    correlation,
    mean_of,
    proportion,
)


@given(st.integers(0, 200), st.integers(1, 200))
def test_a_proportion_has_wilsons_interval(hits, misses):
    found = proportion(hits, hits + misses)
    expected = proportion_confint(hits, hits + misses, method="wilson")
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-6)


@given(st.integers(0, 1000), st.integers(5, 60))
def test_correlations_and_means_agree_with_scipy(seed, size):
    first, second = np.random.default_rng(seed).normal(size=(2, size))
    found, expected = correlation(first, second), stats.pearsonr(first, second)
    assert (found.value, found.low, found.high) == pytest.approx(
        (expected.statistic, *expected.confidence_interval()), abs=1e-6
    )
    mean = mean_of(first)
    assert (mean.low, mean.high) == pytest.approx(stats.ttest_1samp(first, 0).confidence_interval())


def test_the_bootstrap_of_a_mean_is_about_two_standard_errors_wide():
    values = np.random.default_rng(0).normal(size=400)
    found = bootstrap(lambda rows: values[rows].mean(), 400)
    assert found.high - found.value == pytest.approx(1.96 / 20, rel=0.15)


def test_what_is_undefined_shows_as_a_dash():
    assert f"{correlation([1, 1, 1, 1], [1, 2, 3, 4])}" == "–"
    assert f"{Estimate(0.5, 0.25, 0.75):.0%}" == "50% [25%, 75%]"


@pytest.mark.parametrize("classes", [2, 4])
def test_the_auc_is_scikit_learns_with_an_interval_near_the_bootstraps(classes):
    random = np.random.default_rng(0)
    truth = np.minimum(random.integers(classes + 1, size=400), classes - 1)
    members = np.eye(classes)[truth]
    scores = (members + random.normal(size=members.shape)).round(1)
    ours = auc_of_classes(truth, scores)
    assert ours.value == pytest.approx(roc_auc_score(members, scores, average="weighted"))
    drawn = bootstrap(lambda rows: auc_of_classes(truth[rows], scores[rows]).value, 400)
    assert (ours.low, ours.high) == pytest.approx((drawn.low, drawn.high), abs=0.005)
