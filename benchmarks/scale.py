"""How time and memory grow with the number of people."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import biographies, real_biographies
from benchmarks.harness import PROFILER, Comparison, Timing, time_command


def run(scratch: Path) -> Iterator[Comparison]:
    small, large = (_steps(scratch, times) for times in (1, 10))
    for (job, once), (_, tenfold) in zip(list(small), large, strict=True):
        note = f"{tenfold.wall / once.wall:.1f} times as long; from {once.megabytes:,.0f} MB"
        yield Comparison(f"{job}, 15,800 people", tenfold, "1,580 people", once, note)
    few, many = (_one_profile(scratch, people) for people in (10, 100_000))
    yield Comparison("`score`, one of 100,000 stored people", many, "one of 10", few)


def _steps(scratch: Path, times: int) -> Iterator[tuple[str, Timing]]:
    texts, labels = biographies(scratch, times)
    db = ["--db", scratch / f"{times}.db"]
    yield "`import`", time_command(PROFILER, "import", texts, *db)
    yield "`mentions --all`", time_command(PROFILER, "mentions", "--all", *db)
    yield "`statements --all`", time_command(PROFILER, "statements", "--all", *db)
    yield "`score --all`", time_command(PROFILER, "score", "--all", "--csv", *db)
    yield (
        "`evaluate --repeats 1`",
        time_command(PROFILER, "evaluate", labels, "--repeats", "1", *db),
    )


def _one_profile(scratch: Path, people: int) -> Timing:
    first = next(real_biographies())
    texts, db = scratch / "people.jsonl", ["--db", scratch / f"people-{people}.db"]
    with texts.open("w", encoding="utf-8") as stream:
        stream.write(json.dumps(first) + "\n")
        for number in range(1, people):
            text = f"He was born in the year {number}, and he was shy. {first['text'][:600]}"
            stream.write(json.dumps({"name": f"Person {number}", "text": text}) + "\n")
    time_command(PROFILER, "import", texts, *db)
    time_command(PROFILER, "mentions", first["name"], *db)
    return time_command(PROFILER, "score", first["name"], *db, runs=9)
