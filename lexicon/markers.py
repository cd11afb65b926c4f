"""Markers: words that say what a person is like, with their Big Five loadings."""

import csv
import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from operator import itemgetter
from typing import Literal

from lexicon.forms import inflections, plain, spellings
from lexicon.traits import TRAITS
from lexicon.wordlists import DATA

Tier = Literal["published", "derived", "user"]


@dataclass(frozen=True)
class Marker:
    #: A user's word may end in ``*``, and then stands for every word that begins so.
    word: str
    #: In the order of TRAITS.
    loadings: tuple[float, ...]
    tier: Tier
    part_of_speech: str = "adjective"
    #: What a derived word rests on: the adjective behind a noun or adverb, or a published synonym.
    basis: str = ""

    @property
    def loading(self) -> float:
        """The signed loading on the marker's own trait."""
        return max(self.loadings, key=abs)

    @property
    def trait(self) -> str:
        """The trait with the largest absolute loading."""
        return TRAITS[self.loadings.index(self.loading)]


class Lexicon(Mapping[str, Marker]):
    """Markers by their words.

    >>> default_lexicon().lookup("Organised").trait
    'conscientiousness'
    """

    def __init__(self, markers: Iterable[Marker]) -> None:
        self._markers = {marker.word: marker for marker in markers}

    def __getitem__(self, word: str) -> Marker:
        return self._markers[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self._markers)

    def __len__(self) -> int:
        return len(self._markers)

    def lookup(self, word: str) -> Marker | None:
        """The marker that a word is a form of, in any case, spelling or inflection."""
        form = plain(word)
        if form in self.forms:
            return self.forms[form]
        stems = (form[:end] for end in range(len(form), 0, -1)) if self.stems else ()
        return next((self.stems[stem] for stem in stems if stem in self.stems), None)

    def published(self) -> "Lexicon":
        """Saucier and Goldberg's adjectives alone."""
        return Lexicon(marker for marker in self.values() if marker.tier == "published")

    @cached_property
    def fingerprint(self) -> str:
        """Equal for lexicons of equal content, in whatever order."""
        # Stored models hold fingerprints, which take the loadings as Goldberg's factors I to V.
        factors = itemgetter(0, 1, 2, 4, 3)
        content = sorted(
            (m.word, factors(m.loadings), m.tier, m.part_of_speech) for m in self.values()
        )
        return hashlib.sha256(repr(content).encode()).hexdigest()[:16]

    @cached_property
    def forms(self) -> dict[str, Marker]:
        """Every written form. A word of its own goes before another word's variant."""
        words = {plain(word): self[word] for word in sorted(self) if not word.endswith("*")}
        variants = {form: marker for word, marker in words.items() for form in spellings(word)}
        inflected = {
            form: marker
            for word, marker in variants.items()
            for form in inflections(word, marker.part_of_speech)
        }
        return inflected | variants | words

    @cached_property
    def stems(self) -> dict[str, Marker]:
        """The wildcard entries, without their stars."""
        return {plain(word[:-1]): marker for word, marker in self.items() if word.endswith("*")}


@cache
def default_lexicon() -> Lexicon:
    """The 435 adjectives of Saucier and Goldberg (1996), and the words derived from them."""
    with (DATA / "markers.csv").open(encoding="utf-8", newline="") as table:
        header, *rows = csv.reader(table)
    facts = itemgetter(*map(header.index, ["tier", "part_of_speech", "basis"]))
    loadings = itemgetter(*map(header.index, TRAITS))
    return Lexicon(Marker(row[0], tuple(map(float, loadings(row))), *facts(row)) for row in rows)
