from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support

import profiler
from crawler.corpus.pages import Page, save_page
from crawler.corpus.people import get_person
from lexicon.sentences import sentence_spans
from lexicon.statements import Coding, Statement
from profiler.analysis.finders import StatementFinder
from profiler.cohort.kappa import CodedPair, statement_agreement
from tests.corpora import life

pytestmark = pytest.mark.usefixtures("_no_report", "_plain_reader")

NAME, URL = "Subject Dvořák", "https://example.org/a"
SHY, KIND, LAZY = "He was painfully shy.", "He was kind and generous.", "He was lazy and idle."
MISSED = 'The ledger, marked "Dvořák", lists forty clocks in the hall.'
TEXT = life("Dvořák", SHY, KIND, LAZY, MISSED)
CORRECTED = {SHY: ["calm low"], LAZY: ["productiveness low"], MISSED: ["organization high"]}


@dataclass(frozen=True)
class Credulous(StatementFinder):
    """Another reader, which takes every short sentence for modesty."""

    name = "credulous"

    def find(self, pages):
        modest = (Coding("modesty", "high"),)
        return [
            [
                Statement(text[a:b], a, "habit", modest)
                for a, b in sentence_spans(text)
                if b - a < 30
            ]
            for text, _ in pages
        ]


def listed(path="profiles.db", **options):
    with profiler.Database(path) as db:
        return {
            one.sentence: [f"{own.facet} {own.pole}" for own in one.facets]
            for one in profiler.statements(db, NAME, **options)
        }


def read(path):
    return pd.read_csv(path, keep_default_na=False, dtype=str).set_index("sentence", drop=False)


@pytest.fixture
def sheet(cli, store):
    store(NAME, TEXT, url=URL)
    cli("export", "--out", "out", "--sample", 8)
    sheet = read("out/statements.csv")
    assert list(sheet.index) == [SHY, KIND, LAZY]
    return sheet


@pytest.fixture
def coded(sheet):
    sheet.loc[[SHY, KIND, LAZY], "facets"] = ["Calm low", "none", "pro-"]
    sheet.loc["new", ["name", "sentence", "facets"]] = [NAME, "lists forty clocks", "org+"]
    return sheet


@pytest.fixture
def corrected(cli, coded):
    coded.to_csv("coded.csv", index=False)
    return cli("recode", "coded.csv", "--json").json[0]


def test_a_coder_changes_strikes_out_and_adds(cli, corrected):
    assert [corrected[key] for key in ("coded", "changed", "struck_out", "added")] == [4, 1, 1, 1]
    assert listed() == CORRECTED
    [profile] = cli("score", NAME, "--json").json
    said = {name: own["score"] > 0 for name, own in profile["facets"].items() if own["statements"]}
    assert said == {"calm": False, "productiveness": False, "organization": True}
    assert profile["facets"]["calm"]["evidence"][0]["corrected"]
    assert cli("recode", "coded.csv", "--json").json == [corrected]


@pytest.mark.parametrize(
    "save",
    [
        lambda sheet: sheet.to_csv(
            "c.csv", index=False, sep=";", encoding="cp1252", errors="replace"
        ),
        lambda sheet: sheet.iloc[::-1, ::-1].to_excel("c.xlsx", index=False, startrow=2),
        lambda sheet: sheet[["name", "sentence", "facets"]].to_csv("c.csv", index=False),
        lambda sheet: sheet.replace("none", "").to_csv("c.csv", index=False, na_rep="NA"),
    ],
)
def test_a_sheet_comes_back_however_it_was_saved(cli, coded, save):
    save(coded)
    assert cli("recode", *Path().glob("c.*")).err == ""
    assert listed() == CORRECTED


def test_a_sheet_comes_back_as_a_frame_with_a_row_copied_and_typed_over(sheet):
    sheet.loc["new"] = sheet.loc[KIND].replace(KIND, MISSED)
    with profiler.Database() as db:
        assert profiler.recode(db, sheet).added == 1
    assert listed()[MISSED] == listed()[KIND]


def test_corrections_outlive_another_extraction(corrected):
    text = "A new opening.\n\n" + TEXT.replace('"Dvořák",', "“Dvořák”,[3]").replace(
        "was k", "was  k"
    )
    with profiler.Database() as db:
        save_page(db, get_person(db, NAME), Page(URL, text, "example.org"))
    assert list(listed().values()) == list(CORRECTED.values())


def test_corrections_outlive_a_change_of_reader(corrected):
    found = listed(reader=Credulous())
    assert (found[SHY], found[MISSED], KIND in found) == (
        ["calm low"],
        ["organization high"],
        False,
    )


def test_corrections_outlive_a_merge(cli, corrected):
    assert cli("merge", "profiles.db", "--db", "all.db").code == 0
    assert listed("all.db") == CORRECTED


def test_a_struck_sentence_counts_for_nothing_by_the_users_own_lexicon(cli, corrected):
    Path("words.csv").write_text("word,agreeableness\ngenerous,1\n")
    [profile] = cli("score", NAME, "--lexicon", "words.csv", "--json").json
    assert profile["traits"]["agreeableness"]["statements"] == 0


def test_corrections_are_exported_and_can_be_taken_back(cli, corrected):
    before = pd.read_csv("out/scores.csv")
    cli("export", "--out", "again")
    assert "We struck out 1, added 1" in Path("again/methods.md").read_text()
    sheet = read("again/statements.csv")
    assert (sheet.loc[KIND, "facets"], sheet.loc[MISSED, "product_facets"]) == ("none", "none")
    sheet.assign(facets=sheet["product_facets"], kind=sheet["product_kind"]).to_csv(
        "back.csv", index=False
    )
    cli("recode", "back.csv")
    cli("export", "--out", "third")
    assert pd.read_csv("third/scores.csv").equals(before)


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("facets", "charm high", "is not a list of facets"),
        ("facets", "compassion", "is not a list of facets"),
        ("facets", "com+ com-", "both poles"),
        ("facets", "", "has no facets"),
        ("kind", "rumour", "is not a kind"),
        ("sentence", "He was never in the text.", "has no sentence with"),
        ("sentence", "grew up near the river", "has 2 sentences with"),
        ("sentence", SHY, "contradicts line 2"),
        ("name", "", "has no name"),
    ],
)
def test_one_bad_row_changes_nothing(cli, coded, column, value, message):
    before = listed()
    coded.loc["new", column] = value
    coded.to_csv("coded.csv", index=False)
    result = cli("recode", "coded.csv")
    assert (result.code, listed()) == (1, before)
    assert "coded.csv line 5" in result.err
    assert message in result.err


def test_an_export_does_not_write_over_unsaved_coding(cli, coded):
    coded.to_csv("out/statements.csv", index=False)
    assert "has coding that is not in the database" in cli("export", "--out", "out").err
    cli("recode", "out/statements.csv")
    assert cli("export", "--out", "out").code == 0
    assert cli("export", "--out", "out").code == 0


def test_the_blind_sample_measures_recall_over_the_whole_text(cli, sheet):
    sample = read("out/statement_sample.csv")
    found = sample.index.isin(sheet.index)
    assert (found.sum(), len(sample)) == (3, 8)
    assert set(sample["facets"]) == set(sample["kind"]) == {""}
    assert len(set(sample["sampling_odds"])) == 1
    assert "has no coded rows" in cli("recode", "out/statement_sample.csv").err
    sample["facets"] = sheet["facets"].reindex(sample.index, fill_value="none")
    sample.loc[sample.index[~found][0], "facets"] = "calm high"
    sample.to_csv("out/statement_sample.csv", index=False)
    # One miss in 5 of the 15 sentences that were passed over stands for 3, beside the 3 found.
    [result] = cli("recode", "out/statement_sample.csv", "--json").json
    assert (result["precision"]["value"], result["recall"]["value"]) == (1, 0.5)
    assert "has been coded" in cli("export", "--out", "out", "--sample", 8).err
    pd.DataFrame({"name": NAME, "sentence": [SHY], "facets": "none"}).to_csv("later.csv")
    assert cli("recode", "later.csv").code == 0
    cli("export", "--out", "out")
    methods = Path("out/methods.md").read_text()
    assert "We coded 8 sentences blind" in methods
    assert "precision was 1.00" in methods
    assert "its recall 0.50" in methods


def test_weighted_agreement_equals_scikit_learns():
    product, coder = [1] * 10 + [0] * 12, [1] * 7 + [0] * 3 + [1] * 2 + [0] * 10
    weights, facets = [1] * 10 + [6.5] * 12, [(), (Coding("calm", "high"),)]
    rows = zip(product, coder, weights, strict=True)
    found = statement_agreement([CodedPair(facets[a], facets[b], weight) for a, b, weight in rows])
    expected = precision_recall_fscore_support(
        coder, product, average="binary", sample_weight=weights
    )
    assert (found.precision.value, found.recall.value, found.f1.value) == pytest.approx(
        expected[:3]
    )
    assert found.kappa.value == pytest.approx(
        cohen_kappa_score(product, coder, sample_weight=weights)
    )


def test_a_sample_with_no_miss_is_not_sure_of_its_recall():
    calm = (Coding("calm", "high"),)
    recall = statement_agreement([CodedPair(calm, calm, 1), CodedPair((), (), 30)] * 20).recall
    assert (recall.value, recall.high) == (1, 1)
    assert recall.low < 0.3
