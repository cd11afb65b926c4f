"""Commands for a study of many people: `cohort`, `export` and `recode`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crawler.errors import UserError
from profiler.cli import choices
from profiler.cli.app import DatabaseOption, JsonOption, app
from profiler.cli.corpus import Corpus, on_corpus
from profiler.cli.terminal import print_json, print_paragraph, print_sections, print_table
from profiler.progress import counted, listed, printable, say
from profiler.render.output import check_outputs

if TYPE_CHECKING:
    from profiler.cohort.kappa import CoderAgreement, StatementAgreement
    from profiler.cohort.study import Cohort
    from profiler.database import Database

GroupOption = Annotated[
    str | None,
    typer.Option("--group", metavar="COLUMN", help="Compare the groups in this column."),
]
RatingOption = Annotated[
    list[str] | None,
    typer.Option("--rating", metavar="COLUMN", help="Relate the scores to this column's numbers."),
]
ControlOption = Annotated[
    list[str] | None,
    typer.Option(
        "--control",
        metavar="COLUMN",
        help="Hold this constant too, beside length, year of birth and sources.",
    ),
]


@app.command()
@on_corpus
def cohort(
    corpus: Corpus,
    names: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A names file. Its columns are kept.")
    ] = None,
    group: GroupOption = None,
    rating: RatingOption = None,
    control: ControlOption = None,
    method: choices.MethodOption = None,
    model: choices.ModelOption = None,
    lexicon: choices.LexiconOption = None,
    reader: choices.ReaderOption = "shipped",
    as_json: JsonOption = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a report, and its figures beside it.")
    ] = None,
) -> None:
    """Study a file's people, or everyone: associations, coverage and reliability."""
    from profiler.analysis.lexicons import read_lexicon
    from profiler.cohort.findings import findings
    from profiler.cohort.report import write_cohort
    from profiler.cohort.tables import sections

    check_outputs([html], [names, lexicon, model])
    with _studied(
        corpus,
        names,
        group=group,
        ratings=rating or (),
        controls=control or (),
        model=choices.model_of(method, model),
        lexicon=read_lexicon(lexicon),
        reader=choices.reader_of(reader),
    ) as (_, found):
        if html:
            _say_written(write_cohort(found, html))
        if as_json:
            results = {"left_out": found.left_out, "associations": found.associations}
            print_json(
                vars(found.measurement) | results | {"findings": findings(found.associations)}
            )
            return
        if not html:
            # A terminal shows the end, so the associations come last.
            print_sections(sorted(sections(found), key=lambda one: one.heading == "Associations"))
            print()
        _print_conclusion(found)


@app.command()
@on_corpus
def export(
    corpus: Corpus,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    names: choices.NamesOption = None,
    group: GroupOption = None,
    rating: RatingOption = None,
    control: ControlOption = None,
    sample: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, help="Also draw N sentences and N mentions to code blind."
        ),
    ] = 0,
    seed: Annotated[int, typer.Option(metavar="N", help="Of the sample.")] = 0,
    method: choices.MethodOption = None,
    model: choices.ModelOption = None,
    lexicon: choices.LexiconOption = None,
    reader: choices.ReaderOption = "shipped",
) -> None:
    """Write a cohort's report, scores, associations, sentences, sources and methods text."""
    from profiler.analysis.lexicons import read_lexicon
    from profiler.cohort import exporting

    check_outputs([out / name for name in exporting.FILES], [names, lexicon, model])
    with _studied(
        corpus,
        names,
        group=group,
        ratings=rating or (),
        controls=control or (),
        model=choices.model_of(method, model),
        lexicon=read_lexicon(lexicon),
        reader=choices.reader_of(reader),
    ) as (database, found):
        _say_written(exporting.export(database, found, out, sample=sample, seed=seed))
        _print_conclusion(found)


@app.command()
def recode(
    sheet: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="statements.csv, mentions.csv or a sample, coded."),
    ],
    lexicon: choices.LexiconOption = None,
    reader: choices.ReaderOption = "shipped",
    as_json: JsonOption = False,
    db: DatabaseOption = None,
) -> None:
    """Keep your corrections of statements or mentions, and show how far you and we agree."""
    from profiler.analysis.lexicons import read_lexicon
    from profiler.cohort import recoding
    from profiler.cohort.kappa import StatementAgreement
    from profiler.database import Database

    with Database(db) as database:
        found = recoding.recode(
            database, sheet, lexicon=read_lexicon(lexicon), reader=choices.reader_of(reader)
        )
    if as_json:
        print_json(found)
        return
    print(f"Coded rows: {found.coded:,}, of which {found.disagreements:,} differ from the product.")
    if isinstance(found, StatementAgreement):
        _print_statement_agreement(found)
    else:
        _print_mention_agreement(found)


@contextmanager
def _studied(
    corpus: Corpus, names: Path | None, **options: Any
) -> "Iterator[tuple[Database, Cohort]]":
    """A block that fails takes the file's columns back. People who are missing fail it later."""
    from profiler.cohort.columns import columns_added
    from profiler.cohort.study import study_cohort

    with corpus.opened() as database, ExitStack() as stack:
        people, absent = (
            stack.enter_context(columns_added(database, names)) if names else (None, [])
        )
        for one in absent:
            say(f"Left out: {one.message}")
        found = study_cohort(database, people, selection=corpus.selection, absent=absent, **options)
        yield database, found
    if not found.measurement.scored:
        raise UserError(f"Nobody was scored: {found.members[0].profile.reason}.")
    if absent:
        raise UserError(
            f"The results lack {counted(len(absent), 'person', 'people')} of {names}. Crawl or "
            "import them, or correct the file."
        )


def _say_written(paths: list[Path]) -> None:
    files = [path.name for path in paths if path.suffix not in (".pdf", ".svg")]
    if figures := sum(path.suffix == ".pdf" for path in paths):
        files.append(f"{counted(figures, 'figure')} as PDF and SVG")
    folder = paths[0].parent
    say(f"Wrote {listed(files)}{'' if folder == Path() else f' in {folder}'}.")


def _print_conclusion(found: "Cohort") -> None:
    from profiler.cohort.findings import findings
    from profiler.cohort.methods import overview
    from profiler.traits import CAVEAT

    for paragraph in [overview(found), *findings(found.associations)]:
        print_paragraph(printable(paragraph))
        print()
    print_paragraph(CAVEAT)


def _print_statement_agreement(found: "StatementAgreement") -> None:
    print(
        f"You changed {found.changed:,}, struck out {found.struck_out:,} and added {found.added:,}."
    )
    if found.blind:
        print(f"Precision: {found.precision:.2f}")
        print(f"Recall: {found.recall:.2f}")
        print(f"F1: {found.f1:.2f}")
        print(f"Cohen's kappa on whether it is a statement: {found.kappa:.2f}")
        print(f"A right trait and pole, where you both found one: {found.right_pole:.0%}")


def _print_mention_agreement(found: "CoderAgreement") -> None:
    print(f"Agreement: {found.agreement:.0%}")
    print(f"Cohen's kappa: {found.kappa:.2f}")
    print(f"Cohen's kappa on whether it describes the person: {found.kappa_describes:.2f}")
    rows = [[ours, *map(str, theirs.values())] for ours, theirs in found.confusion.items()]
    print_table(["Product ↓ you →", *found.confusion], rows, "Counts")
