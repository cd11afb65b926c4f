"""Put texts into the corpus beside what is there, and keep count."""

import json
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

from crawler.corpus.database import Database
from crawler.corpus.decisions import Usage, usage_of
from crawler.corpus.duplicates import mark_duplicates
from crawler.corpus.identity import filled_in, own_article, same_people
from crawler.corpus.pages import (
    SUPPLIED,
    Page,
    nothing_left,
    page_in_row,
    variants,
    write_page,
)
from crawler.corpus.passages import find_passages, without
from crawler.corpus.people import (
    AmbiguousNameError,
    ambiguous,
    handle,
    people_named,
    save_person,
    set_attributes,
    settle_attributes,
    with_years,
)
from crawler.importers.texts import Text
from crawler.people import Person, name_key, without_qualifier

Item = TypeVar("Item")

_DUPLICATE = "a duplicate"
_SOMEONE_ELSE = "about someone else"
_FEWEST_EXCERPTS, _EXCERPT_CHARACTERS = 3, 4000
_MAX_LISTED = 20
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
    #: The first few texts that seem to be about someone else, and whom.
    misnamed: list[str] = field(default_factory=list)
    #: The first few people who were kept apart from another of their name.
    namesakes: list[str] = field(default_factory=list)
    #: How many texts are used only in part, and the first few of them.
    partly_used: int = 0
    parts: list[Usage] = field(default_factory=list)

    @property
    def usable(self) -> bool:
        """Whether the corpus now has anything from the files that can be analysed."""
        return bool(self.added or self.unchanged or self.resumed or self.set_aside.get(_DUPLICATE))


@dataclass
class _Arrivals:
    """One person's texts since the store was last settled."""

    person: Person
    #: Their pages that were duplicates before.
    duplicates: set[int]
    #: Where each page that can be analysed was read, by its row.
    places: dict[int, str] = field(default_factory=dict)
    new: set[int] = field(default_factory=set)
    #: The rows of the short texts that the user supplied, in the order given.
    excerpts: dict[int, None] = field(default_factory=dict)
    columns: set[str] = field(default_factory=set)


class Store:
    """Stores texts one by one, and then does what needs all of a person's texts."""

    def __init__(self, db: Database, summary: Summary, shared_names: Iterable[str] = ()) -> None:
        self._db, self._summary = db, summary
        #: The keys of names that several people among the texts have.
        self._shared = set(shared_names)
        self._known: dict[tuple[Person, str | None], Person] = {}
        self._arrivals: dict[int, _Arrivals] = {}

    def add_all(self, texts: Iterable[Text | str]) -> None:
        """Call it inside a transaction."""
        for text in taking_turns(self._db, texts):
            self.add(text)
        self._settle()

    def add(self, text: Text | str) -> None:
        """Store a text, or count the reason that a reader gave for having none."""
        summary = self._summary
        if isinstance(text, str):
            summary.set_aside[text] += 1
            return
        try:
            person = self._person(text)
        except AmbiguousNameError as error:
            summary.set_aside["may be about a namesake"] += 1
            if not text.found:
                _note(summary.ambiguous, f"{text.place}: {error}")
            return
        if not text.page.text:
            set_attributes(self._db, person, text.page.attributes)
            summary.set_aside[text.page.reason] += 1
            return
        if person.id not in self._arrivals:
            self._arrivals[person.id] = _Arrivals(person, self._duplicates(person))
        arrivals = self._arrivals[person.id]
        arrivals.person = person
        arrivals.columns.update(text.page.attributes)
        page_id, is_new = self._write(person, text)
        if is_new and not text.page.biography:
            summary.set_aside[text.page.reason] += 1
            return
        arrivals.places[page_id] = text.place
        if text.page.reason == SUPPLIED and len(text.page.text) < _EXCERPT_CHARACTERS:
            arrivals.excerpts[page_id] = None
        if is_new:
            arrivals.new.add(page_id)
        summary.added += is_new
        summary.unchanged += not is_new

    def _settle(self) -> None:
        for arrivals in taking_turns(self._db, self._arrivals.values()):
            self._judge_excerpts(arrivals)
            mark_duplicates(self._db, arrivals.person)
            if arrivals.columns:
                settle_attributes(self._db, arrivals.person, arrivals.columns)
            self._count(arrivals)
        self._arrivals.clear()
        self._known.clear()

    def _person(self, text: Text) -> Person:
        key = text.record, own_article(text.person, text.page.url)
        if key in self._known:
            return self._known[key]
        stored = self._stored(text)
        if stored:
            known = filled_in(stored, text.person)
            person = save_person(self._db, replace(known, gender=text.person.gender))
        else:
            person = save_person(self._db, text.person)
            self._summary.new_people += 1
        bearers = people_named(self._db, text.person.name)
        if len(bearers) <= 1 or text.is_specific:
            self._known[key] = person
        if len(bearers) > 1 and not (stored or text.found or person.wikidata_id):
            others = [with_years(self._db, one) for one in bearers]
            name = handle(replace(person, born=text.record.born), others)
            _note(self._summary.namesakes, f"{text.place}: {name}")
        return person

    def _stored(self, text: Text) -> Person | None:
        person, traces = text.person, [text.trace]
        same = same_people(self._db, person, traces)
        is_qualified = text.found and person.name != without_qualifier(person.name)
        if same and (is_qualified or (name_key(person.name) in self._shared and text.is_specific)):
            proven = same_people(self._db, person, traces, shared=True)
            same = proven if proven or len(same) == 1 else same
        if len(same) == 1:
            return same[0]
        # An id or an article of their own tells a new namesake from the others.
        if same and not (person.wikidata_id or (text.found and person.aliases)):
            raise ambiguous(person.name, [with_years(self._db, one) for one in same])
        if text.sought and not person.wikidata_id and people_named(self._db, person.name):
            raise AmbiguousNameError
        return None

    def _write(self, person: Person, text: Text) -> tuple[int, bool]:
        """The page's row, and whether it is new. No other text of the person's is overwritten."""
        page, digest = text.page, text.trace.digest
        urls = variants(page.url, digest)
        rows = self._db.query(
            "SELECT id, url, text_hash FROM pages WHERE person_id = ?1 AND url IN (?2, ?3) UNION "
            "SELECT id, url, text_hash FROM pages WHERE person_id = ?1 AND text_hash = ?4",
            [person.id, *urls[:2], digest],
        )
        for row in rows:
            # A file that was only renamed is the same source. Another address is another source.
            if row["text_hash"] == digest and (row["url"] in urls or "://" not in page.url):
                self._renew(person, row["id"], page)
                return row["id"], False
        url = next(url for url in urls if url not in {row["url"] for row in rows})
        # A stored person may have other names than the text was read for.
        is_known = {person.name, *person.aliases} <= {text.person.name, *text.person.aliases}
        survey = text.survey if is_known else None
        return write_page(self._db, person, replace(page, url=url), text.html, survey), True

    def _renew(self, person: Person, page_id: int, given: Page) -> None:
        """A text that comes again may bring a date, columns, or an alias that earns it a place."""
        old = page_in_row(self._db, page_id)
        page = replace(
            old,
            source=old.source if given.url.startswith(given.source) else given.source,
            dated=given.dated or old.dated,
            attributes={**old.attributes, **given.attributes},
        )
        is_crawled = self._db.query("SELECT 1 FROM links WHERE page_id = ?", [page_id])
        if not is_crawled:
            page = replace(
                page, sections=given.sections, biography=given.biography, reason=given.reason
            )
        if page != old or given.reason == SUPPLIED:
            write_page(self._db, person, page)
            sql = "UPDATE pages SET fetched_at = ? WHERE id = ?"
            self._db.conn.execute(sql, [old.fetched_at, page_id])

    def _judge_excerpts(self, arrivals: _Arrivals) -> None:
        """A life with a paragraph a row is judged whole, as one paragraph may name anybody."""
        if len(arrivals.excerpts) < _FEWEST_EXCERPTS:
            return
        pages = [page_in_row(self._db, page_id) for page_id in arrivals.excerpts]
        text = "\n\n".join(page.text for page in pages)
        passages = find_passages(text, (), arrivals.person)
        is_anothers = passages and not without([(0, len(text))], passages)
        for page in pages:
            own = [one for one in page.set_aside if one.kind == "apparatus"]
            is_prose = bool(without([(0, len(page.text))], own))
            if is_prose and (is_anothers or len(own) < len(page.set_aside)):
                reason = nothing_left(passages) if is_anothers else SUPPLIED
                self._db.conn.execute(
                    "UPDATE pages SET biography = ?, reason = ?, set_aside = ? WHERE id = ?",
                    [not is_anothers, reason, json.dumps(own), page.id],
                )

    def _count(self, arrivals: _Arrivals) -> None:
        summary, person = self._summary, arrivals.person
        rows = self._db.query(
            "SELECT id, biography, kept, reason, decision, set_aside != '[]' OR repeated != '[]' "
            "FROM pages WHERE person_id = ?",
            [person.id],
        )
        usable = len(arrivals.new)
        for page_id, biography, kept, reason, decision, is_partial in rows:
            if kept and is_partial and (page_id in arrivals.places or arrivals.new):
                usage = usage_of(person, page_in_row(self._db, page_id))
                # A new volume may repeat part of a stored one, which then gives way.
                if usage.left_out and (page_id in arrivals.places or usage.is_repeated):
                    summary.partly_used += 1
                    _note(summary.parts, usage)
            if page_id in arrivals.places and not biography and not decision:
                is_new = page_id in arrivals.new
                usable -= is_new
                summary.added -= is_new
                summary.unchanged -= not is_new
                is_misnamed = reason.startswith("it seems")
                summary.set_aside[_SOMEONE_ELSE if is_misnamed else reason] += 1
                if is_misnamed:
                    place = arrivals.places[page_id]
                    _note(summary.misnamed, f"{place} is not used for {person.name}: {reason}.")
        # Of two versions the fuller one is used, so it may be the earlier that is set aside.
        if copies := min(usable, len(self._duplicates(person) - arrivals.duplicates)):
            summary.added -= copies
            summary.set_aside[_DUPLICATE] += copies

    def _duplicates(self, person: Person) -> set[int]:
        sql = "SELECT id FROM pages WHERE person_id = ? AND duplicate_of AND decision IS NULL"
        return {page_id for (page_id,) in self._db.query(sql, [person.id])}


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


def _note(notes: list[Item], note: Item) -> None:
    if len(notes) < _MAX_LISTED:
        notes.append(note)
