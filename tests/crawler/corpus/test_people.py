import re
from itertools import permutations

import pytest

from crawler.corpus.database import Database
from crawler.corpus.pages import Page, pages_of, save_page
from crawler.corpus.people import AmbiguousNameError, find_person, save_person
from crawler.people import Person, name_key
from tests.standin import LOVELACE, LOVELACE_RETOLD


@pytest.fixture
def db():
    with Database(create=True) as database:
        yield database


def test_a_key_ignores_case_accents_and_punctuation():
    assert name_key("Søren  KIERKEGAARD") == "soren kierkegaard"
    assert name_key("Dvor\u030ca\u0301k, A.") == name_key("Dvořák_A") == "dvorak a"


def test_a_name_that_several_have_is_refused_with_a_way_to_each(db):
    people = [
        save_person(db, Person("John Adams", **facts))
        for facts in ({"wikidata_id": "Q1"}, {"born": 1803}, {})
    ]
    handles = ["Q1", "John Adams (born 1803)", "John Adams (#3)"]
    with pytest.raises(AmbiguousNameError, match=".*".join(map(re.escape, handles))):
        find_person(db, "john adams")
    assert [find_person(db, handle) for handle in handles[::2]] == people[::2]
    assert find_person(db, handles[1]) == people[1]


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
        person = save_person(db, Person("Ada Lovelace"))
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
    people = [save_person(db, Person(name)) for name in ("José Martí", "Jose Marti")]
    assert [find_person(db, person.name) for person in people] == people
