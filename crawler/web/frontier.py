"""A crawl's record in the database: who is known, and which links are still to be fetched."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

from crawler.corpus.database import Database, database_path
from crawler.corpus.pages import (
    StoredPage,
    html_of,
    page_in_row,
)
from crawler.corpus.people import looked_up
from crawler.corpus.queries import spellings
from crawler.errors import UserError
from crawler.people import Person
from crawler.web.failures import FetchError, PassingError
from crawler.web.fetcher import Fetched
from crawler.web.links import Link, Origin

FRESH_DAYS = 30


class Frontier(ExitStack):
    """The database file is not made until there is something to store."""

    def __init__(self, path: Path | str | None, *, refresh: bool) -> None:
        super().__init__()
        self._path = path = database_path(path)
        self._db: Database | None = None
        self._claimed: defaultdict[int, set[str]] = defaultdict(set)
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
        rows = [(query, person.id) for query in queries]
        self.db.conn.executemany("REPLACE INTO lookups VALUES (?, ?)", rows)

    def links(self, person: Person, *, due_only: bool = False) -> list[Link]:
        rows = self.db.query(
            "SELECT * FROM links WHERE person_id = ? AND (NOT ? OR coalesce(checked_at, '') < ?) "
            "ORDER BY rowid",
            [person.id, due_only, self._fresh_since],
        )
        return [Link(row["url"], Origin(row["origin"]), row["part"]) for row in rows]

    def claim(self, person: Person, links: Iterable[Link]) -> list[Link]:
        """Those of the links that need a fetch, and that this crawl has not taken on yet."""
        sql = "SELECT url FROM links WHERE person_id = ? AND checked_at >= ?"
        fresh = {url for (url,) in self.db.query(sql, [person.id, self._fresh_since])}
        claimed = self._claimed[person.id]
        new = {
            link.url: link for link in links if link.url not in fresh and link.url not in claimed
        }
        claimed.update(new)
        return list(new.values())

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

    def expect_article(self, person: Person, url: str) -> None:
        """A person has one article, whose title may change. It is due until its page is stored."""
        own = "WHERE person_id = ? AND origin = 'wikipedia' AND url != ?"
        self.db.conn.execute(f"UPDATE OR REPLACE links SET url = ? {own}", [url, person.id, url])
        self.settle(person, Link(url, Origin.WIKIPEDIA), done=False)

    def forget_entities(self, person: Person) -> None:
        """Clear the record of the entities that an earlier lookup could not get."""
        sql = "DELETE FROM links WHERE person_id = ? AND origin = 'entity'"
        self.db.conn.execute(sql, [person.id])

    def fail(self, person: Person, link: Link, error: FetchError) -> None:
        with self.db.transaction():
            self.settle(person, link, problem=str(error), done=not isinstance(error, PassingError))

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

    def _copy(self, page: StoredPage | None) -> Fetched | None:
        html = html_of(self.db, page) if page else None
        return Fetched(page.url, html, page.etag, page.last_modified) if page and html else None


def _now(before: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) - before).isoformat(timespec="microseconds")
