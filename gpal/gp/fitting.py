"""Hyperparameters that maximise the marginal likelihood times their priors."""

import logging
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from gpal.gp.arrays import Floats, Ints
from gpal.gp.descent import Descent, descend
from gpal.gp.gram import Gram
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Stationary
from gpal.gp.linalg import cholesky, invert, solve_lower
from gpal.gp.model import GP
from gpal.gp.multitask import MultiTaskGP
from gpal.gp.parameters import Parameter, parameters, rewrite, summed, with_values

AnyGP: TypeAlias = GP | MultiTaskGP
SameGP = TypeVar("SameGP", bound=AnyGP)

logger = logging.getLogger(__name__)

_HESSIAN_LABELS = 300
_RESTART_LABELS = 400
_LEAST_GAIN = 5e-5  # nats a label


def log_likelihood(gp: AnyGP, gram: Gram, labels: Floats) -> tuple[float, dict[Parameter, Floats]]:
    """The log marginal likelihood and its gradient (Rasmussen and Williams, Eq. 5.8 and 5.9)."""
    if isinstance(gp, MultiTaskGP):
        return gp.log_likelihood(gram, labels)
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
    return float(value), summed(
        [(gp.mean, alpha.sum())],
        gram.gradient(gp.kernel, alpha, inverse),
        gp.noise.gradient(gram.inputs, (alpha**2 - inverse.diagonal()) / 2),
        gp.warp.gradient(labels, -alpha),
    )


def log_evidence(gp: AnyGP, inputs: Inputs, labels: Floats) -> float:
    """The log marginal likelihood alone. With every parameter fixed, no structure is derived."""
    held = rewrite(gp, Parameter, lambda parameter: replace(parameter, fixed=True))
    return log_likelihood(held, Gram(inputs), labels)[0] if len(inputs) else 0.0


class Objective(Generic[SameGP]):
    """The negative log posterior, as a function of the free parameters' raw values."""

    def __init__(self, gp: SameGP, inputs: Inputs, labels: ArrayLike) -> None:
        self._gp = gp
        self._gram = Gram(inputs)
        self._labels = np.asarray(labels, dtype=float)
        free = [p for p in dict.fromkeys(parameters(gp).values()) if not p.fixed]
        spans = pairwise(accumulate((p.value.size for p in free), initial=0))
        self._places = {p: slice(*span) for p, span in zip(free, spans, strict=True)}
        self.start = np.array([raw for p in free for raw in p.raw.flat])
        self.bounds = np.array([limits for p in free for limits in p.bounds]).T
        self.size = len(inputs)

    def on(self, rows: Ints) -> "Objective[SameGP]":
        """The same, given only some of the labels."""
        if len(rows) == self.size:
            return self
        return Objective(self._gp, self._gram.inputs.take(rows), self._labels[rows])

    def model(self, raw: Floats) -> SameGP:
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

    def _move(self, raw: Floats) -> tuple[SameGP, dict[Parameter, Parameter]]:
        """The model at `raw`, and what each free parameter has become in it."""
        moved = {p: p.at(p.transform.inverse(raw[place])) for p, place in self._places.items()}
        return rewrite(self._gp, Parameter, lambda p: moved.get(p, p)), moved


def optimise(
    gp: SameGP,
    inputs: Inputs,
    labels: ArrayLike,
    restarts: int = 0,
    seed: int = 0,
    *,
    max_steps: int = 200,
    held: Collection[Parameter] = (),
) -> SameGP:
    """L-BFGS from the hyperparameters that `gp` has. The result is never worse than the start.

    With `restarts`, that start and so many random others are first optimised on a sample of the
    labels, and the fit goes on from whichever explains all the labels best. The parameters in
    `held` are fixed for this fit alone.
    """
    if held:
        fixed = {parameter: replace(parameter, fixed=True) for parameter in held}
        bound = rewrite(gp, Parameter, lambda parameter: fixed.get(parameter, parameter))
        found = parameters(optimise(bound, inputs, labels, restarts, seed, max_steps=max_steps))
        return with_values(gp, {p: found[path].value for path, p in parameters(gp).items()})
    gp.residuals(inputs, labels)  # so that a bad label is named by its place among them all
    objective = Objective(gp, inputs, labels)
    if len(inputs) == 0 or len(objective.start) == 0:
        return gp
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(inputs))
    approximation = objective.on(order[:_HESSIAN_LABELS])

    def run(target: Objective[SameGP], start: Floats) -> Descent:
        scale = target.size / approximation.size

        def scaled(raw: Floats) -> tuple[float, Floats]:
            value, slope = approximation(raw)
            return scale * value, scale * slope

        return descend(
            target,
            scaled,
            start,
            target.bounds,
            costly=scale > 2,
            max_steps=max_steps,
            least_gain=_LEAST_GAIN * target.size,
        )

    start = objective.start
    if restarts:
        sample = objective.on(order[:_RESTART_LABELS])
        moves = np.vstack([np.zeros_like(start), rng.standard_normal((restarts, len(start)))])
        reached = [(objective(start)[0], start)]
        for move in moves:
            with suppress(np.linalg.LinAlgError):  # a random start may not be factorisable
                point = run(sample, start + move).point
                reached.append((objective(point)[0], point))
        _, start = min(reached, key=itemgetter(0))

    point, failure = run(objective, start)
    if failure:
        logger.warning("The fit to %d labels did not converge: %s.", len(inputs), failure)
    return objective.model(point)


def untie(gp: SameGP, inputs: Inputs) -> SameGP:
    """The same model with a lengthscale for each feature: where ARD's second step starts."""

    def widen(kernel: Stationary) -> Stationary:
        each = np.full(inputs[kernel.column].shape[1], kernel.lengthscale.value)
        return replace(kernel, lengthscale=replace(kernel.lengthscale, value=each))

    return rewrite(gp, Stationary, widen)
