from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import UserError
from crawler.files.tables import Row
from profiler.training.labels import labels_of, read_labels


def read(text, encoding="utf-8"):
    Path("labels.csv").write_text(text, encoding=encoding)
    return read_labels(Path("labels.csv"))


def high(**cells):
    return labels_of([Row(Path("labels.csv"), 2, {"name": "A", **cells})])[0].high


@pytest.mark.parametrize("code", ["INTJ", "intj", "intj-a", "INTJ-T", "INTJ A", "ＩＮＴＪ"])
def test_mbti_letters_stand_for_four_traits(code):
    expected = {
        "extraversion": False,
        "intellect": True,
        "agreeableness": False,
        "conscientiousness": True,
    }
    assert high(mbti=code) == expected


def test_sloan_adds_emotional_stability_and_yields_to_mbti():
    found = high(mbti="ESFP", sloan="RLOEI")
    assert found["emotional_stability"] is False
    assert found["extraversion"] is True


def test_an_undecided_sloan_letter_is_no_label():
    assert "emotional_stability" not in high(sloan="RxOAI")


def test_openness_is_intellect_and_neuroticism_is_reversed():
    assert high(openness="y", neuroticism="High") == {
        "intellect": True,
        "emotional_stability": False,
    }


def test_numbers_are_split_at_their_median_however_they_are_saved():
    text = "Ratings 2020\n\nName;Extraversion\nA;1,5\nB;2,5\nC;\nD;3,5\nE;4,5\n"
    found = [label.high.get("extraversion") for label in read(text, "utf-16")]
    assert found == [False, False, None, True, True]


def test_a_rare_one_among_zeros_is_high():
    labels = read("name,intellect\nA,0\nB,0\nC,0\nD,1\n")
    assert [label.high["intellect"] for label in labels] == [False, False, False, True]


def test_few_or_divided_votes_make_a_weak_label():
    text = "name,mbti,votes,share_ei\nA,ENTP,500,1.0\nB,ENTP,1,1.0\nC,ENTP,500,55%\n"
    many, few, divided = (label.strength["extraversion"] for label in read(text))
    assert many > few > divided > 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,mbti\nA,INTJ\nB,INTX\n", 'labels.csv line 3: "INTX" is not an MBTI type'),
        ("name,sloan\nA,HELLO\n", "is not a SLOAN code"),
        ("name,extraversion\nA,high\nB,medium\n", 'line 3: extraversion is "medium"'),
        ("name,extraversion\nA,1\nB,lots\n", "line 3: extraversion .* is not a number"),
        ("name,colour\nA,red\n", "has no labels"),
        ("name,mbti\n,INTJ\n", "line 2 has no name"),
    ],
)
def test_a_malformed_label_is_named_with_its_line(text, message):
    with pytest.raises(UserError, match=message):
        read(text)


@given(st.lists(st.integers(-50, 50), min_size=2).filter(lambda values: len(set(values)) > 1))
def test_every_high_number_exceeds_every_low_one(values):
    rows = [Row(Path("x"), 1, {"name": "A", "intellect": str(value)}) for value in values]
    poles = {True: [], False: []}
    for value, label in zip(values, labels_of(rows), strict=True):
        poles[label.high["intellect"]].append(value)
    assert min(poles[True]) > max(poles[False])


@given(
    st.dictionaries(
        st.sampled_from(["mbti", "sloan", "votes", "share_ei", "openness"]), st.text(max_size=8)
    )
)
def test_any_cell_gives_a_label_or_a_message(cells):
    try:
        outcome = set(high(**cells).values())
    except UserError as error:
        outcome = str(error)
    assert "line 2" in outcome or outcome <= {True, False}
