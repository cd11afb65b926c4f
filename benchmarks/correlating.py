"""`profiler study correlate` beside DLATK, and at ten times the size.

DLATK is under the GPL, so it lives in an environment of its own. Put its `dlatkInterface.py` on
the PATH, or name it in ``$DLATK``.
"""

import csv
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import PROFILER, SHARED, Comparison, Timing, time_call, time_command
from crawler.files.tables import read_table
from profiler.render.output import write_csv
from profiler.study.corpus.messages import read_messages

BLOGS = SHARED / "blogs"
MODEL = ["--outcome", "age", "--control", "gender"]


def run(scratch: Path) -> Iterator[Comparison]:
    yield from beside_dlatk(scratch)
    yield from at_scale(scratch)
    topics = [PROFILER, "study", "topics", scratch / "msgs.csv", "--out", scratch / "topics"]
    yield Comparison("study topics, 500 authors, 100 topics", time_command(*topics))


def beside_dlatk(scratch: Path) -> Iterator[Comparison]:
    from profiler.study import Settings, correlate

    files = write_sample(scratch)
    command = [PROFILER, "study", "correlate", *files, *MODEL, "--min-share", "0.05"]
    command += ["--min-words", "500", "--out", scratch / "ours"]
    peer = time_dlatk(scratch)
    note = "" if peer else "DLATK was not found"
    job = "study correlate, 500 authors"
    yield Comparison(job, time_command(*command, "--no-report", runs=3), "DLATK", peer, note)
    same_features = time_command(*command, "--no-report", "--no-pmi", "--no-anscombe", runs=3)
    yield Comparison(f"{job}, --no-pmi --no-anscombe", same_features, "DLATK", peer, note)
    yield Comparison(f"{job}, with the report", time_command(*command))
    settings = Settings(min_share=0.05, min_words=500)
    call = time_call(lambda: correlate(*files, ["age"], ["gender"], settings))
    yield Comparison("correlate(), 500 authors", call, "DLATK", peer, note)


def at_scale(scratch: Path) -> Iterator[Comparison]:
    command = [PROFILER, "study", "correlate", *MODEL, "--no-report", "--out", scratch / "all"]
    once = time_command(*command, BLOGS / "messages.csv.gz", BLOGS / "authors.csv")
    yield Comparison("study correlate, 2,000 authors", once)
    tenfold = time_command(*command, *write_tenfold(scratch))
    note = f"{tenfold.wall / once.wall:.1f} times the time for 2,000"
    yield Comparison("study correlate, 20,000 authors", tenfold, note=note)


def write_sample(scratch: Path) -> tuple[Path, Path]:
    """The first 500 authors, in the form that DLATK needs."""
    messages = (one for one in read_messages(BLOGS / "messages.csv.gz") if int(one.author) <= 500)
    with (scratch / "msgs.csv").open("w", encoding="utf-8", newline="") as stream:
        rows = ((number, *message) for number, message in enumerate(messages, 1))
        csv.writer(stream).writerows([("message_id", "user_id", "message"), *rows])
    authors = list(read_table(BLOGS / "authors.csv", ["author"]))[:500]
    write_csv(
        scratch / "users.csv",
        ["user_id", "gender", "age"],
        ([row["author"], int(row["gender"] == "female"), row["age"]] for row in authors),
    )
    return scratch / "msgs.csv", scratch / "users.csv"


def write_tenfold(scratch: Path) -> tuple[Path, Path]:
    """Ten copies of each author. Each copy swaps two letters, so it brings words of its own."""
    messages = list(read_messages(BLOGS / "messages.csv.gz"))
    swaps = [str.maketrans(f"z{letter}", f"{letter}z") for letter in "zbfgkmpvwy"]
    write_csv(
        scratch / "messages.csv",
        ["author", "text"],
        (
            (f"{author}-{copy}", text.translate(swap))
            for copy, swap in enumerate(swaps)
            for author, text in messages
        ),
    )
    authors = list(read_table(BLOGS / "authors.csv", ["author"]))
    write_csv(
        scratch / "authors.csv",
        ["author", "gender", "age"],
        ([f"{row['author']}-{n}", row["gender"], row["age"]] for n in range(10) for row in authors),
    )
    return scratch / "messages.csv", scratch / "authors.csv"


def time_dlatk(scratch: Path) -> Timing | None:
    program = shutil.which(os.environ.get("DLATK", "dlatkInterface.py"))
    if program is None:
        return None
    steps = [
        "-t msgs.csv --add_ngrams -n 1 2 3 --combine_feat_tables 1to3gram",
        "-t msgs -f feat$1to3gram$msgs$user_id --feat_occ_filter --set_p_occ 0.05",
        "-t msgs -f feat$1to3gram$msgs$user_id$0_05 --outcome_table users.csv --outcomes age "
        "--controls gender --group_freq_thresh 500 --correlate --csv --output_name out",
    ]
    # DLATK keeps its database under the home folder.
    timings = [
        time_command(
            Path(program).absolute(),
            *f"-e sqlite -d blog -c user_id {step}".split(),
            cwd=scratch,
            env={"HOME": str(scratch)},
        )
        for step in steps
    ]
    return Timing(sum(one.wall for one in timings), sum(one.cpu for one in timings))
