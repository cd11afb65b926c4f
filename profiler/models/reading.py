"""The reading that needs no labels: the published loadings of what was said of a person."""

import math

from lexicon.traits import TRAITS
from profiler.models.features import Features
from profiler.stats.intervals import Z95, Array, Estimate

#: Everyone starts with this many imagined descriptions that load on nothing.
PRIOR_DESCRIPTIONS = 10
# The root mean square of the 435 markers' salient loadings: how far one description strays.
_SPREAD = 0.2


def shrunken_loadings(features: Features) -> Array:
    """Each description's part in the reading of each of the five traits."""
    return features.loadings / (len(features.descriptions) + PRIOR_DESCRIPTIONS)


def reading(features: Features) -> dict[str, Estimate]:
    """The mean loading on each trait, shrunk towards 0, with its normal posterior interval."""
    half = Z95 * _SPREAD / math.sqrt(len(features.descriptions) + PRIOR_DESCRIPTIONS)
    means = shrunken_loadings(features).sum(axis=0).tolist()
    return {
        trait: Estimate(mean, mean - half, mean + half)
        for trait, mean in zip(TRAITS, means, strict=True)
    }
