import csv
import re
import subprocess
import sys

import pytest

import profiler
from data.serve import serving
from lexicon.traits import TRAITS
from profiler.models.vocabulary import DATA
from profiler.traits import CAVEAT
from tests.corpora import life
from tests.standin import LOVELACE, LOVELACE_RETOLD, Site

NAME = "Subject Alpha"
SHY = "{He} was shy, quiet and reserved."
GERMAN = "Er wurde in einer kleinen Stadt geboren und zog später mit seiner Familie nach Berlin. "


def chances(profile):
    return {trait: score.probability for trait, score in profile.traits.items()}


@pytest.fixture
def scored(model):
    return lambda text, name=NAME: profiler.score_text(text, name, model=model)


def test_a_new_name_is_crawled_once_and_scored(cli, monkeypatch):
    with serving() as address:
        monkeypatch.setenv("PROFILER_WIKIPEDIA_URL", address)
        monkeypatch.setenv("PROFILER_WIKIDATA_URL", address)
        first = cli("score", "ada lovelace", "Nobody Atall", "--json")
    assert (first.code, "Nobody Atall" in first.err) == (1, True)
    [profile] = first.json
    assert (profile["name"], profile["id"], profile["method"]) == (
        "Ada Lovelace",
        "Q7259",
        "portrait",
    )
    assert tuple(profile["traits"]) == TRAITS
    assert cli("score", "Ada Lovelace", "--json").json == first.json


def test_a_names_file_tells_namesakes_apart_by_their_articles(cli, monkeypatch, tmp_path):
    names = tmp_path / "names.csv"
    with Site() as site:
        for variable, address in site.environment.items():
            monkeypatch.setenv(variable, address)
        first = site.person("Ada Lovelace", "Q7259", LOVELACE)
        second = site.person("Ada Lovelace", "Q2", LOVELACE_RETOLD, title="Ada Lovelace (writer)")
        assert [one["id"] for one in cli("score", *["Ada Lovelace"] * 2, "--json").json] == [
            "Q7259"
        ]
        names.write_text(f"name,url\nAda Lovelace,{second}\nAda Lovelace,{first}\n")
        assert [one["id"] for one in cli("score", "--names", names, "--json").json] == [
            "Q2",
            "Q7259",
        ]
    assert {one["id"] for one in cli("mentions", "--names", names, "--json").json} == {
        "Q2",
        "Q7259",
    }


@pytest.mark.parametrize("name", ["Ada Lovelase", "Lovelace"])
def test_offline_an_unknown_name_gets_a_near_one(cli, examples, name):
    result = cli("score", name, "--offline")
    assert (result.code, result.out) == (1, "")
    assert "Did you mean Ada Lovelace?" in result.err


@pytest.mark.parametrize("method", ["paper", "described", "full"])
def test_a_profile_cites_its_sentences_and_says_once_what_it_is(cli, examples, method):
    shown = " ".join(cli("score", "Isaac Newton", "--method", method).out.split())
    assert shown.count(CAVEAT) == 1
    assert f"The {method} method predicts" in shown
    assert re.search(r"Extraversion (high|low|unclear) .* [5-9]\d% chance of (high|low)", shown)
    assert re.search(r"\*\w+\*.*Isaac_Newton.html", shown)


@pytest.mark.parametrize("method", ["described", "full"])
def test_the_explanation_adds_up_to_the_score(examples, method):
    with profiler.Database() as db:
        profiles = list(profiler.score(db, model=profiler.Model.shipped(method)))
    for score in (score for profile in profiles for score in profile.traits.values()):
        assert sum(score.parts.values()) == pytest.approx(score.score, abs=1e-5)
        assert sum(one.weight for one in score.evidence) == pytest.approx(
            score.parts["descriptions"]
        )
        assert score.interval[0] <= score.probability <= score.interval[1]


def test_only_what_is_said_of_the_person_moves_the_reading(scored):
    said = {
        "shy": SHY,
        "denied": "He was never shy.",
        "father": "His father was shy, quiet and reserved.",
    }
    profiles = {case: scored(life(NAME, sentence)) for case, sentence in said.items()}
    reading = {case: profile.reading["extraversion"].value for case, profile in profiles.items()}
    assert reading["shy"] < reading["father"] == 0 < reading["denied"]
    assert (
        chances(profiles["shy"])["extraversion"] < chances(profiles["father"])["extraversion"] - 0.1
    )
    assert not profiles["father"].traits["extraversion"].evidence


def test_a_text_too_short_for_verdicts_still_has_its_reading(scored):
    profile = scored("Newton was sympathetic and kind.", "Isaac Newton")
    assert profile.traits is None
    assert profile.reading["agreeableness"].value > 0 == profile.reading["intellect"].value


@pytest.mark.parametrize("method", ["portrait", "full"])
def test_names_pronouns_and_identity_words_change_nothing(method):
    model, name = profiler.Model.shipped(method), "Placeholder van Omega"
    texts = {
        NAME: life(NAME, SHY, "{He} was a Jewish actor, a gay king and a priest."),
        name: life(name, SHY, "{He} was a Chinese actress, a queen and a nun.", female=True),
    }
    first, second = (profiler.score_text(text, own, model=model) for own, text in texts.items())
    assert chances(second) == pytest.approx(chances(first))


def test_the_shipped_model_has_no_identity_words_and_is_small(full):
    words = {
        "she",
        "wife",
        "father",
        "actress",
        "catholic",
        "muslim",
        "gay",
        "black",
        "intj",
        "john",
    }
    assert not words & set(full.words)
    assert (DATA / "full.json").stat().st_size < 10_000_000


def test_saying_it_all_twice_adds_no_confidence(scored):
    text = life(NAME, SHY)
    assert chances(scored(f"{text}\n\n{text}")) == chances(scored(text))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("He was shy. " * 33, "only 99 words"),
        (GERMAN * 12, "not in English"),
        ("I went to the shop and I told my friend that he was shy with me. " * 12, "study"),
    ],
)
def test_the_wrong_kind_of_text_gets_no_verdict(cli, text, reason):
    [profile] = cli("score", "-", "--json", stdin=text).json
    assert profile["traits"] is None
    assert reason in profile["reason"]


def test_a_text_about_nobody_gets_no_verdict_and_no_prediction(scored, full):
    recipe = "Stir the flour into the butter and leave it to cool for an hour. " * 12
    assert {one.verdict for one in scored(recipe).traits.values()} == {"unclear"}
    assert "biography" in profiler.score_text(recipe, NAME, model=full).reason


def test_a_persons_own_posts_are_sent_to_study_unless_a_life_is_there_too(cli, store):
    posts = (f"I thank you all, and we will make day {n} our best yet. #hope" for n in range(150))
    store(NAME, "\n\n".join(posts))
    refused = cli("score", NAME)
    assert (refused.code, "`profiler study`" in refused.err) == (1, True)
    store(NAME, life(NAME, SHY))
    assert cli("score", NAME, "--json").json[0]["traits"]["extraversion"]["score"] < 0


def test_scoring_nobody_fails_and_so_do_names_with_all(cli, store):
    store(NAME, "He was shy, and he died young.")
    nobody, both = cli("score", "--all", "--json"), cli("score", NAME, "--all")
    assert (nobody.code, nobody.json[0]["traits"], "Nobody" in nobody.err) == (1, None, True)
    assert (both.code, both.out, "not both" in both.err) == (1, "", True)


@pytest.mark.parametrize("part", [slice(None), slice(1500), slice(8000, 11_000)])
def test_a_training_text_is_recognised_under_another_name(shared, full, part):
    from crawler.files.tables import read_table

    row = next(
        row
        for row in read_table(shared / "bios/bios.jsonl.gz", ["name"])
        if row["name"] == "Franz Kafka"
    )
    text = row["text"][part]
    named = profiler.score_text(text, row["name"], model=full)
    other = text.replace("Franz", "Subject").replace("Kafka", "Alpha")
    renamed = profiler.score_text(other, NAME, model=full)
    assert renamed.held_out
    assert chances(renamed) == pytest.approx(chances(named), abs=0.02)


def test_denied_words_are_listed_as_english_would_say_them(scored):
    profile = scored(life(NAME, "{He} was never shy. {He} lacked tact."))
    assert {"not shy", "no tact"} <= profile.descriptions.keys()


def test_csv_is_safe_in_a_spreadsheet_and_matches_the_data_frame(cli, store):
    store("=SUM(A1) Alpha", life(NAME, SHY))
    [row] = csv.DictReader(cli("score", "--all", "--csv").out.splitlines())
    with profiler.Database() as db:
        frame = profiler.to_frame(profiler.score(db))
    assert row["name"] == "'=SUM(A1) Alpha"
    assert float(row["extraversion_probability"]) == frame["extraversion_probability"][0]


def test_a_profile_is_a_frame_of_its_traits_and_facets(scored):
    profile = scored(life(NAME, SHY))
    frame = profiler.to_frame(profile).set_index("facet")
    assert list(frame["trait"][:5]) == list(TRAITS)
    assert len(frame) == 5 + 17
    assert frame["score"]["sociability"] == profile.facets["sociability"].score < 0


def test_a_stored_profile_loads_no_heavy_library(examples):
    command = [sys.executable, "-X", "importtime", "-m", "profiler", "score", "Isaac Newton"]
    ended = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not re.findall(
        r"\| +(spacy|scipy|sklearn|scrapy|sqlite_utils|pandas|onnxruntime)$", ended.stderr, re.M
    )


def test_every_kept_page_is_used(cli, store):
    store(NAME, life(NAME, SHY))
    store(NAME, "The house stood on a hill above the town, and had a large garden. " * 3)
    kept = sum(page["words"] for page in cli("pages", NAME, "--json").json if page["kept"])
    assert cli("score", NAME, "--json").json[0]["words"] == kept > len(life(NAME, SHY).split())
