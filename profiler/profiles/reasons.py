"""Trace a score back to the sentences and words that made it."""

from collections.abc import Sequence

import numpy as np

from lexicon.traits import TRAITS
from profiler.analysis.biography import Biography, label_at
from profiler.models.features import Features
from profiler.profiles.records import Evidence, Passage
from profiler.stats.intervals import Array

_WORDS_EACH_WAY = 8
_PASSAGES_EACH_WAY = 2
_WORDS_A_PASSAGE = 3


def evidence(
    biography: Biography, features: Features, trait: str, weights: Array
) -> list[Evidence]:
    """The descriptions that bear on a trait, either way, the clearest first."""
    found = []
    for description, weight in zip(features.descriptions, weights.tolist(), strict=True):
        mention, loading = description.mention, description.loadings[TRAITS.index(trait)]
        if loading or weight:
            cited = biography.cite(biography.sentences[description.sentence].page, mention)
            item = Evidence(
                **vars(cited), pole="high" if (weight or loading) > 0 else "low", weight=weight
            )
            found.append((abs(loading) * mention.confidence, item))
    return [item for _, item in sorted(found, key=lambda pair: -pair[0])]


def weighed_words(words: Sequence[str], terms: Array, weights: Array) -> dict[str, float]:
    chosen = _extremes(weights, _WORDS_EACH_WAY)
    return {words[terms[place]]: float(weights[place]) for place in chosen}


def passages(
    biography: Biography, features: Features, words: Sequence[str], weights: Array
) -> list[Passage]:
    """The weightiest sentences each way. A word's weight is shared among its occurrences."""
    terms, counts = features.counts
    shares = (weights / counts)[np.searchsorted(terms, features.terms)]
    totals = np.bincount(features.term_sentences, shares)
    found = []
    for number in _extremes(totals, _PASSAGES_EACH_WAY):
        own = slice(*np.searchsorted(features.term_sentences, [number, number + 1]))
        ranked = features.terms[own][np.argsort(-np.sign(totals[number]) * shares[own])]
        weightiest = list(dict.fromkeys(words[term] for term in ranked))[:_WORDS_A_PASSAGE]
        sentence = biography.sentences[number]
        page = sentence.page.page
        locator = label_at(page.locators, sentence.offset)
        found.append(Passage(sentence.text, page.url, locator, float(totals[number]), weightiest))
    return found


def _extremes(weights: Array, count: int) -> list[int]:
    """The places of the largest positive weights, then those of the largest negative ones."""
    order = np.argsort(weights, kind="stable")
    highest, lowest = order[::-1][:count], order[:count]
    return [*highest[weights[highest] > 0].tolist(), *lowest[weights[lowest] < 0].tolist()]
