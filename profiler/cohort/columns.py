"""Give stored people the columns of a names file, and read them back."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from crawler.corpus.columns import with_columns
from crawler.corpus.people import (
    AmbiguousNameError,
    attributes_of,
    person_in_row,
    set_attributes,
    with_years,
)
from crawler.corpus.queries import read_names
from crawler.errors import UserError
from crawler.files.frames import TableSource, table_name
from crawler.people import Person
from profiler.database import Database
from profiler.selection import FACTS


class Absence(NamedTuple):
    """A row of a names file that is nobody in the database, or no one person."""

    name: str
    reason: str
    message: str


def add_columns(db: Database, table: TableSource) -> tuple[list[Person], list[str]]:
    """The table's people, and a message for each row that is nobody in the database."""
    with columns_added(db, table) as (people, absent):
        return people, [one.message for one in absent]


@contextmanager
def columns_added(db: Database, table: TableSource) -> Iterator[tuple[list[Person], list[Absence]]]:
    """`add_columns`, taken back if the block fails.

    A transaction would lock others out for as long as the reading takes, and lose that reading.
    """
    found, absent = _match(db, table)
    with db.transaction():
        before = {person: attributes_of(db, person) for person in found}
        for person, columns in found.items():
            set_attributes(db, person, columns)
    try:
        yield [person_in_row(db, person.id) for person in found], absent
    except BaseException:
        _restore(db, before)
        raise


def facts_of(db: Database, person: Person) -> dict[str, str]:
    """A person's years and gender as columns. The user's own word outranks what is stored."""
    given, known = with_columns(Person(""), attributes_of(db, person)), with_years(db, person)
    facts = {name: getattr(given, name) or getattr(known, name) for name in FACTS}
    return {name: str(value) for name, value in facts.items() if value is not None}


def _match(db: Database, table: TableSource) -> tuple[dict[Person, dict[str, str]], list[Absence]]:
    found: dict[Person, dict[str, str]] = {}
    absent, place = [], table_name(table)
    for query in read_names(table):
        try:
            person = query.get(db)
        except UserError as error:
            several = isinstance(error, AmbiguousNameError)
            reason = "a name that fits several people" if several else "not in the database"
            absent.append(Absence(query.text, reason, str(error)))
            continue
        columns = found.setdefault(person, {})
        for column, value in query.attributes.items():
            columns[column] = columns.get(column) or value
            if value and value != columns[column]:
                raise UserError(
                    f"{place} gives {person.name} two values of {column}. Keep one row."
                )
    if not found:
        raise UserError(f"{place} names nobody who is in the database. {absent[0].message}")
    return found, list(dict.fromkeys(absent))


def _restore(db: Database, before: dict[Person, dict[str, str]]) -> None:
    with db.transaction():
        for person, columns in before.items():
            set_attributes(db, person, dict.fromkeys(attributes_of(db, person), "") | columns)
            db.conn.execute(
                "UPDATE people SET gender = ?, born = ?, died = ? WHERE id = ?",
                [person.gender, person.born, person.died, person.id],
            )
            db.conn.execute(
                """DELETE FROM aliases
                   WHERE person_id = ? AND alias NOT IN (SELECT value FROM json_each(?))""",
                [person.id, json.dumps([person.name, *person.aliases])],
            )
