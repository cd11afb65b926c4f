"""The pages of the corpus: each one text about one person, with its source and its verdict."""

import hashlib
import json
import sqlite3
import zlib
from dataclasses import dataclass, fields
from datetime import UTC, datetime

from crawler.corpus.database import Database
from crawler.corpus.duplicates import mark_duplicates
from crawler.people import Person

#: Labels at offsets in a text, in order. Each one holds until the next.
Outline = tuple[tuple[int, str], ...]

#: The reason on a page that was taken on the user's word, without a verdict.
SUPPLIED = "supplied by the user"


@dataclass(frozen=True, slots=True)
class Page:
    """Prose in paragraphs that blank lines separate, without its headings."""

    #: A web address, or a file's name for text that has none.
    url: str
    text: str
    #: The site (``en.wikipedia.org``) or the file that it came from.
    source: str
    title: str = ""
    biography: bool = True
    reason: str = ""
    #: The headings that each stretch of text stands under: ``Life > Personality``.
    sections: Outline = ()
    #: Where a reader finds each stretch in the original: ``p. 12``, or a chapter.
    locators: Outline = ()
    #: The ISO date on which this text was published or last revised, where the page says.
    dated: str | None = None
    revision: str | None = None
    licence: str | None = None
    etag: str | None = None
    last_modified: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredPage(Page):
    id: int
    kept: bool
    decision: str | None
    duplicate_of: int | None
    fetched_at: str
    words: int
    text_hash: str


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def variants(url: str, digest: str) -> list[str]:
    """The addresses that a text may take, where others of the person's have taken the first."""
    return [url, f"{url}#{digest[:8]}", f"{url}#{digest}"]


def known_licence(site: str) -> str | None:
    """The licence that holds for all the text on a site."""
    return "CC BY-SA" if f".{site}".endswith((".wikipedia.org", ".wikiquote.org")) else None


def count_words(text: str) -> int:
    return len(text.split())


def pages_of(db: Database, person: Person, *, kept_only: bool = True) -> list[StoredPage]:
    rows = db.query(
        "SELECT * FROM pages WHERE person_id = ? AND kept >= ? ORDER BY url", [person.id, kept_only]
    )
    return [_page(row) for row in rows]


def save_page(db: Database, person: Person, page: Page, html: str | None = None) -> StoredPage:
    """Store a page, or renew the person's page at that URL. The user's decision on it stays."""
    row = {field.name: getattr(page, field.name) for field in fields(Page)} | {
        "person_id": person.id,
        "fetched_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "words": count_words(page.text),
        "text_hash": text_hash(page.text),
        "sections": json.dumps(page.sections),
        "locators": json.dumps(page.locators),
    }
    with db.transaction():
        ((page_id,),) = db.conn.execute(
            f"INSERT INTO pages ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) "
            "ON CONFLICT (person_id, url) DO UPDATE "
            f"SET {', '.join(f'{column} = excluded.{column}' for column in row)} RETURNING id",
            list(row.values()),
        ).fetchall()
        if html is not None:
            packed = zlib.compress(html.encode(errors="replace"), 1)
            db.conn.execute("INSERT OR REPLACE INTO page_html VALUES (?, ?)", [page_id, packed])
        mark_duplicates(db, person)
    return page_in_row(db, page_id)


def page_in_row(db: Database, row_id: int) -> StoredPage:
    return _page(db.query("SELECT * FROM pages WHERE id = ?", [row_id])[0])


def html_of(db: Database, page: StoredPage) -> str | None:
    """The page as it was fetched, if it came as HTML."""
    rows = db.query("SELECT html FROM page_html WHERE page_id = ?", [page.id])
    return zlib.decompress(rows[0]["html"]).decode() if rows else None


def _page(row: sqlite3.Row) -> StoredPage:
    values = {field.name: row[field.name] for field in fields(StoredPage)}
    for outline in ("sections", "locators"):
        values[outline] = tuple(map(tuple, json.loads(values[outline])))
    values.update(biography=bool(row["biography"]), kept=bool(row["kept"]))
    return StoredPage(**values)
