"""A biography as the models see it: words and statements, by sentence, and nobody's identity."""

import re
import zlib
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexicon.markers import Marker
from lexicon.mentions import Mention
from lexicon.traits import TRAITS
from profiler.analysis.biography import MIN_WORDS, SIGNS, Biography, Sentence
from profiler.analysis.remarks import Remark, remarks_of
from profiler.models.balance import NOTHING_SAID, Balance
from profiler.models.vocabulary import is_identity_word
from profiler.stats.intervals import Array
from profiler.stats.tfidf import count_terms

# Only words in lower case: names, nationalities, religions and type codes all have capitals.
_TERM = re.compile(r"\b(?:([a-z]{3,})\b|[A-Z][\w-]*)")
# A word that describes somebody is a description or nothing, and is not counted as a topic too.
_NOT_TOPICS = {*SIGNS, "other_person"}
#: A marker counts on its own trait, and on any other on which it loads this much.
SALIENT = 0.2
# No published loading is larger.
_LARGEST = 0.7
_FINGERPRINT_WORDS = 5
# Everyone starts with this many imagined descriptions that load on nothing.
_PRIOR_DESCRIPTIONS = 10


class Description(NamedTuple):
    sentence: int
    mention: Mention
    #: -1 where it is denied.
    sign: int
    #: In the order of `TRAITS`, with the sign applied, and 0 where they are not salient.
    loadings: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Features:
    #: For each sentence: its number of words, its paragraph, and a hash that ignores names.
    lengths: Array
    paragraphs: Array
    fingerprints: Array
    #: Each word that is in the vocabulary: its number there, and its sentence.
    terms: Array
    term_sentences: Array
    descriptions: tuple[Description, ...]
    #: The paper's markers: the sentence and the marker.
    adjectives: tuple[tuple[int, str], ...]
    #: The statements, and the sentence of each.
    balance: Balance = NOTHING_SAID
    remark_sentences: Array = field(default_factory=lambda: np.zeros(0, np.int32))
    _cuts: dict[int, "Features"] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def counts(self) -> tuple[Array, Array]:
        """The distinct terms, and how often each occurs."""
        return count_terms(self.terms)

    @cached_property
    def loadings(self) -> Array:
        """Each description's part in the mean loading on each trait, which is shrunk towards 0."""
        rows: Array = np.array([one.loadings for one in self.descriptions]).reshape(-1, len(TRAITS))
        return rows / (len(rows) + _PRIOR_DESCRIPTIONS)

    def of_sentences(self, chosen: Array) -> "Features":
        """The same text with only the sentences that are True in `chosen`."""
        kept = chosen[self.term_sentences]
        return replace(
            self,
            lengths=self.lengths * chosen,
            terms=self.terms[kept],
            term_sentences=self.term_sentences[kept],
            descriptions=tuple(one for one in self.descriptions if chosen[one.sentence]),
            adjectives=tuple(one for one in self.adjectives if chosen[one[0]]),
            balance=self.balance.among(chosen[self.remark_sentences]),
        )

    def opening(self, words: int) -> "Features":
        """The text up to the sentence that reaches this many words."""
        return self.of_sentences(self.lengths.cumsum() - self.lengths < words)

    def cut(self, words: int) -> "Features":
        """The same, kept for the next fit of a cross-validation."""
        if words not in self._cuts:
            self._cuts[words] = self.opening(words)
        return self._cuts[words]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """It travels to the workers without what is cached, which is as large again."""
        return Features, tuple(getattr(self, one.name) for one in fields(self) if one.init)


def features_of(biography: Biography, vocabulary: Mapping[str, int]) -> Features:
    terms: list[int] = []
    sizes, fingerprints, descriptions, adjectives = [], [], [], []
    for number, sentence in enumerate(biography.sentences):
        words = _TERM.findall(sentence.text)
        long = [word for word in words if len(word) > 4 and not word.endswith("self")]
        enough = len(long) >= _FINGERPRINT_WORDS
        fingerprints.append(zlib.crc32(" ".join(long).encode()) if enough else 0)
        if sentence.mentions:
            words = _TERM.findall(_without_descriptions(sentence))
        known = [vocabulary[word] for word in words if word in vocabulary]
        terms += known
        sizes.append(len(known))
        adjectives += [(number, mention.marker) for mention in sentence.adjectives]
        for mention in sentence.mentions:
            if (sign := SIGNS.get(mention.about)) and not is_identity_word(mention.marker):
                signed = tuple(sign * one for one in _salient(biography.lexicon[mention.marker]))
                descriptions.append(Description(number, mention, sign, signed))
    remarks = remarks_of(biography)
    return Features(
        lengths=np.array([len(one.text.split()) for one in biography.sentences], np.int32),
        paragraphs=np.array([one.paragraph for one in biography.sentences], np.int32),
        fingerprints=np.array(fingerprints, np.uint32),
        terms=np.array(terms, np.min_scalar_type(len(vocabulary))),
        term_sentences=np.repeat(range(len(sizes)), sizes).astype(np.min_scalar_type(len(sizes))),
        descriptions=tuple(descriptions),
        adjectives=tuple(adjectives),
        balance=Balance.of(remarks),
        remark_sentences=_sentences_of(remarks, biography),
    )


def features_by_source(biography: Biography, features: Features) -> dict[str, Features]:
    """Each site's or file's own part of the text, if at least two have enough for a profile."""
    sources = sorted({page.page.source for page in biography.pages})
    if len(sources) < 2:
        return {}
    origins = np.array([sentence.page.page.source for sentence in biography.sentences])
    parts = {source: features.of_sentences(origins == source) for source in sources}
    parts = {source: part for source, part in parts.items() if part.lengths.sum() >= MIN_WORDS}
    return parts if len(parts) > 1 else {}


def _sentences_of(remarks: list[Remark], biography: Biography) -> Array:
    places = {id(page): place for place, page in enumerate(biography.pages)}
    starts = [(places[id(one.page)], one.offset) for one in biography.sentences]
    ends = [bisect_right(starts, (places[id(one.page)], one.statement.offset)) for one in remarks]
    return np.array(ends, np.int32) - 1


def _salient(marker: Marker) -> list[float]:
    # A user's weights can be on any scale, and the models have only met factor loadings.
    scale = _LARGEST / max(abs(marker.loading), _LARGEST)
    least = min(SALIENT / scale, abs(marker.loading))
    return [scale * loading if abs(loading) >= least else 0.0 for loading in marker.loadings]


def _without_descriptions(sentence: Sentence) -> str:
    text = sentence.text
    for mention in sentence.mentions:
        if mention.about in _NOT_TOPICS:
            start = mention.offset - sentence.offset
            text = text[:start] + " " * len(mention.word) + text[start + len(mention.word) :]
    return text
