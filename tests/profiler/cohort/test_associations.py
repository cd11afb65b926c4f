"""A cohort in which the length of the text is behind one association, and none of another."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import profiler
from tests.corpora import life, placeholder
from tests.profiler.stats.test_robust import statsmodels_slope

PEOPLE = 48
DILIGENT = ["He was hard-working.", "He was tidy and methodical.", "He was dutiful and reliable."]
CARELESS = ["He was lazy and idle.", "He was sloppy and untidy.", "He was reckless and impulsive."]
KIND, CRUEL = "He was kind and generous.", "He was cruel and callous."


@pytest.fixture(scope="module")
def _studied(tmp_path_factory, _plain_reader):
    random, rows = np.random.default_rng(0), []
    for number in range(PEOPLE):
        name, length, whig = placeholder(number), random.uniform(0, 3), number % 2
        diligent = int(np.clip(length + random.normal(0.5, 0.4), 0, 3))
        told = [*DILIGENT[:diligent], *CARELESS[diligent:]]
        # Nothing is said of the agreeableness of the last dozen.
        told += [KIND if whig == (number > 3) else CRUEL] * (number < 36)
        years = ["In {year} he visited the coast."] * int(25 * np.exp(length) - 25)
        rows.append(
            {
                "name": name,
                "text": life(name, *told, *years, seed=number),
                "source": "Annals" if number % 3 else "Lives",
                "party": ["Tory", "Whig"][whig],
                "born": 1700 + int(random.integers(100)),
                "region": ["north", "south", "west"][number // 2 % 3],
                "rank": round(length + random.normal(0, 0.4), 2),
            }
        )
    path = tmp_path_factory.mktemp("studied") / "profiles.db"
    with profiler.Database(path, create=True) as db:
        profiler.import_paths(db, pd.DataFrame(rows))
        assert list(profiler.statements(db))
    return path


@pytest.fixture
def db(_studied):
    with profiler.Database(shutil.copy(_studied, ".")) as database:
        yield database


def effects(cohort, trait, variable):
    """The adjusted row and the raw one."""
    rows = cohort.to_frame("associations").query("trait == @trait and variable == @variable")
    return [row for _, row in rows.iterrows()]


@pytest.mark.usefixtures("_no_report")
def test_the_file_equals_statsmodels_on_the_exported_scores(cli, db):
    cli("export", "--out", "out", "--group", "party", "--rating", "rank", "--control", "region")
    rows, scores = pd.read_csv("out/associations.csv"), pd.read_csv("out/scores.csv").copy()
    assert ",".join(rows.columns).startswith("trait,variable,controls,beta,low,high,p,n")
    assert len(rows) == 22 * 2 * 2
    scores["party"] = 1.0 * (scores["party"] == "Whig")
    scores["annals"] = pd.read_csv("out/sources.csv")["source"] == "Annals"
    scores["length"] = np.log(scores["words"])
    for trait, variable in [("conscientiousness", "rank"), ("compassion", "party")]:
        adjusted, raw = rows.query("trait == @trait and variable == @variable").itertuples()
        assert (adjusted.controls, pd.isna(raw.controls)) == (
            "log_words; born; sources; region",
            True,
        )
        assert raw.beta == pytest.approx(scores[f"{trait}_score"].corr(scores[variable]), abs=1e-5)
        told = scores[scores[f"{trait}_statements"] > 0]
        said = told[f"{trait}_statements"]
        controls = pd.get_dummies(told[["length", "born", "annals", "region"]], drop_first=True)
        columns = told[f"{trait}_score"], told[variable], controls, said / (said + 2)
        expected = statsmodels_slope(*(one.to_numpy(float) for one in columns))
        found = adjusted.beta, adjusted.low, adjusted.high, adjusted.p_uncorrected
        assert found == pytest.approx(expected, abs=1e-4)
        assert (adjusted.n, raw.n) == (len(told), PEOPLE)
        assert adjusted.p > adjusted.p_uncorrected


def test_an_association_that_length_explains_is_said_not_to_hold(cli, db):
    shown = " ".join(cli("cohort", "--rating", "rank").out.split())
    assert "no trait or facet goes with rank" in shown
    change = shown.partition("The association with conscientiousness does not hold")[2]
    assert "Allowing for the length of the text moves it most" in change[:140]


def test_a_real_difference_between_groups_holds(cli, db):
    [found] = cli("cohort", "--group", "party", "--json").json
    assert "higher agreeableness for “Whig” than for “Tory”" in found["findings"][0]


def test_silence_is_not_taken_for_a_difference(db):
    kind = [n for n in range(PEOPLE) if n >= 36 or n % 2 == (n > 3)]
    sides = ["b" if n >= 36 or at % 3 == 0 else "a" for at, n in enumerate(kind)]
    names = pd.DataFrame({"name": map(placeholder, kind), "side": sides})
    adjusted, raw = effects(profiler.study_cohort(db, names, group="side"), "agreeableness", "side")
    assert raw["high"] < 0
    assert not adjusted["p"] < 0.05


def test_each_of_several_groups_is_set_against_the_rest(db):
    rows = effects(profiler.study_cohort(db, group="region"), "agreeableness", "region")
    assert [(row["level"], row["against"]) for row in rows[::2]] == [
        (level, "the rest") for level in ("north", "south", "west")
    ]


def test_the_year_of_birth_can_itself_be_studied(db):
    adjusted, _ = effects(profiler.study_cohort(db, ratings="born"), "conscientiousness", "born")
    assert (adjusted["controls"], np.isfinite(adjusted["beta"])) == ("log_words; sources", True)


def test_someone_with_no_year_of_birth_stays_in(db):
    profiler.import_paths(db, {"name": ["Al Beta"], "text": [life("He", KIND)], "party": ["Whig"]})
    cohort = profiler.study_cohort(db, group="party")
    assert np.isnan(cohort.design.born).sum() == 1
    assert effects(cohort, "compassion", "party")[0]["n"] == 37


def test_a_group_that_is_a_source_cannot_be_told_from_it(cli, db):
    rows = "".join(f"{placeholder(n)},{n % 3 > 0}\n" for n in range(PEOPLE))
    Path("names.csv").write_text(f"name,famous\n{rows}")
    [found] = cli("cohort", "names.csv", "--group", "famous", "--json").json
    assert "No adjusted association with famous can be estimated" in found["findings"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--control", "rank"], "Give a --group or a --rating"),
        (["--rating", "rank", "--control", "Rank"], "can be only one of"),
        (["--rating", "rank", "--control", "typo"], 'a column called "typo"'),
        (["--rating", "party"], '"Tory" is not a number'),
    ],
)
def test_a_design_that_makes_no_sense_is_refused(cli, db, options, message):
    assert message in cli("cohort", *options).err


def test_a_cohort_shows_itself_briefly_and_becomes_frames(db):
    names = pd.DataFrame({"name": [placeholder(0), "Nobody Here"], "wing": ["<b>left</b>", "x"]})
    cohort = profiler.study_cohort(db, names, group="wing")
    assert repr(cohort) == "<Cohort of 1 person, 1 scored by portrait>"
    assert len(repr(cohort.members) + repr(cohort.measurement)) < 300
    assert "&lt;b&gt;left" in cohort._repr_html_()
    assert len(profiler.to_frame(cohort.measurement)) == 22
    assert cohort.left_out == {"not in the database": ["Nobody Here"]}
    assert profiler.to_frame(cohort)["wing"].tolist() == ["<b>left</b>"]
    assert DILIGENT[0] in cohort.to_frame("statements")["sentence"].tolist()


def test_the_report_is_one_page_with_its_figures_beside_it(cli, db, open_page):
    Path("names.csv").write_text(
        "name,$x$ <i>\n" + "".join(f"{placeholder(n)},<b>{n % 2}</b>\n" for n in range(PEOPLE))
    )
    cli("cohort", "names.csv", "--group", "$x$ <i>", "--rating", "rank", "--html", "r/study.html")
    assert Path("r/study-effects-2-rank.pdf").read_bytes().startswith(b"%PDF")
    page = open_page(shutil.copy("r/study.html", "alone.html"), width=360)
    assert "for “<b>1</b>” than for “<b>0</b>”" in page.locator(".finding").first.inner_text()
    assert page.evaluate("[...document.images].filter(one => one.naturalWidth).length") == 5
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    cli("cohort", "--html", "r/study.html")
    assert not list(Path("r").glob("*effects*"))


@pytest.mark.usefixtures("_no_report", "_plain_reader")
def test_sentences_and_scores_are_given_by_source_and_period(cli, store):
    kind = ["He was kind and generous.", "He was warm and affectionate.", "He was a gentle man."]
    cruel = ["He was cruel and callous.", "He was cold and selfish.", "He was a heartless man."]
    store("Subject Alpha", life("Alpha", *kind), source="Friend", date="1901")
    store("Subject Alpha", life("Alpha", *cruel, seed=1), source="Foe", date="1955-06")
    cli("export", "--out", "out")
    for name, word in [("statements", "facets"), ("mentions", "marker")]:
        sheet = pd.read_csv(f"out/{name}.csv", dtype=str).dropna(subset=word)
        cited = sheet.set_index("sentence").loc[[kind[0], cruel[0]], ["source", "date"]]
        assert cited.drop_duplicates().values.tolist() == [["Friend", "1901"], ["Foe", "1955-06"]]
    rows = pd.read_csv("out/by_source.csv").query("trait == 'agreeableness'")
    rows.index = rows["source"].fillna(rows["period"])
    assert dict(rows["verdict"]) == {
        "Foe": "low",
        "Friend": "high",
        "1900s": "high",
        "1950s": "low",
    }
    assert (rows["low"] < rows["score"]).all()
    assert (rows["score"] < rows["high"]).all()
    assert any(sentence in rows.loc["Foe", "disputed"] for sentence in cruel)
