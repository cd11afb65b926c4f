"""Rebuild the models that ship in the package: ``make models``."""

import sys
import tempfile
from pathlib import Path

import profiler
from benchmarks.harness import SHARED
from profiler.models.methods import METHODS
from profiler.models.vocabulary import DATA
from profiler.profiles.wording import trust


def main() -> None:
    bios = SHARED / "bios"
    if not bios.is_dir():
        sys.exit("The models are trained on ../shared/data/bios, which is absent.")
    with (
        tempfile.TemporaryDirectory() as scratch,
        profiler.Database(Path(scratch) / "bios.db", create=True) as db,
    ):
        profiler.import_paths(db, [bios / "bios.jsonl.gz"])
        for method in METHODS:
            model = profiler.train(db, bios / "labels.csv", method)
            model.save(DATA / f"{method}.json")
            print(trust(model))


if __name__ == "__main__":
    main()
