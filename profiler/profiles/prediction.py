"""A fitted model's scores, with their precision, and the sentences and words that made them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from crawler.corpus.passages import label_at
from lexicon.traits import TRAITS
from profiler.analysis.biography import Biography, Highlight
from profiler.models.features import Features, features_by_source
from profiler.models.model import Model
from profiler.models.scorer import Scorer, probability, verdict
from profiler.profiles.portrait import Portrait
from profiler.profiles.records import Evidence, Passage, TraitScore
from profiler.stats.intervals import Z95, Array

_WORDS_EACH_WAY = 8
_PASSAGES_EACH_WAY = 2
_WORDS_A_PASSAGE = 3

_REPLICATES = 16
# A Hadamard matrix: any two columns agree in just half of the rows.
_SIDES = np.bitwise_count(np.bitwise_and.outer(range(_REPLICATES), range(_REPLICATES))) % 2
_FEWEST_PARAGRAPHS = 8


def predicted_scores(
    model: Model, scorer: Scorer, portrait: Portrait, features: Features
) -> dict[str, TraitScore]:
    biography = portrait.biography
    parts, scores = scorer.parts(features), scorer.log_odds(features)
    halves = half_scores(scorer, features)
    errors, percentiles = standard_errors(halves), model.percentiles(scores)
    sources = features_by_source(biography, features)
    by_source = {source: scorer.log_odds(part) for source, part in sources.items()}
    words = scorer.words(model.words)
    slopes = np.broadcast_to(scorer.statement_weights, len(model.traits)).tolist()
    traits = {}
    for number, (trait, slope) in enumerate(zip(model.traits, slopes, strict=True)):
        descriptions, topics = parts.descriptions[:, number], parts.topics[:, number]
        said = portrait.scores[trait]
        ends = scores[number] + Z95 * errors[number] * np.array([-1, 0, 1])
        low, chance, high = probability(ends).tolist()
        evidence = _descriptions(scorer, biography, features, trait, descriptions)
        if slope:
            evidence += [
                replace(one, weight=slope * one.weight) for one in portrait.evidence[trait]
            ]
        traits[trait] = TraitScore(
            score=float(scores[number]),
            probability=chance,
            verdict=verdict(chance, scorer.threshold),
            standard_error=float(errors[number]),
            interval=(low, high),
            score_interval=(float(ends[0]), float(ends[2])),
            support=said.support,
            statements=said.statements,
            for_high=said.for_high,
            for_low=said.for_low,
            percentile=percentiles[number],
            parts={
                "baseline": float(scorer.baseline[number]),
                "descriptions": float(descriptions.sum()) + slope * said.score,
                "topics": float(topics.sum()),
            },
            evidence=evidence,
            words=_weighed_words(words, parts.terms, topics),
            passages=_passages(biography, features, words, topics) if model.words else [],
            halves=(float(halves[0, 0, number]), float(halves[0, 1, number])),
            by_source={source: float(own[number]) for source, own in by_source.items()},
        )
    return traits


def split_halves(features: Features) -> Iterator[tuple[Features, Features]]:
    """Sixteen ways to halve a text.

    This is balanced repeated replication (McCarthy 1969). Neighbouring paragraphs are paired, and
    each split takes one from every pair. The first split is odd paragraphs against even ones.
    """
    units: Array = np.cumsum(np.diff(features.paragraphs, prepend=features.paragraphs[0]) > 0)
    if units[-1] + 1 < _FEWEST_PARAGRAPHS:
        units = np.arange(len(units))
    for half in _SIDES[:, units // 2 % _REPLICATES] == units % 2:
        yield features.of_sentences(half), features.of_sentences(~half)


def half_scores(scorer: Scorer, features: Features) -> Array:
    """Log-odds by split, half and trait."""
    return np.array([list(map(scorer.log_odds, halves)) for halves in split_halves(features)])


def standard_errors(halves: Array) -> Array:
    """A whole text's score is near the mean of its halves, and strays half as far."""
    errors: Array = np.sqrt(np.mean((halves[:, 0] - halves[:, 1]) ** 2, axis=0)) / 2
    return errors


def _descriptions(
    scorer: Scorer, biography: Biography, features: Features, trait: str, weights: Array
) -> list[Evidence]:
    """The descriptions that bear on a trait, either way, the clearest first."""
    found = []
    for description, weight in zip(features.descriptions, weights.tolist(), strict=True):
        mention, loading = description.mention, description.loadings[TRAITS.index(trait)]
        if not (loading or weight):
            continue
        cited = biography.cite(biography.sentences[description.sentence].page, mention)
        if scorer.cites(cited, trait):
            item = Evidence(
                **vars(cited),
                kind="description",
                facets=[],
                markers=[Highlight(cited.marker, cited.word, cited.start)],
                pole="high" if (weight or loading) > 0 else "low",
                weight=weight,
            )
            found.append((abs(loading) * mention.confidence, item))
    return [item for _, item in sorted(found, key=lambda pair: -pair[0])]


def _weighed_words(words: Sequence[str], terms: Array, weights: Array) -> dict[str, float]:
    chosen = _extremes(weights, _WORDS_EACH_WAY)
    return {words[terms[place]]: float(weights[place]) for place in chosen}


def _passages(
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
