"""Masked sentences with their context, and the codes that the reader should give them.

A code is "no", or a kind's initial with the strength and then the facets: "d2 com+ res-".
"""

import json
import random
import tomllib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexicon.masking import MaskedText
from lexicon.mentions import Subject
from lexicon.reader import context
from lexicon.statements import CODINGS
from lexicon.traits import FACETS, KINDS
from training import plain
from training.statements.texts import Text

#: A line for each text: its `url`, the code of each statement by its offset, and the offsets of
#: the other sentences that were read. All of it is model-labelled.
LABELS = Path(__file__).with_name("labels.jsonl")
#: Lines of "code | context | sentence", written by a model.
WRITTEN = Path(__file__).with_name("written")
#: The words that fill the grammar of plain sentences, by their codes.
WORDS = Path(__file__).with_name("words.toml")

#: The reader's outputs.
COLUMNS = (
    "statement",
    *(kind[0] for kind in KINDS),
    *(FACETS[one.facet].code + "+-"[one.sign < 0] for one in CODINGS),
)
_OPPOSITE = str.maketrans("+-", "-+")
_NAMES = {"[S]": "John Smith", "[R]": "Peter Smith", "[X]": "Jones"}


class Example(NamedTuple):
    sentence: list[str]
    context: list[str]
    #: None where the sentence was not labelled.
    code: str | None


def target(code: str) -> np.ndarray:
    """A probability for each of COLUMNS."""
    row = np.zeros(len(COLUMNS), np.float32)
    if code != "no":
        kind, *facets = code.split()
        row[[0, COLUMNS.index(kind[0]), *map(COLUMNS.index, facets)]] = 1
        row[0] = 0.9 if kind[1] == "1" else 1
    return row


def own_labels() -> dict[str, dict[int, str]]:
    with LABELS.open(encoding="utf-8") as lines:
        return {
            row["url"]: dict.fromkeys(row["others"], "no")
            | {int(offset): code for offset, code in row["statements"].items()}
            for row in map(json.loads, lines)
        }


def text_examples(text: Text, codes: dict[int, str]) -> list[Example]:
    """Every sentence of a text."""
    masked = MaskedText(text.text, Subject(text.name))
    return [
        _example(masked, index, codes.get(start)) for index, (start, _) in enumerate(masked.spans)
    ]


def written_examples() -> Iterator[Example]:
    for path in sorted(WRITTEN.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            for placeholder, name in _NAMES.items():
                line = line.replace(placeholder, name)
            code, before, sentence = (part.strip() for part in line.split("|"))
            text = f"{before} {sentence}".strip()
            masked = MaskedText(text, Subject(_NAMES["[S]"], gender="male"))
            # A line that the splitter cuts otherwise than its writer would be coded wrongly.
            if masked.spans[-1][0] == len(text) - len(sentence):
                yield _example(masked, len(masked.spans) - 1, code)


def plain_examples(count: int) -> Iterator[Example]:
    """Trait words said or denied of the subject or of others, in the grammar's short sentences."""
    table = tomllib.loads(WORDS.read_text(encoding="utf-8"))
    slots = {slot: " ".join(poles.values()).split() for slot, poles in table.items()}
    codes = {
        word: code
        for poles in table.values()
        for code, words in poles.items()
        for word in words.split()
    }
    for marked in islice(plain.marked_texts(random.Random(0), **slots), count):
        masked = MaskedText(plain.unmarked(marked), plain.SUBJECT)
        facets = [
            codes[word.lower()].translate(_OPPOSITE if about == "d" else {})
            for about, word in plain.MARKED.findall(marked.rpartition(". ")[2])
            if about in "sd"
        ]
        if not {facet.translate(_OPPOSITE) for facet in facets}.intersection(facets):
            code = " ".join(["d2", *facets]) if facets else "no"
            yield _example(masked, len(masked.spans) - 1, code)


def _example(masked: MaskedText, index: int, code: str | None) -> Example:
    return Example(masked.sentence(index), context(masked, index), code)
