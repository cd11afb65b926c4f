import pytest

from lexicon.mentions import Subject
from lexicon.names import Identity, infer_gender, name_words


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Henry II of England", {"henry", "ii"}),
        ("Diana, Princess of Wales", {"diana"}),
        ("Peter the Great", {"peter"}),
        ("William Thomson, 1st Baron Kelvin", {"william", "thomson", "kelvin"}),
        ("Pope Julius II", {"julius", "ii"}),
        ("antonín dvořák", {"antonin", "dvorak"}),
        ("George Clinton (vice president)", {"george", "clinton"}),
    ],
)
def test_titles_places_and_epithets_are_no_part_of_a_name(name, words):
    assert name_words(Subject(name)) == words


@pytest.mark.parametrize(
    ("name", "written", "referent"),
    [
        ("Abraham Lincoln", "Lincoln", "subject"),
        ("Abraham Lincoln", "President Lincoln", "subject"),
        ("Abraham Lincoln", "Mr. Lincoln", "subject"),
        ("Abraham Lincoln", "Mrs. Lincoln", "relative"),
        ("Abraham Lincoln", "Thomas Lincoln", "relative"),
        ("Abraham Lincoln", "Lincoln Memorial", "other"),
        ("Abraham Lincoln", "Stephen Douglas", "other"),
        ("Theodore Roosevelt", "Theodore Roosevelt Sr.", "relative"),
        ("Henry II of England", "King Henry", "subject"),
        ("Henry II of England", "Henry I", "relative"),
        ("Vincent van Gogh", "Van Gogh", "subject"),
        ("Vincent van Gogh", "Theo van Gogh", "relative"),
        ("Martin Luther King Jr.", "Dr. King", "subject"),
        ("Al Capone", "Al", "subject"),
        ("Al Capone", "Al Capone", "subject"),
        ("Franklin Roosevelt", "Franklin D. Roosevelt", "subject"),
    ],
)
def test_the_subject_is_told_from_namesakes(name, written, referent):
    assert Identity(Subject(name, gender="male"), "").referent(written) == referent


def test_the_opening_supplies_full_and_birth_names():
    text = "Mary Wollstonecraft Shelley (née Godwin; 1797–1851) was a novelist."
    identity = Identity(Subject("Mary Shelley"), text)
    assert identity.referent("Mary Wollstonecraft Shelley") == "subject"
    assert identity.referent("Godwin") == "subject"
    assert identity.referent("Wollstonecraft") == "other"


def test_an_empty_name_is_inferred():
    assert name_words(Subject(""), "In 1833 Lovelace met Babbage. Lovelace was keen.") == {
        "lovelace"
    }


def test_a_text_that_only_says_she_is_not_about_the_one_person_it_names():
    assert name_words(Subject(""), "She was shy. Babbage was rude.") == set()


def test_gender_follows_the_subjects_pronouns_and_not_a_relatives():
    assert infer_gender("Her father was a poet. He was moody, and he left.") == "female"
    assert infer_gender("No pronouns here.") is None


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Arthur Wellesley, 1st Duke of Wellington", {"arthur", "wellesley", "wellington"}),
        ("Duke of Wellington", {"wellington"}),
        ("Prince Philip, Duke of Edinburgh", {"philip"}),
        ("Austen, Jane, 1775-1817", {"jane", "austen"}),
        ("Scott, Walter, Sir, 1771-1832", {"walter", "scott"}),
    ],
)
def test_peers_go_by_their_title_and_catalogues_invert_names(name, words):
    assert name_words(Subject(name)) == words


def test_the_opening_supplies_a_peerage():
    text = "Benjamin Disraeli, 1st Earl of Beaconsfield, was a statesman."
    assert Identity(Subject("Benjamin Disraeli"), text).referent("Lord Beaconsfield") == "subject"


MEN = "The Duke of Kent was in debt. He hid his bills, and he blamed his brothers. " * 300


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Queen Victoria", "Victoria was born. " * 9),
        ("Victoria", "Victoria said that she would. " * 9),
    ],
)
def test_gender_is_by_title_and_by_the_pronouns_after_the_name(name, text):
    identity = Identity(Subject(name), MEN + text)
    assert (identity.gender, identity.words) == ("female", {"victoria"})


def test_a_given_gender_stands():
    assert (
        Identity(Subject("George Eliot", gender="female"), "Eliot said he would.").gender
        == "female"
    )


def test_a_title_that_the_text_gives_the_subject_names_them():
    text = "General Gordon said that he would go. " * 4 + "General Hicks went."
    assert Identity(Subject("Charles Gordon"), text).referent("General") == "subject"
    assert Identity(Subject("William Hicks"), text).referent("General") == "other"
