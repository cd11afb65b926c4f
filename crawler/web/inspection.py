"""Judge one page, from a file or from the web, without storing it."""

from contextlib import suppress
from pathlib import Path

from crawler.corpus.database import Database
from crawler.corpus.pages import Page
from crawler.corpus.people import find_person
from crawler.errors import UserError
from crawler.extraction import page_from_html
from crawler.files.opening import MAX_PAGE_BYTES, read_bytes
from crawler.people import Person, name_key


def inspect_page(
    target: str | Path,
    person: Person | None = None,
    url: str | None = None,
    *,
    strict: bool = False,
) -> Page:
    """`url` is where a saved page came from. A file is judged without the network."""
    if "://" in str(target):
        from crawler.web.runner import fetch_page

        fetched = fetch_page(str(target))
        return page_from_html(fetched.html, url or fetched.url, person, strict=strict)
    path = Path(target).expanduser()
    body = read_bytes(path, MAX_PAGE_BYTES)
    if body.startswith((b"%PDF", b"PK\3\4")):
        raise UserError(f"{path} is not a web page. Use `profiler import` for a book.")
    return page_from_html(body, url or path.name, person, strict=strict)


def person_to_ask_about(db_path: str | Path | None, name: str | None) -> Person | None:
    """The stored person, whose dates tell namesakes apart, or else someone known by name alone."""
    if not name or not name_key(name):
        return None
    with suppress(UserError), Database(db_path) as db:
        return find_person(db, name) or Person(name)
    return Person(name)
