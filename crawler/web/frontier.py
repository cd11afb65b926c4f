"""A crawl's record in the database: who is known, and which links are still to be fetched.

Each page is stored in one transaction with its link's state and the links that it leads to, so a
crawl that is killed at any moment resumes with nothing lost or doubled.
"""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from crawler.corpus.database import Database, database_path
from crawler.corpus.duplicates import phrases
from crawler.corpus.pages import (
    Page,
    StoredPage,
    html_of,
    page_in_row,
    save_page,
    text_hash,
    variants,
)
from crawler.corpus.people import looked_up
from crawler.corpus.queries import spellings
from crawler.errors import UserError
from crawler.people import Person
from crawler.web.fetcher import Fetched
from crawler.web.sources import Link, Origin

FRESH_DAYS = 30


class Frontier(ExitStack):
    """The database file is not made until there is something to store."""

    def __init__(self, path: Path | str | None, *, refresh: bool) -> None:
        super().__init__()
        self._path = path = database_path(path)
        self._db: Database | None = None
        self._fresh_since = _now(timedelta(0 if refresh else FRESH_DAYS))
        if not path.exists() and not path.resolve().parent.is_dir():
            raise UserError(f"{path} cannot be made, since its folder does not exist.")

    @property
    def exists(self) -> bool:
        return self._db is not None or self._path.exists()

    @property
    def db(self) -> Database:
        if self._db is None:
            self._db = self.enter_context(Database(self._path, create=True))
        return self._db

    def looked_up(self, query: str) -> Person | None:
        if not self.exists:
            return None
        return looked_up(self.db, query) or looked_up(self.db, spellings(query)[0])

    def remember(self, person: Person, queries: Iterable[str]) -> None:
        rows = [{"query": query, "person_id": person.id} for query in queries]
        self.db.table("lookups").insert_all(rows, replace=True)

    def links(self, person: Person, *, due_only: bool = False) -> list[Link]:
        rows = self.db.query(
            "SELECT * FROM links WHERE person_id = ? AND coalesce(checked_at, '') < ? "
            "ORDER BY rowid",
            [person.id, self._fresh_since if due_only else "9"],
        )
        return [Link(row["url"], Origin(row["origin"]), row["part"]) for row in rows]

    def add_links(self, person: Person, links: Sequence[Link]) -> None:
        """A link that gave no page is tried again when the user names it."""
        self.db.conn.executemany(
            """
            INSERT INTO links (person_id, url, origin, part) VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET origin = 'user', checked_at = NULL
            WHERE excluded.origin = 'user' AND page_id IS NULL
            """,
            [(person.id, link.url, link.origin, link.part) for link in links],
        )

    def stored_page(self, person: Person, link: Link) -> StoredPage | None:
        rows = self.db.query(
            "SELECT page_id FROM links WHERE person_id = ? AND url = ? AND page_id",
            [person.id, link.url],
        )
        return page_in_row(self.db, rows[0]["page_id"]) if rows else None

    def stored_copy(self, person: Person, link: Link) -> Fetched | None:
        return self._copy(self.stored_page(person, link))

    def fresh_copy(self, url: str) -> Fetched | None:
        """What an address gave lately, for anyone."""
        sql = "SELECT page_id FROM links WHERE url = ? AND page_id AND checked_at >= ?"
        rows = self.db.query(sql, [url, self._fresh_since]) if self.exists else []
        return self._copy(page_in_row(self.db, rows[0]["page_id"])) if rows else None

    def store(self, person: Person, link: Link, fetched: Fetched, page: Page) -> None:
        page = replace(page, etag=fetched.etag, last_modified=fetched.last_modified)
        article = self.db.query(
            "SELECT page_id FROM links WHERE person_id = ? AND url = ? AND origin = 'wikipedia'",
            [person.id, page.url],
        )
        if article and link.origin != Origin.WIKIPEDIA:
            self.settle(person, link, page_id=article[0]["page_id"])
            return
        if self._is_displaced(person, link, page):
            self.settle(person, link, problem="no longer shows the biography")
            return
        dropped = self._move_imported(person, page)
        # A page that has moved takes the user's decision along.
        self.db.conn.execute(
            "UPDATE OR IGNORE pages SET url = ? "
            "WHERE id = (SELECT page_id FROM links WHERE person_id = ? AND url = ?)",
            [page.url, person.id, link.url],
        )
        page_id = save_page(self.db, person, page, fetched.html).id
        if dropped:
            self.db.table("pages").update(page_id, {"decision": "drop"})
        self.settle(person, link, page_id=page_id)

    def move_article(self, person: Person, link: Link) -> None:
        """A person has one article, whose title may change."""
        own = "WHERE person_id = ? AND origin = 'wikipedia' AND url != ?"
        self.db.conn.execute(
            f"UPDATE OR REPLACE links SET url = ? {own}", [link.url, person.id, link.url]
        )

    def settle(
        self,
        person: Person,
        link: Link,
        *,
        page_id: int | None = None,
        problem: str | None = None,
        done: bool = True,
    ) -> None:
        """Record how a link fared. Unless it is `done`, the next crawl tries it again."""
        self.db.conn.execute(
            """
            INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET page_id = coalesce(excluded.page_id, page_id),
                checked_at = excluded.checked_at, problem = excluded.problem,
                origin = iif(excluded.origin = 'wikipedia', 'wikipedia', origin)
            """,
            [
                person.id,
                link.url,
                link.origin,
                link.part,
                page_id,
                _now() if done else None,
                problem,
            ],
        )

    def tally(self, person: Person) -> tuple[int, int, int]:
        """The person's kept pages, dropped pages and kept words."""
        totals = "SELECT total(kept), total(NOT kept), total(kept * words) FROM pages"
        kept, dropped, words = self.db.query(f"{totals} WHERE person_id = ?", [person.id])[0]
        return int(kept), int(dropped), int(words)

    def _is_displaced(self, person: Person, link: Link, page: Page) -> bool:
        """Whether something like a paywall or a bot check now stands where a biography was."""
        old = None if page.biography else self.stored_page(person, link)
        return bool(old and old.biography and phrases(old.text).isdisjoint(phrases(page.text)))

    def _move_imported(self, person: Person, page: Page) -> bool:
        """Give a suffix to another text imported from that address. True if it was dropped."""
        for row in self.db.query(
            "SELECT id, text_hash, decision FROM pages WHERE person_id = ? AND url = ? "
            "AND text_hash != ? AND NOT EXISTS (SELECT 1 FROM links WHERE page_id = pages.id)",
            [person.id, page.url, text_hash(page.text)],
        ):
            url = variants(page.url, row["text_hash"])[1]
            self.db.conn.execute("UPDATE OR IGNORE pages SET url = ? WHERE id = ?", [url, row[0]])
            return bool(row["decision"] == "drop")
        return False

    def _copy(self, page: StoredPage | None) -> Fetched | None:
        html = html_of(self.db, page) if page else None
        return Fetched(page.url, html, page.etag, page.last_modified) if page and html else None


def _now(before: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) - before).isoformat(timespec="microseconds")
