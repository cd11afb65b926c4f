"""Commands that predict authors' outcomes, and judge the predictions."""

from pathlib import Path
from typing import Annotated

import typer

from profiler.cli.app import JsonOption, SchedulerOption, study
from profiler.cli.correlations import Authors, Messages
from profiler.cli.terminal import plain, print_json, print_paragraph, print_table
from profiler.progress import counted, printable, say
from profiler.render.output import check_outputs

Model = Annotated[Path, typer.Argument(help="A model from `profiler study fit`.")]


@study.command()
def fit(
    messages: Messages,
    authors: Authors,
    outcome: Annotated[list[str], typer.Option(metavar="COL", help="What to predict. Repeatable.")],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="Where to save the model.")],
    method: Annotated[
        str | None,
        typer.Option(metavar="M", help="auto (default), ridge, word-distance or char-cnn."),
    ] = None,
    protect: Annotated[
        str | None,
        typer.Option(metavar="COL", help="Keep this attribute from swaying predictions."),
    ] = None,
    categorical: Annotated[
        list[str] | None, typer.Option(metavar="COL", help="Its numbers stand for classes.")
    ] = None,
    min_words: Annotated[int, typer.Option(min=0, help="Leave out authors with fewer.")] = 1,
    folds: Annotated[
        int | None, typer.Option(min=0, help="For the held-out figures (5). 0 skips them.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Else beside the model, as .report.html.")
    ] = None,
    words: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="K",
            help="ridge: an L1 model of K words. word-distance: how many to select (1000).",
        ),
    ] = None,
    vocabulary: Annotated[
        int | None, typer.Option(min=1, help="ridge: the most words (40000).")
    ] = None,
    min_authors: Annotated[
        int | None, typer.Option(min=1, help="ridge: a word's fewest users (10).")
    ] = None,
    max_share: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="ridge: a word's largest share of users (0.6)."),
    ] = None,
    depth: Annotated[int | None, typer.Option(help="char-cnn: 9, 17, 29 or 49 layers (9).")] = None,
    filters: Annotated[
        int | None, typer.Option(min=1, max=256, help="char-cnn: filters in the first layer (16).")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="char-cnn: passes (2).")] = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn to predict outcomes from text, and test it on held-out authors."""
    from profiler.parallel import use_scheduler
    from profiler.study.prediction import fitting
    from profiler.study.prediction.report import write_fit
    from profiler.study.prediction.tables import fit_tables, vocabulary_sentence

    report = report or out.with_name(f"{out.stem}.report.html")
    check_outputs([out, report], [messages, authors])
    settings = {
        "words": words,
        "vocabulary": vocabulary,
        "min_authors": min_authors,
        "max_share": max_share,
        "depth": depth,
        "filters": filters,
        "epochs": epochs,
    }
    with use_scheduler(scheduler):
        found = fitting.fit(
            messages,
            authors,
            outcome,
            (method or ("ridge" if words else "auto")).lower(),
            protect=protect,
            categorical=categorical or (),
            min_words=min_words,
            folds=folds,
            **{name: value for name, value in settings.items() if value is not None},
        )
    found.model.save(out)
    write_fit(found, report)
    for note in found.notes:
        say(note)
    say(f"Saved the model as {out}, and its report as {report}.")
    if as_json:
        for name, result in found.results.items():
            head = {"outcome": name, "method": found.model.method, "classes": result.outcome.levels}
            more = {
                "better_than_guessing": result.scores.better_than_guessing,
                "conclusion": result.conclusion,
                "vocabulary": found.model.record["vocabulary"],
                "choices": result.choices,
                "protection": result.protection,
                "contrasts": result.contrasts,
            }
            print_json(head | plain(result.scores) | more)
        return
    for result in found.results.values():
        print_paragraph(printable(result.conclusion))
    if sentence := vocabulary_sentence(found):
        print_paragraph(sentence)
    for table in fit_tables(found):
        print_table(*table)


@study.command()
def predict(
    model: Model,
    messages: Messages,
    out: Annotated[
        Path,
        typer.Option(metavar="FILE", help="A CSV table, or PAN's format if it ends in .ndjson."),
    ],
    scheduler: SchedulerOption = None,
) -> None:
    """Predict the outcomes of every author in MESSAGES, with each class's probability."""
    from profiler.parallel import use_scheduler
    from profiler.study.prediction.model import AuthorModel, is_pan_file

    is_pan_file(out)  # A name that cannot be written is refused before the work.
    check_outputs([out], [model, messages])
    loaded = AuthorModel.load(model)
    with use_scheduler(scheduler):
        predictions = loaded.predict(messages)
    predictions.write(out)
    for note in predictions.notes:
        say(note)
    say(f"Wrote predictions for {counted(len(predictions.columns['author']), 'author')} to {out}.")


@study.command()
def audit(
    model: Model,
    messages: Messages,
    authors: Authors,
    group: Annotated[str, typer.Option(metavar="COL", help="The column that defines the groups.")],
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare a model's errors between groups of authors."""
    from profiler.parallel import use_scheduler
    from profiler.study.prediction.model import AuthorModel
    from profiler.study.prediction.tables import audit_tables

    loaded = AuthorModel.load(model)
    with use_scheduler(scheduler):
        found = loaded.audit(messages, authors, group)
    for note in found.notes:
        say(note)
    for name, errors in found.outcomes.items():
        if as_json:
            print_json({"outcome": name, "group": found.group} | plain(errors))
        else:
            for table in audit_tables(name, found.group, errors):
                print_table(*table)


@study.command()
def crank(
    predictions: Annotated[Path, typer.Argument(help="A table, or PAN's labels.ndjson.")],
    truth: Annotated[Path, typer.Argument(help="The true labels, in either form.")],
    as_json: JsonOption = False,
) -> None:
    """Score predictions by cRank, the measure of PAN 2019's celebrity profiling task."""
    from profiler.study.prediction import crank as pan

    found = pan.crank(predictions, truth)
    if found.unpredicted:
        say(f"Left out {counted(found.unpredicted, 'person', 'people')} without a prediction.")
    if found.unknown:
        say(f"Counted as misses, since the truth never has them: {', '.join(found.unknown[:10])}")
    if as_json:
        print_json(found)
        return
    partial = f" (partial: {len(found.f1)} of PAN's 4 traits)" if found.partial else ""
    print(f"cRank {found.crank:.6f}{partial}, over {counted(found.scored, 'person', 'people')}\n")
    print_table(["Trait", "F1"], [[trait, f"{f1:.6f}"] for trait, f1 in found.f1.items()])
