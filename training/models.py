"""Rebuild the models that ship in the package: ``make models``.

``python -m training.models DATABASE`` keeps what it reads there, for the next time.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import profiler
from benchmarks.harness import SHARED
from profiler.models.methods import METHODS
from profiler.models.vocabulary import DATA


def main(database: Path) -> None:
    bios = SHARED / "bios"
    if not bios.is_dir():
        sys.exit("The models are trained on $ADJECTIVAL_DATA/bios, which is absent.")
    with profiler.Database(database, create=True) as db:
        profiler.import_paths(db, [bios / "bios.jsonl.gz"])
        for method in METHODS:
            model = profiler.train(db, bios / "labels.csv", method)
            described = model.trained_on | {"described_as": "Wikipedia biographies"}
            replace(model, trained_on=described).save(DATA / f"{method}.json")
            print(f"{method}: mean AUC {model.performance['auc']['mean']} against the crowd")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]) if sys.argv[1:] else Path(scratch) / "bios.db")
