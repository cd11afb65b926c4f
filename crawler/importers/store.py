"""Put texts into the corpus beside what is there, and keep count."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

from crawler.corpus.database import Database
from crawler.corpus.identity import born_alike, filled_in, matches
from crawler.corpus.pages import Page, save_page, text_hash, variants
from crawler.corpus.people import (
    AmbiguousNameError,
    add_person,
    find_person,
    people_named,
    save_person,
    set_attributes,
)
from crawler.importers.texts import Text
from crawler.people import Person

Item = TypeVar("Item")

_DUPLICATE = "a duplicate"
_MAX_PROBLEMS = 20
_TURN_SECONDS = 2
# A waiting SQLite writer tries again every tenth of a second.
_PAUSE_SECONDS = 0.11


@dataclass
class Summary:
    """What an import did. Each text that was read is added, unchanged or set aside."""

    new_people: int = 0
    added: int = 0
    #: Texts that were stored already.
    unchanged: int = 0
    #: Pages of dumps and WARC files that an interrupted run had dealt with.
    resumed: int = 0
    #: How many texts will not be analysed, for each reason.
    set_aside: Counter[str] = field(default_factory=Counter)
    #: Files in a folder that hold nothing to import.
    passed_over: list[str] = field(default_factory=list)
    #: The first few texts that were not stored, as their name fits several people.
    ambiguous: list[str] = field(default_factory=list)

    @property
    def usable(self) -> bool:
        """Whether the corpus now has anything from the files that can be analysed."""
        return bool(self.added or self.unchanged or self.resumed or self.set_aside.get(_DUPLICATE))


def store(db: Database, text: Text | str, summary: Summary) -> None:
    """Store a text, or count the reason that a reader gave for having none."""
    if isinstance(text, str):
        summary.set_aside[text] += 1
        return
    digest = text_hash(text.page.text)
    try:
        stored = _identified(db, text, digest)
    except AmbiguousNameError as error:
        summary.set_aside["may be about a namesake"] += 1
        if not text.found and len(summary.ambiguous) < _MAX_PROBLEMS:
            summary.ambiguous.append(f"{text.place}: {error}")
        return
    summary.new_people += stored is None
    person = (
        save_person(db, filled_in(stored, text.person)) if stored else add_person(db, text.person)
    )
    set_attributes(db, person, text.attributes)
    if not text.page.text:
        summary.set_aside[text.page.reason] += 1
    elif (url := _new_url(db, person, text.page, digest)) is None:
        summary.unchanged += 1
    else:
        copies = _count_duplicates(db, person)
        save_page(db, person, replace(text.page, url=url), text.html)
        # Of two versions the fuller one is used, so it may be the earlier that is set aside.
        if not text.page.biography:
            summary.set_aside[text.page.reason] += 1
        elif _count_duplicates(db, person) > copies:
            summary.set_aside[_DUPLICATE] += 1
        else:
            summary.added += 1


def add_namesakes(db: Database, people: Iterable[Person], summary: Summary) -> None:
    """Store first those who share a name with each other and with someone who has no id.

    Otherwise the first of them to arrive would be taken for that person.
    """
    rivals: defaultdict[int, dict[str | None, Person]] = defaultdict(dict)
    for person in people:
        stored = find_person(db, person.name, person.wikidata_id)
        if stored and not stored.wikidata_id:
            rivals[stored.id][person.wikidata_id] = person
    with db.transaction():
        for group in (group for group in rivals.values() if len(group) > 1):
            for wikidata_id, person in group.items():
                if wikidata_id and not find_person(db, wikidata_id):
                    add_person(db, person)
                    summary.new_people += 1


def taking_turns(db: Database, items: Iterable[Item]) -> Iterator[Item]:
    """Pass items through inside a transaction, which now and then ends for other writers."""
    due = time.monotonic() + _TURN_SECONDS
    for item in items:
        yield item
        if time.monotonic() > due:
            db.conn.commit()
            time.sleep(_PAUSE_SECONDS)
            db.conn.execute("BEGIN IMMEDIATE")
            due = time.monotonic() + _TURN_SECONDS


def _identified(db: Database, text: Text, digest: str) -> Person | None:
    person, traces = text.person, [(text.page.url, digest)]
    if text.found:
        # Someone who came from a table has no year of birth, but their texts may state one.
        found = matches(db, person, traces, by_name=False) or [
            stored
            for stored in matches(db, person, traces)
            if born_alike(db, stored, person.born) is not False
        ]
        # Only an id or an article of their own would let a namesake be told apart afterwards.
        apart = person.wikidata_id or person.aliases
        if len(found) != 1 and not apart and people_named(db, person.name):
            raise AmbiguousNameError
        return found[0] if len(found) == 1 else None
    try:
        return find_person(db, person.name, person.wikidata_id)
    except AmbiguousNameError:
        # The text may have been stored before the namesake was.
        if len(found := matches(db, person, traces, by_name=False)) == 1:
            return found[0]
        raise


def _new_url(db: Database, person: Person, page: Page, digest: str) -> str | None:
    """An address that no other text of the person's has, or None if this text is stored."""
    urls = variants(page.url, digest)
    rows = db.query(
        "SELECT id, url, text_hash FROM pages "
        "WHERE person_id = ? AND (url IN (?, ?) OR text_hash = ?)",
        [person.id, *urls[:2], digest],
    )
    for row in rows:
        # A file that was only renamed is the same source. Another address is another source.
        if row["text_hash"] == digest and (row["url"] in urls or "://" not in page.url):
            if page.dated:
                db.conn.execute("UPDATE pages SET dated = ? WHERE id = ?", [page.dated, row["id"]])
            return None
    return next(url for url in urls if url not in {row["url"] for row in rows})


def _count_duplicates(db: Database, person: Person) -> int:
    query = "SELECT count(duplicate_of) FROM pages WHERE person_id = ?"
    return int(db.query(query, [person.id])[0][0])
