"""The people of the corpus, and how a name finds one of them."""

import json
import re
import sqlite3
import unicodedata
from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from weakref import WeakKeyDictionary

from crawler.addresses import article_title
from crawler.corpus.columns import with_columns
from crawler.corpus.database import Database
from crawler.corpus.names import as_typed, peerage_names
from crawler.corpus.years import LEAD_CHARACTERS, dated_by
from crawler.errors import UserError
from crawler.people import Person, as_wikidata_id, name_key, value_key, years_apart

_MOST_CHOICES = 20
_NEIGHBOURS = 30

_SELECT = """
    SELECT *, (SELECT json_group_array(alias) FROM aliases WHERE person_id = people.id) AS aliases
    FROM people
"""


class AmbiguousNameError(UserError):
    """Several stored people answer to a name."""


def all_people(db: Database) -> list[Person]:
    return [_person(db, row) for row in db.query(f"{_SELECT} ORDER BY name, wikidata_id")]


def people_named(db: Database, name: str) -> list[Person]:
    """Everyone who has this name or alias."""
    named = "id IN (SELECT person_id FROM aliases WHERE key = ?)"
    return [_person(db, row) for row in db.query(f"{_SELECT} WHERE {named}", [name_key(name)])]


def person_in_row(db: Database, row_id: int) -> Person:
    return _person(db, db.query(f"{_SELECT} WHERE id = ?", [row_id])[0])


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
        return _person(db, rows[0])
    people = people_named(db, name) or _named_otherwise(db, name)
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
        raise ambiguous(name, [with_years(db, one) for one in people])
    return people[0] if people else looked_up(db, article_title(name) or name)


def ambiguous(name: str, people: Sequence[Person]) -> AmbiguousNameError:
    choices = "; ".join(
        " ".join(filter(None, [one.wikidata_id and one.name, handle(one, people), one.description]))
        for one in people[:_MOST_CHOICES]
    )
    advice = "Give the id." if all(one.wikidata_id for one in people) else "Give one of those."
    return AmbiguousNameError(f'"{name}" could be several people: {choices}. {advice}')


def handle(person: Person, namesakes: Sequence[Person] = ()) -> str:
    """What a user can type to reach one of several people who have a name."""
    if person.wikidata_id:
        return person.wikidata_id
    twins = [one for one in namesakes if one.born == person.born and one.id != person.id]
    if (person.born or 0) > 0 and not twins:
        return f"{person.name} (born {person.born})"
    return f"{person.name} (#{person.id})"


def _named_otherwise(db: Database, name: str) -> list[Person]:
    """Whom a `handle` or a catalogue's entry means."""
    if numbered := re.fullmatch(r"(.*) \(#(\d+)\)", name):
        return [one for one in people_named(db, numbered[1]) if one.id == int(numbered[2])]
    if "," not in name and "(" not in name:
        return []
    meant = as_typed(Person(name))
    people = {one.id: one for alias in meant.aliases for one in people_named(db, alias)}
    years = {one: with_years(db, one).born for one in people.values()}
    fitting = [one for one, born in years.items() if not years_apart(born, meant.born)]
    return [one for one in fitting if meant.born and years[one] == meant.born] or fitting


def with_years(db: Database, person: Person) -> Person:
    """A stored person, with the years that one of their columns or texts gives."""
    sql = (
        "SELECT CAST(substr(text, 1, ?) AS TEXT) FROM pages "
        "WHERE person_id = ? AND biography ORDER BY id"
    )
    openings = (opening for (opening,) in db.query(sql, [LEAD_CHARACTERS, person.id]))
    return dated_by(with_columns(person, attributes_of(db, person)), openings)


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

    version = (db.conn.total_changes, db.query("PRAGMA data_version")[0][0])
    if db not in _indexes or _indexes[db].version != version:
        _indexes[db] = _NameIndex(version, dict(db.conn.execute("SELECT key, alias FROM aliases")))
    index, asked = _indexes[db], name_key(name)
    keys = index.around(asked)
    similar = process.extract(asked, keys, scorer=fuzz.token_sort_ratio, limit=3, score_cutoff=80)
    near = [key for key, _, _ in similar] or [key for key in keys if key.endswith(f" {asked}")]
    return [index.aliases[key] for key in near[:3]]


class _NameIndex:
    """A misspelt name mostly starts or ends rightly, so it sorts near the one that was meant."""

    def __init__(self, version: tuple[int, int], aliases: dict[str, str]) -> None:
        self.version, self.aliases = version, aliases
        self._orders = [sorted(orders) for orders in zip(*map(self._forms, aliases), strict=True)]

    def around(self, key: str) -> list[str]:
        near: set[str] = set()
        for order, form in zip(self._orders, self._forms(key), strict=False):
            at = bisect_left(order, form)
            near.update(found for _, found in order[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS])
        return sorted(near)

    @staticmethod
    def _forms(key: str) -> list[tuple[str, str]]:
        return [(form, key) for form in (key, key[::-1], " ".join(sorted(key.split())))]


_indexes: WeakKeyDictionary[Database, _NameIndex] = WeakKeyDictionary()


def save_person(db: Database, person: Person) -> Person:
    """Add what is now known to a stored person's row, or store someone who has none.

    `identity.same_people` tells whether they are stored already.
    """
    if not name_key(person.name):
        raise UserError(f'"{person.name}" is not a name.')
    name = unicodedata.normalize("NFC", " ".join(person.name.split()))
    with db.transaction():
        sql = "INSERT INTO people (name) VALUES (?)"
        return _update(db, person.id or db.conn.execute(sql, [name]).lastrowid or 0, person)


def attributes_of(db: Database, person: Person) -> dict[str, str]:
    rows = db.query("SELECT attribute, value FROM attributes WHERE person_id = ?", [person.id])
    return {row["attribute"]: row["value"] for row in rows}


def set_attributes(db: Database, person: Person, attributes: Mapping[str, str]) -> None:
    """An empty value takes the stored one away. Gender, aliases and years also describe them."""
    with db.transaction():
        if (described := with_columns(person, attributes)) != person:
            _update(db, person.id, described)
        for attribute, value in attributes.items():
            if value:
                sql = "REPLACE INTO attributes VALUES (?, ?, ?)"
                db.conn.execute(sql, [person.id, attribute, value])
            else:
                sql = "DELETE FROM attributes WHERE person_id = ? AND attribute = ?"
                db.conn.execute(sql, [person.id, attribute])


def settle_attributes(db: Database, person: Person, columns: Collection[str]) -> None:
    """A column is the person's while all their texts agree on it, and otherwise each text's own."""
    values = _column_values(db, person)
    held = attributes_of(db, person)
    changes = {}
    for column in values.keys() & columns:
        if len(values[column]) == 1:
            (changes[column],) = values[column].values()
        elif value_key(held.get(column, "")) in values[column]:
            changes[column] = ""
    set_attributes(db, person, changes)


def differing_columns(db: Database, person: Person) -> set[str]:
    return {column for column, values in _column_values(db, person).items() if len(values) > 1}


def _column_values(db: Database, person: Person) -> dict[str, dict[str, str]]:
    """The values that the person's texts have in each column, by their keys."""
    values: dict[str, dict[str, str]] = {}
    for column, value in db.query(
        "SELECT DISTINCT key, value FROM pages, json_each(attributes) "
        "WHERE person_id = ? AND decision IS NOT 'drop'",
        [person.id],
    ):
        values.setdefault(column, {}).setdefault(value_key(value), value)
    return values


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
            for alias in (person.name, *person.aliases, *peerage_names(person.name))
            if (key := name_key(alias))
        ],
    )
    return person_in_row(db, row_id)


def _person(db: Database, row: sqlite3.Row) -> Person:
    aliases = sorted(set(json.loads(row["aliases"])) - {row["name"]})
    with db.decoding():
        occupations = tuple(json.loads(row["occupations"]))
    return Person(**{**dict(row), "aliases": tuple(aliases), "occupations": occupations})
