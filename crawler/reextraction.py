"""Extract and judge stored pages again from their HTML, without the network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial

from crawler.corpus.database import Database
from crawler.corpus.pages import Page, StoredPage, html_of, pages_of, save_page
from crawler.extraction.document import read_document
from crawler.importers.texts import Mapper, Tracker, untracked
from crawler.people import Person
from crawler.processes import batches
from crawler.web.items import article_page, linked_page
from crawler.web.links import Link, Origin

_BATCH_BYTES = 4_000_000


@dataclass(frozen=True, slots=True)
class _Saved:
    person: Person
    page: StoredPage
    html: str
    #: How a crawl came to the page. An imported one has none.
    link: Link | None


def reextract(
    db: Database,
    people: Sequence[Person],
    *,
    strict: bool = False,
    mapper: Mapper = map,
    track: Tracker = untracked,
) -> tuple[int, int]:
    """Return how many pages were read, and how many of them changed.

    Decisions and fetch dates stay, and so does the verdict on an imported page.
    """
    saved = (one for person in track(people, "Extracting", len(people)) for one in _of(db, person))
    work = batches(saved, lambda one: len(one.html), _BATCH_BYTES)
    read = changed = 0
    for batch in mapper(partial(_read_all, strict), work):
        read += len(batch)
        with db.transaction():
            for person, old, new in batch:
                if any(getattr(old, f.name) != getattr(new, f.name) for f in fields(Page)):
                    save_page(db, person, new)
                    db.table("pages").update(old.id, {"fetched_at": old.fetched_at})
                    changed += 1
    return read, changed


def _of(db: Database, person: Person) -> Iterator[_Saved]:
    for page in pages_of(db, person, kept_only=False):
        if html := html_of(db, page):
            sql = "SELECT * FROM links WHERE page_id = ? ORDER BY origin != 'wikipedia', rowid"
            rows = db.query(sql, [page.id])
            link = Link(page.url, Origin(rows[0]["origin"]), rows[0]["part"]) if rows else None
            yield _Saved(person, page, html, link)


def _read_all(strict: bool, batch: list[_Saved]) -> list[tuple[Person, StoredPage, Page]]:
    return [(saved.person, saved.page, _read(saved, strict)) for saved in batch]


def _read(saved: _Saved, strict: bool) -> Page:
    old, link = saved.page, saved.link
    if link is None:
        document = read_document(saved.html, old.url)
        return replace(old, text=document.text, sections=document.sections)
    if link.origin == Origin.WIKIPEDIA:
        new = article_page(read_document(saved.html, old.url), saved.person, strict=strict)
    else:
        new, _ = linked_page(saved.html, old.url, link, saved.person, strict)
    return replace(
        new, dated=old.dated or new.dated, etag=old.etag, last_modified=old.last_modified
    )
