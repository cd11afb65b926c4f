"""A feature's standardised frequency along a numeric outcome, by second-order LOESS."""

import math
from collections.abc import Sequence

import numpy as np

from profiler.stats.regression import Floats, project_out
from profiler.study.correlation.design import Design, design
from profiler.study.correlation.features import FeatureTable

SPAN = 0.75
_POINTS = 80
#: The fewest authors that a curve of their own is fitted to.
_MIN_GROUP = 30


def loess(x: Floats, y: Floats, grid: Floats, span: float = SPAN) -> Floats:
    """Cleveland's (1979) local quadratics with tricube weights, for each column of `y`."""
    distinct = np.unique(x)
    nearest = math.ceil(span * len(x)) - 1
    fitted = []
    for point in grid:
        # Where many authors tie, the window grows until it holds three values to fit.
        least = 1.01 * np.sort(np.abs(distinct - point))[:3].max()
        offset = (x - point) / max(np.partition(np.abs(x - point), nearest)[nearest], least)
        root = np.clip(1 - np.abs(offset) ** 3, 0, None)[:, None] ** 1.5
        terms = np.vander(offset, min(len(distinct), 3), increasing=True)
        fitted.append(np.linalg.lstsq(terms * root, y * root)[0][0])
    return np.array(fitted)


def frequency_curves(
    features: FeatureTable, columns: Sequence[int], plan: Design
) -> tuple[Floats, Floats]:
    """Points along the outcome, and a column of adjusted z-scores for each feature.

    As the paper does for gender, each side of the first binary control gets a curve, and the two
    are averaged. What the other controls explain, beyond the outcome, is subtracted first.
    """
    x = plan.outcome.values
    scores = features.values[:, columns][plan.rows].toarray()
    scores = (scores - scores.mean(axis=0)) / np.where(
        np.ptp(scores, axis=0), scores.std(axis=0), 1
    )
    halved = next(
        (one for one in plan.controls if one.kind == "binary" and _overlap(x, one.values)), None
    )
    groups = [halved.values == side for side in (0, 1)] if halved else [np.full(len(x), True)]
    if others := [one for one in plan.controls if one is not halved]:
        nuisance = design(plan.outcome, others).basis[:, 1:]
        kept = np.linalg.qr(np.column_stack([x - x.mean(), *groups]))[0]
        scores -= nuisance @ np.linalg.lstsq(project_out(nuisance, kept), scores)[0]
    # The outer hundredths hold too few authors to carry a curve.
    ends = np.array([np.quantile(x[group], [0.01, 0.99]) for group in groups])
    even = np.linspace(ends[:, 0].max(), ends[:, 1].min(), _POINTS)
    # Only at values that authors have, since a parabola invents peaks in the gaps between them.
    seen = np.unique(x)
    grid = np.unique([seen[np.abs(seen - point).argmin()] for point in even])
    return grid, np.mean([loess(x[group], scores[group], grid) for group in groups], axis=0)


def _overlap(x: Floats, sides: Floats) -> bool:
    """Whether both sides are large enough, and cover the outcome's middle half."""
    low, high = np.quantile(x, [0.25, 0.75])
    return all(
        len(side) >= _MIN_GROUP and side.min() <= low < high <= side.max()
        for side in (x[sides == 0], x[sides == 1])
    )
