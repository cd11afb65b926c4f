"""From one analysed biography to its profile."""

from collections import Counter
from dataclasses import replace

import numpy as np

from lexicon.markers import Lexicon
from profiler.analysis.biography import Biography
from profiler.analysis.screening import NOT_ENGLISH, screened
from profiler.models.features import Description, Features, features_by_source, features_of
from profiler.models.model import Model
from profiler.models.reading import reading
from profiler.models.scorer import Scorer, probability
from profiler.profiles import reasons
from profiler.profiles.precision import half_scores, split_halves, standard_errors
from profiler.profiles.records import Profile, TraitScore
from profiler.stats.intervals import Z95


def profile_of(model: Model, biography: Biography) -> Profile:
    # Only the full model claims to know a biography from other text.
    biography, reason = screened(biography, any_text=not model.scorer.needs.topics)
    person, features = biography.person, features_of(biography, model.vocabulary)
    used = Counter(_worded(one, biography.lexicon) for one in features.descriptions)
    profile = Profile(
        name=person.name,
        id=person.wikidata_id,
        words=biography.words,
        method=model.method,
        sources=[page.page.url for page in biography.pages],
        traits=None,
        reason=reason,
        descriptions=dict(used.most_common()),
        reading=None if reason == NOT_ENGLISH or not biography.words else reading(features),
    )
    if reason:
        return profile
    scorer = model.scorer_for(person, features)
    traits = _trait_scores(model, scorer, biography, features)
    odd, even = map(reading, next(split_halves(features)))
    halves = {trait: (odd[trait].value, even[trait].value) for trait in odd}
    held_out = scorer is not model.scorer
    return replace(
        profile, traits=traits, reading_halves=halves, held_out=held_out, threshold=scorer.threshold
    )


def _worded(description: Description, lexicon: Lexicon) -> str:
    marker = lexicon[description.mention.marker]
    denial = "no" if marker.part_of_speech == "noun" else "not"
    return marker.word if description.sign > 0 else f"{denial} {marker.word}"


def _trait_scores(
    model: Model, scorer: Scorer, biography: Biography, features: Features
) -> dict[str, TraitScore]:
    parts, scores = scorer.parts(features), scorer.log_odds(features)
    halves = half_scores(scorer, features)
    errors, percentiles = standard_errors(halves), model.percentiles(scores)
    sources = features_by_source(biography, features)
    by_source = {source: scorer.log_odds(part) for source, part in sources.items()}
    words = scorer.words(model.words)
    traits = {}
    for number, trait in enumerate(model.traits):
        descriptions, topics = parts.descriptions[:, number], parts.topics[:, number]
        margins = Z95 * errors[number] * np.array([-1, 0, 1])
        low, chance, high = probability(scores[number] + margins).tolist()
        evidence = reasons.evidence(biography, features, trait, descriptions)
        traits[trait] = TraitScore(
            probability=chance,
            verdict=_verdict(chance, scorer.threshold),
            score=float(scores[number]),
            standard_error=float(errors[number]),
            interval=(low, high),
            percentile=percentiles[number],
            parts={
                "baseline": float(scorer.baseline[number]),
                "descriptions": float(descriptions.sum()),
                "topics": float(topics.sum()),
            },
            evidence=[one for one in evidence if scorer.cites(one, trait)],
            words=reasons.weighed_words(words, parts.terms, topics),
            passages=reasons.passages(biography, features, words, topics) if model.words else [],
            halves=(float(halves[0, 0, number]), float(halves[0, 1, number])),
            by_source={source: float(own[number]) for source, own in by_source.items()},
        )
    return traits


def _verdict(chance: float, threshold: float) -> str:
    return "high" if chance >= threshold else "low" if chance <= 1 - threshold else "unclear"
