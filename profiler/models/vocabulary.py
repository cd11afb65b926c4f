"""The general-English words that the full model may weigh, and what it knows of them beforehand."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from profiler.stats.intervals import Array

DATA = Path(__file__).parents[1] / "data"


@dataclass(frozen=True)
class TopicVocabulary:
    words: list[str]
    #: A row for each word. Words of like meaning have like rows.
    vectors: Array
    #: How near each word is to the behaviour expected of each pole of each trait.
    cues: Array

    @cached_property
    def numbers(self) -> dict[str, int]:
        return numbered(self.words)


def numbered(words: list[str]) -> dict[str, int]:
    return dict(zip(words, range(len(words)), strict=True))


@cache
def vocabulary() -> TopicVocabulary:
    with np.load(DATA / "vocabulary.npz") as arrays:
        numbers = (arrays[name].astype(np.float32) for name in ("vectors", "cues"))
        return TopicVocabulary(arrays["words"].astype(str).tolist(), *numbers)


@cache
def is_identity_word(word: str) -> bool:
    """Whether a word, or a part of it, tells of gender, ethnicity, faith or the like."""
    whole, beginnings, endings = _identity_entries()
    parts = {word, *word.split("-")}
    forms = parts | {part.removesuffix(plural) for part in parts for plural in ("s", "es")}
    return any(
        form in whole
        or form.startswith(beginnings)
        or (form.endswith(endings) and not form.endswith(("human", "acumen")))
        for form in forms
    )


@cache
def _identity_entries() -> tuple[set[str], tuple[str, ...], tuple[str, ...]]:
    lines = (DATA / "identity.txt").read_text(encoding="utf-8").splitlines()
    entries = [entry for line in lines if not line.startswith("#") for entry in line.split()]
    return (
        set(entries),
        tuple(entry[:-1] for entry in entries if entry.endswith("*")),
        tuple(entry[1:] for entry in entries if entry.startswith("*")),
    )
