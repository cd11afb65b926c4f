"""How each trait and facet goes with a group or a rating, raw and adjusted."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lexicon.traits import FACETS
from profiler.cohort.measurement import scales_of
from profiler.cohort.members import Member
from profiler.cohort.variables import (
    BORN,
    SMALLEST_GROUP,
    Control,
    Predictor,
    StudyDesign,
    standing_controls,
)
from profiler.models.model import Model
from profiler.stats.intervals import Array, Estimate, correlation
from profiler.stats.robust import holm, robust_slope

#: The cause of a difference that comes from the weights, and not from a control.
WEIGHTS = "weights"
#: A portrait starts from this many imagined statements, one for each pole. So a person weighs
#: statements / (statements + PRIOR), which is the share of their score that rests on evidence.
PRIOR = 2

_NOTABLE_CHANGE = 0.1


@dataclass(frozen=True)
class Effect:
    #: The standardised coefficient. It is NaN where these people cannot show one.
    beta: Estimate
    #: Corrected for all the traits, facets and groups that the variable was tested with.
    p: float
    p_uncorrected: float
    n: int

    @property
    def excludes_zero(self) -> bool:
        return self.beta.low > 0 or self.beta.high < 0


@dataclass(frozen=True)
class Association:
    #: A trait or a facet.
    trait: str
    variable: str
    #: For a group: whose scores are higher where the coefficient is positive, and than whose.
    level: str
    against: str
    adjusted: Effect
    #: What the adjusted one holds constant.
    controls: Sequence[str]
    #: With everyone who has a score, and no weights. Its coefficient is Pearson's r.
    raw: Effect
    #: Where the two differ, the control that does most to part them, or "weights".
    changed_by: str | None


def associations(members: Sequence[Member], model: Model, design: StudyDesign) -> list[Association]:
    if not design.variables:
        return []
    standing = standing_controls(members, design.born)
    own = {control.name for control in design.controls}
    controls = [*(one for one in standing if one.name not in own), *design.controls]
    scales = {scale: _scores(members, model, scale) for scale in scales_of(model.traits)}
    families: dict[str, list[Association]] = {}
    for variable in design.variables:
        # A study of the year of birth, under whatever name, cannot hold it constant.
        is_born = (
            not variable.level and abs(correlation(variable.values, design.born).value) > 0.9999
        )
        held = [one for one in controls if not (is_born and one.name == BORN)]
        families.setdefault(variable.name, []).extend(
            _association(scale, *scored, variable, held) for scale, scored in scales.items()
        )
    return [one for family in families.values() for one in _corrected(family)]


def _scores(members: Sequence[Member], model: Model, scale: str) -> tuple[Array, Array]:
    """Each person's score and weight. A fitted model's traits do not rest on statements alone."""
    found = [member.score(scale) for member in members]
    scores = np.array([one.score if one else math.nan for one in found])
    if model.scorer.needs.labels and scale not in FACETS:
        return scores, np.ones(len(members))
    said = np.array([one.statements if one else 0 for one in found])
    return scores, said / (said + PRIOR)


def _association(
    scale: str, scores: Array, weights: Array, variable: Predictor, controls: Sequence[Control]
) -> Association:
    equal = np.ones(len(scores))
    raw = _effect(scores, equal, variable, [])
    adjusted = _effect(scores, weights, variable, controls)
    change, cause = adjusted.beta.value - raw.beta.value, None
    if abs(change) >= _NOTABLE_CHANGE and (raw.excludes_zero or adjusted.excludes_zero):
        alone = {one.name: _effect(scores, equal, variable, [one]) for one in controls}
        alone[WEIGHTS] = _effect(scores, weights, variable, [])
        moves = [(one.beta.value - raw.beta.value) / change for one in alone.values()]
        cause = list(alone)[np.nan_to_num(moves, nan=-math.inf).argmax()]
    names = [one.name for one in controls]
    return Association(
        scale, variable.name, variable.level, variable.against, adjusted, names, raw, cause
    )


def _effect(
    scores: Array, weights: Array, variable: Predictor, controls: Sequence[Control]
) -> Effect:
    table = np.column_stack([scores, variable.values, *(one.values for one in controls)])
    used = np.isfinite(table).all(axis=1) & (weights > 0)
    table = table[used]
    beta, p = Estimate(), math.nan
    if not variable.level or min(table[:, 1].sum(), (1 - table[:, 1]).sum()) >= SMALLEST_GROUP:
        beta, p = robust_slope(table[:, 0], table[:, 1], table[:, 2:], weights[used])
    return Effect(beta, p, p, len(table))


def _corrected(family: Sequence[Association]) -> Iterator[Association]:
    raw = holm(np.array([one.raw.p for one in family])).tolist()
    adjusted = holm(np.array([one.adjusted.p for one in family])).tolist()
    for one, first, second in zip(family, raw, adjusted, strict=True):
        yield replace(one, raw=replace(one.raw, p=first), adjusted=replace(one.adjusted, p=second))
