"""Whether a cohort's scores can bear the weight of a study."""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from crawler.errors import UserError
from crawler.files.tables import column_key, parse_number
from crawler.people import value_key
from profiler.cohort.members import Member
from profiler.profiles.records import Profile
from profiler.stats.intervals import Array, Estimate, correlation, mean_of
from profiler.training.agreement import Agreement, agreements

#: The usual floor for research on groups (Nunnally 1978).
RELIABLE = 0.7
FEW_DESCRIPTIONS = 5
#: A correlation over fewer people says next to nothing.
FEWEST_PEOPLE = 10


@dataclass(frozen=True)
class GroupSummary:
    name: str
    people: int
    median_words: float
    #: Who got no scores, for too little text or the wrong kind.
    unscored: list[str]
    few_descriptions: list[str]
    mean_scores: dict[str, Estimate]


@dataclass(frozen=True)
class Measurement:
    """Each figure is by trait."""

    scored: int
    #: Everyone, and then each group.
    groups: list[GroupSummary]
    #: Of alternate paragraphs, raised to the whole length by Spearman and Brown's formula.
    reliability: dict[str, Estimate]
    reading_reliability: dict[str, Estimate]
    #: The traits on which these people cannot be put in order.
    unreliable: list[str]
    sources: list[Agreement]
    intercorrelations: dict[str, dict[str, Estimate]]
    #: For each of the user's columns: the number of people, and its correlations with the scores.
    ratings: dict[str, tuple[int, dict[str, Estimate]]]


def measure(
    members: Sequence[Member], traits: Sequence[str], group: str | None, ratings: Sequence[str]
) -> Measurement:
    scored = [member for member in members if member.profile.traits]
    profiles = [member.profile for member in scored]
    scores = dict(zip(traits, score_table(profiles, traits).T, strict=True))
    each = [profile.traits or {} for profile in profiles]
    # People in training are scored by different folds, whose baselines say nothing of the text.
    reliability = {
        trait: _reliability(
            [np.subtract(one[trait].halves, one[trait].parts["baseline"]) for one in each]
        )
        for trait in traits
    }
    between: dict[str, dict[str, Estimate]] = {trait: {} for trait in traits}
    for first, second in combinations(traits, 2):
        between[second][first] = correlation(scores[first], scores[second])
    by_source = (
        {
            source: [one[trait].by_source[source] for trait in traits]
            for source in one[traits[0]].by_source
        }
        for one in each
    )
    rated = {column: _numbers(members, scored, column) for column in ratings}
    return Measurement(
        scored=len(scored),
        groups=[_summary(name, own, traits) for name, own in _grouped(members, group)],
        reliability=reliability,
        reading_reliability={
            trait: _reliability([one.reading_halves[trait] for one in profiles]) for trait in traits
        },
        unreliable=[
            trait
            for trait in traits
            if len(scored) < FEWEST_PEOPLE or not reliability[trait].value >= RELIABLE
        ],
        sources=agreements(traits, by_source),
        intercorrelations=between,
        ratings={
            column: (
                int(np.isfinite(values).sum()),
                {trait: correlation(values, scores[trait]) for trait in traits},
            )
            for column, values in rated.items()
        },
    )


def score_table(profiles: Sequence[Profile], traits: Sequence[str]) -> Array:
    """By person and trait, for the people who have scores."""
    rows = [[one.traits[trait].score for trait in traits] for one in profiles if one.traits]
    return np.array(rows).reshape(-1, len(traits))


def _reliability(halves: Sequence[ArrayLike]) -> Estimate:
    r = correlation(*np.array(halves).reshape(-1, 2).T)
    # Halves that disagree have no reliability, and the formula is meaningless there.
    ends = np.maximum([r.value, r.low, r.high], 0)
    return Estimate(*(2 * ends / (1 + ends)).tolist())


def _cells(members: Sequence[Member], column: str) -> list[str]:
    cells = [member.columns.get(column_key(column), "") for member in members]
    if not any(cells):
        known = sorted({name for member in members for name in member.columns})
        advice = (
            f"They have: {', '.join(known)}." if known else "Add it with `profiler cohort FILE`."
        )
        raise UserError(f'None of these people has a column called "{column}". {advice}')
    return cells


def _numbers(members: Sequence[Member], scored: Sequence[Member], column: str) -> Array:
    _cells(members, column)
    numbers = []
    for member in scored:
        try:
            numbers.append(parse_number(member.columns.get(column_key(column), "")))
        except ValueError as error:
            raise UserError(f"{column} of {member.profile.name}: {error}") from None
    return np.array([math.nan if number is None else number for number in numbers])


def _grouped(members: Sequence[Member], column: str | None) -> list[tuple[str, list[Profile]]]:
    groups = defaultdict(list)
    names: dict[str, str] = {}
    for member, cell in zip(members, _cells(members, column), strict=True) if column else []:
        groups[names.setdefault(value_key(cell), cell or f"(no {column})")].append(member.profile)
    return [("Everyone", [member.profile for member in members]), *sorted(groups.items())]


def _summary(name: str, profiles: list[Profile], traits: Sequence[str]) -> GroupSummary:
    return GroupSummary(
        name,
        people=len(profiles),
        median_words=statistics.median(one.words for one in profiles),
        unscored=[one.name for one in profiles if not one.traits],
        few_descriptions=[one.name for one in profiles if one.described < FEW_DESCRIPTIONS],
        mean_scores=dict(zip(traits, map(mean_of, score_table(profiles, traits).T), strict=True)),
    )
