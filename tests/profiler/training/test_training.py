import csv
import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

import profiler
from tests.corpora import life, placeholder


@pytest.mark.parametrize("method", ["paper", "described", "full"])
def test_each_method_learns_a_planted_trait_and_not_noise(cli, planted, method):
    assert cli("train", planted, "--method", method, "--out", "model.json").code == 0
    assert json.loads(Path("model.json").read_text())["trained_on"]["people"] == 40
    [test] = cli("evaluate", "labels100.csv", "--model", "model.json", "--json").json
    auc = test["figures"]["auc"]
    assert test["people"] == 20
    assert auc["extraversion"]["value"] > 0.95
    assert auc["intellect"]["value"] < 0.75


def test_a_saved_model_scores_as_the_fitted_one_did(planted):
    with profiler.Database() as db:
        fitted = profiler.train(db, planted)
        fitted.save("model.json")
        loaded = profiler.Model.load("model.json")
        assert list(profiler.score(db, model=loaded)) == list(profiler.score(db, model=fitted))


def test_a_portrait_takes_only_its_percentiles_from_the_labelled_people(planted, model):
    with profiler.Database() as db:
        own = profiler.train(db, planted, "portrait")
        ranked, shipped = (next(profiler.score(db, model=one)) for one in (own, model))
    assert ranked.reading == shipped.reading
    assert ranked.traits.keys() == shipped.traits.keys()
    assert ranked.reference.startswith("40 people")


def test_the_full_method_is_a_scikit_learn_classifier(planted):
    with profiler.Database() as db:
        sample = profiler.read_sample(db, planted)
    classifier = profiler.FullClassifier(["extraversion"])
    scores = cross_val_score(
        classifier, sample.features, sample.high[:, 0], cv=3, scoring="roc_auc"
    )
    assert scores.min() > 0.95


def test_a_persons_own_label_cannot_move_their_score(planted):
    with profiler.Database() as db:
        model = profiler.train(db, planted)
        sample = profiler.read_sample(db, planted).usable(planted)
        profile = next(profiler.score(db, sample.examples[0].person.name, model=model))
    others = model.roster.folds != model.roster.folds[0]
    features = [one for one, used in zip(sample.features, others, strict=True) if used]
    blind = profiler.FullClassifier(sample.traits)
    blind.fit(features, sample.high[others], protected=sample.protected[others])
    assert profile.held_out
    expected = blind.decision_function(sample.features[:1])[0]
    assert np.allclose([score.score for score in profile.traits.values()], expected, atol=1e-3)


def test_short_texts_and_unknown_names_are_left_out_and_counted(cli, planted, store):
    store("Subject Brief", "He was shy, and he died young.")
    planted.write_text(planted.read_text() + f"\nSubject Brief,low,y,a\n{placeholder(1)}x,low,y,a")
    result = cli("train", planted, "--method", "paper", "--out", "model.json")
    assert "1 not in the database, 1 with under 100 words" in result.err
    assert f"Did you mean {placeholder(1)}" in result.err


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(number, "INTJ") for number in range(8)], "has 0 high and 8 low"),
        ([(900, "INTJ")], "Nobody in"),
        ([(1, "INTJ"), (1, "ENTJ")], "has another label"),
    ],
)
def test_unusable_labels_write_no_model(cli, planted, rows, message):
    planted.write_text("name,mbti\n" + "".join(f"{placeholder(n)},{code}\n" for n, code in rows))
    result = cli("train", planted, "--out", "model.json")
    assert (result.code, Path("model.json").exists()) == (1, False)
    assert message in result.err


def test_the_model_does_not_replace_its_labels(cli, planted):
    assert "would be overwritten" in cli("train", planted, "--out", planted).err


def test_the_matrix_marks_a_traits_markers_whomever_they_describe(cli, store):
    name = "Subject Alpha"
    store(name, life(name, "His sister was very organised.", "He was self-disciplined and shy."))
    assert cli("matrix", "Conscientiousness", "--out", "matrix.csv").code == 0
    [row] = csv.DictReader(Path("matrix.csv").read_text().splitlines())
    assert {marker for marker, cell in row.items() if cell == "1"} == {
        "organized",
        "self-disciplined",
    }
    assert "shy" not in row


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: "name,mbti\n", "is not a model file"),
        (lambda text: text[: len(text) // 2], "is not a model file"),
        (lambda text: text.replace('"scorer"', '"other"'), "is not a model file"),
        (lambda text: text.replace('"version": 2', '"version": 99'), "newer adjectival"),
        (lambda text: text.replace('"biographies"', '"authors"'), "a model of authors"),
        (lambda text: "[" * 100_000, "is not a model file"),
    ],
)
def test_a_file_that_is_no_usable_model_is_named(cli, examples, change, message):
    profiler.Model.shipped("described").save("model.json")
    Path("model.json").write_text(change(Path("model.json").read_text()))
    result = cli("score", "--all", "--model", "model.json")
    assert result.code == 1
    assert message in result.err


@pytest.mark.parametrize("method", ["portrait", "described"])
def test_a_model_with_any_part_damaged_is_refused_or_still_works(cli, planted, method):
    cli("train", planted, "--method", method, "--out", "model.json")
    stored = json.loads(Path("model.json").read_text())
    wrong_array = {"dtype": "<f8", "shape": [1], "base64": "AAAAAAAA+H8="}
    parts = [stored, stored["scorer"], stored["trained_on"], stored["roster"] or {}]
    for part, key in [(one, key) for one in parts for key in one]:
        intact = part[key]
        for wrong in (None, "x", [[]], wrong_array):
            part[key] = wrong
            Path("damaged.json").write_text(json.dumps(stored))
            result = cli("score", placeholder(0), "--offline", "--model", "damaged.json")
            assert result.code == 0 or "Error: " in result.err, (key, wrong)
        part[key] = intact


def test_one_text_under_two_names_is_used_once(cli, examples, store):
    with profiler.Database() as db:
        text = db.query("SELECT text FROM pages WHERE text LIKE '%Lovelace%'")[0]["text"]
    store("Countess Lovelace", text)
    Path("labels.csv").write_text(examples.read_text() + "Countess Lovelace,,low,low,low,low,low\n")
    assert "1 whose text is another person's" in cli("train", "labels.csv", "--out", "m.json").err


def test_a_data_frame_trains_the_same_model_as_its_file(planted):
    pandas = pytest.importorskip("pandas")
    with profiler.Database() as db:
        framed = profiler.train(db, pandas.read_csv(planted).set_index("name"), "described")
        assert framed.fingerprint == profiler.train(db, planted, "described").fingerprint
        with pytest.raises(profiler.UserError, match='needs a column "name"'):
            profiler.train(db, pandas.DataFrame({"mbti": ["INTJ"]}))
