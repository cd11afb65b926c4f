"""Which sentences a profile shows first, and which of their words stand out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from profiler.analysis.biography import Highlight
from profiler.profiles.records import CLEAR, Evidence, Passage, Profile, TraitScore

# Less than this would be printed as zero.
_LEAST_WEIGHT = 0.005


def clearest(evidence: Iterable[Evidence], count: int) -> list[Evidence]:
    """The first few of each pole, in proportion to their weight, and the weightier pole first.

    The other pole always gets a place, so that no doubt is hidden.
    """
    distinct: dict[tuple[str, str], Evidence] = {}
    for one in evidence:
        distinct.setdefault((one.sentence, one.pole), one)
    sides = [[one for one in distinct.values() if one.pole == pole] for pole in ("high", "low")]
    more, less = sorted(sides, key=_weight, reverse=True)
    share = _weight(less) / (_weight(more + less) or 1)
    against = less[: max(1, round(share * count), count - len(more))]
    return more[: count - len(against)] + against


def clearest_of_trait(
    profile: Profile, trait: str, evidence: Sequence[Evidence], count: int
) -> list[Evidence]:
    """From a trait's evidence, or else its facets'.

    Each facet with a verdict gives its best sentence first, since the summary rests on those.
    """
    facets = [one for one in profile.facets.values() if one.trait == trait]
    facets.sort(key=lambda one: -abs(one.score))
    leading = [
        next(own for own in one.evidence if own.pole == one.verdict)
        for one in facets
        if one.support == CLEAR
    ]
    others = evidence or [own for one in facets for own in one.evidence]
    return clearest([*leading, *others], count)


def without_facet(evidence: Iterable[Evidence]) -> list[Evidence]:
    """What no facet lists: a marker that a model weighed, or that the user's own lexicon holds."""
    found = [
        one
        for one in evidence
        if one.weight
        and not any((own.trait, own.pole) == (one.trait, one.pole) for own in one.facets)
    ]
    return sorted(found, key=lambda one: -abs(one.weight))


def weighed_words(score: TraitScore) -> tuple[dict[str, float], dict[str, float]]:
    """The words that moved a fitted score down, and those that moved it up, the most first."""
    weights: defaultdict[str, float] = defaultdict(float, score.words)
    for one in without_facet(score.evidence):
        weights[f"{one.marker}{' (denied)' * (one.about == 'denied')}"] += one.weight
    ranked = sorted(weights.items(), key=lambda pair: -abs(pair[1]))
    return (
        {word: weight for word, weight in ranked if weight <= -_LEAST_WEIGHT},
        {word: weight for word, weight in ranked if weight >= _LEAST_WEIGHT},
    )


def cited_words(passage: Passage) -> list[Highlight]:
    """Where a passage has the words that it is cited for."""
    pattern = "|".join(map(re.escape, sorted(passage.words, key=len, reverse=True)))
    found = re.finditer(rf"(?<![^\W\d_])(?:{pattern})(?![^\W\d_])", passage.sentence, re.IGNORECASE)
    return [Highlight(one[0].lower(), one[0], one.start()) for one in found]


def pieces(sentence: str, markers: Sequence[Highlight]) -> list[tuple[str, bool]]:
    """The whole sentence in stretches, each with whether it is a marker."""
    found, end = [], 0
    for one in markers:
        found += [(sentence[end : one.start], False), (one.word, True)]
        end = one.start + len(one.word)
    return [*found, (sentence[end:], False)]


def _weight(evidence: Iterable[Evidence]) -> float:
    return sum(abs(one.weight) for one in evidence)
