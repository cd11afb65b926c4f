"""Decide which stored person, if any, is the one whom an article or another database means."""

import re
from collections.abc import Collection, Iterable
from dataclasses import fields, replace
from urllib.parse import unquote

from crawler.corpus.database import Database
from crawler.corpus.pages import pages_of
from crawler.corpus.people import find_person, people_named
from crawler.corpus.years import birth_year
from crawler.people import Person, born_apart, name_key, without_qualifier

#: The address and the hash of one of a person's biographies.
Trace = tuple[str, str]

_ARTICLE = re.compile(r"https?://[^/]+/wiki/([^#?]+)")


def traces_of(db: Database, person: Person) -> list[Trace]:
    query = "SELECT url, text_hash FROM pages WHERE person_id = ? AND biography"
    return [(url, digest) for url, digest in db.query(query, [person.id])]


def matches(
    db: Database, person: Person, traces: Collection[Trace], *, by_name: bool = True
) -> list[Person]:
    """Those who share the id, or else a biography, or else the name with no sign of a namesake."""
    if person.wikidata_id and (same := find_person(db, person.wikidata_id)):
        return [same]
    named = people_named(db, person.name)
    bare = without_qualifier(person.name)
    others = people_named(db, bare) if bare != person.name else []
    articles, marks = _articles(person, traces), _marks(traces)
    sharing, possible = [], []
    for stored in dict.fromkeys([*named, *others]):
        held = traces_of(db, stored)
        theirs = _articles(stored, held)
        if person.wikidata_id and stored.wikidata_id:
            continue
        if articles & theirs:
            return [stored]
        if (articles and theirs) or born_apart(person.born, stored.born):
            continue
        if marks & _marks(held):
            sharing.append(stored)
        elif stored in named and by_name:
            possible.append(stored)
    found = sharing or possible
    owners = [stored for stored in found if name_key(stored.name) == name_key(person.name)]
    return owners if len(owners) == 1 and not owners[0].wikidata_id else found


def born_alike(db: Database, stored: Person, born: int | None) -> bool | None:
    """Whether a stored person, or one of their pages, has this year of birth. None if unknown."""
    years = {stored.born, *(birth_year(page.text) for page in pages_of(db, stored))} - {None}
    return any(not born_apart(born, year) for year in years) if born and years else None


def filled_in(stored: Person, other: Person) -> Person:
    """A stored person, with whatever the other record adds to what is known."""
    facts = {f.name: getattr(stored, f.name) or getattr(other, f.name) for f in fields(Person)}
    return replace(Person(**facts), aliases=(other.name, *other.aliases))


def _articles(person: Person, traces: Iterable[Trace]) -> set[str]:
    """The encyclopedia's titles that are the person's name. One person has one such article."""
    found = (_ARTICLE.match(url) for url, _ in traces if "wikiquote" not in url)
    titles = {unquote(article[1]).replace("_", " ") for article in found if article}
    own = name_key(without_qualifier(person.name))
    return {title for title in titles if name_key(without_qualifier(title)) == own}


def _marks(traces: Iterable[Trace]) -> set[str]:
    # Two people may each have a file called notes.txt.
    return {mark for url, digest in traces for mark in (digest, url if "://" in url else digest)}
