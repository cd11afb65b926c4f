"""Mentions as rows that a person can check in a spreadsheet and hand back, and a blind sample."""

import hashlib
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from crawler.errors import UserError
from crawler.files.tables import Row, column_key
from crawler.people import name_key
from lexicon.mentions import ABOUT
from profiler.analysis.biography import CitedMention
from profiler.render.output import write_csv

_BLIND = [
    "name",
    "id",
    "marker",
    "about",
    "sentence",
    "word",
    "start",
    "url",
    "source",
    "date",
    "locator",
    "mention",
]
_REVEALING = [
    "product_about",
    "corrected",
    "confidence",
    "degree",
    "trait",
    "loading",
    "tier",
    "section",
]
COLUMNS = _BLIND + _REVEALING


@dataclass(frozen=True)
class CodedRow:
    row: Row
    about: str

    @property
    def is_blind(self) -> bool:
        return "corrected" not in self.row.cells and "product_about" not in self.row.cells

    @property
    def has_notes(self) -> bool:
        return any(self.row[column] for column in self.row.cells.keys() - set(COLUMNS))

    @property
    def is_users(self) -> bool:
        """False for a row that only repeats the product's answer, which nobody may have read."""
        return self.about != column_key(self.row["product_about"]) or self.row["corrected"] == "1"


def mention_id(name: str, sentence: str, start: int) -> str:
    """It begins with a letter, so that no spreadsheet takes it for a number."""
    return "m" + hashlib.sha256(f"{name_key(name)}\n{sentence}\n{start}".encode()).hexdigest()[:12]


def write_mention_sample(
    path: Path, mentions: Sequence[CitedMention], size: int, seed: int
) -> None:
    """Mentions drawn at random, in random order, with nothing of the product's answers."""
    drawn = random.Random(seed).sample(mentions, min(size, len(mentions)))
    rows = (map((mention_row(one) | {"about": ""}).get, _BLIND) for one in drawn)
    write_csv(path, _BLIND, rows, bom=True)


def coded_mentions(rows: Iterable[Row]) -> Iterator[CodedRow]:
    """The rows whose `about` is filled in."""
    for row in rows:
        about = column_key(row["about"])
        if about and about not in ABOUT:
            raise UserError(
                f'{row.place}: "{row["about"][:40]}" is not a value of about. '
                f"Use one of {', '.join(ABOUT)}, or leave it empty."
            )
        if about:
            yield CodedRow(row, about)


def mention_row(mention: CitedMention) -> dict[str, object]:
    return vars(mention) | {
        "mention": mention_id(mention.name, mention.sentence, mention.start),
        "product_about": mention.product_about or mention.about,
        "corrected": int(mention.product_about is not None),
        "confidence": round(mention.confidence, 3),
    }
