"""Make sure that the people asked for are in the database, by a crawl if need be."""

from collections.abc import Sequence
from pathlib import Path

import typer

from crawler.corpus.database import database_path
from crawler.corpus.queries import Query
from crawler.errors import UserError
from crawler.people import Person
from profiler.database import Database
from profiler.progress import say


def gathered(
    db: Path | None, queries: Sequence[Query], *, offline: bool
) -> tuple[list[Person], bool]:
    """The people who could be found, and whether that is all. The others are reported."""
    found: dict[Query, Person] = {}
    problems: dict[Query, str] = {}
    if offline or database_path(db).exists():
        with Database(db) as database:
            for query in queries:
                try:
                    person = query.get(database) if offline else query.find(database)
                except UserError as error:
                    problems[query] = str(error)
                    continue
                if person and (offline or _has_pages(database, person)):
                    found[query] = person
    if new := [one for one in dict.fromkeys(queries) if one not in found and one not in problems]:
        from profiler.cli.crawling import crawl_at_terminal

        for query, result in zip(new, crawl_at_terminal(db, new), strict=True):
            if result.person and not result.problem:
                found[query] = result.person
                say(result.summary())
            else:
                problems[query] = result.summary()
    for problem in dict.fromkeys(problems.values()):
        say(f"Error: {problem}")
    if not found:
        raise typer.Exit(1)
    return [found[query] for query in queries if query in found], not problems


def _has_pages(db: Database, person: Person) -> bool:
    return bool(db.query("SELECT 1 FROM pages WHERE person_id = ? LIMIT 1", [person.id]))
