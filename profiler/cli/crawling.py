"""Commands that gather pages from the web."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from profiler.cli.app import DatabaseOption, JsonOption, app
from profiler.cli.questions import choose, with_contact
from profiler.cli.terminal import print_json
from profiler.progress import printable, say, track

if TYPE_CHECKING:
    from crawler.corpus.queries import Query
    from crawler.web.plan import Plan
    from crawler.web.results import CrawlResult

StrictOption = Annotated[
    bool, typer.Option("--strict", help='The paper\'s filter: meta tags must say "biograph".')
]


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
        typer.Option(metavar="N", min=0, help="Follow at most N links a person. 20 by default."),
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
    db_path: str | Path | None, names: "Sequence[str | Query]", *, retry: bool = False
) -> "list[CrawlResult]":
    """Crawl with questions and progress on standard error. The caller reports the results."""
    from crawler.web.plan import Plan

    return _carry_out(with_contact(Plan.of(db_path, names, retry=retry)), choosing=not retry)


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


def _carry_out(plan: "Plan", *, choosing: bool) -> "list[CrawlResult]":
    from crawler.corpus.queries import Query
    from crawler.crawl import results_of

    total = sum(map(plan.includes, plan.queries))
    results = results_of(plan, lambda people: track(people, "Crawling", total))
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
    return identity | {key: getattr(result, key) for key in [*keys, "sources"]}
