"""Commands that show a person's pages, and overrule what was decided of them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from profiler.cli.app import DatabaseOption, JsonOption, app
from profiler.cli.terminal import print_json, print_table
from profiler.progress import say

if TYPE_CHECKING:
    from crawler.corpus.decisions import Decision

NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="A name or a Wikidata id.")]
UrlArgument = Annotated[str, typer.Argument(metavar="URL")]
OwnerOption = Annotated[
    str | None, typer.Option("--name", metavar="NAME", help="Whose page, if several have it.")
]
UndoOption = Annotated[bool, typer.Option("--undo", help="Go back to the verdict.")]


@app.command()
def pages(name: NameArgument, db: DatabaseOption = None, as_json: JsonOption = False) -> None:
    """List a person's pages, and why each is kept or dropped."""
    from crawler.corpus.decisions import why
    from crawler.corpus.pages import pages_of
    from crawler.corpus.people import get_person
    from crawler.web.results import unfetched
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
    rows += [["not fetched", "", link.url, link.reason] for link in missing]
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
    from crawler.corpus import decisions
    from crawler.corpus.people import get_person
    from profiler.database import Database

    with Database(db) as database:
        person = get_person(database, name)
        decisions.forget(database, person)
    say(f"Nothing of {person.name} is left in {database.path}.")


def _decide(db: Path | None, url: str, decision: "Decision | None", name: str | None) -> None:
    from crawler.corpus.decisions import decide
    from crawler.corpus.people import get_person
    from profiler.database import Database

    with Database(db) as database:
        person = get_person(database, name) if name else None
        for owner, page in decide(database, url, decision, person):
            say(f"{page.url} is {'kept' if page.kept else 'dropped'} for {owner.name}.")
