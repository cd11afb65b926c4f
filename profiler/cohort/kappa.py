"""How well a human coder and the product agree, on mentions and on statements."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexicon.mentions import ABOUT
from lexicon.statements import Coding
from profiler.analysis.biography import SIGNS
from profiler.stats.intervals import (
    RESAMPLES,
    Array,
    Estimate,
    bootstrap,
    percentile_interval,
    proportion,
)


@dataclass(frozen=True)
class CoderAgreement:
    coded: int
    #: The rows in which the coder and the product differ.
    disagreements: int
    agreement: Estimate
    #: Cohen's kappa over the five values, and over whether a mention describes the person.
    kappa: Estimate
    kappa_describes: Estimate
    #: Counts by the product's answer, and then by the coder's.
    confusion: dict[str, dict[str, int]]


def coder_agreement(pairs: list[tuple[str, str]]) -> CoderAgreement:
    """Each pair is the product's answer and the coder's."""
    product, coder = np.array([[ABOUT.index(about) for about in pair] for pair in sorted(pairs)]).T
    describes = np.isin(ABOUT, list(SIGNS)).astype(int)

    def kappa(first: Array, second: Array) -> Estimate:
        return bootstrap(lambda rows: cohens_kappa(first[rows], second[rows]), len(pairs))

    return CoderAgreement(
        coded=len(pairs),
        disagreements=int(np.sum(product != coder)),
        agreement=proportion(int(np.sum(product == coder)), len(pairs)),
        kappa=kappa(product, coder),
        kappa_describes=kappa(describes[product], describes[coder]),
        confusion={
            ours: {theirs: pairs.count((ours, theirs)) for theirs in ABOUT} for ours in ABOUT
        },
    )


def cohens_kappa(first: Array, second: Array) -> float:
    """Agreement beyond chance between two codings, as small whole numbers."""
    size = max(first.max(), second.max()) + 1
    chance = (
        np.bincount(first, minlength=size) @ np.bincount(second, minlength=size) / len(first) ** 2
    )
    return float((np.mean(first == second) - chance) / (1 - chance)) if chance < 1 else math.nan


class CodedPair(NamedTuple):
    """A sentence's facets, by the reader and by the coder. With none, it is no statement."""

    product: tuple[Coding, ...]
    coder: tuple[Coding, ...]
    #: If it was coded blind, in inverse proportion to its chance of being drawn.
    weight: float | None


@dataclass(frozen=True)
class StatementAgreement:
    coded: int
    #: The rows in which the coder and the reader differ, which are of the next three sorts.
    disagreements: int
    changed: int
    struck_out: int
    added: int
    agreement: Estimate
    #: The rest come only from sentences that were coded blind, and stand for the whole text.
    blind: int
    precision: Estimate
    recall: Estimate
    f1: Estimate
    #: Cohen's, on whether a sentence is a statement.
    kappa: Estimate
    #: Of the statements that both found, the share in which they agree on a trait and its pole.
    right_pole: Estimate


def statement_agreement(pairs: Sequence[CodedPair]) -> StatementAgreement:
    differing = [one for one in pairs if set(one.product) != set(one.coder)]
    blind = [one for one in pairs if one.weight]
    both = [
        bool({(own.trait, own.pole) for own in product} & {(own.trait, own.pole) for own in coder})
        for product, coder, _ in blind
        if product and coder
    ]
    return StatementAgreement(
        coded=len(pairs),
        disagreements=len(differing),
        changed=sum(bool(one.product and one.coder) for one in differing),
        struck_out=sum(not one.coder for one in differing),
        added=sum(not one.product for one in differing),
        agreement=proportion(len(pairs) - len(differing), len(pairs)),
        blind=len(blind),
        right_pole=proportion(sum(both), len(both)),
        **_detection(blind),
    )


def _detection(pairs: Sequence[CodedPair]) -> dict[str, Estimate]:
    """The intervals come from Jeffreys' posterior for the share of statements in each stratum.

    A bootstrap would be sure of perfect recall whenever a sample happened to hold no miss.
    """
    sizes = Counter((bool(one.product), one.weight or 0) for one in pairs)
    hits = Counter((bool(one.product), one.weight or 0) for one in pairs if one.coder)
    random = np.random.default_rng(0)
    # By the reader's answer and the coder's: the weight that was seen, and then its draws.
    table = np.zeros((2, 2, 1 + RESAMPLES))
    for stratum, size in sorted(sizes.items()):
        (found, weight), yes = stratum, hits[stratum]
        shares = np.append(yes / size, random.beta(yes + 0.5, size - yes + 0.5, RESAMPLES))
        table[int(found)] += weight * size * np.array([1 - shares, shares])
    # Without sentences of both sorts, there is no telling what was missed.
    table[~table.any(axis=(1, 2))] = math.nan
    (neither, missed), (wrong, right) = table
    chance = (right + wrong) * (wrong + neither) + (right + missed) * (missed + neither)
    with np.errstate(invalid="ignore"):
        measures = {
            "precision": right / (right + wrong),
            "recall": right / (right + missed),
            "f1": 2 * right / (2 * right + wrong + missed),
            "kappa": 2 * (right * neither - wrong * missed) / chance,
        }
    ends = {name: percentile_interval(draws[0], draws[1:]) for name, draws in measures.items()}
    return {
        name: Estimate(one.value, min(one.low, one.value), max(one.high, one.value))
        for name, one in ends.items()
    }
