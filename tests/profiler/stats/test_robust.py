import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import DescrStatsW

from profiler.stats.robust import holm, robust_slope


def statsmodels_slope(outcome, variable, controls, weights):
    """The standardised slope with its interval and p, by whichever error is larger."""
    y, x = (DescrStatsW(one, weights) for one in (outcome, variable))
    design = np.column_stack([x.demeaned / x.std, np.ones(len(outcome)), controls])
    model = sm.WLS(y.demeaned / y.std, design, weights)
    fit = max(model.fit(), model.fit(cov_type="HC3", use_t=True), key=lambda one: one.bse[0])
    return fit.params[0], *fit.conf_int()[0], fit.pvalues[0]


def sample(seed, size, width):
    random = np.random.default_rng(seed)
    controls = random.normal(1850, 40, (size, width))
    variable = random.normal(size=size) + controls.sum(axis=1) / 80
    outcome = 0.3 * variable + random.normal(size=size) * np.abs(variable - variable.mean())
    return outcome, variable, controls, random.uniform(0.2, 1, size)


@given(st.integers(0, 999), st.integers(12, 200), st.integers(0, 4))
def test_the_slope_equals_statsmodels(seed, size, width):
    beta, p = robust_slope(*sample(seed, size, width))
    expected = statsmodels_slope(*sample(seed, size, width))
    assert (beta.value, beta.low, beta.high, p) == pytest.approx(expected, rel=1e-6, abs=1e-8)


def test_controls_that_repeat_each_other_or_never_vary_change_nothing():
    outcome, variable, controls, weights = sample(0, 30, 2)
    padded = np.column_stack([controls, controls.sum(axis=1), np.ones(30)])
    (plain, _), (found, _) = (
        robust_slope(outcome, variable, one, weights) for one in (controls, padded)
    )
    assert (found.value, found.low) == pytest.approx((plain.value, plain.low))


def test_someone_who_is_alone_in_a_category_is_as_good_as_left_out():
    outcome, variable, controls, weights = sample(0, 30, 1)
    alone = np.column_stack([controls, np.arange(30) == 0])
    _, p = robust_slope(outcome, variable, alone, weights)
    assert p == pytest.approx(statsmodels_slope(*(one[1:] for one in sample(0, 30, 1)))[-1])


def test_a_variable_that_the_controls_determine_has_no_slope():
    outcome, _, controls, weights = sample(0, 30, 2)
    beta, p = robust_slope(outcome, controls @ [1, 2], controls, weights)
    assert np.isnan([beta.value, p]).all()


def test_three_people_who_happen_to_agree_are_no_finding():
    scores = np.array([0, 0, 0, *[0, 0, 1.1] * 30])
    _, p = robust_slope(scores, 1.0 * (np.arange(93) < 3), np.zeros((93, 0)), np.ones(93))
    assert p > 0.2


def test_holm_equals_statsmodels_and_passes_over_what_was_not_tested():
    p = [0.04, 0.001, 0.6, 0.011, 0.012, 0.04, 0.0, 0.9]
    first, *rest = holm(np.array([np.nan, *p]))
    assert np.isnan(first)
    assert rest == pytest.approx(list(multipletests(p, method="holm")[1]))
