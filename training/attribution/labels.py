"""The labelled mentions, and the third of people who are held out."""

import csv
import gzip
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import SHARED


class Label(NamedTuple):
    name: str
    #: The marker's position in that person's text.
    offset: int
    about: str


def is_held_out(name: str) -> bool:
    return _hash(name) % 3 == 0


def is_development(name: str) -> bool:
    """A tenth of the others are not trained on either, so that settings can be chosen on them."""
    return _hash(name) % 15 == 1


def _hash(name: str) -> int:
    return int(hashlib.sha256(name.encode()).hexdigest(), 16)


@cache
def biographies() -> dict[str, str]:
    with gzip.open(SHARED / "bios" / "bios.jsonl.gz", "rt", encoding="utf-8") as lines:
        return {row["name"]: row["text"] for row in map(json.loads, lines)}


def shared_labels() -> list[Label]:
    with (SHARED / "bios" / "mentions.jsonl").open(encoding="utf-8") as lines:
        return [Label(row["name"], row["offset"], row["about"]) for row in map(json.loads, lines)]


def own_labels(sample: str) -> list[Label]:
    """The project's model-labelled positions in positions/SAMPLE.csv."""
    path = Path(__file__).with_name("positions") / f"{sample}.csv"
    with path.open(encoding="utf-8", newline="") as table:
        return [Label(r["name"], int(r["offset"]), r["about"]) for r in csv.DictReader(table)]
