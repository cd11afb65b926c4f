"""Statements: the sentences that say or plainly show what a text's subject is like."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from lexicon.mentions import Subject
from lexicon.traits import FACETS


class Coding(NamedTuple):
    """One facet that a statement tells of, and at which pole."""

    facet: str
    pole: Literal["high", "low"]

    @property
    def trait(self) -> str:
        return FACETS[self.facet].trait

    @property
    def sign(self) -> int:
        return 1 if self.pole == "high" else -1


#: In the order of the reader's outputs.
CODINGS = tuple(one for facet in FACETS for one in (Coding(facet, "high"), Coding(facet, "low")))


@dataclass(frozen=True)
class Statement:
    #: A verbatim slice of the text.
    sentence: str
    #: The sentence's position in the text.
    offset: int
    #: One of KINDS.
    kind: str
    #: The likeliest first. There is at least one, and no facet stands twice.
    facets: tuple[Coding, ...]
    #: The reader's probability that the sentence is a statement.
    confidence: float = 1.0


def find_statements(pages: Sequence[tuple[str, Subject]]) -> list[list[Statement]]:
    """For each text and its subject, the statements in text order."""
    # Stored statements are listed without loading onnxruntime.
    from lexicon.reader import read

    return [read(text, subject) for text, subject in pages]
