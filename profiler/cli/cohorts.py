"""Commands for a study of many people: `cohort`, `export` and `recode`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from profiler.cli import choices
from profiler.cli.app import DatabaseOption, JsonOption, app
from profiler.cli.corpus import Corpus, on_corpus
from profiler.cli.terminal import print_json, print_paragraph, print_sections, print_table
from profiler.progress import say
from profiler.render.output import check_outputs

if TYPE_CHECKING:
    from crawler.people import Person
    from profiler.database import Database


@app.command()
@on_corpus
def cohort(
    corpus: Corpus,
    names: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A names file. Its columns are kept.")
    ] = None,
    group: choices.GroupOption = None,
    rating: choices.RatingOption = None,
    method: choices.MethodOption = None,
    model: choices.ModelOption = None,
    lexicon: choices.LexiconOption = None,
    reader: choices.ReaderOption = "shipped",
    as_json: JsonOption = False,
) -> None:
    """Show the coverage and reliability of a file's people, or of everyone."""
    from profiler.analysis.lexicons import read_lexicon
    from profiler.cohort.study import study_cohort
    from profiler.cohort.tables import sections
    from profiler.traits import CAVEAT

    chosen, markers = choices.model_of(method, model), read_lexicon(lexicon)
    with corpus.opened() as database:
        people = _people_in(database, names)
        found = study_cohort(
            database,
            people,
            group=group,
            ratings=rating or (),
            model=chosen,
            lexicon=markers,
            reader=choices.reader_of(reader),
            selection=corpus.selection,
        )
    if as_json:
        print_json(found.measurement)
    else:
        print_sections(sections(found.measurement))
        print_paragraph(CAVEAT)


@app.command()
@on_corpus
def export(
    corpus: Corpus,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    names: choices.NamesOption = None,
    sample: Annotated[
        int, typer.Option(metavar="N", min=0, help="Also write N random mentions to code blind.")
    ] = 0,
    seed: Annotated[int, typer.Option(metavar="N", help="Of the sample.")] = 0,
    group: choices.GroupOption = None,
    rating: choices.RatingOption = None,
    method: choices.MethodOption = None,
    model: choices.ModelOption = None,
    lexicon: choices.LexiconOption = None,
    reader: choices.ReaderOption = "shipped",
) -> None:
    """Write a cohort's scores, mentions, sources and methods text."""
    from profiler.analysis.lexicons import read_lexicon
    from profiler.cohort import exporting
    from profiler.cohort.study import study_cohort
    from profiler.cohort.tables import ranking_advice

    chosen, markers = choices.model_of(method, model), read_lexicon(lexicon)
    check_outputs([out / name for name in exporting.FILES], [names, lexicon, model])
    with corpus.opened() as database:
        people = _people_in(database, names)
        found = study_cohort(
            database,
            people,
            group=group,
            ratings=rating or (),
            model=chosen,
            lexicon=markers,
            reader=choices.reader_of(reader),
            selection=corpus.selection,
        )
        written = exporting.export(database, found, out, sample=sample, seed=seed)
    say(f"Wrote {', '.join(path.name for path in written)} in {out}.")
    print_paragraph(ranking_advice(found.measurement))


@app.command()
def recode(
    sheet: Annotated[
        Path, typer.Argument(metavar="FILE", help="mentions.csv or sample.csv, coded.")
    ],
    lexicon: choices.LexiconOption = None,
    as_json: JsonOption = False,
    db: DatabaseOption = None,
) -> None:
    """Keep your corrections of the `about` column, and show how far you and the product agree."""
    from profiler.analysis.lexicons import read_lexicon
    from profiler.cohort import recoding
    from profiler.database import Database

    with Database(db) as database:
        found = recoding.recode(database, sheet, lexicon=read_lexicon(lexicon))
    if as_json:
        print_json(found)
        return
    print(f"Coded rows: {found.coded:,}, of which {found.disagreements:,} differ from the product.")
    print(f"Agreement: {found.agreement:.0%}")
    print(f"Cohen's kappa: {found.kappa:.2f}")
    print(f"Cohen's kappa on whether it describes the person: {found.kappa_describes:.2f}")
    rows = [[ours, *map(str, theirs.values())] for ours, theirs in found.confusion.items()]
    print_table(["Product ↓ you →", *found.confusion], rows, "Counts")


def _people_in(database: "Database", names: Path | None) -> "list[Person] | None":
    from profiler.cohort.columns import add_columns

    people, problems = add_columns(database, names) if names else (None, [])
    for problem in problems:
        say(f"Left out: {problem}")
    return people
