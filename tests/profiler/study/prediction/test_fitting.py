from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from crawler.errors import UserError
from profiler.study.prediction.fitting import fit
from profiler.study.prediction.model import AuthorModel
from profiler.study.prediction.tables import scores_table

METHODS = ["auto", "ridge", "word-distance"]


def agreement(first, second):
    return np.mean(np.array(first) == np.array(second))


@pytest.mark.parametrize("method", METHODS)
def test_a_loaded_model_predicts_new_authors_as_the_fitted_one_does(planted, method):
    study, unseen = planted(), planted(40, seed=1)
    model = fit(study.messages, study.authors, ["pet", "hobby", "age"], method, folds=0).model
    model.save("model.json")
    found = AuthorModel.load("model.json").predict(unseen.messages).columns
    assert found == model.predict(unseen.messages).columns
    assert found["author"] == unseen.authors["author"]
    assert agreement(found["pet"], unseen.authors["pet"]) > 0.9
    assert agreement(found["hobby"], unseen.authors["hobby"]) > 0.9
    assert np.corrcoef(found["age"], unseen.authors["age"])[0, 1] > 0.6
    assert model.predict(unseen.messages[:2]).columns["age"] == found["age"][:1]


@pytest.mark.parametrize("method", METHODS)
def test_scattered_authors_are_predicted_a_few_at_a_time_with_the_same_result(
    planted, monkeypatch, method
):
    study = planted(40)
    model = fit(study.messages, study.authors, ["pet", "age"], method, folds=0).model
    messages = [*planted(3, seed=1).messages, ("silent", ""), ("terse", "!"), ("mute", "")]
    together = model.predict(messages).columns
    monkeypatch.setenv("PROFILER_WORKERS", "1")
    monkeypatch.setattr("profiler.study.prediction.model._PART_CHARACTERS", 1)
    scattered = [*messages[:6:2], *messages[6:], *messages[1:6:2]]
    with patch.object(model.learner, "infer", wraps=model.learner.infer) as predict:
        assert model.predict(iter(scattered)).columns == together
    assert {len(call.args[0]) for call in predict.call_args_list} == {1}


@pytest.mark.parametrize("method", METHODS)
def test_an_outcome_that_the_text_does_not_hold_scores_as_chance(planted, method):
    study = planted(160)
    coins = np.random.default_rng(5).permutation([0, 1] * 80)
    settings = {"words": 30} if method == "word-distance" else {}
    found = fit(
        study.messages, study.authors | {"coin": coins}, "coin", method, folds=2, **settings
    )
    assert found.results["coin"].scores.figures["accuracy"].model.low < 0.5


def test_the_figures_are_scikit_learns(confounded, planted):
    study = confounded(120)
    result = fit(study.messages, study.authors, "member", "ridge").results["member"]
    pair, figures = (result.truth, result.held_out), result.scores.figures
    assert figures["f1"].model.value == pytest.approx(metrics.f1_score(*pair, average="weighted"))
    assert figures["balanced_accuracy"].model.value == pytest.approx(
        metrics.balanced_accuracy_score(*pair)
    )
    assert result.scores.confusion.tolist() == metrics.confusion_matrix(*pair).tolist()
    yes = study.authors["member"].count("yes") / 120
    assert result.scores.mode == pytest.approx(max(yes, 1 - yes))
    assert result.scores.homogeneity == pytest.approx(yes**2 + (1 - yes) ** 2)
    study = planted()
    result = fit(study.messages, study.authors, "age", "ridge").results["age"]
    pair, figures = (result.truth, result.held_out), result.scores.figures
    assert figures["r2"].model.value == pytest.approx(metrics.r2_score(*pair))
    assert figures["explained_variance"].model.value == pytest.approx(
        metrics.explained_variance_score(*pair)
    )
    assert figures["r2"].baseline == pytest.approx(0)


@pytest.mark.parametrize("method", ["auto", "ridge"])
def test_a_missing_value_drops_its_author_for_that_outcome_alone(planted, method):
    study = planted()
    authors = pd.DataFrame(study.authors)
    authors.loc[:19, "age"] = np.nan
    authors.loc[0, "hobby"] = "fencing"
    messages = pd.DataFrame(study.messages, columns=["author", "text"])
    found = fit(messages, authors, ["hobby", "age"], method, folds=2)
    assert [result.scores.authors for result in found.results.values()] == [90, 70]
    assert found.results["age"].scores.figures["r2"].model.value > 0.5
    assert "age is missing for 20 authors." in found.notes


def test_a_few_right_answers_do_not_pass_for_certainty(planted):
    study = planted(20)
    figures = fit(study.messages, study.authors, "pet").results["pet"].scores.figures
    assert figures["accuracy"].model.value == 1
    assert figures["accuracy"].model.low == pytest.approx(20 / (20 + 1.96**2), abs=1e-4)
    assert np.isnan(figures["f1"].model.low)


def test_an_audit_counts_an_author_without_a_row_once(planted):
    study = planted(30)
    model = fit(study.messages, study.authors, "pet", "ridge", folds=2).model
    notes = model.audit([*study.messages, ("stranger", "purr")], study.authors, "hobby").notes
    assert sum(note.startswith("Left out") for note in notes) == 1


def test_the_order_of_the_files_does_not_matter(planted):
    study = planted()
    backwards = {name: values[::-1] for name, values in study.authors.items()}
    first = fit(study.messages, study.authors, "age", folds=2).results["age"]
    second = fit(study.messages[::-1], backwards, "age", folds=2).results["age"]
    assert first.held_out.tolist() == second.held_out.tolist()


@pytest.mark.parametrize(
    ("method", "groups"),
    [
        ("ridge", ("north", "south")),
        ("auto", ("north", "south")),
        ("ridge", ("east", "mid", "west")),
    ],
)
def test_protection_halves_the_gaps_of_a_planted_confound(confounded, method, groups):
    study, unseen = confounded(600, groups=groups), confounded(1500, seed=1, groups=groups)
    found = fit(study.messages, study.authors, "member", method, protect="region", folds=2)
    protection = found.results["member"].protection
    audit = found.model.audit(unseen.messages, unseen.authors, "region").outcomes["member"]
    for rate in ("false_positive", "false_negative"):
        before = protection.before.gaps[rate].difference.value
        assert before > 0.4
        assert protection.after.gaps[rate].difference.value < before / 2
        assert audit.gaps[rate].difference.value < before / 2
    assert found.results["member"].scores.figures["accuracy"].model.value > 0.7


def test_protection_evens_out_what_encoding_the_attribute_leaves(monkeypatch):
    # The north says "up" more often at either outcome, which the paper's correction cannot see.
    random = np.random.default_rng(0)
    north, member = random.integers(2, size=(2, 1200))
    ups = random.binomial(20, 0.25 + 0.25 * north + 0.25 * member)
    messages = [
        (n, "up " * ups[n] + "down " * (20 - ups[n]) + ("aye" if north[n] else "yes"))
        for n in range(1200)
    ]
    authors = {"author": range(1200), "north": north, "member": member}

    def gap():
        found = fit(messages, authors, "member", "ridge", protect="north", folds=2, max_share=1)
        return found.results["member"].protection.after.gaps["false_positive"].difference.value

    assert gap() < 0.15
    monkeypatch.setattr("profiler.study.prediction.protection._SHRINKAGE", 1e3)
    assert gap() > 0.4


def test_an_audit_of_training_authors_uses_their_held_out_predictions(confounded):
    study = confounded(150)
    found = fit(study.messages, study.authors, "member", "ridge")
    spelled = study.authors | {"member": [value[0].upper() for value in study.authors["member"]]}
    groups = found.model.audit(study.messages, spelled, "region").outcomes["member"].groups
    total = sum(group.confusion for group in groups)
    assert total.tolist() == found.results["member"].scores.confusion.tolist()
    untested = fit(study.messages, study.authors, "member", "ridge", folds=0).model
    with pytest.raises(UserError, match="never held out"):
        untested.audit(study.messages, study.authors, "region")


def test_an_audit_cuts_a_number_into_thirds_and_keeps_a_new_class(planted):
    study, unseen = planted(), planted(60, seed=1)
    model = fit(study.messages, study.authors, "pet", "ridge", folds=0).model
    authors = unseen.authors | {"age": range(1, 61), "pet": ["newt", *unseen.authors["pet"][1:]]}
    audit = model.audit(unseen.messages, authors, "age").outcomes["pet"]
    assert [group.name for group in audit.groups] == ["1 to 20", "21 to 40", "41 to 60"]
    assert audit.classes == ["Cat", "Dog", "newt"]


def test_local_workers_and_a_cluster_give_the_same_model_and_predictions(planted, monkeypatch):
    distributed = pytest.importorskip("distributed")
    from profiler.parallel import use_scheduler
    from profiler.study.prediction import counts, fitting

    study = planted()

    def saved():
        model = fit(study.messages, study.authors, ["pet", "age"], folds=2).model
        model.save("model.json")
        return Path("model.json").read_text(), model.predict(study.messages)

    alone = saved()
    monkeypatch.setattr(fitting, "PARALLEL_AUTHORS", 0)
    monkeypatch.setattr(counts, "BATCH_CHARACTERS", 10_000)
    monkeypatch.setattr("profiler.study.prediction.model._PART_CHARACTERS", 10_000)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        use_scheduler(cluster.scheduler_address),
    ):
        assert saved() == alone
    monkeypatch.setenv("PROFILER_WORKERS", "2")
    assert saved() == alone


def test_too_few_authors_are_explained(planted):
    study = planted(20)
    with pytest.raises(UserError, match="Left out 20 authors with under 500 words"):
        fit(study.messages, study.authors, "age", min_words=500)


def test_the_error_of_a_tiny_outcome_is_not_shown_as_zero(planted):
    study = planted(20)
    found = fit(
        study.messages, study.authors | {"rate": [0, 1e-5, 2e-5, 3e-5] * 5}, "rate", folds=2
    )
    assert scores_table(*found.results.values()).rows[-1][-1] == "1.00e-05"
