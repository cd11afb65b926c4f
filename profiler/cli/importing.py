"""Commands that work from what the user already has: texts, databases and stored pages."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from profiler.cli.app import DatabaseOption, JsonOption, app
from profiler.cli.crawling import StrictOption
from profiler.cli.pages import describe_usage
from profiler.progress import counted, printable, say, track

if TYPE_CHECKING:
    from crawler.importers.store import Summary

_SHOWN_FILES = 5


@app.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    names: Annotated[
        list[str] | None,
        typer.Option(
            "--name",
            metavar="NAME",
            help="Whom they are about, else each file's name. Repeat it for a shared book.",
        ),
    ] = None,
    aliases: Annotated[
        list[str] | None,
        typer.Option("--alias", "--aliases", metavar="NAME", help="Another of the person's names."),
    ] = None,
    gender: Annotated[
        str | None,
        typer.Option("--gender", metavar="GENDER", help="female, male or non-binary."),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option("--source", metavar="TEXT", help="What evidence should cite them as."),
    ] = None,
    date: Annotated[
        str | None,
        typer.Option("--date", metavar="DATE", help="When they were published: 1918, 1918-05-09."),
    ] = None,
    db: DatabaseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add texts that you already have.

    Tables (JSON Lines, CSV, workbooks) need the columns `name` and `text`, and may have `url`,
    `id`, `source`, `date`, `gender` and `aliases`. Of a text, Markdown, HTML, PDF, DOCX or EPUB
    file, only the chapters about the person are used.
    MediaWiki XML dumps and WARC files give their biographies. Any file may be compressed.
    """
    from crawler.importers.sources import read_paths
    from crawler.importers.texts import Options
    from profiler.cli.terminal import print_json
    from profiler.database import Database
    from profiler.parallel import parallel_map

    others = [alias.strip() for given in aliases or () for alias in given.split(";")]
    options = Options(None, date, parallel_map, track, source, gender, others)
    with read_paths(paths, options, names or ()) as store_in, Database(db, create=True) as database:
        try:
            summary = store_in(database)
        except KeyboardInterrupt:
            say("Stopped. Run the same command to go on.")
            raise
    if as_json:
        print_json(summary)
    else:
        _print_import(summary)
    for problem in summary.ambiguous:
        say(f"Error: {problem}")
    if summary.ambiguous or not summary.usable:
        raise typer.Exit(1)


@app.command()
def merge(
    sources: Annotated[list[Path], typer.Argument(metavar="SOURCE...", help="Other databases.")],
    db: DatabaseOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add other databases' people, pages and decisions to yours.

    People are joined as in a crawl or an import. The sources are not changed. Where two
    decisions disagree, the one that came first stays and the other is reported.
    """
    import crawler.merge
    from crawler.importers.snapshots import open_snapshots
    from profiler.cli.terminal import print_json
    from profiler.database import Database

    with open_snapshots(sources, Database) as others, Database(db, create=True) as database:
        merged = crawler.merge.merge(database, others, track=track)
    if as_json:
        print_json(merged)
        return
    people = counted(merged.new_people, "person", "people")
    print(f"Added {people} and {counted(merged.new_pages, 'page')}.")
    if merged.joined_people:
        print(f"Already here: {counted(merged.joined_people, 'person', 'people')}.")
    if merged.renewed_pages:
        print(f"Took the later fetch of {counted(merged.renewed_pages, 'page')}.")
    for conflict in merged.conflicts:
        say(f"Conflict: {conflict}")


@app.command()
def reextract(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="Everyone, by default.")
    ] = None,
    strict: StrictOption = False,
    db: DatabaseOption = None,
) -> None:
    """Extract and judge the stored web pages again, without the network."""
    from crawler import reextraction
    from crawler.corpus.people import all_people, get_person
    from profiler.database import Database
    from profiler.parallel import parallel_map

    with Database(db) as database:
        people = [get_person(database, name) for name in names] if names else all_people(database)
        read, changed = reextraction.reextract(
            database, people, strict=strict, mapper=parallel_map, track=track
        )
    print(f"Read {counted(read, 'page')} again, and {changed:,} changed.")


def _print_import(summary: "Summary") -> None:
    people = counted(summary.new_people, "new person", "new people")
    print(f"Added {counted(summary.added, 'text')} and {people}.")
    if summary.unchanged:
        print(f"Already stored: {counted(summary.unchanged, 'text')}.")
    if summary.resumed:
        print(f"Went on after the {counted(summary.resumed, 'page')} of an interrupted run.")
    for reason, count in summary.set_aside.most_common():
        print(f"Set aside {count:,}: {reason}.")
    for namesake in summary.namesakes:
        print(f"{namesake} is kept apart from another person of that name.")
    for problem in summary.misnamed:
        say(problem)
    if summary.misnamed:
        say("If it is theirs after all, run `profiler keep FILE`, or import it with --alias.")
    for usage in summary.parts:
        print(printable(describe_usage(usage)))
    if unlisted := summary.partly_used - len(summary.parts):
        print(f"Parts of {counted(unlisted, 'more text')} are left out: see `profiler pages NAME`.")
    if any(usage.chapters for usage in summary.parts):
        say("To overrule this: `profiler keep FILE --name NAME --section HEADING`, or `drop`.")
    if files := summary.passed_over:
        shown = ", ".join(files[:_SHOWN_FILES]) + (", …" if files[_SHOWN_FILES:] else "")
        say(f"Passed over {counted(len(files), 'file')} with nothing to import: {shown}")
    if not summary.usable and not (summary.ambiguous or summary.misnamed):
        say("Error: none of this can be analysed. Import biographies in English.")
