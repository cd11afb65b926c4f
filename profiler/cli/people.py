"""The people whom a command is asked about: those who are stored, and those to crawl first."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from crawler.corpus.database import database_path
from crawler.corpus.queries import Query
from crawler.errors import UserError
from crawler.people import Person
from profiler.database import Database
from profiler.progress import say


def _go_offline(context: typer.Context, offline: bool) -> bool:
    """The variable reaches whatever could make a request, in worker processes too."""
    if offline and "PROFILER_OFFLINE" not in os.environ:
        os.environ["PROFILER_OFFLINE"] = "1"
        context.call_on_close(lambda: os.environ.pop("PROFILER_OFFLINE"))
    return offline or bool(os.environ.get("PROFILER_OFFLINE"))


OfflineOption = Annotated[
    bool, typer.Option("--offline", callback=_go_offline, help="Make no request of any kind.")
]


def find_or_crawl(
    db: Path | None, queries: Sequence[Query] | None, *, offline: bool
) -> tuple[list[Person] | None, bool]:
    """The people who could be found, and whether that is all. The others are reported.

    None stands for everyone who is stored.
    """
    if queries is None:
        if not offline:
            _retry(db, None)
        return None, True
    found, problems = _stored(db, queries, offline=offline)
    if found and not offline:
        completed = _retry(db, {person.id for person in found.values()})
        found = {query: completed.get(person.id, person) for query, person in found.items()}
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


def _stored(
    db: Path | None, queries: Sequence[Query], *, offline: bool
) -> tuple[dict[Query, Person], dict[Query, str]]:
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
    return found, problems


def _has_pages(db: Database, person: Person) -> bool:
    return bool(db.query("SELECT 1 FROM pages WHERE person_id = ? LIMIT 1", [person.id]))


def _retry(db: Path | None, rows: set[int] | None) -> dict[int, Person]:
    """Fetch what failed for a passing reason, and return those people as they now are."""
    from crawler.web.frontier import retries

    with Database(db) as database:
        due = {row: what for row, what in retries(database).items() if rows is None or row in rows}
    if not due:
        return {}
    from crawler.web.plan import Plan
    from profiler.cli.crawling import crawl_at_terminal

    plan = Plan()
    names = {row: name for row, (name, links) in due.items() if any(map(plan.may_follow, links))}
    if not names:
        return {}
    say("Trying again for sources that failed. --offline skips this.")
    completed = {}
    for row, result in zip(
        names, crawl_at_terminal(db, [*names.values()], retry=True), strict=True
    ):
        if result.person and result.person.id == row:
            completed[row] = result.person
        if result.fetched:
            say(result.summary())
    return completed
