"""Hyperparameters that maximise the marginal likelihood times their priors."""

import logging
from dataclasses import replace
from itertools import accumulate, chain, pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult, minimize

from gpal.gp.arrays import Floats
from gpal.gp.gram import Gram
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Stationary
from gpal.gp.linalg import cholesky, invert, solve_lower
from gpal.gp.model import GP
from gpal.gp.parameters import Parameter, parameters, rewrite

logger = logging.getLogger(__name__)

_MEMORY = 40  # steps; remembering one costs nothing beside a factorisation


def log_likelihood(gp: GP, gram: Gram, labels: Floats) -> tuple[float, dict[Parameter, Floats]]:
    """The log marginal likelihood and its gradient (Rasmussen and Williams, Eq. 5.8 and 5.9)."""
    residuals = gp.residuals(gram.inputs, labels)
    covariance = gram.lower(gp.kernel)
    covariance.flat[:: len(labels) + 1] += gp.noise_variance(gram.inputs)
    factor = cholesky(covariance)
    alpha = solve_lower(factor, solve_lower(factor, residuals), transposed=True)
    value = (
        -0.5 * (residuals @ alpha + len(labels) * np.log(2 * np.pi))
        - np.log(factor.diagonal()).sum()
        + gp.warp.log_jacobian(labels).sum()
    )

    inverse = invert(factor)  # ∂value/∂K = (α αᵀ − K⁻¹) / 2
    totals: dict[Parameter, Floats | float] = {gp.mean: alpha.sum()}
    for parameter, part in chain(
        gram.gradient(gp.kernel, alpha, inverse),
        gp.noise.gradient(gram.inputs, (alpha**2 - inverse.diagonal()) / 2),
        gp.warp.gradient(labels, -alpha),
    ):
        totals[parameter] = totals.get(parameter, 0.0) + part
    return float(value), {parameter: np.asarray(total) for parameter, total in totals.items()}


class Objective:
    """The negative log posterior, as a function of the free parameters' raw values."""

    def __init__(self, gp: GP, inputs: Inputs, labels: ArrayLike) -> None:
        self._gp = gp
        self._gram = Gram(inputs)
        self._labels = np.asarray(labels, dtype=float)
        free = [p for p in dict.fromkeys(parameters(gp).values()) if not p.fixed]
        spans = pairwise(accumulate((p.value.size for p in free), initial=0))
        self._places = {p: slice(*span) for p, span in zip(free, spans, strict=True)}
        self.start = np.array([raw for p in free for raw in p.raw.flat])
        self.bounds = [p.transform.bounds for p in free for _ in p.value.flat]

    def model(self, raw: Floats) -> GP:
        return self._move(raw)[0]

    def __call__(self, raw: Floats) -> tuple[float, Floats]:
        gp, moved = self._move(raw)
        value, gradient = log_likelihood(gp, self._gram, self._labels)
        slopes = np.empty_like(raw)
        for original, place in self._places.items():
            parameter = moved[original]
            slope = gradient[parameter] * parameter.transform.slope(parameter.value)
            if parameter.prior:
                own = raw[place].reshape(parameter.value.shape)
                value += parameter.prior.log_density(own)
                slope = slope + parameter.prior.slope(own)
            slopes[place] = slope.ravel()
        return -value, -slopes

    def _move(self, raw: Floats) -> tuple[GP, dict[Parameter, Parameter]]:
        """The model at `raw`, and what each free parameter has become in it."""
        moved = {p: p.at(p.transform.inverse(raw[place])) for p, place in self._places.items()}
        return rewrite(self._gp, Parameter, lambda p: moved.get(p, p)), moved


def optimise(
    gp: GP,
    inputs: Inputs,
    labels: ArrayLike,
    restarts: int = 0,
    seed: int = 0,
    *,
    max_steps: int = 200,
    tolerance: float = 1e-9,
) -> GP:
    """The best of L-BFGS from the hyperparameters that `gp` has and from `restarts` random others.

    A restart moves each raw value by a standard normal draw. A run ends when a step gains less
    than about `tolerance` nats a label. The result is never worse than the start.
    """
    objective = Objective(gp, inputs, labels)
    if len(inputs) == 0 or len(objective.start) == 0:
        return gp
    options = {"maxiter": max_steps, "maxcor": _MEMORY, "ftol": tolerance}
    best = _descend(objective, objective.start, len(inputs), options)
    for move in np.random.default_rng(seed).standard_normal((restarts, len(objective.start))):
        try:
            result = _descend(objective, objective.start + move, len(inputs), options)
        except np.linalg.LinAlgError:
            logger.info("A restart began where the covariance cannot be factorised.")
        else:
            best = result if result.fun < best.fun else best
    if not best.success:
        logger.warning("The fit to %d labels did not converge: %s", len(inputs), best.message)
    return objective.model(best.x)


def untie(gp: GP, inputs: Inputs) -> GP:
    """The same model with a lengthscale for each feature: where ARD's second step starts."""

    def widen(kernel: Stationary) -> Stationary:
        each = np.full(inputs[kernel.column].shape[1], kernel.lengthscale.value)
        return replace(kernel, lengthscale=replace(kernel.lengthscale, value=each))

    return rewrite(gp, Stationary, widen)


def _descend(
    objective: Objective, start: Floats, size: int, options: dict[str, float]
) -> OptimizeResult:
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
        worst = max(worst, value / size)
        return value / size, slope / size

    return minimize(
        per_label,
        start,
        jac=True,
        method="L-BFGS-B",
        bounds=objective.bounds,
        options={**options, "gtol": 0.01 / size},
    )
