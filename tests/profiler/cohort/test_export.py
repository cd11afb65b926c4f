import hashlib
from pathlib import Path

import pandas as pd
import pytest

from crawler.corpus.pages import Page, save_page
from crawler.corpus.people import all_people, attributes_of, get_person
from profiler import Database
from profiler.cohort import exporting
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
        *["sample.csv", "statement_sample.csv", "statements.csv", "by_source.csv"],
        *["associations.csv", "measurement.csv", "report.html"],
        *(
            f"report-{name}.{form}"
            for name in ("distributions", "coverage", "reliability")
            for form in ("pdf", "svg")
        ),
    }
    source = pd.read_csv("first/sources.csv").iloc[0]
    assert (source["name"], source["id"]) == ("Subject Ånström", "Q1")
    assert (
        source["text_hash"] == hashlib.sha256(life("Ånström", "He was shy.").encode()).hexdigest()
    )


@pytest.mark.usefixtures("_no_report")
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
    rated = next(one for one in cohort["associations"] if one["variable"] == "rating")
    assert (rated["trait"], rated["raw"]["n"]) == ("extraversion", 40)
    assert rated["adjusted"]["beta"]["low"] > 0.7


def test_reliability_is_the_stepped_up_correlation_of_halves(cli, examples):
    profiles = cli("score", "--all", "--json").json
    [found] = cli("cohort", "--json").json
    scores = [one["traits"] | one["facets"] for one in profiles]
    for scale in ("extraversion", "intellect", "sociability", "compassion"):
        r = max(pd.DataFrame([one[scale]["halves"] for one in scores]).corr()[0][1], 0)
        assert found["reliability"][scale]["value"] == pytest.approx(2 * r / (1 + r))
    assert found["reliability"]["extraversion"]["value"] > 0


def test_people_who_are_all_alike_cannot_be_ranked(cli, store):
    for number in range(12):
        store(placeholder(number), life(placeholder(number), seed=number))
    store("Subject Brief", "He was shy, and he died young.")
    shown = " ".join(cli("cohort").out.split())
    assert "too unreliable to rank" in shown
    assert "under 100 words of usable text 1 Subject Brief" in shown


def test_sources_are_compared_for_people_who_have_two(cli, examples):
    with Database() as db:
        for seed, person in enumerate(all_people(db)[:5]):
            save_page(db, person, Page("memoir.txt", life(person.name, seed=seed), "memoir.txt"))
        db.conn.execute(
            "UPDATE pages SET source = 'pages' WHERE source != 'memoir.txt'"
        ).connection.commit()
    [pair] = cli("cohort", "--json").json[0]["sources"]
    assert (pair["first"], pair["second"], pair["people"]) == ("memoir.txt", "pages", 5)


@pytest.mark.usefixtures("_no_report")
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
    assert found["associations"][0]["raw"]["n"] == 39


@pytest.mark.usefixtures("_no_report")
def test_the_users_numbers_are_written_as_numbers(cli, planted):
    rows = [f"{placeholder(0)};-0,5;007;=1+1", f"{placeholder(1)};+3;012;-x"]
    Path("names.csv").write_text("name;lean;code;note\n" + "\n".join(rows))
    cli("export", "--names", "names.csv", "--out", "out")
    scores = pd.read_csv("out/scores.csv", dtype=str)[["lean", "code", "note"]]
    assert scores.values.tolist() == [["-0.5", "007", "'=1+1"], ["3", "012", "'-x"]]


@pytest.mark.usefixtures("_no_report")
def test_people_who_are_missing_fail_the_command_and_are_counted(cli, planted, store):
    store("Subject Brief", "He was shy, and he died young.")
    Path("names.txt").write_text(f"{placeholder(0)}\nSubject Brief\nNobody Here\nAlso Missing")
    assert cli("cohort", "names.txt").code == 1
    result = cli("export", "--names", "names.txt", "--out", "out")
    assert (result.code, len(pd.read_csv("out/scores.csv"))) == (1, 2)
    assert 'Nobody called "Also Missing"' in result.err
    methods = Path("out/methods.md").read_text()
    assert (
        "Of the 4 who were asked for, 3 were left out: not in the database (2); under 100 words "
        "of usable text (1)." in methods
    )
    assert "crowd votes" in methods


def test_a_cohort_in_which_nobody_is_scored_fails(cli, store):
    store("Subject Brief", "He was shy, and he died young.", rank=1)
    result = cli("export", "--out", "out", "--rating", "rank")
    assert (result.code, "Nobody was scored: only 7 words" in result.err) == (1, True)


@pytest.mark.parametrize(
    "command",
    [
        ["cohort", "second.csv", "--group", "typo"],
        ["cohort", "second.csv", "--rating", "gender"],
        ["cohort", "second.csv", "--where", "gender=other"],
        ["export", "--names", "second.csv", "--out", "out"],
    ],
)
@pytest.mark.usefixtures("_no_report")
def test_a_failed_command_changes_nothing(cli, planted, monkeypatch, command):
    def state():
        with Database() as db:
            person = get_person(db, placeholder(1))
            return person, attributes_of(db, person), files("out")

    def fail(*_):
        raise OSError(28, "No space left on device")

    Path("first.csv").write_text(f"name,country\n{placeholder(1)},US\n{placeholder(2)},UK")
    Path("second.csv").write_text(f"name,country,gender,born,alias\n{placeholder(1)},,f,1700,Al")
    assert cli("export", "--names", "first.csv", "--out", "out").code == 0
    before = state()
    monkeypatch.setattr(exporting, "draft_report", fail)
    assert cli(*command).code == 1
    assert state() == before
