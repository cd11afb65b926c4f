"""Commands that explore the language of a corpus's authors."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from crawler.errors import UserError
from profiler.cli.app import JsonOption, SchedulerOption, study
from profiler.cli.terminal import print_json, print_table
from profiler.progress import counted, say
from profiler.render.output import check_outputs
from profiler.study.correlation.settings import Correction, Settings, TopicSettings

if TYPE_CHECKING:
    from profiler.study.correlation.results import Study

Messages = Annotated[
    Path, Argument(help="A table (author, text), PAN's feeds.ndjson, or a profiler database.")
]
Authors = Annotated[
    Path, Argument(help="A table (author, outcomes…), PAN's labels.ndjson, or a labels file.")
]
Folder = Annotated[Path, Option("--out", metavar="DIR", help="The folder to write into.")]
MinShare = Annotated[float, Option(help="Keep what at least this share of authors use.")]
NoReport = Annotated[bool, Option("--no-report", help="Write the tables alone.")]
Names = list[str] | None


@study.command()
def correlate(
    messages: Messages,
    authors: Authors,
    outcome: Annotated[list[str], Option(metavar="COL", help="A column to explain. Repeatable.")],
    out: Folder,
    control: Annotated[Names, Option(metavar="COL", help="Adjust for this. Repeatable.")] = None,
    categorical: Annotated[
        Names, Option(metavar="COL", help="This column's numbers are codes for groups.")
    ] = None,
    ngrams: Annotated[int, Option(help="The most words in a phrase.")] = Settings.ngrams,
    min_share: MinShare = Settings.min_share,
    min_words: Annotated[int, Option(help="Leave out authors with fewer.")] = Settings.min_words,
    pmi: Annotated[bool, Option(help="Keep only phrases that are more than their words.")] = True,
    anscombe: Annotated[bool, Option(help="Transform frequencies by 2√(x + 3/8).")] = True,
    topics: Annotated[
        Path | None, Option(help="Also test the topics that `study topics` wrote here.")
    ] = None,
    lexicon: Annotated[
        str | None, Option(metavar="markers|FILE", help="Also test a table's or .dic's categories.")
    ] = None,
    correction: Annotated[
        Correction, Option(case_sensitive=False, help="fdr is Benjamini–Hochberg.")
    ] = Settings.correction,
    alpha: Annotated[float, Option(help="The level for corrected p-values.")] = Settings.alpha,
    saddlepoint: Annotated[
        bool, Option(help="Confirm each discovery by a test that assumes no normal curve.")
    ] = True,
    plot: Annotated[
        Names, Option(metavar="FEATURE", help="Plot this, not the strongest. Repeatable.")
    ] = None,
    examples: Annotated[
        Names, Option(metavar="FEATURE", help="Quote messages that use this. Repeatable.")
    ] = None,
    no_report: NoReport = False,
    as_json: JsonOption = False,
    scheduler: SchedulerOption = None,
) -> None:
    """Find the words, phrases and topics that go with an outcome."""
    from profiler.parallel import use_scheduler
    from profiler.study.correlation.categories import read_lexicon, read_topics
    from profiler.study.correlation.differential import correlate

    settings = Settings(
        ngrams=ngrams,
        min_share=min_share,
        min_words=min_words,
        pmi=pmi,
        anscombe=anscombe,
        correction=correction,
        alpha=alpha,
        saddlepoint=saddlepoint,
    )
    if no_report and (plot or examples):
        raise UserError("--plot and --examples go into the report. Leave out --no-report.")
    if examples and messages.is_fifo():
        raise UserError("--examples reads the messages twice. Give a file, and not a pipe.")
    check_outputs([out / "correlations.csv"], [messages, authors])
    lists = ([read_topics(topics)] if topics else []) + ([read_lexicon(lexicon)] if lexicon else [])
    with use_scheduler(scheduler):
        found = correlate(
            messages,
            authors,
            outcome,
            control or (),
            settings,
            word_lists=lists,
            categorical=categorical or (),
        )
    for note in found.notes:
        say(note)
    found.write_csv(out / "correlations.csv")
    written = [out / "correlations.csv"]
    if not no_report:
        from profiler.study.correlation.examples import find_examples
        from profiler.study.correlation.report import write_report

        quoted = find_examples(found, messages, examples or ())
        written.append(write_report(found, out, plot=plot or (), examples=quoted))
    elif (out / "index.html").exists():
        say(f"{out / 'index.html'} is from an earlier run.")
    say(f"Wrote {' and '.join(map(str, written))}.")
    _print_study(found, as_json)


@study.command("topics")
def fit_topics(
    messages: Messages,
    out: Folder,
    topics: Annotated[int, Option(metavar="K", help="The paper has 2000.")] = TopicSettings.topics,
    alpha: Annotated[float, Option(help="The prior, summed over topics.")] = TopicSettings.alpha,
    beta: Annotated[float, Option(help="The prior on each word.")] = TopicSettings.beta,
    iterations: Annotated[int, Option(help="Sweeps of the sampler.")] = TopicSettings.iterations,
    seed: Annotated[int, Option(help="The same seed gives the same topics.")] = TopicSettings.seed,
    min_share: MinShare = TopicSettings.min_share,
    keep_stop_words: Annotated[
        bool, Option("--keep-stop-words", help="Keep punctuation and the commonest words.")
    ] = False,
    no_report: NoReport = False,
    scheduler: SchedulerOption = None,
) -> None:
    """Find topics by LDA, and each author's use of them."""
    from profiler.parallel import use_scheduler
    from profiler.study.correlation.topics import FILES, fit_topics

    settings = TopicSettings(
        topics=topics,
        alpha=alpha,
        beta=beta,
        iterations=iterations,
        seed=seed,
        min_share=min_share,
        keep_stop_words=keep_stop_words,
    )
    check_outputs([out / name for name in FILES], [messages])
    with use_scheduler(scheduler):
        fitted = fit_topics(messages, settings)
    fitted.write(out)
    if not no_report:
        from profiler.study.correlation.report import write_topics_report

        write_topics_report(fitted, out)
    say(
        f"Wrote {counted(len(fitted.use.names), 'topic')} to {out}. "
        f"Test them with `profiler study correlate --topics {out}`."
    )


@study.command()
def categories(
    messages: Messages,
    out: Annotated[Path, Option(metavar="FILE", help="The CSV table to write.")],
    lexicon: Annotated[
        str, Option(metavar="markers|FILE", help="A LIWC .dic or .dicx, or a table of terms.")
    ] = "markers",
    scheduler: SchedulerOption = None,
) -> None:
    """Give the percentage of each author's words in each category of a lexicon, as LIWC does."""
    from profiler.parallel import use_scheduler
    from profiler.study.correlation.categories import count_categories

    check_outputs([out], [messages, Path(lexicon)])
    with use_scheduler(scheduler):
        use = count_categories(messages, lexicon)
    use.write_csv(out)
    say(
        f"Wrote {counted(len(use.categories), 'category', 'categories')} for "
        f"{counted(len(use.authors), 'author')} to {out}."
    )


def _print_study(found: "Study", as_json: bool) -> None:
    rows = []
    for result in found.results:
        name, size, hits = result.contrast.name, len(result.design.rows), result.discoveries
        shown = [one for one in hits if one.kind == "ngram"] or hits
        poles = {
            pole: [one.feature for one in shown if one.goes_with == pole][:5]
            for pole in reversed(result.contrast.poles)
        }
        counts = {"n": size, "tested": result.tested, "significant": len(hits)}
        if as_json:
            print_json({"outcome": name, **counts, "strongest": poles})
        strongest = "  |  ".join(f"{pole}: {', '.join(top)}" for pole, top in poles.items() if top)
        rows.append([name, *(f"{count:,}" for count in counts.values()), strongest])
    if not as_json:
        print_table(["Outcome", "Authors", "Tested", "Significant", "Strongest"], rows)
