"""How much of a person's own text `import` uses, and how much of other people's.

    python -m benchmarks.subject_accuracy

Each text's subject is known, so any book that is bound from them has a known right answer.
"""

import gzip
import json
import random
import tempfile
import textwrap
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import SHARED
from crawler.corpus.database import Database
from crawler.corpus.pages import pages_of
from crawler.corpus.people import get_person
from crawler.importers.sources import import_paths

SETS = {
    "Wikipedia articles": "bios/bios.jsonl.gz",
    "Chapters of old books": "lives/lives.jsonl.gz",
    "Presidents' articles, without leads": "presidents/wikipedia.jsonl.gz",
}
_ROMAN = ["I", "II", "III", "IV", "V", "VI"]
_THEMES = ["A Long Road", "Against the Tide", "The Builder", "Storm", "High Noon", "The Last Word"]
#: What stands above the life with this number and name.
LAYOUTS: dict[str, Callable[[int, str], str]] = {
    "A name in capitals": lambda _, name: f"\n\n{name.upper()}",
    "A name, set like a paragraph": lambda _, name: name,
    "A number and a surname": lambda n, name: f"{_ROMAN[n]}. {name.split()[-1].upper()}.",
    "A chapter and a name": lambda n, name: f"\n\nCHAPTER {_ROMAN[n]}\n\nThe Story of {name}",
    "A name and an author": lambda _, name: f"\n\n{name.upper()}\n\nBy JOHN LORD\n\n(1700-1780)",
    "A title with no name": lambda n, _: f"\n\n{_THEMES[n].upper()}",
    "A number alone": lambda n, _: f"Chapter {n + 1}",
    "No heading": lambda *_: "",
}
_BOOKS = 12


class Life(NamedTuple):
    name: str
    text: str


def read_lives(file: str) -> list[Life]:
    with gzip.open(SHARED / file) as lines:
        return [Life(row["name"], row["text"]) for row in map(json.loads, lines)]


def bound(lives: Sequence[Life], layout: str) -> str:
    """A book of these lives, wrapped as plain text is."""
    blocks = []
    for number, life in enumerate(lives):
        blocks += filter(None, [LAYOUTS[layout](number, life.name)])
        blocks += (
            textwrap.fill(one, 72, break_on_hyphens=False) for one in life.text.split("\n\n")
        )
    return "\n\n".join(blocks)


def used_text(text: str, names: Sequence[str]) -> list[str]:
    """What is used for each person once a file is imported under all their names."""
    with tempfile.TemporaryDirectory() as folder, Database(f"{folder}/db", create=True) as db:
        (path := Path(folder, "book.txt")).write_text(text, encoding="utf-8")
        import_paths(db, [path], name=names)
        return [_used(db, name) for name in names]


def used_rows(lives: Sequence[Life]) -> list[str]:
    """What is used of each row of a table. Its names must differ."""
    with tempfile.TemporaryDirectory() as folder, Database(f"{folder}/db", create=True) as db:
        rows = "".join(json.dumps(life._asdict()) + "\n" for life in lives)
        (path := Path(folder, "lives.jsonl")).write_text(rows, encoding="utf-8")
        import_paths(db, [path])
        return [_used(db, life.name) for life in lives]


def _used(db: Database, name: str) -> str:
    pages = pages_of(db, get_person(db, name))
    return "\n\n".join(page.text[start:end] for page in pages for start, end in page.spans)


def distinct(lives: Sequence[Life]) -> list[Life]:
    return list({life.name: life for life in lives}.values())


def misnamed(lives: Sequence[Life]) -> list[Life]:
    texts = [life.text for life in random.Random(0).sample(lives, len(lives))]
    return [
        Life(one.name, text) for one, text in zip(lives, texts, strict=True) if text != one.text
    ]


def books(lives: Sequence[Life]) -> Iterator[list[Life]]:
    draw = random.Random(0)
    for _ in range(_BOOKS):
        yield draw.sample(lives, draw.randint(3, len(_ROMAN)))


def own_words(used: str, life: Life) -> int:
    """The words of those paragraphs that are from this life."""
    own = "".join(filter(str.isalpha, life.text))
    paragraphs = used.split("\n\n")
    return sum(_words(one) for one in paragraphs if "".join(filter(str.isalpha, one))[:60] in own)


def _words(text: str) -> int:
    return len(text.split())


def main() -> None:
    sets = {title: distinct(read_lives(file)) for title, file in SETS.items()}
    print("| Texts | Number | Wrongly set aside | Words used | Set aside under another's name |")
    for title, lives in sets.items():
        used, wrong = used_rows(lives), used_rows(misnamed(lives))
        share = sum(map(_words, used)) / sum(_words(life.text) for life in lives)
        caught = wrong.count("") / len(wrong)
        print(f"| {title} | {len(lives):,} | {used.count('')} | {share:.2%} | {caught:.1%} |")
    print("\n| Heading | Lives | Used words that are their own | Own words used | Under 95% own |")
    collections = [book for lives in list(sets.values())[:2] for book in books(lives)]
    for layout in LAYOUTS:
        counts = []
        for book in collections:
            texts = used_text(bound(book, layout), [life.name for life in book])
            counts += [
                (own_words(text, life), _words(text), _words(life.text))
                for text, life in zip(texts, book, strict=True)
            ]
        own, taken, whole = map(sum, zip(*counts, strict=True))
        mixed = sum(one < 0.95 * total for one, total, _ in counts)
        print(f"| {layout} | {len(counts)} | {own / taken:.1%} | {own / whole:.1%} | {mixed} |")


if __name__ == "__main__":
    main()
