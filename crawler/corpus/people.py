"""The people of the corpus, and how a name finds one of them."""

import json
import sqlite3
import unicodedata
from collections.abc import Mapping

from crawler.addresses import article_title
from crawler.corpus.database import Database
from crawler.errors import UserError
from crawler.people import Person, as_wikidata_id, born_apart, name_key

_SELECT = """
    SELECT *, (SELECT json_group_array(alias) FROM aliases WHERE person_id = people.id) AS aliases
    FROM people
"""


class AmbiguousNameError(UserError):
    """Several stored people answer to a name."""


def all_people(db: Database) -> list[Person]:
    return [_person(row) for row in db.query(f"{_SELECT} ORDER BY name, wikidata_id")]


def people_named(db: Database, name: str) -> list[Person]:
    """Everyone who has this name or alias."""
    named = "id IN (SELECT person_id FROM aliases WHERE key = ?)"
    return [_person(row) for row in db.query(f"{_SELECT} WHERE {named}", [name_key(name)])]


def person_in_row(db: Database, row_id: int) -> Person:
    return _person(db.query(f"{_SELECT} WHERE id = ?", [row_id])[0])


def looked_up(db: Database, title: str) -> Person | None:
    """Whom a crawl found by this. Case counts: James MacArthur is not James Macarthur."""
    rows = db.query("SELECT person_id FROM lookups WHERE query = ?", [title])
    return person_in_row(db, rows[0]["person_id"]) if rows else None


def was_crawled(db: Database, person: Person) -> bool:
    return bool(db.query("SELECT 1 FROM lookups WHERE person_id = ? LIMIT 1", [person.id]))


def find_person(db: Database, name: str, wikidata_id: str | None = None) -> Person | None:
    """The person with this id, or the one with this name or alias, or whom it led a crawl to."""
    wikidata_id = wikidata_id or as_wikidata_id(name)
    if wikidata_id and (rows := db.query(f"{_SELECT} WHERE wikidata_id = ?", [wikidata_id])):
        return _person(rows[0])
    people = people_named(db, name)
    owners = [person for person in people if name_key(person.name) == name_key(name)]
    if wikidata_id:
        # Someone who has no id may be this person, unless the name is known to be shared.
        return owners[0] if len(owners) == 1 and owners[0].wikidata_id is None else None
    # A dump has both José Martí and Jose Marti, and no ids.
    owners = [one for one in owners if one.name == unicodedata.normalize("NFC", name)] or owners
    if len(owners) == 1 and owners[0].wikidata_id is None:
        # Their name is the only way to reach them, so another person's alias gives way.
        return owners[0]
    if len(people) > 1:
        choices = "; ".join(
            " ".join(filter(None, [one.name, one.wikidata_id, one.description])) for one in people
        )
        raise AmbiguousNameError(f'"{name}" could be several people: {choices}. Give the id.')
    return people[0] if people else looked_up(db, article_title(name) or name)


def get_person(db: Database, name: str) -> Person:
    """Like `find_person`, but an unknown name is an error that suggests near ones."""
    if person := find_person(db, name):
        return person
    raise nobody_called(db, name)


def nobody_called(db: Database, name: str) -> UserError:
    near = near_names(db, name)
    advice = f"Did you mean {' or '.join(near)}?" if near else "Crawl or import them first."
    return UserError(f'Nobody called "{name}" is in {db.path}. {advice}')


def near_names(db: Database, name: str) -> list[str]:
    """Up to three stored names that are spelt much like this one, or else have it as a surname."""
    from rapidfuzz import fuzz, process

    aliases = dict(db.conn.execute("SELECT key, alias FROM aliases").fetchall())
    asked = name_key(name)
    similar = process.extract(
        asked, list(aliases), scorer=fuzz.token_sort_ratio, limit=3, score_cutoff=80
    )
    near = [key for key, _, _ in similar] or [key for key in aliases if key.endswith(f" {asked}")]
    return [aliases[key] for key in near[:3]]


def save_person(db: Database, person: Person) -> Person:
    """Add what is now known to the person's row, or to whom `find_person` finds, or store them."""
    with db.transaction():
        stored = person if person.id else find_person(db, person.name, person.wikidata_id)
        if stored is None:
            return add_person(db, person)
        if not person.id and _lived_apart(stored, person):
            return add_person(db, person)
        return _update(db, stored.id, person)


def add_person(db: Database, person: Person) -> Person:
    """Store someone new, even if a namesake is stored."""
    if not name_key(person.name):
        raise UserError(f'"{person.name}" is not a name.')
    name = unicodedata.normalize("NFC", " ".join(person.name.split()))
    with db.transaction():
        row_id = db.conn.execute("INSERT INTO people (name) VALUES (?)", [name]).lastrowid
        return _update(db, row_id or 0, person)


def attributes_of(db: Database, person: Person) -> dict[str, str]:
    rows = db.query("SELECT attribute, value FROM attributes WHERE person_id = ?", [person.id])
    return {row["attribute"]: row["value"] for row in rows}


def set_attributes(db: Database, person: Person, attributes: Mapping[str, str]) -> None:
    """An empty value takes the stored one away."""
    with db.transaction():
        for attribute, value in attributes.items():
            if value:
                sql = "REPLACE INTO attributes VALUES (?, ?, ?)"
                db.conn.execute(sql, [person.id, attribute, value])
            else:
                sql = "DELETE FROM attributes WHERE person_id = ? AND attribute = ?"
                db.conn.execute(sql, [person.id, attribute])


def _lived_apart(one: Person, other: Person) -> bool:
    if one.wikidata_id and one.wikidata_id == other.wikidata_id:
        return False
    return born_apart(one.born, other.born)


def _update(db: Database, row_id: int, person: Person) -> Person:
    facts = {
        "wikidata_id": person.wikidata_id,
        "description": person.description,
        "gender": person.gender,
        "born": person.born,
        "died": person.died,
        "occupations": json.dumps(person.occupations) if person.occupations else None,
    }
    if known := {column: value for column, value in facts.items() if value is not None}:
        columns = ", ".join(f"{column} = ?" for column in known)
        db.conn.execute(f"UPDATE people SET {columns} WHERE id = ?", [*known.values(), row_id])
    db.conn.executemany(
        "INSERT OR IGNORE INTO aliases VALUES (?, ?, ?)",
        [
            (row_id, unicodedata.normalize("NFC", " ".join(alias.split())), key)
            for alias in (person.name, *person.aliases)
            if (key := name_key(alias))
        ],
    )
    return person_in_row(db, row_id)


def _person(row: sqlite3.Row) -> Person:
    aliases = sorted(set(json.loads(row["aliases"])) - {row["name"]})
    lists = {"aliases": tuple(aliases), "occupations": tuple(json.loads(row["occupations"]))}
    return Person(**{**dict(row), **lists})
