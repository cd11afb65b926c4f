"""The texts that the reader learns from, and the coded ones on which it is tuned and tested."""

import gzip
import hashlib
import json
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from benchmarks.harness import SHARED

#: The subject, file, first heading and next heading of each life that comes from a book. The later
#: half of Queen Victoria is kept for checking whose words are found.
_BOOKS = (
    ("Henry Edward Manning", "eminent-victorians", "Cardinal Manning", "BIBLIOGRAPHY"),
    ("Thomas Arnold", "eminent-victorians", "Dr. Arnold", "BIBLIOGRAPHY"),
    ("Charles George Gordon", "eminent-victorians", "The End of General Gordon", "BIBLIOGRAPHY"),
    ("Queen Victoria", "queen-victoria", "CHAPTER I. ANTECEDENTS", "CHAPTER V. LORD PALMERSTON"),
)


class Text(NamedTuple):
    corpus: str
    name: str
    url: str
    text: str


def _rows(path: str) -> list[dict[str, str]]:
    with gzip.open(SHARED / path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _book_lives() -> Iterator[Text]:
    for name, book, first, following in _BOOKS:
        with gzip.open(SHARED / "books" / f"{book}.txt.gz", "rt", encoding="utf-8") as file:
            life = file.read().rpartition(f"\n\n{first}\n\n")[2].partition(following)[0]
        paragraphs = (" ".join(lines.split()) for lines in re.split(r"\n\s*\n", life))
        yield Text("books", name, f"{book}#{name}", "\n\n".join(filter(None, paragraphs)))


@cache
def all_texts() -> dict[str, Text]:
    """By address."""
    texts = [
        Text(corpus, row["name"], row["url"], row["text"])
        for corpus in ("bios", "lives")
        for row in _rows(f"{corpus}/{corpus}.jsonl.gz")
    ]
    return {text.url: text for text in [*texts, *_book_lives()]}


@cache
def coded() -> dict[str, list[dict]]:
    """The statements of each text that was coded whole, by its address."""
    with (SHARED / "statements" / "coded.jsonl").open(encoding="utf-8") as lines:
        return {row["url"]: row["statements"] for row in map(json.loads, lines)}


def tuning_texts() -> list[Text]:
    """The coded texts of a third of the people, on which settings are chosen."""
    return [text for text in map(all_texts().get, coded()) if _is_for_tuning(text.name)]


def test_texts() -> list[Text]:
    """The other coded texts, on which nothing is fitted or chosen."""
    return [text for text in map(all_texts().get, coded()) if not _is_for_tuning(text.name)]


def training_texts() -> list[Text]:
    """Every text but those of the presidents, and of anyone who has a coded text."""
    kept_out = {all_texts()[url].name for url in coded()}
    kept_out |= {row["name"] for row in _rows("presidents/wikipedia.jsonl.gz")}
    return [text for text in all_texts().values() if text.name not in kept_out]


def _is_for_tuning(name: str) -> bool:
    return int(hashlib.sha256(name.encode()).hexdigest(), 16) % 3 == 1
