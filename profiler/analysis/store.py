"""Keep and fetch what the finders found."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import cache
from typing import Any, NamedTuple

from crawler.people import Person
from lexicon.mentions import Mention
from lexicon.statements import CODINGS, Coding, Statement
from profiler.analysis.finders import Finder
from profiler.database import Database

_CODINGS = {" ".join(coding): coding for coding in CODINGS}


class Analysis(NamedTuple):
    person_id: int
    text_hash: str
    finder: Finder
    version: str
    found: list[Any]


class _Layout(NamedTuple):
    """How one kind of record is kept."""

    table: str
    columns: list[str]
    read: Callable[..., Any]
    write: Callable[[Any], Iterable[object]]


def _read_statement(sentence: str, offset: int, kind: str, facets: str, sure: float) -> Statement:
    return Statement(sentence, offset, kind, codings_in(facets), sure)


def _write_statement(one: Statement) -> Iterable[object]:
    return one.sentence, one.offset, one.kind, facets_text(one.facets), one.confidence


def facets_text(codings: Iterable[tuple[str, str]]) -> str:
    """``temper low, compassion high``, as the database and the sheets have it."""
    return ", ".join(map(" ".join, codings))


@cache
def codings_in(facets: str) -> tuple[Coding, ...]:
    return tuple(_CODINGS[words] for words in facets.split(", ") if words)


_MENTIONS = _Layout(
    "mentions", [field.name for field in fields(Mention)], Mention, lambda one: vars(one).values()
)
_STATEMENTS = _Layout(
    "statements",
    ["sentence", "offset", "kind", "facets", "confidence"],
    _read_statement,
    _write_statement,
)
_LAYOUTS = {"mentions": _MENTIONS, "adjectives": _MENTIONS, "statements": _STATEMENTS}


def stored_analyses(db: Database, person: Person, finder: Finder) -> dict[str, list[Any]]:
    """The current results for a person's texts, by each text's hash."""
    layout = _LAYOUTS[finder.field]
    rows = db.conn.execute(
        f"""SELECT text_hash, {", ".join(layout.columns)}
            FROM analyses LEFT JOIN {layout.table} ON analysis_id = id
            WHERE person_id = ? AND finder = ? AND version = ? ORDER BY offset""",
        [person.id, finder.name, finder.version(person)],
    )
    found: dict[str, list[Any]] = {}
    for text_hash, *values in rows:
        records = found.setdefault(text_hash, [])
        if values[0] is not None:
            records.append(layout.read(*values))
    return found


def store_analyses(db: Database, analyses: Iterable[Analysis]) -> None:
    """Each replaces an older version's, and those of texts that the person no longer has."""
    with db.transaction():
        for person_id, text_hash, finder, version, found in analyses:
            db.conn.execute(
                """DELETE FROM analyses WHERE person_id = ?1 AND (
                       (text_hash = ?2 AND finder = ?3)
                       OR text_hash NOT IN (SELECT text_hash FROM pages WHERE person_id = ?1))""",
                [person_id, text_hash, finder.name],
            )
            # Another process may have forgotten the person while their text was being read.
            added = db.conn.execute(
                """INSERT INTO analyses (person_id, text_hash, finder, version)
                   SELECT ?1, ?2, ?3, ?4 FROM pages
                   WHERE person_id = ?1 AND text_hash = ?2 LIMIT 1""",
                [person_id, text_hash, finder.name, version],
            )
            if added.rowcount:
                layout = _LAYOUTS[finder.field]
                db.conn.executemany(
                    f"""INSERT INTO {layout.table} (analysis_id, {", ".join(layout.columns)})
                        VALUES (?{", ?" * len(layout.columns)})""",
                    [(added.lastrowid, *layout.write(record)) for record in found],
                )
