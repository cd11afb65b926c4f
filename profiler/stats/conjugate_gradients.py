"""Solve a positive definite system for many right-hand sides at once."""

from collections.abc import Callable

import numpy as np

from profiler.stats.intervals import Array

_MAX_STEPS = 500


def conjugate_gradients(
    multiply: Callable[[Array], Array],
    precondition: Callable[[Array], Array],
    targets: Array,
    tolerance: float,
    start: Array | None = None,
) -> Array:
    """Solve for each column of `targets`, or of each matrix in a stack, to a relative tolerance.

    All columns share each product. SciPy's solver takes one at a time, ten times as slowly.
    """
    solution = np.zeros_like(targets) if start is None else start.copy()
    residual = targets.copy() if start is None else targets - multiply(start)
    limit = tolerance**2 * _dot(targets, targets)
    direction = precondition(residual)
    rho = _dot(residual, direction)
    for _ in range(_MAX_STEPS):
        if (_dot(residual, residual) <= limit).all():
            break
        product = multiply(direction)
        step = _ratio(rho, _dot(direction, product))
        solution += step * direction
        residual -= step * product
        preconditioned = precondition(residual)
        previous_rho, rho = rho, _dot(residual, preconditioned)
        direction = preconditioned + _ratio(rho, previous_rho) * direction
    return solution


def _dot(first: Array, second: Array) -> Array:
    products: Array = (first * second).sum(axis=-2, keepdims=True)
    return products


def _ratio(numerator: Array, denominator: Array) -> Array:
    """Zero for a column that is already solved exactly."""
    ratio: Array = np.divide(
        numerator, denominator, out=np.zeros_like(numerator), where=denominator > 0
    )
    return ratio
