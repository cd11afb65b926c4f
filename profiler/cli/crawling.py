"""Commands that gather pages from the web, and clean what was gathered."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from profiler.cli.app import DatabaseOption, JsonOption, app
from profiler.cli.questions import choose, with_contact
from profiler.cli.terminal import print_json, print_table
from profiler.progress import printable, say, track

if TYPE_CHECKING:
    from crawler.corpus.decisions import Decision
    from crawler.corpus.queries import Query
    from crawler.web.plan import Plan
    from crawler.web.results import CrawlResult

StrictOption = Annotated[
    bool, typer.Option("--strict", help='The paper\'s filter: meta tags must say "biograph".')
]
NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="A name or a Wikidata id.")]
UrlArgument = Annotated[str, typer.Argument(metavar="URL")]
OwnerOption = Annotated[
    str | None, typer.Option("--name", metavar="NAME", help="Whose page, if several have it.")
]
UndoOption = Annotated[bool, typer.Option("--undo", help="Go back to the verdict.")]


@app.command()
def crawl(
    people: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME...", help="Names, Wikipedia addresses or Wikidata ids."),
    ] = None,
    names: Annotated[
        Path | None,
        typer.Option("--names", metavar="FILE", help="A list of names, or a table with `name`."),
    ] = None,
    urls: Annotated[
        list[str] | None, typer.Option("--url", metavar="URL", help="Another page to use.")
    ] = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Check fresh pages too.")] = False,
    strict: StrictOption = False,
    max_sources: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Follow at most N links a person. 12 by default."),
    ] = None,
    web: Annotated[
        bool | None,
        typer.Option(help="Follow links to other sites. By default, unless a mirror is set."),
    ] = None,
    delay: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Between requests to one site.")
    ] = None,
    shard: Annotated[
        str, typer.Option(metavar="K/N", help="Crawl part K of the list, at 1/N of the rate.")
    ] = "1/1",
    db: DatabaseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find people's biographies on the web, and store them."""
    from crawler.corpus.queries import read_names
    from crawler.web.plan import Plan, parse_shard
    from crawler.web.results import closing_words

    queries: list[str | Query] = [*(people or []), *(read_names(names) if names else [])]
    choices: dict[str, Any] = {"refresh": refresh, "strict": strict, "web": web, "delay": delay}
    if max_sources is not None:
        choices["max_sources"] = max_sources
    plan = with_contact(Plan.of(db, queries, urls or [], shard=parse_shard(shard), **choices))
    results = _carry_out(plan, choosing=names is None)
    for result in results:
        if as_json:
            print_json(_record(result))
        elif not result.problem:
            print(printable(result.summary()))
        if result.problem:
            say(result.summary())
    say(closing_words(results, plan.contact))
    if results and all(result.problem for result in results):
        raise typer.Exit(1)


def crawl_at_terminal(
    db_path: str | Path | None, names: "Sequence[str | Query]", urls: Sequence[str] = ()
) -> "list[CrawlResult]":
    """Crawl with questions and progress on standard error. The caller reports the results."""
    from crawler.web.plan import Plan

    return _carry_out(with_contact(Plan.of(db_path, names, urls)), choosing=True)


@app.command()
def inspect(
    target: Annotated[str, typer.Argument(metavar="FILE|URL")],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="Whose biography it should be.")
    ] = None,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="Where a saved page came from.")
    ] = None,
    strict: StrictOption = False,
    db: DatabaseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a page's verdict and its text, without storing it."""
    from crawler.web.inspection import inspect_page, person_to_ask_about

    if "://" in target:
        from crawler.web.plan import Plan

        with_contact(Plan.of(db, [], [target]))
    page = inspect_page(target, person_to_ask_about(db, name), url, strict=strict)
    if as_json:
        keys = ["biography", "reason", "text", "title", "url", "dated", "revision", "licence"]
        print_json({key: getattr(page, key) for key in keys})
    else:
        verdict = "A biography" if page.biography else "Not a biography"
        print(printable(f"{verdict}{f' of {name}' if name else ''}: {page.reason}.\n\n{page.text}"))


@app.command()
def pages(name: NameArgument, db: DatabaseOption = None, as_json: JsonOption = False) -> None:
    """List a person's pages, and why each is kept or dropped."""
    from crawler.corpus.decisions import unfetched, why
    from crawler.corpus.pages import pages_of
    from crawler.corpus.people import get_person
    from profiler.database import Database

    with Database(db) as database:
        person = get_person(database, name)
        stored = sorted(pages_of(database, person, kept_only=False), key=lambda page: not page.kept)
        reasons = [why(database, page) for page in stored]
        missing = unfetched(database, person)
    keys = ["url", "kept", "biography", "decision", "words", "source", "title"]
    keys += ["dated", "fetched_at"]
    if as_json:
        for page, reason in zip(stored, reasons, strict=True):
            identity = {"name": person.name, "id": person.wikidata_id}
            print_json(identity | {key: getattr(page, key) for key in keys} | {"reason": reason})
        return
    rows = [
        ["kept" if page.kept else "dropped", f"{page.words:,}", page.url, reason]
        for page, reason in zip(stored, reasons, strict=True)
    ]
    rows += [["not fetched", "", url, reason] for url, reason in missing]
    title = ", ".join(filter(None, [person.name, person.wikidata_id, person.description]))
    print_table(["Page", "Words", "Address", "Why"], rows, title)


@app.command()
def keep(
    url: UrlArgument, name: OwnerOption = None, undo: UndoOption = False, db: DatabaseOption = None
) -> None:
    """Use a page whatever its verdict, now and after any new crawl."""
    _decide(db, url, None if undo else "keep", name)


@app.command()
def drop(
    url: UrlArgument, name: OwnerOption = None, undo: UndoOption = False, db: DatabaseOption = None
) -> None:
    """Leave a page out whatever its verdict, now and after any new crawl."""
    _decide(db, url, None if undo else "drop", name)


@app.command()
def forget(name: NameArgument, db: DatabaseOption = None) -> None:
    """Remove a person, their pages and all that was derived from them."""
    from crawler.corpus import cleaning
    from crawler.corpus.people import get_person
    from profiler.database import Database

    with Database(db) as database:
        person = get_person(database, name)
        cleaning.forget(database, person)
    say(f"Nothing of {person.name} is left in {database.path}.")


def _decide(db: Path | None, url: str, decision: "Decision | None", name: str | None) -> None:
    from crawler.corpus.decisions import decide
    from crawler.corpus.people import get_person
    from profiler.database import Database

    with Database(db) as database:
        person = get_person(database, name) if name else None
        for owner, page in decide(database, url, decision, person):
            say(f"{page.url} is {'kept' if page.kept else 'dropped'} for {owner.name}.")


def _carry_out(plan: "Plan", *, choosing: bool) -> "list[CrawlResult]":
    from crawler.corpus.queries import Query
    from crawler.crawl import results_of

    total = sum(map(plan.includes, plan.queries))
    results = plan.in_order(track(results_of(plan), "Crawling", total))
    for at, result in enumerate(results):
        if choosing and (url := choose(result)):
            urls = plan.urls if len(plan.queries) == 1 else ()
            (chosen,) = results_of(replace(plan, queries=(Query(url),), urls=urls, shard=(1, 1)))
            results[at] = replace(chosen, query=result.query)
    return results


def _record(result: "CrawlResult") -> dict[str, object]:
    person = result.person
    keys = ["query", "problem", "candidates", "kept", "dropped", "words", "fetched", "notes"]
    identity = {"name": person and person.name, "id": person and person.wikidata_id}
    return identity | {key: getattr(result, key) for key in keys}
