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
from crawler.web.links import LOOKUPS, Fetched, Link, Origin

FRESH_DAYS = 30
#: How often a profile tries a failing link at once, before it falls back to once a day.
PROMPT_TRIES = 3

_DUE = "coalesce(checked_at, '') < :fresh_since"
# Without the lookup there are no other sources, so it is always worth a try.
_DUE_FOR_RETRY = f"""
    checked_at IS NULL AND (
        origin IN ('wikipedia', 'entity')
        OR problem NOT NULL AND (failures < {PROMPT_TRIES} OR failed_at < :yesterday)
    )
"""


class Frontier(ExitStack):
    """The database file is not made until there is something to store."""

    def __init__(
        self, path: Path | str | None, *, refresh: bool = False, retry: bool = False
    ) -> None:
        super().__init__()
        self._path = path = database_path(path)
        self._db: Database | None = None
        self._claimed: defaultdict[int, set[str]] = defaultdict(set)
        self._fresh_since = _now(timedelta(0 if refresh else FRESH_DAYS))
        self._due = _DUE_FOR_RETRY if retry else _DUE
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

    def links(self, person: Person) -> list[Link]:
        return self._select(person, "1")

    def due(self, person: Person) -> list[Link]:
        return self._select(person, self._due)

    def claim(self, person: Person, links: Iterable[Link]) -> list[Link]:
        """Those of the links that need a fetch, and that this crawl has not taken on yet."""
        tried = f"(checked_at NOT NULL OR problem NOT NULL) AND NOT ({self._due})"
        claimed = self._claimed[person.id]
        taken = claimed | {link.url for link in self._select(person, tried)}
        new = {link.url: link for link in links if link.url not in taken}
        claimed.update(new)
        return list(new.values())

    def add_links(self, person: Person, links: Sequence[Link]) -> None:
        """A link that gave no page is tried again if the user names it, or it gains an archive."""
        self.db.conn.executemany(
            """
            INSERT INTO links (person_id, url, origin, part, archive) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (person_id, url) DO UPDATE SET
                origin = iif(excluded.origin = 'user', 'user', origin),
                archive = coalesce(excluded.archive, archive), checked_at = NULL, failures = 0
            WHERE page_id IS NULL
                AND (excluded.origin = 'user' OR excluded.archive NOT NULL AND archive IS NULL)
            """,
            [(person.id, link.url, link.origin, link.part, link.archive) for link in links],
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

    def clear_lookups(self, person: Person) -> None:
        """Forget what an earlier lookup of the person failed to get."""
        sql = "DELETE FROM links WHERE person_id = ? AND origin IN (?, ?) AND page_id IS NULL"
        self.db.conn.execute(sql, [person.id, *LOOKUPS])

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
        failed = bool(problem) and not done
        self.db.conn.execute(
            """
            INSERT INTO links
                (person_id, url, origin, part, page_id, checked_at, problem, failures, failed_at)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (person_id, url) DO UPDATE SET
                origin = iif(excluded.origin = 'wikipedia', 'wikipedia', origin),
                page_id = coalesce(excluded.page_id, page_id),
                checked_at = excluded.checked_at, problem = excluded.problem,
                failures = iif(excluded.failures, failures + 1, 0), failed_at = excluded.failed_at
            """,
            [
                *(person.id, link.url, link.origin, link.part, page_id),
                *(_now() if done else None, problem, failed, _now() if failed else None),
            ],
        )

    def _select(self, person: Person, condition: str) -> list[Link]:
        rows = self.db.conn.execute(
            "SELECT url, origin, part, archive FROM links "
            f"WHERE person_id = :person AND ({condition}) ORDER BY rowid",
            {
                "person": person.id,
                "fresh_since": self._fresh_since,
                "yesterday": _now(timedelta(1)),
            },
        )
        return [Link(url, Origin(origin), part, archive) for url, origin, part, archive in rows]

    def _copy(self, page: StoredPage | None) -> Fetched | None:
        html = html_of(self.db, page) if page else None
        return Fetched(page.url, html, page.etag, page.last_modified) if page and html else None


def retries(db: Database) -> dict[int, tuple[str, list[Link]]]:
    """By person's row: what a crawl knows them by, and their links that are due another try."""
    rows = db.conn.execute(
        "SELECT person_id, min(query), url, origin FROM links JOIN lookups USING (person_id) "
        f"WHERE {_DUE_FOR_RETRY} GROUP BY person_id, url",
        {"yesterday": _now(timedelta(1))},
    )
    found: dict[int, tuple[str, list[Link]]] = {}
    for person_id, query, url, origin in rows:
        found.setdefault(person_id, (query, []))[1].append(Link(url, Origin(origin)))
    return found


def _now(before: timedelta = timedelta()) -> str:
    return (datetime.now(UTC) - before).isoformat(timespec="microseconds")
