import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import Ridge

from profiler.models.ridge import fit_word_weights
from profiler.models.vocabulary import TopicVocabulary

PEOPLE, WORDS = 60, 30
#: With nothing known of the words, the prior is plain ridge's.
BLANK = TopicVocabulary([], np.zeros((WORDS, 2), "f4"), np.zeros((WORDS, 1), "f4"))


def fit(X, targets, groups=None, corrected=False, vocabulary=BLANK):
    groups = np.zeros((PEOPLE, 1)) if groups is None else groups
    return fit_word_weights(
        sparse.csr_array(X),
        X.mean(axis=0, keepdims=True),
        targets,
        vocabulary,
        2.0,
        groups,
        np.array(corrected),
    )


@settings(max_examples=15)
@given(st.integers(0, 1000))
def test_it_solves_ridge_on_the_labelled_rows(seed):
    draw = np.random.default_rng(seed)
    X, targets = draw.random((PEOPLE, WORDS), "f4"), draw.normal(size=(PEOPLE, 1))
    targets[:10] = np.nan
    average = X.mean(axis=0) / np.linalg.norm(X.mean(axis=0))
    apart = X - np.outer(X @ average, average)
    expected = Ridge(2.0, fit_intercept=False).fit(
        apart[10:], targets[10:, 0] - targets[10:].mean()
    )
    assert np.allclose(fit(X, targets)[:, 0], expected.coef_, atol=0.03)


def test_correcting_for_the_groups_takes_the_weight_off_their_proxy():
    draw = np.random.default_rng(0)
    group = np.arange(PEOPLE) % 2
    X = draw.random((PEOPLE, WORDS), "f4") / 10 + 1
    X[:, 0] += group / 2
    plain, corrected = fit(X, np.c_[group, group] * 1.0, np.c_[group, 1 - group], [False, True])[0]
    assert abs(corrected) < plain / 2


def test_texts_that_are_all_but_alike_get_weights_that_a_model_can_store():
    draw = np.random.default_rng(0)
    X = draw.random(WORDS, "f4") + 1e-6 * draw.random((PEOPLE, WORDS), "f4")
    known = TopicVocabulary([], draw.random((WORDS, 2), "f4"), draw.random((WORDS, 1), "f4"))
    weights = fit(X, draw.normal(size=(PEOPLE, 1)), vocabulary=known)
    assert np.abs(weights).max() < np.finfo(np.float16).max / 100
