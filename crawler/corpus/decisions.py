"""What is used of a person's pages and why, and the user's own word on it."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from crawler.addresses import numbered, same_address
from crawler.corpus.apparatus import apparatus_named
from crawler.corpus.database import Database
from crawler.corpus.duplicates import mark_duplicates
from crawler.corpus.pages import StoredPage, count_words, page_in_row
from crawler.corpus.passages import LEAD, label_at, sections_headed
from crawler.corpus.people import person_in_row
from crawler.errors import UserError
from crawler.people import Person, name_key

Decision = Literal["keep", "drop"]

# A page answers to its own address, and to any that redirected to it.
_ADDRESSES = """
    SELECT id, person_id, url FROM pages WHERE {0}
    UNION SELECT page_id, person_id, url FROM links WHERE page_id AND {0}
"""


@dataclass(frozen=True, slots=True)
class Usage:
    """How much of a page is used, and why the rest is not."""

    name: str
    url: str
    words: int
    used_words: int
    #: The chapters that are used, where others are not.
    chapters: list[str]
    #: The number of words that each reason leaves out.
    left_out: dict[str, int]

    @property
    def is_repeated(self) -> bool:
        return any(reason.startswith("also in") for reason in self.left_out)


def usage_of(person: Person, page: StoredPage) -> Usage:
    left_out: Counter[str] = Counter()
    for passage in page.unused:
        left_out[passage.reason] += count_words(page.text[passage.start : passage.end])
    chapters: list[str] = []
    if page.sections and any(one.kind in ("other person", "dropped") for one in page.unused):
        # A heading over all the others is the book's title.
        tops = {path.partition(" > ")[0] for _, path in page.sections if path}
        depth = 1 if len(tops) == 1 else 0
        is_used: dict[str, bool] = {}
        for one in sections_of(page):
            chapter = one.heading.split(" > ")[: depth + 1][-1]
            if not one.reason or not apparatus_named(chapter):
                is_used[chapter] = is_used.get(chapter) or not one.reason
        if not all(is_used.values()):
            chapters = [chapter for chapter in is_used if is_used[chapter]]
    used_words = page.words - left_out.total()
    return Usage(
        person.name, page.url, page.words, used_words, chapters, dict(left_out.most_common())
    )


class SectionUse(NamedTuple):
    """A section, or the part of one that is left out for one reason."""

    heading: str
    words: int
    #: Empty if it is used.
    reason: str


def sections_of(page: StoredPage) -> list[SectionUse]:
    ends = {passage.end: "" for passage in page.unused}
    reasons = tuple(sorted((ends | {one.start: one.reason for one in page.unused}).items()))
    cuts = sorted({0, len(page.text), *dict(page.sections), *dict(reasons)})
    words: Counter[tuple[str, str]] = Counter()
    for start, end in pairwise(cuts):
        key = label_at(page.sections, start) or LEAD, label_at(reasons, start)
        words[key] += count_words(page.text[start:end])
    return [
        SectionUse(heading, count, reason) for (heading, reason), count in words.items() if count
    ]


def decide(
    db: Database,
    url: str,
    decision: Decision | None,
    person: Person | None = None,
    sections: Sequence[str] = (),
) -> list[tuple[Person, StoredPage]]:
    """Keep or drop the page at an address, or with None return it to its verdict.

    With `sections`, the decision is on the text under those headings alone.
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
        for_one = decision == "keep" or sections or "://" not in url
        if for_one and len({owner.id for owner in owners.values()}) > 1:
            names = " and ".join(sorted(owner.name for owner in owners.values()))
            raise UserError(f"{url} is stored for {names}. Say whose it is with --name.")
        for page_id, owner in owners.items():
            page = page_in_row(db, page_id)
            if sections:
                _decide_sections(db, page, decision, sections)
                mark_duplicates(db, owner)
                continue
            if "drop" in (decision, page.decision):
                shared = decision if decision == "drop" else None
                for part in _later_parts(db, owner, page):
                    db.table("pages").update(part, {"decision": shared})
            # Keeping or restoring the whole page takes the place of what was said of its parts.
            chosen = page.section_decisions if decision == "drop" else {}
            changes = {"decision": decision, "section_decisions": json.dumps(chosen)}
            db.table("pages").update(page_id, changes)
            mark_duplicates(db, owner)
    return [(owner, page_in_row(db, page_id)) for page_id, owner in owners.items()]


def _decide_sections(
    db: Database, page: StoredPage, decision: Decision | None, headings: Sequence[str]
) -> None:
    chosen = dict(page.section_decisions)
    for heading in headings:
        if not sections_headed(page.text, page.sections, [heading]):
            known = dict.fromkeys(path.partition(" > ")[0] for _, path in page.sections if path)
            choices = f"There are: {'; '.join(list(known)[:30])}." if known else "It has none."
            raise UserError(f'{page.url} has no heading "{heading}". {choices}')
        chosen = {old: one for old, one in chosen.items() if name_key(old) != name_key(heading)}
        if decision:
            chosen[heading] = decision
    whole = page.decision
    if decision == "keep" and not page.kept:
        whole = "keep"
    elif "keep" in page.section_decisions.values() and "keep" not in chosen.values():
        whole = None if whole == "keep" else whole
    db.table("pages").update(page.id, {"decision": whole, "section_decisions": json.dumps(chosen)})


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
