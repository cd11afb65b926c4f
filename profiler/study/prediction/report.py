"""The report of a fit: held-out figures beside the baseline, errors, and the words behind them."""

import math
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

from profiler.render.output import write_text
from profiler.render.page import render
from profiler.stats.intervals import Array
from profiler.study.prediction import tables
from profiler.study.prediction.fitting import Fit, OutcomeFit

_MOST_POINTS = 2000
_MOST_TICKS = 7


class _Scatter(NamedTuple):
    """Places from 0 to 100, on the one scale that truth and prediction share."""

    points: list[list[float]]
    ticks: dict[str, float]


def write_fit(fit: Fit, path: str | os.PathLike[str]) -> None:
    values = {"fit": fit, "record": fit.model.record}
    write_text(Path(path), render("fit.html", tables=tables, scatter=_scatter, **values))


def _scatter(result: OutcomeFit) -> _Scatter:
    """The page draws this itself, as importing matplotlib would add a sixth to a fit's time."""
    pairs = np.column_stack([result.truth, result.held_out])
    pairs = pairs[~np.isnan(pairs).any(axis=1)]
    ticks = _ticks(pairs.min(), pairs.max())
    shown = pairs[:: math.ceil(len(pairs) / _MOST_POINTS)]
    points, places = (np.interp(own, ticks[[0, -1]], [0, 100]).round(1) for own in (shown, ticks))
    return _Scatter(points.tolist(), {f"{a:z.10g}": b for a, b in zip(ticks, places, strict=True)})


def _ticks(low: float, high: float) -> Array:
    """Round numbers that enclose the range."""
    least = (high - low or 1) / _MOST_TICKS
    unit = 10.0 ** math.floor(math.log10(least))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
    return np.arange(math.floor(low / step), math.ceil(high / step) + 1) * step
