"""Commands that show a person's pages, and overrule what was decided of them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from profiler.cli.app import DatabaseOption, JsonOption, app
from profiler.cli.terminal import print_json, print_table
from profiler.progress import say

if TYPE_CHECKING:
    from crawler.corpus.decisions import Decision, Usage

_SHOWN = 12

NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="A name or a Wikidata id.")]
UrlArgument = Annotated[str, typer.Argument(metavar="URL")]
OwnerOption = Annotated[
    str | None, typer.Option("--name", metavar="NAME", help="Whose page, if several have it.")
]
SectionOption = Annotated[
    list[str] | None,
    typer.Option("--section", metavar="HEADING", help="Only the text under this heading."),
]
UndoOption = Annotated[bool, typer.Option("--undo", help="Go back to the verdict.")]


@app.command()
def pages(
    name: NameArgument,
    sections: Annotated[
        bool, typer.Option("--sections", help="List their sections, and what is used of each.")
    ] = False,
    db: DatabaseOption = None,
    as_json: JsonOption = False,
) -> None:
    """List a person's pages, what is used of each, and why the rest is not."""
    from crawler.corpus.decisions import sections_of, usage_of, why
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
    keys += ["dated", "fetched_at", "attributes"]
    rows = []
    for page, reason in zip(stored, reasons, strict=True):
        usage = usage_of(person, page)
        words, left_out = (usage.used_words, usage.left_out) if page.kept else (page.words, {})
        parts = sections_of(page) if sections else []
        if as_json:
            record = {"name": person.name, "id": person.wikidata_id}
            print_json(
                record
                | {key: getattr(page, key) for key in keys}
                | {"words": words, "reason": reason, "left_out": left_out}
                | ({"sections": [part._asdict() for part in parts]} if sections else {})
            )
        # A table's rows have addresses that say little, but the user may have named their sources.
        address = page.url if page.source in page.url else f"{page.url} ({page.source})"
        rows.append(["kept" if page.kept else "dropped", f"{words:,}", address, reason])
        rows += [
            [
                "  used" if page.kept and not part.reason else "  left out",
                f"{part.words:,}",
                f"  {part.heading}",
                part.reason,
            ]
            for part in parts
        ]
        if not sections:
            rows += [["  left out", f"{count:,}", "", cause] for cause, count in left_out.items()]
    if not as_json:
        rows += [["not fetched", "", link.url, link.reason] for link in missing]
        title = ", ".join(filter(None, [person.name, person.wikidata_id, person.description]))
        print_table(["Page", "Words", "Address", "Why"], rows, title)


@app.command()
def keep(
    url: UrlArgument,
    name: OwnerOption = None,
    sections: SectionOption = None,
    undo: UndoOption = False,
    db: DatabaseOption = None,
) -> None:
    """Use all of a page's prose whatever its verdict, now and after any new crawl."""
    _decide(db, url, None if undo else "keep", name, sections or [])


@app.command()
def drop(
    url: UrlArgument,
    name: OwnerOption = None,
    sections: SectionOption = None,
    undo: UndoOption = False,
    db: DatabaseOption = None,
) -> None:
    """Leave a page out whatever its verdict, now and after any new crawl."""
    _decide(db, url, None if undo else "drop", name, sections or [])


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


def describe_usage(usage: "Usage") -> str:
    lines = [
        f"{usage.url}: {usage.used_words:,} of its {usage.words:,} words are used for {usage.name}."
    ]
    if usage.chapters:
        lines.append(f"  Taken: {_first_few(usage.chapters, '; ')}")
    left_out = [f"{reason} ({count:,})" for reason, count in usage.left_out.items()]
    return "\n".join([*lines, f"  Left out: {_first_few(left_out, ', ')}"])


def _first_few(items: list[str], joint: str) -> str:
    rest = f" and {len(items) - _SHOWN} more" if len(items) > _SHOWN else ""
    return joint.join(items[:_SHOWN]) + rest


def _decide(
    db: Path | None, url: str, decision: "Decision | None", name: str | None, sections: list[str]
) -> None:
    from crawler.corpus.decisions import decide, usage_of
    from crawler.corpus.people import get_person
    from profiler.database import Database

    with Database(db) as database:
        person = get_person(database, name) if name else None
        for owner, page in decide(database, url, decision, person, sections):
            if page.kept and page.unused:
                say(describe_usage(usage_of(owner, page)))
            else:
                say(f"{page.url} is {'kept' if page.kept else 'dropped'} for {owner.name}.")
