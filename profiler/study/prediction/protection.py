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

DESCRIPTION = (
    " A multiple of the text's own prediction of the attribute was subtracted, so that the groups' "
    "held-out scores were equal at equal outcomes."
)

# Where the text's prediction covaries less with the attribute than this, little is subtracted.
_SHRINKAGE = 0.03


class Protected:
    """A solver whose held-out scores are unrelated to the attribute, given the targets."""

    def __init__(self, solver: Callable[..., Any], X: sparse.csc_array, protected: Array) -> None:
        self._protected = protected
        self._proxies: Solution | None = None
        if protected.size:
            self._proxies = solver(X, protected[:, :0]).solve(np.arange(len(protected)), protected)
        self._solver = solver(X, protected)

    def solve(self, rows: Array, targets: Array, *weights: Array) -> Solution:
        solution: Solution = self._solver.solve(rows, targets, *weights)
        if self._proxies is None:
            return solution
        proxies = self._proxies._replace(held_out=self._proxies.held_out[rows])
        attribute = residuals(self._protected[rows], with_intercept(targets))
        # Their covariances with the attribute, given the targets.
        of_proxies = attribute.T @ proxies.held_out / len(rows)
        of_scores = attribute.T @ solution.held_out / len(rows)
        penalised = of_proxies.T @ of_proxies + _SHRINKAGE**2 * np.eye(len(of_proxies))
        multiples = np.linalg.solve(penalised, of_proxies.T @ of_scores).astype(np.float32)
        return Solution(
            *(own - proxy @ multiples for own, proxy in zip(solution, proxies, strict=True))
        )
