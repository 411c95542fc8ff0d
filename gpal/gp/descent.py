"""Preconditioned L-BFGS. The preconditioner is the Hessian of a cheaper approximate objective.

A warp's height trades off against the mean and every variance along a narrow, curved valley,
while a lengthscale hardly matters. Plain L-BFGS spends hundreds of steps learning those scales.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from gpal.gp.arrays import Floats

Differentiable: TypeAlias = Callable[
    [Floats], tuple[float, Floats]
]  # a value in nats, and its gradient

_ROUND = 20  # steps between two Hessians
_PATIENCE = 4  # steps
_FLAT = 0.01  # a gradient that counts as zero
_LEAST_CURVATURE = 0.5  # keeps steps along a plateau short
_NUDGE = 1e-5


class Descent(NamedTuple):
    point: Floats
    #: Why it stopped short of a minimum, if it did.
    failure: Literal["the line search failed", "it ran out of steps"] | None


def descend(
    function: Differentiable,
    approximation: Differentiable,
    start: Floats,
    bounds: Floats,
    *,
    costly: bool,
    max_steps: int,
    least_gain: float,
) -> Descent:
    """Minimise until the gradient vanishes, or a few steps together gain under `least_gain`.

    `bounds` has a row of lower limits and one of upper. The preconditioner takes a call of
    `approximation` for each dimension, so the first round goes without, unless `function` is
    `costly`. After a failed line search it goes on with a new one, for as long as that helps.
    """
    point, failure = Descent(start, "it ran out of steps")
    for done in range(0, max_steps, _ROUND):
        basis = _preconditioner(approximation, point) if costly or done else np.eye(len(point))
        steps = min(_ROUND, max_steps - done)
        before, (point, failure) = point, _round(function, point, basis, bounds, steps, least_gain)
        if failure is None or ((costly or done) and np.array_equal(point, before)):
            break
    return Descent(point, failure)


def _preconditioner(function: Differentiable, point: Floats) -> Floats:
    """Return directions, as columns, along each of which the curvature is about ±1."""
    try:
        slope = function(point)[1]
        nudged = np.array([function(point + nudge)[1] for nudge in _NUDGE * np.eye(len(point))])
    except np.linalg.LinAlgError:
        return np.eye(len(point))
    hessian = (nudged - slope) / _NUDGE
    curvatures, directions = np.linalg.eigh((hessian + hessian.T) / 2)
    basis: Floats = directions / np.sqrt(np.abs(curvatures) + _LEAST_CURVATURE)
    return basis


def _round(
    function: Differentiable,
    origin: Floats,
    basis: Floats,
    bounds: Floats,
    steps: int,
    least_gain: float,
) -> Descent:
    worst = -np.inf
    values: list[float] = []

    def along_basis(coordinates: Floats) -> tuple[float, Floats]:
        nonlocal worst
        point = origin + basis @ coordinates
        allowed = point.clip(*bounds)
        try:
            value, slope = function(allowed)
        except np.linalg.LinAlgError:
            if worst == -np.inf:
                raise
            return worst + abs(worst), np.zeros_like(point)  # an infinity would end the line search
        worst = max(worst, value)
        return value, (slope * (point == allowed)) @ basis

    def stalled() -> bool:
        return len(values) > _PATIENCE and values[-1 - _PATIENCE] - values[-1] < least_gain

    def stop_if_stalled(intermediate_result: OptimizeResult) -> None:  # SciPy reads the name
        values.append(intermediate_result.fun)
        if stalled():
            raise StopIteration

    result = minimize(
        along_basis,
        np.zeros_like(origin),
        jac=True,
        method="L-BFGS-B",
        callback=stop_if_stalled,
        options={"maxiter": steps, "maxcor": steps, "gtol": _FLAT},
    )
    point = (origin + basis @ result.x).clip(*bounds)
    if result.nit >= steps:
        return Descent(point, "it ran out of steps")
    return Descent(point, None if result.success or stalled() else "the line search failed")
