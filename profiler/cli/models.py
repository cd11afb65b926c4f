"""Commands that make and test models of biographies: `matrix`, `train` and `evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from profiler.cli import choices
from profiler.cli.app import JsonOption, app
from profiler.cli.corpus import Corpus, on_corpus
from profiler.cli.terminal import print_json, print_paragraph, print_sections
from profiler.progress import say
from profiler.render.output import check_outputs, write_csv


@app.command()
@on_corpus
def matrix(
    corpus: Corpus,
    trait: Annotated[str, typer.Argument(metavar="TRAIT")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The CSV file to write.")],
) -> None:
    """Write the paper's matrix: a row for each person, and a 0/1 column for each marker."""
    from profiler.models import matrix
    from profiler.models.paper import paper_markers
    from profiler.traits import trait_named

    columns = ["name", *paper_markers(trait_named(trait))]
    with corpus.opened() as database:
        rows = matrix.matrix(database, trait, selection=corpus.selection)
        write_csv(out, columns, (row.values() for row in rows))
    say(f"Wrote {out}, with {len(columns) - 1} markers.")


@app.command()
@on_corpus
def train(
    corpus: Corpus,
    labels: choices.LabelsArgument,
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The model file to write.")],
    method: choices.MethodOption = None,
    protect: choices.ProtectOption = True,
    lexicon: choices.LexiconOption = None,
    reader: choices.ReaderOption = "shipped",
) -> None:
    """Train a model on your own labels."""
    from profiler.analysis.lexicons import read_lexicon
    from profiler.models.methods import DEFAULT_LEARNER
    from profiler.profiles.wording import trust
    from profiler.training import train as training

    check_outputs([out], [labels, lexicon])
    with corpus.opened() as database:
        model = training.train(
            database,
            labels,
            method or DEFAULT_LEARNER,
            protect=protect,
            lexicon=read_lexicon(lexicon),
            reader=choices.reader_of(reader),
            selection=corpus.selection,
        )
    model.save(out)
    print_paragraph(trust(model))
    say(f"Wrote {out}.")


@app.command()
@on_corpus
def evaluate(
    corpus: Corpus,
    labels: choices.LabelsArgument,
    method: choices.MethodOption = None,
    model: choices.ModelOption = None,
    repeats: Annotated[
        int, typer.Option(metavar="N", min=1, max=100, help="Of the 10-fold cross-validation.")
    ] = 10,
    revisions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Other versions (name, text), for stability."),
    ] = None,
    protect: choices.ProtectOption = True,
    lexicon: choices.LexiconOption = None,
    reader: choices.ReaderOption = "shipped",
    as_json: JsonOption = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report.")] = None,
) -> None:
    """Measure a method by cross-validation, or test a model, beside the baselines."""
    from profiler.analysis.lexicons import read_lexicon
    from profiler.models.methods import DEFAULT_LEARNER
    from profiler.training import evaluate
    from profiler.training.tables import introduction, sections

    check_outputs([html], [labels, lexicon, model, revisions])
    tested = choices.model_of(method, model) if model else method or DEFAULT_LEARNER
    with corpus.opened() as database:
        found = evaluate.evaluate(
            database,
            labels,
            tested,
            repeats=repeats,
            protect=protect,
            revisions=revisions,
            lexicon=read_lexicon(lexicon),
            reader=choices.reader_of(reader),
            selection=corpus.selection,
        )
    if as_json:
        print_json(found)
    else:
        print_paragraph(introduction(found))
        print_sections(sections(found))
    if html:
        from profiler.training.report import write_evaluation

        write_evaluation(found, html)
        say(f"Wrote {html}.")
