"""The finders that read a text, and the keys under which their results are kept."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from crawler.people import Person
from lexicon.markers import Lexicon
from lexicon.mentions import Mention, Subject
from lexicon.statements import Statement, find_statements
from lexicon.version import ADJECTIVES_VERSION, MENTIONS_VERSION, STATEMENTS_VERSION


class Finder(Protocol):
    """It travels to the workers, so it must pickle."""

    #: The field of an `AnalysedPage` that it fills.
    field: ClassVar[str]
    #: The work of reading a character, where finding its mentions is 1.
    cost: ClassVar[int]

    @property
    def name(self) -> str:
        """Each name has its own results in the cache."""

    def version(self, person: Person) -> str:
        """Results of another version are replaced."""

    def find(self, pages: Sequence[tuple[str, Person]]) -> Sequence[list[Any]]:
        """For each text, what it holds, in order."""


class Reader(Finder, Protocol):
    """A finder of statements. Profiles carry its `name`."""

    @property
    def fingerprint(self) -> str:
        """A short hash of whatever in the package decides its answers."""

    @property
    def wording(self) -> str:
        """What it is and how it reads, as a noun phrase for a paper's methods."""


@dataclass(frozen=True)
class AdjectiveFinder:
    """The paper's 435 adjectives, whomever they describe."""

    field: ClassVar[str] = "adjectives"
    cost: ClassVar[int] = 1
    name = "adjectives"

    def version(self, person: Person) -> str:
        return ADJECTIVES_VERSION

    def find(self, pages: Sequence[tuple[str, Person]]) -> list[list[Mention]]:
        from lexicon.adjectives import find_adjectives

        return find_adjectives([text for text, _ in pages])


@dataclass(frozen=True)
class MentionFinder:
    """A lexicon's markers, with whom each one is about."""

    lexicon: Lexicon
    field: ClassVar[str] = "mentions"
    cost: ClassVar[int] = 1

    @property
    def name(self) -> str:
        return f"mentions {self.lexicon.fingerprint}"

    def version(self, person: Person) -> str:
        return f"{MENTIONS_VERSION} {subject_key(person)}"

    def find(self, pages: Sequence[tuple[str, Person]]) -> list[list[Mention]]:
        from lexicon.attribution import find_mentions

        return find_mentions([(text, subject_of(person)) for text, person in pages], self.lexicon)


@dataclass(frozen=True)
class StatementFinder:
    """The package's own reader of statements."""

    field: ClassVar[str] = "statements"
    cost: ClassVar[int] = 8
    name = "shipped"
    fingerprint = STATEMENTS_VERSION
    wording = f"the package's own reader, a small neural network (fingerprint {fingerprint})"

    def version(self, person: Person) -> str:
        return f"{STATEMENTS_VERSION} {subject_key(person)}"

    def find(self, pages: Sequence[tuple[str, Person]]) -> list[list[Statement]]:
        return find_statements([(text, subject_of(person)) for text, person in pages])


READER: Reader = StatementFinder()


def subject_of(person: Person) -> Subject:
    return Subject(person.name, person.aliases, person.gender)


def subject_key(person: Person) -> str:
    """Who is meant in a text depends on the names by which the person is known."""
    return hashlib.sha256(repr(subject_of(person)).encode()).hexdigest()[:12]
