import hashlib
from pathlib import Path

import pandas as pd
import pytest

from crawler.corpus.pages import Page, save_page
from crawler.corpus.people import all_people
from profiler import Database
from tests.corpora import life, placeholder


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture
def cohort(cli, planted):
    rows = [f"{placeholder(n)};{'Old' if n < 10 else 'new'};{(n + 1) % 2},5" for n in range(40)]
    Path("names.csv").write_text("Name;Era;Rating\n" + "\n".join(rows))
    return cli("cohort", "names.csv", "--group", "era", "--rating", "rating", "--json").json[0]


def test_the_same_database_gives_the_same_bytes(cli, store):
    store("Subject Ånström", life("Ånström", "He was shy."), id="Q1", url="https://example.org/a")
    for folder in ("first", "second"):
        assert cli("export", "--out", folder, "--sample", 5).code == 0
    assert files("first") == files("second")
    assert set(files("first")) == {
        "scores.csv",
        "mentions.csv",
        "sources.csv",
        "methods.md",
        "sample.csv",
    }
    source = pd.read_csv("first/sources.csv").iloc[0]
    assert (source["name"], source["id"]) == ("Subject Ånström", "Q1")
    assert (
        source["text_hash"] == hashlib.sha256(life("Ånström", "He was shy.").encode()).hexdigest()
    )


def test_scores_carry_the_cohorts_columns_and_percentiles(cli, cohort):
    cli("export", "--out", "out", "--where", "era=old")
    scores = pd.read_csv("out/scores.csv")
    assert list(scores["era"]) == ["Old"] * 10
    expected = (scores["extraversion_score"].rank() - 0.5) * 10
    assert list(scores["extraversion_cohort_percentile"]) == pytest.approx(list(expected))
    assert "10 people (selected by era=old)" in Path("out/methods.md").read_text()


def test_groups_and_ratings_are_measured(cohort):
    assert {group["name"]: group["people"] for group in cohort["groups"]} == {
        "Everyone": 40,
        "Old": 10,
        "new": 30,
    }
    people, correlations = cohort["ratings"]["rating"]
    assert people == 40
    assert correlations["extraversion"]["low"] > 0.7


def test_reliability_is_the_stepped_up_correlation_of_halves(cli, examples):
    profiles = cli("score", "--all", "--json").json
    r = pd.DataFrame([one["traits"]["intellect"]["halves"] for one in profiles]).corr()[0][1]
    [found] = cli("cohort", "--json").json
    assert found["reliability"]["intellect"]["value"] == pytest.approx(2 * r / (1 + r), abs=0.01)


def test_people_who_are_all_alike_cannot_be_ranked(cli, store):
    for number in range(12):
        store(placeholder(number), life(placeholder(number), seed=number))
    store("Subject Brief", "He was shy, and he died young.")
    shown = " ".join(cli("cohort").out.split())
    assert "too unreliable to rank" in shown
    assert "Everyone text Subject Brief" in shown


def test_sources_are_compared_for_people_who_have_two(cli, examples):
    with Database() as db:
        for seed, person in enumerate(all_people(db)[:5]):
            save_page(db, person, Page("memoir.txt", life(person.name, seed=seed), "memoir.txt"))
        db.conn.execute(
            "UPDATE pages SET source = 'pages' WHERE source != 'memoir.txt'"
        ).connection.commit()
    [pair] = cli("cohort", "--json").json[0]["sources"]
    assert (pair["first"], pair["second"], pair["people"]) == ("memoir.txt", "pages", 5)


def test_markup_in_a_name_stays_text_in_the_methods(cli, store):
    store("<b>Alpha</b> [x](y)", "He was shy, and he died young.")
    cli("export", "--out", "out")
    assert r"&lt;b>Alpha&lt;/b> [x\](y)" in Path("out/methods.md").read_text()


def test_a_model_that_weighs_nothing_has_no_reliability(cli, planted):
    cli("train", planted, "--method", "paper", "--out", "model.json")
    [found] = cli("cohort", "--model", "model.json", "--json").json
    assert "intellect" in found["unreliable"]


def test_groups_that_differ_only_in_a_sign_stay_apart(cli, planted):
    cells = ["-1", "1", "<1900", ">1900", "Éire", "eire"]
    rows = "".join(f"{placeholder(n)},{cell}\n" for n, cell in enumerate(cells))
    Path("names.csv").write_text(f"name,wing\n{rows}", encoding="utf-8")
    [found] = cli("cohort", "names.csv", "--group", "wing", "--json").json
    assert [group["people"] for group in found["groups"]] == [6, 1, 1, 1, 1, 2]
    assert [one["name"] for one in cli("score", "--where", "wing=-1", "--json").json] == [
        placeholder(0)
    ]


def test_a_rating_that_was_cleared_in_the_file_is_no_longer_used(cli, cohort):
    Path("names.csv").write_text(Path("names.csv").read_text().replace(";1,5", ";", 1))
    [found] = cli("cohort", "names.csv", "--rating", "rating", "--json").json
    assert found["ratings"]["rating"][0] == 39
