"""The pages of the corpus: each one text about one person, with its source and its verdict."""

import hashlib
import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from typing import NamedTuple

from crawler.corpus.database import Database
from crawler.corpus.duplicates import mark_duplicates
from crawler.corpus.passages import (
    BOOK_WORDS,
    Omission,
    Span,
    find_passages,
    stored_passages,
    unused_passages,
    without,
)
from crawler.corpus.passages import SUPPLIED as SUPPLIED
from crawler.corpus.passages import Outline as Outline
from crawler.people import Person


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
    #: The other columns of a table's row, such as its writer or edition.
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredPage(Page):
    id: int
    kept: bool
    decision: str | None
    duplicate_of: int | None
    fetched_at: str
    #: In the whole text.
    words: int
    text_hash: str
    #: What is not prose about the person.
    set_aside: tuple[Omission, ...] = ()
    #: What another of the person's pages also says.
    repeated: tuple[Omission, ...] = ()
    #: ``keep`` or ``drop`` for each heading that the user has decided on.
    section_decisions: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def unused(self) -> list[Omission]:
        """The passages that are left out if the page is kept, each with its reason."""
        found = [*self.set_aside, *self.repeated]
        if not found and not self.section_decisions:
            return []
        return unused_passages(
            self.text, self.sections, found, self.decision, self.section_decisions
        )

    @property
    def spans(self) -> list[Span]:
        """The stretches of its text that are used if it is kept."""
        return without([(0, len(self.text))], self.unused)

    @property
    def used_words(self) -> int:
        return self.words - sum(count_words(self.text[one.start : one.end]) for one in self.unused)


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
    return [_page(db, row) for row in rows]


def save_page(db: Database, person: Person, page: Page, html: str | None = None) -> StoredPage:
    """Store a page, or renew the person's page at that URL. The user's decision on it stays."""
    with db.transaction():
        page_id = write_page(db, person, page, html)
        mark_duplicates(db, person)
    return page_in_row(db, page_id)


class Survey(NamedTuple):
    """What is worked out from a page's text before it is stored."""

    words: int
    text_hash: str
    set_aside: tuple[Omission, ...]


def survey_of(page: Page, person: Person) -> Survey:
    words = count_words(page.text)
    set_aside: tuple[Omission, ...] = ()
    is_supplied = page.reason == SUPPLIED
    # An encyclopedia's article has one subject, and its extractor leaves out the apparatus.
    if is_supplied or not known_licence(page.source):
        # Of crawled pages, only a book is looked at for other people's chapters.
        check_subject = is_supplied or words > BOOK_WORDS
        set_aside = find_passages(page.text, page.sections, person, check_subject=check_subject)
    return Survey(words, text_hash(page.text), set_aside)


def write_page(
    db: Database, person: Person, page: Page, html: str | None = None, survey: Survey | None = None
) -> int:
    """`save_page` for many pages of a person, after which the caller marks the duplicates once."""
    words, digest, set_aside = survey or survey_of(page, person)
    if page.biography and set_aside and not without([(0, len(page.text))], set_aside):
        page = replace(page, biography=False, reason=nothing_left(set_aside))
    row = {field.name: getattr(page, field.name) for field in fields(Page)} | {
        "person_id": person.id,
        "fetched_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "words": words,
        "text_hash": digest,
        "sections": json.dumps(page.sections),
        "locators": json.dumps(page.locators),
        "attributes": json.dumps(dict(page.attributes)),
        "set_aside": json.dumps(set_aside),
    }
    db.conn.execute(
        f"INSERT INTO pages ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) "
        "ON CONFLICT (person_id, url) DO UPDATE "
        f"SET {', '.join(f'{column} = excluded.{column}' for column in row)}",
        list(row.values()),
    )
    sql = "SELECT id FROM pages WHERE person_id = ? AND url = ?"
    ((page_id,),) = db.query(sql, [person.id, page.url])
    if html is not None:
        packed = zlib.compress(html.encode(errors="replace"), 1)
        db.conn.execute("INSERT OR REPLACE INTO page_html VALUES (?, ?)", [page_id, packed])
    return int(page_id)


def nothing_left(set_aside: Sequence[Omission]) -> str:
    """The reason on a page that has no prose about its person."""
    lengths: Counter[str] = Counter()
    for passage in set_aside:
        if passage.kind == "other person":
            lengths[passage.reason.removeprefix("about ")] += passage.end - passage.start
    if not lengths:
        return f"it is {max(set_aside, key=lambda one: one.end - one.start).reason}"
    *others, last = [name for name, n in lengths.most_common(4) if n > max(lengths.values()) / 4]
    return f"it seems to be about {', '.join(others)}{' and ' if others else ''}{last}"


def page_in_row(db: Database, row_id: int) -> StoredPage:
    return _page(db, db.query("SELECT * FROM pages WHERE id = ?", [row_id])[0])


def html_of(db: Database, page: StoredPage) -> str | None:
    """The page as it was fetched, if it came as HTML."""
    rows = db.query("SELECT html FROM page_html WHERE page_id = ?", [page.id])
    with db.decoding():
        return zlib.decompress(rows[0]["html"]).decode() if rows else None


def _page(db: Database, row: sqlite3.Row) -> StoredPage:
    values = {field.name: row[field.name] for field in fields(StoredPage)}
    with db.decoding():
        for name in ("sections", "locators"):
            values[name] = tuple((int(at), label) for at, label in json.loads(row[name]))
        for name in ("set_aside", "repeated"):
            values[name] = stored_passages(row[name])
        for name in ("attributes", "section_decisions"):
            values[name] = dict(json.loads(row[name]))
    if not (isinstance(row["text"], str) and isinstance(row["words"], int)):
        raise db.damaged()
    values.update(biography=bool(row["biography"]), kept=bool(row["kept"]))
    return StoredPage(**values)
