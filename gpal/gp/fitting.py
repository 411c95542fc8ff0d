"""Hyperparameters that maximise the marginal likelihood times their priors."""

import logging

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Pairs
from gpal.gp.linalg import cholesky, invert, solve_lower
from gpal.gp.model import GP
from gpal.gp.parameters import Parameter, parameters, with_values

logger = logging.getLogger(__name__)


def log_likelihood(gp: GP, pairs: Pairs, labels: Floats) -> tuple[float, dict[Parameter, Floats]]:
    """The log marginal likelihood and its gradient (Rasmussen and Williams, Eq. 5.8 and 5.9)."""
    residuals = gp.residuals(pairs.a, labels)
    factor = cholesky(gp.label_covariance(pairs))
    alpha = solve_lower(factor, solve_lower(factor, residuals), transposed=True)
    value = (
        -0.5 * (residuals @ alpha + len(labels) * np.log(2 * np.pi))
        - np.log(factor.diagonal()).sum()
        + gp.warp.log_jacobian(labels).sum()
    )

    weights = invert(factor)  # becomes ∂value/∂K = (α αᵀ − K⁻¹) / 2, in the same memory
    weights -= np.outer(alpha, alpha)
    weights *= -0.5
    gradient = {p: np.zeros_like(p.value) for p in parameters(gp).values()}
    for parameter, part in (
        *gp.kernel.gradient(pairs, weights),
        *gp.noise.gradient(pairs.a, weights.diagonal()),
        *gp.warp.gradient(labels, -alpha),
        (gp.mean, alpha.sum()),
    ):
        gradient[parameter] += part
    return float(value), gradient


class Objective:
    """The negative log posterior, as a function of the free parameters' raw values."""

    def __init__(self, gp: GP, inputs: Inputs, labels: ArrayLike) -> None:
        self._gp = gp
        self._pairs = Pairs(inputs, inputs, remember=True)
        self._labels = np.asarray(labels, dtype=float)
        self._free = _free(gp)
        self.start = np.array([raw for p in self._free for raw in p.raw.flat])
        self.bounds = [p.transform.bounds for p in self._free for _ in p.value.flat]

    def model(self, raw: Floats) -> GP:
        parts = np.split(raw, np.cumsum([p.value.size for p in self._free])[:-1])
        values = {p: p.transform.inverse(part) for p, part in zip(self._free, parts, strict=True)}
        return with_values(self._gp, values)

    def __call__(self, raw: Floats) -> tuple[float, Floats]:
        gp = self.model(raw)
        value, gradient = log_likelihood(gp, self._pairs, self._labels)
        slopes = []
        for parameter in _free(gp):
            slope = gradient[parameter] * parameter.transform.slope(parameter.value)
            if parameter.prior:
                value += parameter.prior.log_density(parameter.raw)
                slope = slope + parameter.prior.slope(parameter.raw)
            slopes.append(np.ravel(slope))
        return -value, -np.concatenate(slopes)


def optimise(gp: GP, inputs: Inputs, labels: ArrayLike, *, max_steps: int = 200) -> GP:
    """L-BFGS from the hyperparameters that `gp` has. The result is never worse than the start."""
    objective = Objective(gp, inputs, labels)
    if len(inputs) == 0 or len(objective.start) == 0:
        return gp
    worst = -np.inf

    def per_label(raw: Floats) -> tuple[float, Floats]:
        # L-BFGS-B's first step is as long as the gradient, which otherwise grows with the data.
        nonlocal worst
        try:
            value, slope = objective(raw)
        except np.linalg.LinAlgError:
            if worst == -np.inf:
                raise
            return worst + 1.0, np.zeros_like(raw)  # an infinity would end the line search
        worst = max(worst, value / len(inputs))
        return value / len(inputs), slope / len(inputs)

    result = minimize(
        per_label,
        objective.start,
        jac=True,
        method="L-BFGS-B",
        bounds=objective.bounds,
        options={"maxiter": max_steps, "ftol": 1e-9, "gtol": 0.01 / len(inputs)},
    )
    if not result.success:
        logger.warning("The fit to %d labels did not converge: %s", len(inputs), result.message)
    return objective.model(result.x)


def _free(gp: GP) -> list[Parameter]:
    return [p for p in dict.fromkeys(parameters(gp).values()) if not p.fixed]
