from itertools import permutations

import pytest

from crawler.corpus.database import Database
from crawler.corpus.pages import Page, pages_of, save_page
from crawler.corpus.people import AmbiguousNameError, add_person, find_person, save_person
from crawler.people import Person, name_key
from tests.standin import LOVELACE, LOVELACE_RETOLD


@pytest.fixture
def db():
    with Database(create=True) as database:
        yield database


def test_a_key_ignores_case_accents_and_punctuation():
    assert name_key("Søren  KIERKEGAARD") == "soren kierkegaard"
    assert name_key("Dvor\u030ca\u0301k, A.") == name_key("Dvořák_A") == "dvorak a"


def test_a_name_gains_an_id_but_a_second_id_is_a_second_person(db):
    rows = [save_person(db, Person("John Adams", one)).id for one in (None, "Q1", "Q2", "Q1")]
    assert rows == [1, 1, 2, 1]
    with pytest.raises(AmbiguousNameError, match=r"Q1.*Q2"):
        find_person(db, "john adams")


def test_an_id_is_not_given_to_someone_who_only_has_the_name_as_an_alias(db):
    son = save_person(db, Person("John Quincy Adams", aliases=("John Adams",)))
    assert save_person(db, Person("John Adams", "Q11806")).id != son.id


def test_namesakes_with_different_dates_stay_apart(db):
    assert [save_person(db, Person("John Adams", born=year)).id for year in (1735, 1803)] == [1, 2]


def test_someone_without_an_id_is_not_hidden_by_anothers_alias(db):
    father = save_person(db, Person("John Adams"))
    save_person(db, Person("John Quincy Adams", "Q11816", aliases=("John Adams",)))
    assert find_person(db, "John Adams") == father


def test_copies_are_marked_alike_in_any_order_of_arrival(db):
    text = "\n\n".join(LOVELACE)
    pages = [
        Page("article", text, "en.wikipedia.org"),
        Page("mirror", f"Welcome to the mirror of all things.\n\n{text}", "mirror.example"),
        Page("retold", "\n\n".join(LOVELACE_RETOLD), "lives.example"),
        Page("shop", f"{text} {text}", "shop.example", biography=False),
    ]
    for order in permutations(pages):
        person = add_person(db, Person("Ada Lovelace"))
        for page in order:
            save_page(db, person, page)
        assert [page.url for page in pages_of(db, person)] == ["article", "retold"]


def test_a_copy_is_kept_once_its_original_has_changed(db):
    person = save_person(db, Person("Ada Lovelace"))
    save_page(db, person, Page("a", "She was shy.", "a"))
    assert not save_page(db, person, Page("b", "She was  shy.", "b")).kept
    save_page(db, person, Page("a", "She was bold.", "a"))
    assert len(pages_of(db, person)) == 2


def test_the_exact_spelling_tells_apart_people_who_have_no_ids(db):
    people = [add_person(db, Person(name)) for name in ("José Martí", "Jose Marti")]
    assert [find_person(db, person.name) for person in people] == people
