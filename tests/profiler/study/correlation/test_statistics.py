import math

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from statsmodels.stats.multitest import multipletests

from profiler.stats.regression import corrected
from profiler.stats.saddlepoint import saddlepoint_p
from profiler.study.corpus.variables import Variable
from profiler.study.correlation.curves import frequency_curves, loess
from profiler.study.correlation.design import design
from profiler.study.correlation.differential import examine, regress
from profiler.study.correlation.features import FeatureTable
from profiler.study.correlation.settings import Settings


def features_of(values):
    names = [str(column) for column in range(values.shape[1])]
    return FeatureTable(names, ["ngram"] * len(names), sparse.csc_array(values), values.mean(0), {})


def numeric(name, values):
    return Variable(name, "numeric", np.asarray(values, float))


@given(st.integers(0, 1000), st.integers(8, 60), st.integers(0, 3))
def test_each_regression_equals_statsmodels(seed, size, controls):
    random = np.random.default_rng(seed)
    x, z = random.random((size, 3)), random.normal(1900, 10, (size, controls))
    y = 1950 + x[:, 0] + z.sum(axis=1) / 10 + random.normal(size=size)
    plan = design(numeric("y", y), [numeric(f"z{n}", one) for n, one in enumerate(z.T)])
    ours = regress(features_of(x), plan).solve(y)
    for column in range(3):
        predictors = sm.add_constant(stats.zscore(np.column_stack([x[:, column], z])))
        theirs = sm.OLS(stats.zscore(y), predictors).fit()
        assert ours.beta[column] == pytest.approx(theirs.params[1], abs=1e-10)
        assert ours.p[column] == pytest.approx(theirs.pvalues[1], rel=1e-8)
        assert ours.beta[column] + ours.margin[column] == pytest.approx(theirs.conf_int()[1, 1])


@given(st.lists(st.floats(0, 1), min_size=1), st.sampled_from(["bonferroni", "fdr"]))
def test_corrections_equal_statsmodels_and_pass_over_untested_features(p, correction):
    expected = multipletests(p, method=correction.replace("fdr", "fdr_bh"))[1]
    np.testing.assert_allclose(corrected(np.array([np.nan, *p]), correction), [np.nan, *expected])


def test_the_saddlepoint_is_near_fishers_exact_test_where_the_t_test_is_far_off():
    group, word = np.zeros(2000), np.zeros((2000, 1))
    group[:100], word[94:114] = 1, 1
    regression = regress(features_of(word), design(numeric("group", group), []))
    # Halfway between 6 or more of the word's 20 users in the group, and 7 or more.
    exact = 2 * stats.hypergeom(2000, 100, 20).sf([5, 6]).mean()
    assert exact / 2 < saddlepoint_p(regression, group, np.array([0]))[0] < exact * 2
    assert regression.solve(group).p[0] < exact / 1000


def test_the_saddlepoint_agrees_with_the_t_test_on_normal_data():
    random = np.random.default_rng(0)
    y = random.normal(size=3000)
    x = random.normal(size=(3000, 6)) + np.outer(y, [0.05, -0.05, 0.07, -0.07, 0.1, -0.1])
    regression = regress(features_of(x), design(numeric("y", y), []))
    ratio = saddlepoint_p(regression, y, np.arange(6)) / regression.solve(y).p
    assert np.abs(np.log(ratio)).max() < math.log(1.5)


def test_a_feature_that_is_the_outcome_is_significant():
    y = np.arange(60) % 2.0
    features, plan = features_of(np.column_stack([y, 1 - y, 2 - y])), design(numeric("y", y), [])
    (result,) = examine(features, plan, regress(features, plan), Settings())
    assert result.significant.all()


@pytest.mark.parametrize("correction", ["bonferroni", "fdr"])
@pytest.mark.parametrize("outcome", ["rare", "skewed"])
def test_false_discoveries_stay_within_the_stated_rate(outcome, correction):
    random = np.random.default_rng(0)
    features = features_of(random.lognormal(size=(300, 400)) * (random.random((300, 400)) < 0.05))
    y = np.arange(300) < 20 if outcome == "rare" else random.lognormal(size=300)
    false = {True: 0, False: 0}
    for _ in range(200):
        plan = design(numeric("y", random.permutation(y)), [])
        for checked in false:
            settings = Settings(alpha=0.05, correction=correction, saddlepoint=checked)
            (result,) = examine(features, plan, regress(features, plan), settings)
            false[checked] += result.significant.any()
    assert false[True] <= stats.binom(200, 0.05).ppf(0.95) < false[False]


def test_loess_reproduces_a_parabola_even_on_three_tied_values():
    grid = np.linspace(1, 3, 7)
    for x in (np.linspace(0, 4, 50), np.array([1.0] * 90 + [2.0, 3.0] * 5)):
        np.testing.assert_allclose(
            loess(x, (x**2 - x)[:, None], grid)[:, 0], grid**2 - grid, atol=1e-9
        )


def test_loess_is_a_tricube_weighted_quadratic_over_the_nearest_three_quarters():
    x = np.arange(20.0)
    # The 15th nearest point to 4.2 is 14.
    weights = np.clip(1 - (np.abs(x - 4.2) / 9.8) ** 3, 0, None) ** 3
    expected = sm.WLS(np.sin(x), np.vander(x - 4.2, 3), weights).fit().params[-1]
    assert loess(x, np.sin(x)[:, None], np.array([4.2]))[0, 0] == pytest.approx(expected)


def test_no_curve_is_fitted_where_there_are_no_authors():
    age = np.repeat([13.0, 14, 15, 25, 26, 40], 10)
    grid, _ = frequency_curves(features_of(age[:, None]), [0], design(numeric("age", age), []))
    assert grid.tolist() == [13, 14, 15, 25, 26, 40]


@pytest.mark.parametrize("kind", ["binary", "numeric"])
def test_a_curve_is_flat_when_a_control_explains_the_feature(kind):
    random = np.random.default_rng(0)
    age = random.uniform(10, 60, 500)
    control = (random.random(500) < age / 70).astype(float)
    features = features_of(control[:, None])
    adjusted = design(numeric("age", age), [Variable("c", kind, control, ("n", "y"))])
    assert np.ptp(frequency_curves(features, [0], adjusted)[1]) < 1e-8
    assert np.ptp(frequency_curves(features, [0], design(numeric("age", age), []))[1]) > 1
