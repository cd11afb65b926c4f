"""What a fit and its predictions say of how far they can be trusted."""

import errno
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from profiler.study import AuthorModel, fit

ENGLISH = (
    "We walked along the river in the morning, and talked about what we would cook that night. "
)
GERMAN = "Wir gingen am Morgen den Fluss entlang und sprachen darüber, was wir am Abend kochen. "
FIT = ["study", "fit", "--out=model.json"]


def diaries(sentence, size=30):
    pets = ["cat", "dog"] * (size // 2)
    messages = [(f"a{n}", sentence * 15 + pet) for n, pet in enumerate(pets)]
    return messages, {"author": [author for author, _ in messages], "pet": pets}


@pytest.mark.parametrize(
    ("method", "settings"),
    [("auto", {}), ("ridge", {}), ("ridge", {"words": 3}), ("word-distance", {})],
)
def test_probabilities_sum_to_one_and_favour_the_true_class(planted, method, settings):
    study, unseen = planted(), planted(40, seed=1)
    found = fit(study.messages, study.authors, ["pet", "hobby"], method, folds=2, **settings)
    found.model.save("model.json")
    table = AuthorModel.load("model.json").predict(unseen.messages).to_frame()
    for name in ("pet", "hobby"):
        assert table.filter(like=f"{name}_probability").sum(axis=1).round(2).eq(1).all()
        true = [table[f"{name}_probability_{one}"][n] for n, one in enumerate(unseen.authors[name])]
        assert np.mean(true) > 0.8
        assert found.results[name].scores.figures["auc"].model.value > 0.9


@pytest.mark.parametrize("settings", [{}, {"method": "ridge", "words": 8}])
def test_probabilities_come_true_as_often_as_they_say(confounded, settings):
    study, unseen = confounded(1000), confounded(1500, seed=1)
    model = fit(study.messages, study.authors, "member", **settings).model
    said = np.array(model.predict(unseen.messages).columns["member_probability_yes"])
    members = np.array(unseen.authors["member"]) == "yes"
    for third in np.array_split(np.argsort(said), 3):
        assert said[third].mean() == pytest.approx(members[third].mean(), abs=0.07)


def test_an_untested_model_gives_no_probabilities_that_it_could_not_calibrate(planted):
    study = planted(40)
    found = fit(study.messages, study.authors, "hobby", "ridge", folds=0).model.predict(
        [("a", "oar")]
    )
    assert not [name for name in found.columns if "probability" in name]
    assert "For probabilities of hobby, fit again with --folds 5." in found.notes


@pytest.mark.parametrize(
    ("own", "other", "code"), [(ENGLISH, GERMAN, "de"), (GERMAN, ENGLISH, "en")]
)
def test_a_text_that_is_short_or_in_another_language_is_flagged(own, other, code):
    model = fit(*diaries(own), "pet", "ridge", folds=0).model
    found = model.predict([("a", own * 15), ("b", own), ("c", other * 15), ("d", ""), ("e", "Ja")])
    assert found.columns["text_flag"] == [
        "",
        "too short",
        f"another language ({code})",
        "no text",
        "too short",
    ]
    assert "Flagged 2 authors whose text is too short to trust: under 100 words." in found.notes


def test_one_message_in_another_script_does_not_flag_its_author():
    model = fit(*diaries(ENGLISH), "pet", "ridge", folds=0).model
    russian = "Утром мы гуляли вдоль реки и говорили о том, что приготовить вечером. "
    mostly_english = [("a", text * 15) for text in (ENGLISH, ENGLISH, ENGLISH, russian)]
    mostly_russian = [("b", text * 15) for text in (ENGLISH, russian, russian, russian)]
    flags = model.predict(mostly_english + mostly_russian).columns["text_flag"]
    assert flags == ["", "another language (ru)"]


def test_a_model_of_long_texts_asks_for_more_words():
    # The training authors have 150 sentences each, and 12 of them are over 200 words.
    model = fit(*diaries(ENGLISH * 10), "pet", "ridge", folds=0).model
    found = model.predict([("a", ENGLISH * 12), ("b", ENGLISH * 16)])
    assert found.columns["text_flag"] == ["too short", ""]


def test_a_text_as_short_as_those_in_training_is_not_flagged(planted):
    study = planted(30)
    model = fit(study.messages, study.authors, "pet", "ridge", folds=0).model
    assert "too short" not in model.predict(study.messages).columns["text_flag"]


def test_a_model_that_is_no_better_than_guessing_says_so_everywhere(cli, planted, open_page):
    study, random = planted(120), np.random.default_rng(5)
    study.authors |= {"coin": random.permutation([0, 1] * 60), "lot": random.random(120)}
    messages, authors = study.write()
    rows = cli(*FIT, messages, authors, "--outcome=coin,lot,pet,age", "--folds=3", "--json").json
    assert [row["better_than_guessing"] for row in rows] == [False, False, True, True]
    opening = open_page("model.report.html").locator("h1 + p").inner_text()
    assert opening.startswith("The model predicts coin no better than guessing")
    said = cli("study", "predict", "model.json", messages, "--out=out.csv").err
    assert "no better than guessing lot" in said
    assert "pet" not in said


def test_a_fit_states_the_vocabulary_that_it_really_used(cli, planted, open_page):
    study = planted(40)
    users = pd.DataFrame(study.messages).groupby(0)[1].agg(" ".join).str.split().map(set).explode()
    size = users.value_counts().between(4, 24).sum()
    printed = cli(*FIT, *study.write(), "--outcome=pet", "--method=ridge").out
    for text in (printed, open_page("model.report.html").inner_text("main")):
        assert f"The model's vocabulary is {size} words." in text
        assert "40,000" not in text


def test_the_report_counts_unmatched_participants_without_naming_them(cli, planted):
    study = planted(20)
    study.messages += [("ann@example.org", "purr")]
    study.authors["author"][0] = "bob@example.org"
    assert "ann@example.org" in cli(*FIT, *study.write(), "--outcome=pet", "--folds=2").err
    page = Path("model.report.html").read_text(encoding="utf-8")
    assert "Left out 2 authors with messages but no row in the table." in page
    assert "example.org" not in page + Path("model.json").read_text()


def test_a_report_of_many_classes_prints_whole(cli, planted, open_page):
    study = planted(60)
    study.authors["trade"] = [f"occupation-{number % 20}" for number in range(60)]
    cli(*FIT, *study.write(), "--outcome=trade", "--folds=2")
    page = open_page("model.report.html", width=700)
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") == 700
    assert "occupation-19 against the others" in page.inner_text("main")


def test_a_full_temporary_folder_is_named(cli, planted, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    messages, authors = planted(20).write()
    cli(*FIT, messages, authors, "--outcome=pet", "--folds=0")
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    assert "set TMPDIR" in cli("study", "predict", "model.json", messages, "--out=out.csv").err
