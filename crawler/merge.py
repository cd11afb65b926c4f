"""Join databases, such as the shards of one crawl, without losing what their users decided."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from crawler.corpus.columns import with_columns
from crawler.corpus.database import Database
from crawler.corpus.duplicates import mark_duplicates
from crawler.corpus.identity import are_namesakes, filled_in, same_people, traces_of
from crawler.corpus.pages import variants
from crawler.corpus.people import (
    attributes_of,
    differing_columns,
    people_named,
    person_in_row,
    save_person,
    set_attributes,
    settle_attributes,
)
from crawler.errors import UserError
from crawler.importers.texts import Tracker, untracked
from crawler.people import Person

_NOT_COPIED = ("id", "person_id", "duplicate_of", "repeated", "kept")
_COPIED_APART = {"aliases", "attributes", "links"}


@dataclass
class Merged:
    """What a merge did."""

    new_people: int = 0
    joined_people: int = 0
    new_pages: int = 0
    #: Pages that both had crawled, where the source's fetch was the later and took the place.
    renewed_pages: int = 0
    #: Each disagreement, and each person who was kept apart for want of an id.
    conflicts: list[str] = field(default_factory=list)


def merge(
    db: Database,
    sources: Sequence[Database],
    *,
    tables: Sequence[str] = (),
    track: Tracker = untracked,
) -> Merged:
    """Add the sources' people and pages to `db`, all or none. Where they disagree, `db` wins.

    What the user has recorded of a person, such as corrections, goes with them: that is every
    table with `person_id` in its primary key, and any other that `tables` names.
    """
    for source in sources:
        if source.path.samefile(db.path):
            raise UserError(f"{source.path} is the database being merged into. Leave it out.")
    merged = Merged()
    with db.transaction():
        for source in sources:
            copier = _Copier(db, source, merged)
            shared = _tables_by_person(source) & _tables_by_person(db)
            rows = source.query("SELECT id FROM people ORDER BY wikidata_id IS NULL, id")
            for (row_id,) in track(rows, source.path.name, len(rows)):
                theirs = person_in_row(source, row_id)
                ours = copier.person(theirs, _is_shared(theirs.name, [db, *sources]))
                copier.pages(theirs, ours)
                copier.attributes(theirs, ours)
                for table in sorted({"lookups", *shared, *tables} - _COPIED_APART):
                    copier.rows(table, theirs, ours)
    return merged


def _tables_by_person(db: Database) -> set[str]:
    rows = db.query(
        "SELECT t.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c "
        "WHERE t.type = 'table' AND c.name = 'person_id' AND c.pk"
    )
    return {name for (name,) in rows}


def _is_shared(name: str, databases: Sequence[Database]) -> bool:
    """Whether any of the databases, or two together, show that a name is several people's."""
    bearers = [(db, people_named(db, name)) for db in databases]
    if sum(len(people) for _, people in bearers) < 3:
        return any(len(people) > 1 for _, people in bearers)
    return any(len(people) > 1 for _, people in bearers) or are_namesakes(
        (with_columns(one, attributes_of(db, one)), traces_of(db, one))
        for db, people in bearers
        for one in people
    )


@dataclass
class _Copier:
    """Copies from one source, a person at a time."""

    db: Database
    source: Database
    merged: Merged
    #: Two people whom the source keeps apart never become one.
    taken: set[int] = field(default_factory=set)

    def person(self, theirs: Person, shared: bool) -> Person:
        traces = traces_of(self.source, theirs)
        record = with_columns(theirs, attributes_of(self.source, theirs))
        named = [one for one in same_people(self.db, record, traces) if one.id not in self.taken]
        found = named
        if shared:
            proven = same_people(self.db, record, traces, shared=True)
            found = [one for one in proven if one.id not in self.taken]
        if shared and not (found or traces or theirs.wikidata_id):
            # People with no pages and no id have nothing that a wrong choice could mix up.
            found = [one for one in named if (one.wikidata_id, one.name) == (None, theirs.name)][:1]
        if len(found) == 1:
            ours = save_person(self.db, filled_in(found[0], theirs))
            self.merged.joined_people += 1
        else:
            ours = save_person(self.db, replace(theirs, id=0))
            self.merged.new_people += 1
            if named:
                self._report(ours, "kept apart from others of that name, as no id shows who is who")
            elif not theirs.wikidata_id and len(people_named(self.db, theirs.name)) > 1:
                self._report(
                    ours, "kept apart from a namesake who has other years or another article"
                )
        self.taken.add(ours.id)
        return ours

    def pages(self, theirs: Person, ours: Person) -> None:
        page_ids: dict[int | None, int | None] = {None: None}
        for page in self.source.query("SELECT * FROM pages WHERE person_id = ?", [theirs.id]):
            page_ids[page["id"]] = self._page(page, ours)
        for link in self.source.query("SELECT * FROM links WHERE person_id = ?", [theirs.id]):
            key = [ours.id, link["url"]]
            held = self.db.query(
                "SELECT checked_at FROM links WHERE person_id = ? AND url = ?", key
            )
            if not held or (held[0][0] or "") < (link["checked_at"] or ""):
                moved = {"person_id": ours.id, "page_id": page_ids.get(link["page_id"])}
                self._insert("links", dict(link) | moved, "REPLACE")
        mark_duplicates(self.db, ours)

    def attributes(self, theirs: Person, ours: Person) -> None:
        held, per_text = attributes_of(self.db, ours), differing_columns(self.db, ours)
        for column, value in attributes_of(self.source, theirs).items():
            if column not in per_text and held.setdefault(column, value) != value:
                self._conflict(ours, f'attributes "{column}"', held[column], value)
        set_attributes(self.db, ours, held)
        settle_attributes(self.db, ours, per_text)

    def rows(self, table: str, theirs: Person, ours: Person) -> None:
        for row in self.source.query(f"SELECT * FROM [{table}] WHERE person_id = ?", [theirs.id]):
            given = dict(row) | {"person_id": ours.id}
            if self._insert(table, given, "INSERT OR IGNORE").rowcount:
                continue
            keys = [c["name"] for c in self.db.query(f"PRAGMA table_info([{table}])") if c["pk"]]
            where = " AND ".join(f"[{key}] = ?" for key in keys)
            (held,) = self.db.query(
                f"SELECT * FROM [{table}] WHERE {where}", [given[k] for k in keys]
            )
            subject = ", ".join(f'"{given[key]}"' for key in keys if key != "person_id")
            for column in (column for column in given if given[column] != held[column]):
                self._conflict(ours, f"{table} {subject}", held[column], given[column])

    def _page(self, page: sqlite3.Row, ours: Person) -> int:
        values = {key: value for key, value in dict(page).items() if key not in _NOT_COPIED}
        urls = variants(page["url"], page["text_hash"])
        held = {
            row["url"]: row
            for row in self.db.query(
                "SELECT id, url, text_hash, decision, section_decisions, fetched_at FROM pages "
                "WHERE person_id = ? AND url IN (?, ?, ?)",
                [ours.id, *urls],
            )
        }
        same = next((row for row in held.values() if row["text_hash"] == page["text_hash"]), None)
        renewed = False
        if not same and (row := held.get(page["url"])) and self._both_crawled(row, page):
            # As in a new crawl, the later fetch takes the place and the decision stays.
            same, renewed = row, page["fetched_at"] > row["fetched_at"]
        if same is None:
            values |= {"person_id": ours.id, "url": next(url for url in urls if url not in held)}
            page_id = self._insert("pages", values).lastrowid or 0
            self.merged.new_pages += 1
        else:
            page_id, decided = same["id"], same["decision"]
            if decided and page["decision"] not in (None, decided):
                self._conflict(ours, page["url"], decided, page["decision"])
            here, there = (json.loads(row["section_decisions"]) for row in (same, page))
            for heading in here.keys() & there.keys():
                if here[heading] != there[heading]:
                    self._conflict(ours, f"{page['url']}, {heading}", here[heading], there[heading])
            changes = (values if renewed else {}) | {
                "decision": decided or page["decision"],
                "section_decisions": json.dumps(here | there | here),
            }
            columns = ", ".join(f"{column} = ?" for column in changes)
            self.db.conn.execute(
                f"UPDATE pages SET {columns} WHERE id = ?", [*changes.values(), page_id]
            )
            self.merged.renewed_pages += renewed
        if renewed or same is None or same["text_hash"] == page["text_hash"]:
            for (html,) in self.source.query(
                "SELECT html FROM page_html WHERE page_id = ?", [page["id"]]
            ):
                verb = "REPLACE" if renewed else "INSERT OR IGNORE"
                self._insert("page_html", {"page_id": page_id, "html": html}, verb)
        return int(page_id)

    def _both_crawled(self, ours: sqlite3.Row, theirs: sqlite3.Row) -> bool:
        query = "SELECT 1 FROM links WHERE page_id = ?"
        return bool(self.db.query(query, [ours["id"]]) and self.source.query(query, [theirs["id"]]))

    def _insert(self, table: str, row: dict[str, Any], verb: str = "INSERT") -> sqlite3.Cursor:
        columns = ", ".join(f"[{column}]" for column in row)
        return self.db.conn.execute(
            f"{verb} INTO [{table}] ({columns}) VALUES ({', '.join('?' * len(row))})",
            list(row.values()),
        )

    def _conflict(self, person: Person, subject: str, ours: object, theirs: object) -> None:
        self._report(person, f'{subject} is "{theirs}" there, and stays "{ours}" here')

    def _report(self, person: Person, message: str) -> None:
        self.merged.conflicts.append(f"{self.source.path}: {person.name}: {message}.")
