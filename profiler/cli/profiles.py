"""The `score` command, and the forms in which it shows profiles."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crawler.errors import UserError
from profiler.cli import choices
from profiler.cli.app import JsonOption, app
from profiler.cli.corpus import Corpus, on_corpus
from profiler.cli.people import OfflineOption, find_or_crawl
from profiler.cli.terminal import print_json, print_paragraph
from profiler.progress import printable, say
from profiler.render.output import check_outputs, dump_csv

if TYPE_CHECKING:
    from profiler.models.model import Model
    from profiler.profiles.records import Profile


@app.command()
@on_corpus
def score(
    corpus: Corpus,
    people: choices.NamesArgument = None,
    everyone: choices.AllOption = False,
    names: choices.NamesOption = None,
    name: choices.SubjectOption = "",
    method: choices.MethodOption = None,
    model: choices.ModelOption = None,
    lexicon: choices.LexiconOption = None,
    reader: choices.ReaderOption = "shipped",
    offline: OfflineOption = False,
    as_json: JsonOption = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print one row a person.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Write a page, or a folder of pages.")
    ] = None,
) -> None:
    """Show people's Big Five profiles, crawling those who are new."""
    from profiler.analysis.lexicons import read_lexicon
    from profiler.profiles import scoring

    if as_json and as_csv:
        raise UserError("Choose one of --json and --csv.")
    check_outputs(
        [html / "index.html" if html and html.is_dir() else html], [names, lexicon, model]
    )
    asked = choices.people_asked(people, names, everyone, corpus)
    chosen, markers = choices.model_of(method, model), read_lexicon(lexicon)
    finder = choices.reader_of(reader)
    form = "json" if as_json else "csv" if as_csv else ""
    if people == choices.STANDARD_INPUT and not names:
        profile = scoring.score_text(
            choices.piped_text(corpus), name, model=chosen, lexicon=markers, reader=finder
        )
        _show_profiles([profile], chosen, finder.name, form, html, single=True)
        # A short text has no verdicts, but it has its reading.
        if not profile.reading:
            raise UserError(f"The text was not scored: {profile.reason}.")
        return
    found, complete = find_or_crawl(corpus.db, asked, offline=offline)
    with corpus.opened() as database:
        profiles = scoring.score(
            database,
            found,
            model=chosen,
            lexicon=markers,
            reader=finder,
            selection=corpus.selection,
        )
        reasons: Counter[str | None] = Counter()
        _show_profiles(
            _noting(profiles, reasons),
            chosen,
            finder.name,
            form,
            html,
            single=len(asked or []) == 1,
        )
    if None not in reasons:
        commonest = "".join(f": {reason}" for reason, _ in reasons.most_common(1))
        raise UserError(f"Nobody was scored{commonest}.")
    if unscored := reasons.total() - reasons[None]:
        commonest = max(filter(None, reasons), key=reasons.__getitem__)
        say(f"{unscored:,} of {reasons.total():,} got no scores. For example: {commonest}.")
    raise typer.Exit(0 if complete else 1)


def _noting(profiles: "Iterable[Profile]", reasons: Counter[str | None]) -> "Iterator[Profile]":
    for profile in profiles:
        reasons[profile.reason] += 1
        yield profile


def _show_profiles(
    profiles: "Iterable[Profile]",
    model: "Model",
    reader: str,
    form: str,
    html: Path | None,
    *,
    single: bool,
) -> None:
    from profiler.profiles.wording import read_by, trust
    from profiler.traits import CAVEAT

    # Many profiles on a page need not scroll past in the terminal too.
    printed = _printed(profiles, model, form) if form or single or not html else iter(profiles)
    only = next(printed) if single else None
    if html:
        from profiler.profiles.report import write_profile, write_profiles

        if only and html.suffix and not html.is_dir():
            write_profile(only, model, html)
        else:
            write_profiles([only] if only else printed, model, html)
        say(f"Wrote {html}.")
    for _ in printed:
        pass
    if form:
        say(CAVEAT)
    else:
        print_paragraph(printable(f"{CAVEAT} {trust(model, only)} {read_by(model, reader)}"))


def _printed(profiles: "Iterable[Profile]", model: "Model", form: str) -> "Iterator[Profile]":
    from profiler.cli.profile_text import print_profile
    from profiler.profiles.rows import profile_columns, profile_row

    columns = profile_columns(model.traits)
    if form == "csv":
        dump_csv(sys.stdout, [columns])
    for profile in profiles:
        if form == "csv":
            dump_csv(sys.stdout, [map(profile_row(profile).get, columns)])
        elif form:
            print_json(profile)
        else:
            print_profile(profile, model)
        yield profile
