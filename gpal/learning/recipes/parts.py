"""Kernels and warps by name, and the GP that they make on one dense column."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from gpal.gp import kernels
from gpal.gp.fitting import optimise, untie
from gpal.gp.inputs import Inputs
from gpal.gp.model import GP
from gpal.gp.noise import ConstantNoise
from gpal.gp.parameters import Parameter, parameters
from gpal.gp.warps import Chain, Identity, Log, Tanh, Warp
from gpal.learning.choice import parse_kernel, parse_warp

_STATIONARY: dict[str, Callable[[str, Parameter, Parameter], kernels.Kernel]] = {
    "se": kernels.SquaredExponential,
    "matern32": kernels.Matern32,
    "matern52": kernels.Matern52,
}


def dense_gp(column: str, width: int, kernel: str, warp: str, *, priors: bool) -> GP:
    """For `width` standardised features, and warped labels whose spread is roughly one."""
    return GP(
        named_kernel(kernel, column, width, variance=0.3, priors=priors),
        ConstantNoise(_positive(0.3, priors)),
        named_warp(warp, priors=priors),
        mean=Parameter.real(0.0),
    )


def fit_dense(
    gp: GP, inputs: Inputs, labels: ArrayLike, *, ard: bool, restarts: int = 0, seed: int = 0
) -> GP:
    """ARD takes two steps, with the lengthscales tied and then free (Beck, §5.3.2)."""
    if ard and _is_untied(gp):
        return optimise(gp, inputs, labels)
    gp = optimise(gp, inputs, labels, restarts=restarts, seed=seed)
    if ard and _is_untied(untied := untie(gp, inputs)):
        return optimise(untied, inputs, labels)
    return gp


def named_kernel(
    kernel: str, column: str, width: int, *, variance: float, priors: bool
) -> kernels.Kernel:
    """Its terms start with equal shares of `variance`, at a typical standardised input."""
    parsed = parse_kernel(kernel)
    terms = []
    for names in parsed:
        share = (variance / len(parsed)) ** (1 / len(names))
        factors = tuple(_leaf(name, column, width, share, priors) for name in names)
        terms.append(kernels.Product(factors) if len(factors) > 1 else factors[0])
    return kernels.Sum(tuple(terms)) if len(terms) > 1 else terms[0]


def named_warp(warp: str, *, priors: bool) -> Warp:
    log, terms = parse_warp(warp)
    if not terms:
        return Log() if log else Identity()
    # Alike terms would stay alike, so each starts at its own place.
    places = np.arange(terms) - (terms - 1) / 2
    if priors:
        # Low steps keep a small sample near the plain warp. The narrow prior on steepness keeps a
        # step from closing on tied labels, where the likelihood has no upper bound.
        tanh = Tanh(
            a=Parameter.log_normal(np.full(terms, 0.1)),
            b=Parameter.log_normal(np.full(terms, 1.5), width=0.4),
            c=Parameter.normal(places),
        )
    else:
        ones = np.ones(terms)
        tanh = Tanh(Parameter.positive(ones), Parameter.positive(ones), Parameter.real(places))
    return Chain((Log(), tanh)) if log else tanh


def _leaf(name: str, column: str, width: int, variance: float, priors: bool) -> kernels.Kernel:
    if name in _STATIONARY:
        lengthscale = _positive(math.sqrt(width), priors)
        return _STATIONARY[name](column, _positive(variance, priors), lengthscale)
    if name == "linear":
        return kernels.Linear(column, _positive(variance / width, priors))
    half = math.sqrt(variance) / 2
    slopes = _positive(half / width, priors)
    if name == "polynomial":
        return kernels.Polynomial(column, slopes, _positive(half, priors))
    # Normalising leaves only the ratio of slopes to offset, and the height must be put back.
    shape = kernels.Polynomial(column, slopes, Parameter.positive(half, fixed=True))
    return kernels.Product((kernels.Bias(_positive(variance, priors)), kernels.Normalised(shape)))


def _positive(value: float, prior: bool) -> Parameter:
    return Parameter.log_normal(value) if prior else Parameter.positive(value)


def _is_untied(gp: GP) -> bool:
    return any(parameter.value.ndim for parameter in parameters(gp.kernel).values())
