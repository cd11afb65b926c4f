"""Take out what Cutler and Kulis's correction leaves of a protected attribute.

Their correction stops the words from standing in for the attribute, but one group may still score
higher than another at the same true outcome. Subtracting the right multiple of the text's own
prediction of the attribute evens that out.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from profiler.stats.intervals import Array
from profiler.stats.regression import residuals, with_intercept
from profiler.stats.ridge import Solution

# Where the text recovers less of the attribute than about this, little is subtracted.
_FAINT = 0.03


class Protected:
    """A solver whose held-out scores are unrelated to the attribute, given the targets."""

    def __init__(self, solver: Callable[..., Any], X: sparse.csc_array, protected: Array) -> None:
        self._protected = protected
        self._proxies: Solution | None = None
        if protected.size:
            self._proxies = solver(X, protected[:, :0]).solve(np.arange(len(protected)), protected)
        self._solver = solver(X, protected)

    def solve(self, rows: Array, targets: Array, *weights: Array) -> Solution:
        found: Solution = self._solver.solve(rows, targets, *weights)
        if self._proxies is None:
            return found
        proxies = self._proxies._replace(held_out=self._proxies.held_out[rows])
        left = residuals(self._protected[rows], with_intercept(targets)).T / len(rows)
        reach, excess = left @ proxies.held_out, left @ found.held_out
        damped = reach.T @ reach + _FAINT**2 * np.eye(len(reach))
        multiples = np.linalg.solve(damped, reach.T @ excess).astype(np.float32)
        return Solution(
            *(own - proxy @ multiples for own, proxy in zip(found, proxies, strict=True))
        )
