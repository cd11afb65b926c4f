import csv
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicon.custom import (
    categories_from_dic,
    categories_from_rows,
    lexicon_from_dic,
    lexicon_from_rows,
)
from lexicon.errors import LexiconError
from lexicon.matching import Matcher

DIC = "%\n1\tExtraversion_high\n2\textraversion-\n3\tNeuroticism\n%\nchatt*\t1\nmousy\t2\t3\n"


def rows(text):
    table = csv.DictReader(text.splitlines(), delimiter=";")
    return [(f"words.csv line {line}", row) for line, row in enumerate(table, 2)]


@pytest.mark.parametrize(
    "table",
    [
        "word;extraversion;emotional_stability;note\nMousy;-0.5;;seen in letters",
        "word;extraversion;n;n_raters\nmousy;-.5;120;8",
        "term;introversion\nmousy;0,5\n;",
        "adjective;trait;pole;weight\nmousy;Extraversion;low;.5",
        "marker;trait;loading\nmousy;extraversion;−0.5",
    ],
)
def test_every_table_layout_gives_the_same_marker(table):
    marker = lexicon_from_rows(rows(table))["mousy"]
    assert (marker.loadings, marker.tier) == ((-0.5, 0, 0, 0, 0), "user")


def test_a_dic_files_categories_name_traits_and_poles():
    lexicon = lexicon_from_dic(DIC, "a.dic")
    assert lexicon["mousy"].loadings == (-1, 0, 0, 0, -1)
    assert lexicon.lookup("Chattering").loadings == (1, 0, 0, 0, 0)
    assert lexicon.lookup("chat") is None


def test_a_dic_file_saved_on_windows_reads_the_same():
    saved = "\ufeff" + DIC.replace("\t", "  ").replace("\n", "\t\r\n\r\n").upper()
    assert lexicon_from_dic(saved, "a.dic") == lexicon_from_dic(DIC, "a.dic")


def test_wildcards_phrases_and_accents_are_found():
    terms = ["chatt*", "self-abs*", "life of the party", "šťastný"]
    lexicon = lexicon_from_rows(rows("word;trait\n" + "".join(f"{t};e\n" for t in terms)))
    text = "Chatty, self-absorbed, the life of the party, šťastný."
    found = [text[match.start : match.end] for match in Matcher(lexicon).find(text)]
    assert found == ["Chatty", "self-absorbed", "life of the party", "šťastný"]


def test_categories_may_have_any_names():
    dic = "%\n1\tposemo (Positive Emotions)\n2\twork\n%\nhapp*\t1\nday job\t1 2\n"
    expected = {"posemo": {"happ*": 1, "day job": 1}, "work": {"day job": 1}}
    assert categories_from_dic(dic, "a.dic") == expected
    assert categories_from_rows(rows("term;posemo;work\nhapp*;1;\nday job;X;1")) == expected
    assert categories_from_rows(rows("term;category;weight\nlol;age;-2,5")) == {
        "age": {"lol": -2.5}
    }


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("word;extraversion\nshy;lots", 'line 2: "lots" is not a number'),
        ("word;extraversion\nshy;nan", 'line 2: "nan" is not a number'),
        ("word;trait\nshy;height", 'line 2: "height" names no trait'),
        ("word;trait;pole\nshy;intellect;up", 'line 2: "up" is not a pole'),
        ("word;extraversion\nshy;1\nShy;-1", 'line 3: "shy" already has another loading'),
        ("name;extraversion\nshy;1", "line 2: no word in a column named word"),
        ("word;height\nshy;1", "line 2: beside the words"),
        ("word;extraversion", "no word with a weight"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(table, message):
    with pytest.raises(LexiconError, match=message):
        lexicon_from_rows(rows(table))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("shy 1", "a.dic is not a LIWC dictionary"),
        (DIC + "bold\t9", "a.dic line 8: category 9 is not declared"),
        (DIC + "bold", "a.dic line 8: expected a word and then"),
        ("%\n1 posemo\n%\nglad 1", 'a.dic line 4: "posemo" names no trait'),
    ],
)
def test_a_bad_dic_file_is_refused_with_its_place(text, message):
    with pytest.raises(LexiconError, match=message):
        lexicon_from_dic(text, "a.dic")


@given(st.lists(st.text("ab*-é1 2\t%²", max_size=6)).map("\n".join))
def test_any_dic_file_is_read_or_refused_cleanly(tail):
    with suppress(LexiconError):
        lexicon = lexicon_from_dic(DIC + tail, "a.dic")
        assert Matcher(lexicon).find("So mousy: " + tail)


@pytest.mark.parametrize("column", ["score", "association", "beta"])
def test_a_weight_is_read_under_its_other_names(column):
    lexicon = lexicon_from_rows(rows(f"word;trait;{column}\ntimid;extraversion;-0.4"))
    assert lexicon["timid"].loading == -0.4


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("word;trait;tilt\ntimid;extraversion;-0.4", 'line 2: "-0.4" under "tilt"'),
        ("word;trait;weight\nbold;extraversion;1\ntimid;extraversion;", 'line 3: "timid" has no'),
        ("word;trait\n/timid(ly)?/;extraversion", "line 2: .* is a pattern"),
    ],
)
def test_a_row_that_might_be_misread_is_refused_by_its_line(table, message):
    with pytest.raises(LexiconError, match=message):
        lexicon_from_rows(rows(table))


def test_a_marker_with_a_condition_matches_only_in_its_context():
    lexicon = lexicon_from_dic("%\n1\textraversion\n%\n(very) forward*\t1\n", "a.dic")
    found = Matcher(lexicon).find("She went forward, and was very forward.")
    assert [match.start for match in found] == [26]
