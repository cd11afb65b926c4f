from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from crawler.corpus.pages import Page, save_page
from crawler.corpus.people import get_person
from profiler import Database
from profiler.analysis import finders
from profiler.cohort.kappa import cohens_kappa
from tests.corpora import life

pytestmark = pytest.mark.usefixtures("_no_report", "_plain_reader")

NAME, URL = "Subject Dvořák", "https://example.org/a"
SHY = "In his youth, according to all who knew him then, he was shy with friends and strangers."
TEXT = life("Dvořák", SHY, "His father was stern.", "- He was bold.")


def coded(cli):
    return {row["marker"]: row["about"] for row in cli("mentions", NAME, "--json").json}


@pytest.fixture
def sheet(cli, store):
    store(NAME, TEXT, url=URL)
    cli("export", "--out", "out", "--sample", 2)
    return pd.read_csv("out/mentions.csv", keep_default_na=False).set_index("marker", drop=False)


@pytest.fixture
def corrected(cli, sheet):
    sheet.loc["shy", "about"] = "work_or_act"
    sheet.to_csv("coded.csv", index=False)
    return cli("recode", "coded.csv", "--json").json[0]


@pytest.mark.parametrize(
    "save",
    [
        lambda sheet: sheet.to_csv(
            "coded.csv", index=False, sep=";", encoding="cp1252", errors="replace"
        ),
        lambda sheet: sheet.rename(columns=str.title).to_csv(
            "coded.csv", sep="\t", index=False, encoding="utf-16"
        ),
        lambda sheet: sheet.iloc[::-1, ::-1].to_excel("coded.xlsx", index=False, startrow=2),
    ],
)
def test_a_sheet_comes_back_however_it_was_saved(cli, sheet, save):
    sheet.loc["shy", "about"] = "Other Person"
    save(sheet)
    [found] = cli("recode", *Path().glob("coded.*"), "--json").json
    assert (found["coded"], found["disagreements"]) == (3, 1)
    assert coded(cli)["shy"] == "other_person"


def test_scores_and_evidence_follow_a_correction(cli, corrected):
    score = cli("score", NAME, "--json").json[0]["traits"]["extraversion"]
    assert [one["marker"] for one in score["evidence"]] == ["bold"]
    assert score["parts"]["descriptions"] > 0


def test_agreement_stays_with_the_products_own_answer(cli, corrected):
    assert cli("recode", "coded.csv", "--json").json == [corrected]


@pytest.mark.parametrize(
    "text", [f"A new opening.\n\n{TEXT}", TEXT.replace("In his youth", "As a boy")]
)
def test_a_correction_outlives_a_new_revision(cli, corrected, text):
    with Database() as db:
        save_page(db, get_person(db, NAME), Page(URL, text, "example.org"))
    assert coded(cli)["shy"] == "work_or_act"


def test_a_correction_outlives_an_analyser_that_misses_the_word(cli, corrected, monkeypatch):
    monkeypatch.setattr(finders, "MENTIONS_VERSION", "newer")
    monkeypatch.setattr(finders.MentionFinder, "find", lambda self, pages: [[] for _ in pages])
    assert cli("recode", "coded.csv").code == 0
    assert coded(cli) == {"shy": "work_or_act"}


def test_a_correction_can_be_taken_back(cli, corrected):
    cli("export", "--out", "again")
    sheet = pd.read_csv("again/mentions.csv")
    sheet.assign(about=sheet["product_about"]).to_csv("coded.csv", index=False)
    cli("recode", "coded.csv")
    assert coded(cli)["shy"] == "subject"


def test_the_blind_sample_hides_the_products_answers(cli, sheet):
    sample = pd.read_csv("out/sample.csv")
    assert len(sample) == 2
    assert "subject" not in Path("out/sample.csv").read_text()
    assert "has no coded rows" in cli("recode", "out/sample.csv").err
    sample.assign(about="unrelated").to_csv("coded.csv", index=False)
    assert cli("recode", "coded.csv", "--json").json[0]["disagreements"] == 2


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("about", "maybe", '"maybe" is not a value of about'),
        ("mention", "m0", "has no mention"),
        ("marker", "lazy", "has no mention"),
        ("sentence", "Something else entirely.", "has no mention"),
        ("name", "Someone Else", "Nobody called"),
    ],
)
def test_one_bad_row_changes_nothing(cli, sheet, column, value, message):
    before = coded(cli)
    sheet.loc["shy", "about"] = "unrelated"
    sheet.loc["bold", column] = value
    sheet.to_csv("coded.csv", index=False)
    result = cli("recode", "coded.csv")
    assert (result.code, coded(cli)) == (1, before)
    assert "coded.csv line 4" in result.err
    assert message in result.err


def test_an_export_does_not_write_over_unsaved_coding(cli, sheet):
    sheet.assign(about="unrelated").to_csv("out/mentions.csv", index=False)
    assert "has coding that is not in the database" in cli("export", "--out", "out").err
    cli("recode", "out/mentions.csv")
    assert cli("export", "--out", "out").code == 0


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2).filter(
        lambda pairs: np.ptp(pairs)
    )
)
def test_kappa_equals_scikit_learns(pairs):
    first, second = np.array(pairs).T
    assert cohens_kappa(first, second) == pytest.approx(cohen_kappa_score(first, second))


def test_a_coded_sample_is_kept_and_its_agreement_is_published(cli, sheet):
    pd.read_csv("out/sample.csv").assign(about="unrelated").to_csv("out/sample.csv", index=False)
    cli("recode", "out/sample.csv")
    assert "has been coded" in cli("export", "--out", "out", "--sample", 2).err
    cli("export", "--out", "out")
    cli("recode", "out/mentions.csv")
    cli("export", "--out", "out")
    assert (
        "On 2 mentions that we coded blind, agreement with the analyser was 0%"
        in Path("out/methods.md").read_text()
    )


def test_a_sheet_from_your_own_lexicon_needs_it_again(cli, store):
    store(NAME, life("Dvořák", "He was squirrelish and shy."))
    Path("words.csv").write_text("word,intellect\nsquirrelish,1\n")
    cli("export", "--out", "out", "--lexicon", "words.csv")
    assert "give it with --lexicon" in cli("recode", "out/mentions.csv").err
    assert cli("recode", "out/mentions.csv", "--lexicon", "words.csv").code == 0
