"""The coverage and reliability of a cohort's scores, and the agreement between its sources."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from lexicon.traits import FACETS, TRAITS
from profiler.cohort.members import Member
from profiler.cohort.variables import StudyDesign, in_order
from profiler.profiles.records import CLEAR, CONTESTED, NOTHING_SAID, THIN, TraitScore
from profiler.render.frames import data_frame
from profiler.stats.intervals import Array, Estimate, correlation, mean_of
from profiler.training.agreement import Agreement, agreements

if TYPE_CHECKING:
    import pandas

#: The usual floor for research on groups (Nunnally 1978).
RELIABLE = 0.7
FEW_STATEMENTS = 5
#: A correlation over fewer people says next to nothing.
FEWEST_PEOPLE = 10
EVERYONE = "Everyone"


@dataclass(frozen=True)
class GroupSummary:
    name: str
    people: int
    median_words: float
    median_statements: float
    #: Who got no scores, for too little text or the wrong kind.
    unscored: list[str] = field(repr=False)
    few_statements: list[str] = field(repr=False)
    #: Of each trait and facet.
    mean_scores: dict[str, Estimate] = field(repr=False)


@dataclass(frozen=True)
class Coverage:
    """The number of people, by what their statements on a trait or facet come to."""

    clear: int
    contested: int
    thin: int
    nothing_said: int


@dataclass(frozen=True)
class Measurement:
    scored: int
    #: Everyone, and then each group.
    groups: list[GroupSummary] = field(repr=False)
    #: By trait and facet, with each trait before its facets.
    coverage: dict[str, Coverage] = field(repr=False)
    #: Of alternate passages, raised to the whole length by Spearman and Brown's formula.
    reliability: dict[str, Estimate] = field(repr=False)
    #: The traits on which these people cannot be put in order.
    unreliable: list[str]
    sources: list[Agreement] = field(repr=False)
    #: Of each trait with those before it.
    intercorrelations: dict[str, dict[str, Estimate]] = field(repr=False)

    @property
    def traits(self) -> list[str]:
        return list(self.intercorrelations)

    def rows(self) -> list[dict[str, object]]:
        """Each trait's and facet's coverage and reliability."""
        return [
            {"trait": scale, **vars(self.coverage[scale])}
            | dict(zip(["reliability", "low", "high"], np.round(astuple(one), 6), strict=True))
            for scale, one in self.reliability.items()
        ]

    def to_frame(self) -> "pandas.DataFrame":
        return data_frame(self.rows())


def scales_of(traits: Sequence[str]) -> list[str]:
    """Each of a model's traits, followed by its facets. A facet needs no model."""
    return [
        scale
        for trait in TRAITS
        for scale in [trait, *(name for name, facet in FACETS.items() if facet.trait == trait)]
        if scale in FACETS or scale in traits
    ]


def measure(members: Sequence[Member], traits: Sequence[str], design: StudyDesign) -> Measurement:
    scales = scales_of(traits)
    scored = [member.profile.traits for member in members if member.profile.traits]
    reliability = {scale: _reliability(members, scale) for scale in scales}
    between: dict[str, dict[str, Estimate]] = {trait: {} for trait in traits}
    for first, second in combinations(traits, 2):
        between[second][first] = correlation(scores_on(members, first), scores_on(members, second))
    by_source = (
        {
            source: [one[trait].by_source[source] for trait in traits]
            for source in one[traits[0]].by_source
        }
        for one in scored
    )
    return Measurement(
        scored=len(scored),
        groups=[_summary(name, own, scales) for name, own in grouped(members, design)],
        coverage={scale: _coverage(members, scale) for scale in scales},
        reliability=reliability,
        unreliable=[
            trait
            for trait in traits
            if len(scored) < FEWEST_PEOPLE or not reliability[trait].value >= RELIABLE
        ],
        sources=agreements(traits, by_source),
        intercorrelations=between,
    )


def scores_on(members: Sequence[Member], scale: str) -> Array:
    """Of the people who have scores."""
    return np.array([one.score for member in members if (one := member.score(scale))])


def grouped(members: Sequence[Member], design: StudyDesign) -> list[tuple[str, Sequence[Member]]]:
    """Everyone, each group, and those who are in none."""
    groups: dict[str, list[Member]] = {level: [] for level in in_order(design.levels)}
    if design.group:
        for member, level in zip(members, design.levels, strict=True):
            groups.setdefault(level or f"(no {design.group})", []).append(member)
    return [(EVERYONE, members), *groups.items()]


def _reliability(members: Sequence[Member], scale: str) -> Estimate:
    # People in training are scored by different folds, whose baselines say nothing of the text.
    halves = [
        np.subtract(one.halves, one.parts["baseline"] if isinstance(one, TraitScore) else 0)
        for member in members
        if (one := member.score(scale))
    ]
    r = correlation(*np.array(halves).reshape(-1, 2).T)
    # Halves that disagree have no reliability, and the formula is meaningless there.
    ends = np.maximum([r.value, r.low, r.high], 0)
    return Estimate(*(2 * ends / (1 + ends)).tolist())


def _coverage(members: Sequence[Member], scale: str) -> Coverage:
    counts = Counter(one.support for member in members if (one := member.score(scale)))
    return Coverage(counts[CLEAR], counts[CONTESTED], counts[THIN], counts[NOTHING_SAID])


def _summary(name: str, members: Sequence[Member], scales: Sequence[str]) -> GroupSummary:
    profiles = [member.profile for member in members]
    return GroupSummary(
        name,
        people=len(profiles),
        median_words=statistics.median(one.words for one in profiles),
        median_statements=statistics.median(one.statements for one in profiles),
        unscored=[one.name for one in profiles if not one.traits],
        few_statements=[one.name for one in profiles if one.statements < FEW_STATEMENTS],
        mean_scores={scale: mean_of(scores_on(members, scale)) for scale in scales},
    )
