"""What a cohort's associations come to, in words."""

import math
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from lexicon.traits import FACETS
from profiler.cohort.associations import WEIGHTS, Association
from profiler.cohort.variables import SMALLEST_GROUP, THE_REST, control_wording
from profiler.progress import abridged, counted, listed
from profiler.traits import title

SIGNIFICANT = 0.05

_MOST_NAMED = 6
_MOST_CHANGES = 3


def findings(associations: Sequence[Association]) -> list[str]:
    """For each group or rating, a paragraph on the adjusted result and one on the raw, if due."""
    paragraphs = []
    for _, family in groupby(associations, attrgetter("variable")):
        own = list(family)
        paragraphs += [_conclusion(own), _changes(own)]
    return list(filter(None, paragraphs))


def contrast(one: Association) -> str:
    """``rank``, or ``party: Whig against the rest``."""
    return f"{one.variable}: {one.level} against {one.against}" if one.level else one.variable


def p_value(p: float) -> str:
    return "–" if math.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"


def _conclusion(family: Sequence[Association]) -> str:
    variable, held = family[0].variable, listed(list(map(control_wording, family[0].controls)))
    tested = [one for one in family if not math.isnan(one.adjusted.p)]
    if not tested:
        return (
            f"No adjusted association with {variable} can be estimated. Either too few people have "
            f"both statements and a value (a group needs {SMALLEST_GROUP}), or {variable} does not "
            f"vary apart from {held}. Draw no conclusion from the raw figures."
        )
    tested.sort(key=lambda one: one.adjusted.p_uncorrected)
    tests = counted(len(tested), "test")
    opening = f"With {held} held constant,"
    if not (clear := [one for one in tested if one.adjusted.p < SIGNIFICANT]):
        return (
            f"{opening} no trait or facet goes with {variable} beyond what chance would give in "
            f"{tests}. The nearest is {_described(tested[0])}. That does not show that there is "
            "none: the intervals give the sizes that remain possible."
        )
    named = abridged(list(map(_described, clear)), _MOST_NAMED, f"{len(clear) - _MOST_NAMED} more")
    claim = f"the groups by {variable} differ," if family[0].level else f"{variable} goes"
    return f"{opening} {claim} with {listed(named)}, out of {tests}."


def _described(one: Association) -> str:
    effect = one.adjusted
    side, degree = ("higher", "more") if effect.beta.value > 0 else ("lower", "less")
    # "Higher temper" would read as the opposite of what it is.
    gloss = f"{degree} {FACETS[one.trait].high}; " if one.trait in FACETS else ""
    among = " for {} than for {}".format(*_sides(one)) if one.level else ""
    p = p_value(effect.p)
    return (
        f"{side} {title(one.trait).lower()}{among} ({gloss}β = {effect.beta:+.2f}, "
        f"corrected p {p if p.startswith('<') else f'= {p}'}, n = {effect.n:,})"
    )


def _sides(one: Association) -> tuple[str, str]:
    return f"“{one.level}”", one.against if one.against == THE_REST else f"“{one.against}”"


def _changes(family: Sequence[Association]) -> str:
    """Traits go before facets, and then the largest changes."""
    marked = [one for one in family if one.changed_by]
    changed = sorted(
        filter(_would_be_reported, marked),
        key=lambda one: (one.trait in FACETS, -abs(one.adjusted.beta.value - one.raw.beta.value)),
    )
    if not changed:
        return ""
    shown = max(_MOST_CHANGES, min(sum(one.trait not in FACETS for one in changed), _MOST_NAMED))
    sentences = [f"The raw and the adjusted results differ for {family[0].variable}."]
    sentences += map(_change, changed[:shown])
    if rest := len(marked) - len(changed[:shown]):
        sentences.append(f"The tables mark {rest:,} more.")
    return " ".join(sentences)


def _would_be_reported(one: Association) -> bool:
    """Among so many facets, some interval always misses zero by chance, which is no news."""
    significant = one.raw.p < SIGNIFICANT or one.adjusted.p < SIGNIFICANT
    return significant or (one.trait not in FACETS and one.raw.excludes_zero)


def _change(one: Association) -> str:
    raw, adjusted = one.raw.beta, one.adjusted.beta
    if not one.adjusted.excludes_zero:
        fate = "does not hold" if adjusted.value / raw.value < 1 else "becomes too uncertain"
    elif not one.raw.excludes_zero:
        fate = "shows only once adjusted"
    elif raw.value * adjusted.value < 0:
        fate = "is reversed"
    else:
        fate = "is weaker" if abs(adjusted.value) < abs(raw.value) else "is stronger"
    cause = control_wording(str(one.changed_by))
    if one.changed_by == WEIGHTS:
        cause = "the people of whom little or nothing is said"
    among = " ({} against {})".format(*_sides(one)) if one.level else ""
    return (
        f"The association with {title(one.trait).lower()}{among} {fate}: it is {raw:+.2f} raw and "
        f"{adjusted:+.2f} adjusted. Allowing for {cause} moves it most."
    )
