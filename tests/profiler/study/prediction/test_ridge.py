import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV, cross_val_predict

from profiler.stats import ridge as solver
from profiler.stats.calibration import calibrate
from profiler.stats.ridge import PENALTIES, RidgeSolver, gram
from profiler.study.prediction.counts import TfIdf, count_features, count_words
from profiler.study.prediction.fitting import fit
from profiler.study.prediction.learner import balanced
from profiler.study.prediction.methods.ridge import PairwiseRidge, vote

ROWS, NOTHING = np.arange(80), np.empty((80, 0))


@pytest.fixture(scope="module")
def regression():
    random = np.random.default_rng(0)
    X = (random.random((80, 60)) * (random.random((80, 60)) < 0.2)).astype(np.float32) / 2
    return X, X @ random.normal(size=60) + random.normal(5, 0.4, size=80)


def test_tf_idf_equals_scikit_learns_with_the_papers_limits(planted):
    texts = [text for _, text in planted().messages]
    words = count_features(((str(n), text) for n, text in enumerate(texts)), count_words)
    theirs = TfidfVectorizer(min_df=10, max_df=0.6, sublinear_tf=True).fit(texts[:150])
    ours = TfIdf()
    ours.fit_transform(words[:150].blocks["words"])
    assert ours.keys_ == list(theirs.get_feature_names_out())
    found = ours.transform(words[150:].blocks["words"]).toarray()
    np.testing.assert_allclose(found, theirs.transform(texts[150:]).toarray(), atol=1e-6)


def test_the_vocabulary_keeps_the_most_common_words():
    words = count_features([("a", "x y y z z z"), ("b", "x y z")], count_words).blocks["words"]
    tfidf = TfIdf(2, 1, 1)
    tfidf.fit_transform(words)
    assert tfidf.keys_ == ["y", "z"]


def test_the_kernel_is_the_product_for_rare_and_common_columns_alike():
    random = np.random.default_rng(0)
    X = random.random((200, 90)) * (random.random((200, 90)) < np.geomspace(0.002, 1, 90))
    np.testing.assert_allclose(gram(sparse.csr_array(X)), X @ X.T)


@pytest.mark.parametrize("weighted", [False, True])
def test_leave_one_out_equals_scikit_learns(regression, weighted):
    X, y = regression
    weights = balanced(ROWS < 15) if weighted else None
    ours = RidgeSolver(sparse.csr_array(X), NOTHING).solve(ROWS, y[:, None], weights)
    theirs = RidgeCV(PENALTIES.astype(float)).fit(X.astype(float), y, weights)
    np.testing.assert_allclose(ours.weights[:, 0], theirs.coef_, atol=1e-3)
    assert ours.intercepts[0] == pytest.approx(theirs.intercept_, abs=1e-3)
    without_first = Ridge(theirs.alpha_).fit(X[1:], y[1:], weights[1:] if weighted else None)
    assert ours.held_out[0, 0] == pytest.approx(without_first.predict(X[:1])[0], abs=1e-3)


@pytest.mark.parametrize("kept", [10**9, 0])
def test_each_target_gets_its_own_penalty(regression, monkeypatch, kept):
    monkeypatch.setattr(solver, "_KEPT_BYTES", kept)
    X, _ = regression
    random = np.random.default_rng(1)
    targets = X @ random.normal(size=(60, 4)) + random.normal(size=(80, 4)) * [0, 0.3, 1, 30]
    ours = RidgeSolver(sparse.csr_array(X), NOTHING).solve(ROWS, targets)
    theirs = RidgeCV(PENALTIES.astype(float), alpha_per_target=True).fit(X.astype(float), targets)
    assert len(set(theirs.alpha_)) == 4
    np.testing.assert_allclose(ours.weights, theirs.coef_.T, atol=2e-3)


@pytest.mark.parametrize("many", [10_000, 50])
def test_a_protected_column_takes_its_whole_effect(regression, monkeypatch, many):
    monkeypatch.setattr(solver, "MANY_ROWS", many)
    X, y = regression
    group = np.where(X[:, :5].sum(axis=1) > 0.2, 1.0, -1.0)[:, None]
    targets = y[:, None] + group * [0, 3]
    found = RidgeSolver(sparse.csr_array(X), group).solve(ROWS, targets)
    np.testing.assert_allclose(*found.weights.T, atol=0.1)
    np.testing.assert_allclose(*found.held_out.T, atol=0.1)


def test_many_authors_are_fitted_by_three_folds(regression, monkeypatch):
    monkeypatch.setattr(solver, "MANY_ROWS", 50)
    X, y = regression
    ours = RidgeSolver(sparse.csr_array(X), NOTHING).solve(ROWS, y[:, None])
    folds = [(ROWS[fold != ROWS % 3], ROWS[fold::3]) for fold in range(3)]
    theirs = RidgeCV(PENALTIES[::2], cv=folds, scoring="neg_mean_squared_error").fit(X, y)
    np.testing.assert_allclose(ours.weights[:, 0], theirs.coef_, atol=0.02)


def test_many_weighted_authors_are_fitted_in_any_unit(regression, monkeypatch):
    monkeypatch.setattr(solver, "MANY_ROWS", 50)
    monkeypatch.setattr(solver, "PENALTIES", np.array([0.5]))
    monkeypatch.setattr(solver, "_PRECONDITIONER_RANK", 5)
    X, y = regression
    rows, units = ROWS[10:], np.array([1e-6, 1e6, 0])
    weights = balanced(rows < 25)
    ours = RidgeSolver(sparse.csr_array(X), NOTHING).solve(rows, y[rows, None] * units, weights)
    theirs = Ridge(0.5).fit(X[rows], y[rows], weights)
    train = np.arange(70) % 3 > 0
    unseen = Ridge(0.5).fit(X[rows][train], y[rows][train], weights[train]).predict(X[rows][::3])
    for column, unit in enumerate(units):
        close = {"abs": 0.02 * unit}
        assert ours.weights[:, column] == pytest.approx(unit * theirs.coef_, **close)
        assert ours.intercepts[column] == pytest.approx(unit * theirs.intercept_, **close)
        assert ours.held_out[::3, column] == pytest.approx(unit * unseen, **close)


@pytest.mark.parametrize(("share", "noise"), [(0.5, 1), (0.02, 1), (0.02, 0), (0.5, 0)])
def test_calibration_equals_scikit_learns_logistic_regression(share, noise):
    random = np.random.default_rng(0)
    event = np.arange(300) < 300 * share
    score, group = event + noise * random.normal(size=300), random.choice([-1, 1], (300, 1))
    design = np.column_stack([score, group]) / event.var()
    theirs = LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(design, event)
    expected = theirs.coef_[0, 0] / event.var(), theirs.intercept_[0]
    assert calibrate(score, event, group) == pytest.approx(expected, abs=1e-4)


def test_the_majority_wins_and_margins_break_a_tie():
    pairs = [(0, 1), (0, 2), (1, 2)]
    assert vote(np.array([[-0.1, -0.1, 9], [0.1, -0.2, 0.9]]), pairs, 3).tolist() == [0, 2]


def test_each_pair_has_its_words(planted):
    study = planted()
    result = fit(study.messages, study.authors, "hobby", "ridge", folds=0).results["hobby"]
    assert result.outcome.levels == ("chess", "choir", "rowing")
    tops = [(set(pair.low_words[:2]), set(pair.high_words[:2])) for pair in result.contrasts]
    chess, choir, rowing = {"rook", "gambit"}, {"alto", "hymn"}, {"oar", "regatta"}
    assert tops == [(chess, choir), (chess, rowing), (choir, rowing)]


def test_each_pole_lists_55_words(planted):
    study = planted()
    found = fit(study.messages, study.authors, "pet", "ridge", folds=0, min_authors=2)
    (words,) = found.results["pet"].contrasts
    assert (len(words.low_words), len(words.high_words)) == (55, 55)
    assert (words.low_words[0], words.high_words[0]) == ("purr", "bark")


def test_a_rare_class_of_two_is_still_found(planted):
    study = planted(200)
    sings = [
        h == "choir" and p == "Cat"
        for h, p in zip(study.authors["hobby"], study.authors["pet"], strict=True)
    ]
    found = fit(study.messages, study.authors | {"rare": sings}, "rare", "ridge")
    assert found.results["rare"].scores.figures["balanced_accuracy"].model.value > 0.85


@pytest.mark.parametrize("unit", [1, 1e-6])
def test_the_tiny_model_keeps_the_planted_words(planted, unit):
    study = planted()
    authors = study.authors | {"age": [age * unit for age in study.authors["age"]]}
    result = fit(study.messages, authors, "age", "ridge", words=2).results["age"]
    (words,) = result.contrasts
    assert (words.low_words, words.high_words) == (["campus"], ["pension"])
    assert result.scores.figures["r2"].model.value > 0.6


def test_scikit_learn_can_cross_validate_the_estimator(planted):
    study, learner = planted(), PairwiseRidge()
    ages = np.array(study.authors["age"])
    predicted = cross_val_predict(learner, learner.read(study.messages), ages, cv=3)
    assert np.corrcoef(predicted[:, 0], ages)[0, 1] > 0.8
    search = GridSearchCV(learner, {"vocabulary": [1, 1000]}, scoring="r2", cv=2)
    assert search.fit(learner.read(study.messages), ages).best_params_ == {"vocabulary": 1000}


def test_classes_that_are_not_numbered_from_zero_are_refused(planted):
    learner = PairwiseRidge(classes=[2])
    with pytest.raises(ValueError, match="from 0 to 1"):
        learner.fit(learner.read(planted(20).messages), [1, 2] * 10)
