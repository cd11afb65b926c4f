"""The user's own cleaning: overrule a verdict, or remove a person."""

from typing import Literal

from crawler.addresses import numbered, same_address
from crawler.corpus.database import Database
from crawler.corpus.duplicates import mark_duplicates
from crawler.corpus.pages import StoredPage, page_in_row
from crawler.corpus.people import person_in_row
from crawler.errors import UserError
from crawler.people import Person

Decision = Literal["keep", "drop"]

# A page answers to its own address, and to any that redirected to it.
_ADDRESSES = """
    SELECT id, person_id, url FROM pages WHERE {0}
    UNION SELECT page_id, person_id, url FROM links WHERE page_id AND {0}
"""


def decide(
    db: Database, url: str, decision: Decision | None, person: Person | None = None
) -> list[tuple[Person, StoredPage]]:
    """Keep or drop the page at an address, or with None return it to its verdict.

    A web page that is stored for several people is dropped for all, unless `person` says whose.
    The first page of a biography takes its later pages with it, and brings them back.
    """
    with db.transaction():
        rows = db.query(_ADDRESSES.format("url = ?1"), [url]) or [
            row for row in db.query(_ADDRESSES.format("1")) if same_address(row["url"], url)
        ]
        owners = {
            row["id"]: person_in_row(db, row["person_id"])
            for row in rows
            if person is None or row["person_id"] == person.id
        }
        if not owners:
            raise UserError(
                f"No page at {url} is stored. `profiler pages NAME` lists the addresses, and "
                "`profiler crawl NAME --url URL` adds one."
            )
        # Files of one name are not one page.
        for_one = decision == "keep" or "://" not in url
        if for_one and len({owner.id for owner in owners.values()}) > 1:
            names = " and ".join(sorted(owner.name for owner in owners.values()))
            raise UserError(f"{url} is stored for {names}. Say whose it is with --name.")
        for page_id, owner in owners.items():
            page = page_in_row(db, page_id)
            if "drop" in (decision, page.decision):
                shared = decision if decision == "drop" else None
                for part in _later_parts(db, owner, page):
                    db.table("pages").update(part, {"decision": shared})
            db.table("pages").update(page_id, {"decision": decision})
            mark_duplicates(db, owner)
    return [(owner, page_in_row(db, page_id)) for page_id, owner in owners.items()]


def _later_parts(db: Database, person: Person, page: StoredPage) -> list[int]:
    """The pages that are kept only for following on from this one, if it is a first page."""
    sql = "SELECT page_id, url FROM links WHERE person_id = ? AND part > 1 AND page_id"
    parts = dict(db.conn.execute(sql, [person.id]).fetchall())
    if not parts or page.id in parts:
        return []
    return [part for part, url in parts.items() if numbered(url)[0] == numbered(page.url)[0]]


def why(db: Database, page: StoredPage) -> str:
    """Why a page is kept or dropped."""
    if page.decision:
        return f"you chose to {page.decision} it"
    if page.duplicate_of:
        return f"it is a near-duplicate of {page_in_row(db, page.duplicate_of).url}"
    return page.reason


def forget(db: Database, person: Person) -> None:
    """Remove a person and all that refers to them, leaving no bytes in the file or its log."""
    db.conn.execute("PRAGMA secure_delete = ON")
    with db.transaction():
        db.conn.execute("DELETE FROM people WHERE id = ?", [person.id])
    # Earlier versions of their pages may lie in free space, which only a rewrite clears.
    db.conn.execute("VACUUM")
    if db.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise UserError(
            f"{person.name} is removed, but another program has {db.path} open, so their text "
            "stays on the disk until it closes."
        )
