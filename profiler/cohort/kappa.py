"""How well a human coder and the product agree on whom mentions are about."""

import math
from dataclasses import dataclass

import numpy as np

from lexicon.mentions import ABOUT
from profiler.analysis.biography import SIGNS
from profiler.stats.intervals import Array, Estimate, bootstrap, proportion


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
