"""Every command on biographies, and the Python API, on a small input and a large one."""

import csv
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import spacy

import profiler
from benchmarks.corpora import real_biographies
from benchmarks.harness import PROFILER, SHARED, Comparison, Timing, time_call, time_command
from lexicon.pipeline import model_path

BIOS, LABELS = SHARED / "bios" / "bios.jsonl.gz", SHARED / "bios" / "labels.csv"
BOOK = SHARED / "books" / "queen-victoria.txt.gz"
EXAMPLES = Path(__file__).parents[1] / "data"
SPACY = "en_core_web_sm, scaled from every 40th text"


def run(scratch: Path) -> Iterator[Comparison]:
    def command(*arguments: str | Path, db: str = "bios.db", runs: int = 1) -> Timing:
        return time_command(PROFILER, *arguments, env={"PROFILER_DB": db}, cwd=scratch, runs=runs)

    def importing(modules: str) -> tuple[str, Timing]:
        return f"importing {modules}", time_command(
            sys.executable, "-c", f"import {modules}", runs=9
        )

    yield Comparison("`--help`", command("--help", runs=9), *importing("typer, rich"))
    yield Comparison("`lexicon`", command("lexicon", "shy", runs=5), *importing("typer, rich"))

    texts = [row["text"] for row in real_biographies()]
    peer = _full_pipeline(texts)
    for db in ("bios.db", "new.db"):
        command("import", BIOS, db=db)
    matrix = command("matrix", "extraversion", "--out", "matrix.csv")
    yield Comparison("`matrix`, 1,580 new people", matrix, SPACY, peer)
    yield Comparison(
        "`mentions --all`, 1,580 new people", command("mentions", "--all"), SPACY, peer
    )
    scoring = command("score", "--all", "--json", db="new.db")
    yield Comparison("`score --all`, 1,580 new people", scoring, SPACY, peer)
    listing = command("statements", "--all")
    yield Comparison("`statements --all`, once the mentions are found", listing, SPACY, peer)
    yield Comparison("`score --all`, analysed", command("score", "--all", "--json"))

    article = next(row for row in real_biographies() if 10_000 < len(row["text"].split()) < 10_500)
    (scratch / "article.txt").write_text(article["text"], encoding="utf-8")
    command("import", "article.txt", "--name", article["name"], db="first.db")
    first = command("score", article["name"], db="first.db")
    yield Comparison("`score`, 10,000 new words", first)
    command("import", BOOK, "--name", "Queen Victoria", db="book.db")
    yield Comparison("`score`, a new book", command("score", "Queen Victoria", db="book.db"))

    start = importing("typer, rich.console, numpy")
    for job, *arguments in [
        ("`score`, 2,500 analysed words", "score", "Franz Kafka"),
        ("`score`, 14,000 analysed words", "score", "Abraham Lincoln"),
        ("`score --html`, one person", "score", "Abraham Lincoln", "--html", "one.html"),
        ("`statements`, one analysed person", "statements", "Abraham Lincoln"),
        ("`mentions`, one analysed person", "mentions", "Abraham Lincoln"),
        ("`pages`", "pages", "Abraham Lincoln"),
    ]:
        yield Comparison(job, command(*arguments, runs=9), *start)
    book = command("score", "Queen Victoria", db="book.db", runs=9)
    yield Comparison("`score`, an analysed book of 85,000 words", book, *start)

    command("import", EXAMPLES / "pages", db="few.db")
    yield Comparison("`score --all`, 12 new people", command("score", "--all", db="few.db"))
    for size, db, labels in [
        ("12", "few.db", EXAMPLES / "labels.csv"),
        ("1,580", "bios.db", LABELS),
    ]:
        yield Comparison(
            f"`train`, {size} people", command("train", labels, "--out", "m.json", db=db)
        )
        report = command("evaluate", labels, "--html", "report.html", db=db)
        yield Comparison(f"`evaluate --html`, {size} people", report)
    yield Comparison(
        "`evaluate --method paper`, 1,580", command("evaluate", LABELS, "--method", "paper")
    )

    with (scratch / "names.csv").open("w", encoding="utf-8", newline="") as stream:
        names = [row["name"] for row in islice(real_biographies(), 0, 1400, 7)]
        rows = ([name, number % 2, number] for number, name in enumerate(names))
        csv.writer(stream).writerows([["name", "side", "rank"], *rows])
    study = ["names.csv", "--group", "side", "--rating", "rank"]
    yield Comparison("`cohort`, 200 people", command("cohort", *study))
    report = command("cohort", *study, "--html", "cohort.html", runs=3)
    yield Comparison("`cohort --html`, 200 people", report)
    exporting = command("export", "--names", *study, "--out", "study", runs=3)
    yield Comparison("`export`, 200 people", exporting)
    for sheet in ("statements", "mentions"):
        yield Comparison(f"`recode`, all their {sheet}", command("recode", f"study/{sheet}.csv"))
    url = next(real_biographies())["url"]
    for decision in ("drop", "keep"):
        yield Comparison(f"`{decision}`", command(decision, url, db="new.db"))
    yield Comparison("`forget`, one of 1,580", command("forget", "Franz Kafka", db="new.db"))
    yield from _library(scratch, texts, peer)


def _library(scratch: Path, texts: list[str], peer: Timing) -> Iterator[Comparison]:
    model, some = profiler.Model.shipped(), texts[::40]
    profiler.score_text(texts[0], model=model)
    each = time_call(lambda: [profiler.score_text(text, model=model) for text in some])
    yield Comparison(
        "`score_text()`, 40 texts in turn", each, "en_core_web_sm", peer.scaled(_share(texts))
    )
    with profiler.Database(scratch / "bios.db") as db:
        one = time_call(lambda: list(profiler.score(db, "Abraham Lincoln", model=model)), runs=9)
    yield Comparison("`score()`, 14,000 analysed words", one)


def _share(texts: list[str]) -> float:
    return sum(len(text.split()) for text in texts[::40]) / sum(len(text.split()) for text in texts)


def _full_pipeline(texts: list[str]) -> Timing:
    nlp = spacy.load(model_path())
    paragraphs = [paragraph for text in texts[::40] for paragraph in text.split("\n\n")]
    return time_call(lambda: sum(map(len, nlp.pipe(paragraphs)))).scaled(1 / _share(texts))
