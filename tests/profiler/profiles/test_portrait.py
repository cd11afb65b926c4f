"""The portrait's own logic, with a reader that is told the answers."""

import math
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import profiler
from lexicon.statements import CODINGS
from lexicon.traits import FACETS
from profiler.analysis.corrections import Correction, store_corrections
from profiler.models.balance import SOURCE_CORRELATION
from tests.corpora import life
from tests.tagged import TagReader, deeds

NAME = "Subject Alpha"


@pytest.fixture(scope="module")
def portrayed(model):
    def portrayed_(*sentences, confidence=1.0, **options):
        text, reader = life(NAME, *sentences), TagReader(confidence)
        return profiler.score_text(text, NAME, model=model, reader=reader, **options)

    return portrayed_


@pytest.fixture
def from_sources(store):
    """The profile from sources that are each a name, a date and sentences."""

    def from_sources_(*sources):
        for source, date, sentences in sources:
            filler = " ".join(f"He was at {source}{number} with them." for number in range(40))
            text = "\n\n".join([f"{NAME} was born in 1800.", filler, *sentences])
            store(NAME, text, url=f"https://{source}.example/life", date=date)
        with profiler.Database() as db:
            return next(profiler.score(db, NAME, reader=TagReader()))

    return from_sources_


def test_where_nothing_is_said_all_is_neutral_and_a_book_is_advised(portrayed):
    profile = portrayed()
    assert list(profile.facets) == list(FACETS)
    for one in [*profile.traits.values(), *profile.facets.values()]:
        assert (one.score, one.verdict, one.support) == (0, "unclear", "nothing said")
        assert not one.evidence
    assert "say nothing" in profile.summary[0]
    assert "book" in profile.advice


@pytest.mark.parametrize("confidence", [0.1, 1.0])
@pytest.mark.parametrize("pole", ["high", "low"])
def test_three_statements_and_none_against_give_a_verdict(portrayed, pole, confidence):
    profile = portrayed(*deeds(f"temper {pole}", 3), confidence=confidence)
    for one in profile.traits["emotional_stability"], profile.facets["temper"]:
        assert (one.verdict, one.statements) == (pole, 3)
        assert [item.pole for item in one.evidence] == [pole] * 3
    assert ("even-tempered" if pole == "high" else "irritable") in profile.summary[0]


def test_one_statement_is_thin_and_two_sides_are_contested(portrayed):
    profile = portrayed(
        *deeds("calm low", 1), *deeds("honesty high", 3, 10), *deeds("honesty low", 3, 20)
    )
    stability, agreeableness = (
        profile.traits[one] for one in ("emotional_stability", "agreeableness")
    )
    assert (stability.verdict, stability.support) == ("unclear", "thin")
    assert (agreeableness.verdict, agreeableness.support) == ("unclear", "contested")
    assert "both as honest and as deceitful" in " ".join(profile.summary)


def test_the_score_and_its_interval_are_those_of_the_beta_posterior(portrayed):
    profile = portrayed(*deeds("curiosity high", 5), *deeds("imagination low", 2, 10))
    high, low = (count / (1 + SOURCE_CORRELATION * (7 - 1)) for count in (5, 2))
    intellect = profile.traits["intellect"]
    assert intellect.score == pytest.approx(math.log((high + 1) / (low + 1)))
    assert intellect.interval == pytest.approx(
        stats.beta(high + 1, low + 1).interval(0.95), abs=1e-3
    )
    assert profile.reading["intellect"].value == pytest.approx((high - low) / (high + low + 2))


@given(st.lists(st.sets(st.sampled_from(CODINGS), min_size=1, max_size=3), max_size=12))
def test_every_score_is_the_sum_of_its_sentences(portrayed, statements):
    tags = ("] [".join(map(" ".join, sorted(dict(codings).items()))) for codings in statements)
    profile = portrayed(*(deeds(tag, 1, number)[0] for number, tag in enumerate(tags)))
    for one in [*profile.traits.values(), *profile.facets.values()]:
        assert sum(item.weight for item in one.evidence) == pytest.approx(one.score, abs=1e-9)
        assert one.interval[0] < one.probability < one.interval[1]
        assert one.verdict == "unclear" or one.verdict in {item.pole for item in one.evidence}


@pytest.mark.parametrize(
    ("first", "second", "counted"),
    [
        (
            "He paid the debts of his poorer neighbours every winter",
            "Alpha, it is said, paid the debts of poorer neighbours every winter",
            1,
        ),
        (
            'His niece wrote that he "would give away his last coat to a beggar"',
            "A family memoir says that Alpha “would give away his last coat to a beggar”",
            1,
        ),
        (
            "All those who worked beside him over many long years found him kind",
            "All those who worked beside him over many long years found him generous",
            2,
        ),
        ("He fed the poor", "He nursed the sick", 2),
    ],
)
def test_a_remark_that_two_sources_make_counts_once(from_sources, first, second, counted):
    profile = from_sources(
        ("one", "1900", [f"{first} [compassion high]."]),
        ("two", "1950", [f"{second} [compassion high]."]),
    )
    assert profile.statements == profile.facets["compassion"].statements == counted
    assert [source.statements for source in profile.by_source] == [1, 1]


def test_a_long_book_does_not_drown_other_sources_and_their_quarrel_is_shown(from_sources):
    profile = from_sources(
        ("book", "1889", deeds("modesty high", 200)),
        ("essay", "1971-03", deeds("modesty low", 4, 300)),
        ("obituary", "1975", deeds("modesty low", 3, 400)),
    )
    assert profile.traits["agreeableness"].support == "contested"
    for portions, expected in [
        (profile.by_source, [(200, "high"), (4, "low"), (3, "low")]),
        (profile.by_period, [(200, "high"), (7, "low")]),
    ]:
        assert [
            (one.statements, one.traits["agreeableness"].verdict) for one in portions
        ] == expected
    assert [one.name for one in profile.by_period] == ["1880s", "1970s"]
    [quarrel] = profile.disagreements
    assert (quarrel.facet, quarrel.high.source, quarrel.low.date) == (
        "modesty",
        "book.example",
        "1971-03",
    )
    assert list(profiler.to_frame(profile.by_source)["agreeableness_verdict"]) == [
        "high",
        "low",
        "low",
    ]


def test_a_users_lexicon_adds_to_the_reader_and_overrules_it(portrayed):
    Path("words.csv").write_text("word,extraversion,intellect\nshy,0.5,0\nbookish,0,0.5\n")
    lexicon = profiler.read_lexicon("words.csv")
    profile = portrayed("He was shy [sociabilitylow].", "He was never bookish.", lexicon=lexicon)
    assert profile.traits["extraversion"].score > 0 > profile.traits["intellect"].score
    assert profile.facets["sociability"].support == "nothing said"
    assert [one.word for one in profile.traits["intellect"].evidence] == ["bookish"]


@pytest.mark.parametrize(("about", "sign"), [("subject", -1), ("denied", 1), ("other_person", 0)])
def test_a_recoded_mention_overrules_the_reader(store, about, sign):
    sentence = "He was shy [sociabilitylow]."
    store(NAME, life(NAME, sentence))
    with profiler.Database() as db:
        [person] = profiler.Selection().people(db)
        store_corrections(db, [(person, Correction(sentence, 7, "shy", "shy", about))])
        [profile] = profiler.score(db, reader=TagReader())
    assert profile.traits["extraversion"].score == pytest.approx(sign * math.log(2))


def test_a_percentile_is_a_middle_rank_and_never_all_or_none(model):
    import numpy as np

    tied = replace(model, reference=np.repeat([[-1.0] * 5, [0.0] * 5, [1.0] * 5], [20, 41, 40], 0))
    assert tied.percentiles(np.array([0, -9, 9, 0.5, 1])) == [40, 1, 99, 60.5, 80.5]


def test_a_notebook_shows_the_verdicts_and_keeps_text_as_text(portrayed, open_page):
    profile = portrayed(
        "He fed <img src=x onerror=alert(1)> [compassion high].", *deeds("trust high", 2)
    )
    Path("cell.html").write_text(profile._repr_html_(), encoding="utf-8")
    row = open_page("cell.html").get_by_role("row").filter(has_text="Agreeableness").inner_text()
    assert "high (warm)" in row
    assert "<img src=x" in row
    assert len(repr(profile)) < 1000
