import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon import reader
from lexicon.mentions import Subject
from lexicon.statements import find_statements
from lexicon.traits import KINDS
from tests.corpora import told_of

LIFE = (
    "{Name} was born in Ghent in 1840 and entered the customs service at twenty. {He} was a shy "
    "and silent person, who dreaded company. In 1871 {he} was transferred to Antwerp.\n\n"
    "{He} frequently quarrelled with {his} children. For many years {he} suffered from depression. "
    "{Name} retired in 1902, and {his} papers are in the city's archive."
)


def read(text, name="Edith Marlowe", gender=None):
    [statements] = find_statements([(text, Subject(name, gender=gender))])
    return statements


def poles(sentence):
    found = read(f"Edith Marlowe was a surveyor. {sentence}", gender="female")
    return {(coding.trait, coding.pole) for statement in found for coding in statement.facets}


@pytest.mark.parametrize(
    ("sentence", "trait", "pole"),
    [
        ("She frequently quarreled with her children.", "agreeableness", "low"),
        ("She suffered from depression.", "emotional_stability", "low"),
        ("She worked sixteen hours a day and never took a holiday.", "conscientiousness", "high"),
        ("She read philosophy for pleasure, and taught herself Persian.", "intellect", "high"),
        ("She avoided parties and spent her evenings alone.", "extraversion", "low"),
    ],
)
def test_habits_moods_and_tastes_count_without_any_adjective(sentence, trait, pole):
    assert (trait, pole) in poles(sentence)


@pytest.mark.parametrize(
    ("sentence", "trait", "wrong"),
    [
        ("She was far from generous.", "agreeableness", "high"),
        ("Nobody could have called her lazy.", "conscientiousness", "low"),
        ("She was never shy.", "extraversion", "low"),
        ("Her colleagues had low opinions of her competence.", "conscientiousness", "high"),
        ("Her intellectual deficiencies were plain to everyone.", "intellect", "high"),
    ],
)
def test_the_pole_is_what_the_whole_sentence_asserts(sentence, trait, wrong):
    assert (trait, wrong) not in poles(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Her father was a cruel and violent man.",
        "She played a timid governess in the film.",
        "She relaxed environmental standards.",
        "She published three papers on the theory of tides.",
    ],
)
def test_other_people_roles_and_work_are_not_statements(sentence):
    assert not poles(sentence)


def test_another_name_and_the_other_pronouns_change_nothing():
    def codes(name, female):
        statements = read(told_of(name, LIFE, female=female), name)
        return [(one.kind, one.facets, one.confidence) for one in statements]

    assert len(codes("Edith Marlowe", female=True)) == 3
    assert codes("Edith Marlowe", female=True) == codes("Kwame Okonkwo", female=False)


def test_a_text_is_read_alike_whatever_is_read_with_it():
    text, subject = told_of("Edith Marlowe", LIFE, female=True), Subject("Edith Marlowe")
    together = find_statements([("Jones was vain.", Subject("Tom Jones")), (text, subject)])
    assert together[1] == read(text)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["She was kind.", "\n\n", " ", "x" * 1500]) | st.text(), max_size=8)
)
def test_statements_are_ordered_slices_of_any_text(parts):
    text = " ".join(parts)
    statements = read(text)
    assert [one.offset for one in statements] == sorted({one.offset for one in statements})
    for one in statements:
        assert text[one.offset : one.offset + len(one.sentence)] == one.sentence
        assert one.kind in KINDS
        assert len({coding.facet for coding in one.facets}) == len(one.facets) > 0
        assert 0 < one.confidence <= 1


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.from_regex("[a-z]{1,30}", fullmatch=True))
def test_the_pieces_of_a_word_spell_it(word):
    known = reader.PIECES.read_text("utf-8").split()
    assert "".join(known[piece].removeprefix("##") for piece in reader.pieces([word])) == word
