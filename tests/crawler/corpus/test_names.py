import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.corpus.names import NameMatcher, as_typed, bare_words, peerage_names
from crawler.corpus.passages import find_passages
from crawler.people import Person


@pytest.mark.parametrize(
    ("typed", "name", "born", "died"),
    [
        ("Austen, Jane, 1775-1817", "Jane Austen", 1775, 1817),
        ("Beethoven, Ludwig van", "Ludwig van Beethoven", None, None),
        ("Tolkien, J. R. R. (John Ronald Reuel), 1892-1973.", "J. R. R. Tolkien", 1892, 1973),
        ("Scott, Walter, Sir, 1771-1832", "Sir Walter Scott", 1771, 1832),
        ("King, Martin Luther, Jr., 1929-1968", "Martin Luther King Jr.", 1929, 1968),
        (
            "Wellington, Arthur Wellesley, Duke of, 1769-1852",
            "Arthur Wellesley, Duke of Wellington",
            1769,
            1852,
        ),
        ("Mary, Queen of Scots", "Mary, Queen of Scots", None, None),
        ("Sammy Davis, Jr.", "Sammy Davis, Jr.", None, None),
        ("Alfred, Lord Tennyson", "Alfred, Lord Tennyson", None, None),
    ],
)
def test_a_catalogues_entry_gives_the_name_and_the_years(typed, name, born, died):
    person = as_typed(Person(typed))
    assert (person.name, person.born, person.died) == (name, born, died)


def test_a_peer_goes_by_the_title():
    assert "Wellington" in peerage_names("Arthur Wellesley, 1st Duke of Wellington")
    assert peerage_names("Earl Warren") == []


@pytest.mark.parametrize(
    ("name", "own", "others"),
    [
        ("Thomas Arnold", ["Dr. Arnold", "Tom Arnold", "T. Arnold"], ["Matthew Arnold"]),
        ("Joan of Arc", ["Joan", "Saint Joan of Arc"], ["Arc"]),
        ("Emma Thompson", ["Dame Emma Thompson DBE"], ["Sophie Thompson"]),
        ("John F. Kennedy", ["JFK", "Jack Kennedy"], ["RFK", "Robert F. Kennedy"]),
        ("C. S. Lewis", ["Clive Staples Lewis"], ["Warren Lewis"]),
    ],
)
def test_a_name_is_known_in_its_other_forms(name, own, others):
    matcher = NameMatcher.of(Person(name))
    assert [one for one in own + others if matcher.matches(bare_words(one))] == own


_WORDS = ["John", "Smith", "of", "the", "King", "II", "J.", "Jr.", "(1800–1870)", ",", "was born"]
_PHRASES = st.lists(st.sampled_from([*_WORDS, "de", "known as", "\n\n", "É", "-"]), max_size=12)


@given(_PHRASES, _PHRASES, st.text(max_size=20))
def test_any_name_and_text_give_passages_that_lie_in_the_text(name, text, more):
    text = " ".join(text) + more
    for passage in find_passages(text, ((0, more),), as_typed(Person(" ".join(name) or more))):
        assert 0 <= passage.start <= passage.end <= len(text)
