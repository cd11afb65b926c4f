"""Profiles of stored people, or of plain text."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lexicon.markers import Lexicon
from lexicon.traits import TRAITS
from profiler.analysis.biography import SIGNS, Biography
from profiler.analysis.finders import READER, Reader
from profiler.analysis.pipeline import analyse, analyse_text
from profiler.analysis.remarks import remarks_of
from profiler.analysis.screening import NOT_ENGLISH, OWN_WORDS, why_unscored
from profiler.database import Database
from profiler.models.features import features_of
from profiler.models.model import Model
from profiler.models.vocabulary import is_identity_word
from profiler.profiles import wording
from profiler.profiles.portrait import Portrait
from profiler.profiles.prediction import predicted_scores
from profiler.profiles.records import Portion, Profile, TraitScore
from profiler.selection import EVERYTHING, Names, Selection


def score(
    db: Database,
    names: Names = None,
    *,
    model: Model | None = None,
    lexicon: Lexicon | None = None,
    reader: Reader = READER,
    selection: Selection = EVERYTHING,
) -> Iterator[Profile]:
    """The profiles of the named people, or of everyone, as portraits unless given another model."""
    model = model or Model.shipped()
    people = selection.people(db, names)
    return analyse(
        db, people, partial(profile_of, model), model.analyser(lexicon, reader), selection
    )


def score_text(
    text: str,
    name: str = "",
    *,
    model: Model | None = None,
    lexicon: Lexicon | None = None,
    reader: Reader = READER,
) -> Profile:
    """The profile of a text, which is stored nowhere. Without a name, its subject is inferred."""
    model = model or Model.shipped()
    return analyse_text(text, name, partial(profile_of, model), model.analyser(lexicon, reader))


def profile_of(model: Model, biography: Biography) -> Profile:
    reason = why_unscored(biography, any_text=not model.scorer.needs.topics)
    readable = biography.words > 0 and reason not in (NOT_ENGLISH, OWN_WORDS)
    portrait = Portrait(biography, remarks_of(biography) if readable else [])
    profile = Profile(
        name=biography.person.name,
        id=biography.person.wikidata_id,
        words=biography.words,
        method=model.method,
        sources=[page.page.url for page in biography.pages],
        traits=None,
        reason=reason,
        description=biography.person.description,
        born=biography.person.born,
        died=biography.person.died,
        statements=portrait.statements,
        reader=biography.reader,
        facets=portrait.facets(),
        by_source=portrait.by_source(),
        by_period=portrait.by_period(),
        disagreements=portrait.disagreements(),
        missing_sources=dict(biography.missing),
        descriptions=_descriptions(biography),
        reading=portrait.reading() if readable else None,
    )
    if reason:
        return profile
    if model.scorer.needs.labels:
        features = features_of(biography, model.vocabulary)
        scorer = model.scorer_for(biography.person, features)
        traits = predicted_scores(model, scorer, portrait, features)
    else:
        scorer, traits = model.scorer, _portrayed_scores(model, portrait, profile.by_source)
    return replace(
        profile,
        traits=traits,
        summary=wording.summary(profile.name, portrait.scores),
        advice=wording.advice(portrait.scores),
        reading_halves={
            trait: (math.tanh(first / 2), math.tanh(second / 2))
            for trait, (first, second) in portrait.halves.items()
            if trait in TRAITS
        },
        reference=model.reference_set,
        held_out=scorer is not model.scorer,
        threshold=scorer.threshold,
    )


def _portrayed_scores(
    model: Model, portrait: Portrait, sources: Sequence[Portion]
) -> dict[str, TraitScore]:
    """The statements' own scores, which need none of the other text."""
    percentiles = model.percentiles(np.array([portrait.scores[one].score for one in model.traits]))
    return {
        trait: TraitScore(
            **vars(portrait.scores[trait]),
            percentile=percentile,
            parts={"baseline": 0.0, "descriptions": portrait.scores[trait].score, "topics": 0.0},
            evidence=portrait.evidence[trait],
            words={},
            passages=[],
            halves=portrait.halves[trait],
            by_source={one.name: one.traits[trait].score for one in sources if len(sources) > 1},
        )
        for trait, percentile in zip(model.traits, percentiles, strict=True)
    }


def _descriptions(biography: Biography) -> dict[str, int]:
    """A sentence counts once, however many pages repeat it."""
    mentions = (one for page in biography.pages for one in page.mentions if one.about in SIGNS)
    distinct = {(one.sentence, one.start): one for one in mentions}
    used: Counter[str] = Counter()
    for one in distinct.values():
        if not is_identity_word(one.marker):
            denial = "no" if biography.lexicon[one.marker].part_of_speech == "noun" else "not"
            used[one.marker if SIGNS[one.about] > 0 else f"{denial} {one.marker}"] += 1
    return dict(used.most_common())
