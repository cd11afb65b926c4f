import csv
import pickle
import subprocess
import sys

import pytest

from lexicon.markers import Lexicon, Marker, default_lexicon
from lexicon.matching import Matcher
from lexicon.traits import TRAITS


def test_published_loadings_are_saucier_and_goldbergs(shared):
    with (shared / "lexicon" / "saucier_goldberg_1996.csv").open() as table:
        rows = list(csv.DictReader(table))
    expected = {row["adjective"]: tuple(float(row[t]) for t in TRAITS) for row in rows}
    assert {m.word: m.loadings for m in default_lexicon().published().values()} == expected


def test_derived_words_agree_with_goldbergs_own_markers(shared):
    with (shared / "lexicon" / "goldberg_1992_markers.csv").open() as table:
        rows = [(default_lexicon().get(row["adjective"]), row) for row in csv.DictReader(table)]
    derived = [(marker, row) for marker, row in rows if marker and marker.tier == "derived"]
    assert derived
    for marker, row in derived:
        assert (marker.loadings[TRAITS.index(row["trait"])] > 0) == (row["pole"] == "+")


@pytest.mark.parametrize(
    ("written", "word"),
    [
        ("SHY", "shy"),
        ("shyest", "shy"),
        ("friendlier", "friendly"),
        ("ruder", "rude"),
        ("disorganised", "disorganized"),
        ("humourless", "humorless"),
        ("sombre", "somber"),
        ("extraverted", "extroverted"),
        ("easygoing", "easy-going"),
        ("self disciplined", "self-disciplined"),
        ("co-operative", "cooperative"),
        ("perfectionists", "perfectionist"),
    ],
)
def test_any_form_leads_to_its_marker(written, word):
    assert default_lexicon().lookup(written).word == word
    [match] = Matcher(default_lexicon()).find(f"So {written}.")
    assert (match.start, match.end, match.marker.word) == (3, 3 + len(written), word)


@pytest.mark.parametrize(
    ("word", "trait", "sign"),
    [
        ("charismatic", "extraversion", 1),
        ("reclusive", "extraversion", -1),
        ("arrogant", "agreeableness", -1),
        ("tirelessly", "extraversion", 1),
        ("perfectionist", "conscientiousness", 1),
        ("irascible", "emotional_stability", -1),
        ("erudite", "intellect", 1),
    ],
)
def test_derived_words_lean_the_way_that_they_mean(word, trait, sign):
    marker = default_lexicon()[word]
    assert marker.tier == "derived"
    assert marker.loadings[TRAITS.index(trait)] * sign > 0.1


def test_a_noun_has_the_loadings_of_its_adjective():
    noun = default_lexicon()["shyness"]
    assert (noun.basis, noun.loadings) == ("shy", default_lexicon()["shy"].loadings)


def test_the_largest_absolute_loading_names_the_trait():
    marker = Marker("word", (0.2, -0.5, 0.4, 0.0, 0.0), "user")
    assert (marker.trait, marker.loading) == ("agreeableness", -0.5)


def test_the_fingerprint_follows_content_alone():
    lexicon = default_lexicon()
    assert pickle.loads(pickle.dumps(lexicon)).fingerprint == lexicon.fingerprint
    assert Lexicon(reversed(list(lexicon.values()))).fingerprint == lexicon.fingerprint
    assert lexicon.published().fingerprint != lexicon.fingerprint


def test_only_whole_words_match_and_the_longest_wins():
    found = Matcher(default_lexicon()).find(
        "Mankind, kindred, kindő; happy-go-lucky, self-critical"
    )
    assert [match.marker.word for match in found] == ["happy-go-lucky", "self-critical"]


def test_the_light_modules_import_nothing_heavy():
    code = (
        "import sys, lexicon.markers, lexicon.mentions, lexicon.names, lexicon.sentences, "
        "lexicon.version, lexicon.statements, lexicon.custom; "
        "print({'numpy', 'spacy'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_fingerprint_is_the_one_that_released_models_hold():
    lexicon = Lexicon([Marker("mousy", (-1.0, 0.0, 0.0, 0.25, -0.5), "user")])
    assert lexicon.fingerprint == "353776167fd32942"
