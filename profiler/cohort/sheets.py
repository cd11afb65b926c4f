"""What the coding sheets of mentions and of statements share: whom and what a row is about."""

import re
from collections.abc import Sequence
from typing import Protocol, TypeVar

from rapidfuzz import fuzz

from crawler.corpus.people import find_person, get_person
from crawler.errors import UserError
from crawler.files.tables import Row
from crawler.people import Person, as_wikidata_id, name_key
from profiler.database import Database

# A sentence survives a spreadsheet at least this well, even in an old code page.
_SAME_SENTENCE = 80


class _Coded(Protocol):
    @property
    def row(self) -> Row: ...


Coded = TypeVar("Coded", bound=_Coded)


def rows_by_person(db: Database, codings: Sequence[Coded]) -> dict[Person, list[Coded]]:
    owners: dict[tuple[str, str], Person] = {}
    grouped: dict[Person, list[Coded]] = {}
    for coding in codings:
        if (key := (coding.row["name"], coding.row["id"])) not in owners:
            owners[key] = _owner(db, coding.row)
        grouped.setdefault(owners[key], []).append(coding)
    return grouped


def is_same_sentence(row: Row, sentence: str) -> bool:
    return fuzz.ratio(name_key(row["sentence"] or sentence), name_key(sentence)) >= _SAME_SENTENCE


def _owner(db: Database, row: Row) -> Person:
    name, identity = row["name"], as_wikidata_id(row["id"])
    if not (name or identity):
        raise UserError(f"{row.place} has no name. Say whose sentence it is.")
    try:
        # A spreadsheet that saves in an old code page writes ? for the letters that it lacks.
        if "?" in name and not identity:
            pattern = re.sub(r"[*\[]", r"[\g<0>]", name)
            fitting = db.query("SELECT name FROM people WHERE name GLOB ?", [pattern])
            name = fitting[0]["name"] if len(fitting) == 1 else name
        return find_person(db, name, identity) or get_person(db, name)
    except UserError as error:
        raise UserError(f"{row.place}: {error}") from None
