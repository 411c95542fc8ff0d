"""Kernels and warps by name, and the GP that they make on one dense column."""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from gpal.gp import kernels
from gpal.gp.arrays import Floats
from gpal.gp.fitting import AnyGP, SameGP, optimise, untie
from gpal.gp.inputs import Inputs
from gpal.gp.model import GP
from gpal.gp.noise import ConstantNoise
from gpal.gp.parameters import Parameter, parameters
from gpal.gp.warps import Chain, Identity, Log, Rescaled, Tanh, Warp
from gpal.learning.models.choice import parse_kernel, parse_warp

#: Makes a positive parameter that starts at a value, with or without a prior around it.
Positive: TypeAlias = Callable[[float], Parameter]

_STATIONARY: dict[str, Callable[[str, Parameter, Parameter], kernels.Kernel]] = {
    "se": kernels.SquaredExponential,
    "matern32": kernels.Matern32,
    "matern52": kernels.Matern52,
}


def dense_gp(column: str, width: int, kernel: str, warp: str, *, priors: bool) -> GP:
    """Return a GP for `width` standardised features, and warped labels of about unit spread."""
    positive: Positive = Parameter.log_normal if priors else Parameter.positive
    return GP(
        named_kernel(kernel, column, width, 0.3, positive),
        ConstantNoise(positive(0.3)),
        named_warp(warp, priors=priors),
        mean=Parameter.real(0.0),
    )


def fit_dense(
    gp: SameGP, inputs: Inputs, labels: ArrayLike, *, ard: bool, restarts: int = 0, seed: int = 0
) -> SameGP:
    """Optimise a GP. ARD takes two steps: lengthscales tied, and then free (Beck, §5.3.2)."""
    if ard and _is_untied(gp):
        return optimise(gp, inputs, labels)
    gp = optimise(gp, inputs, labels, restarts=restarts, seed=seed)
    if ard and _is_untied(untied := untie(gp, inputs)):
        return optimise(untied, inputs, labels)
    return gp


def named_kernel(
    kernel: str, column: str, width: int, variance: float, positive: Positive
) -> kernels.Kernel:
    """Build a kernel whose terms start with equal shares of `variance` at a typical input."""
    parsed = parse_kernel(kernel)
    terms = []
    for names in parsed:
        share = (variance / len(parsed)) ** (1 / len(names))
        factors = tuple(_leaf(name, column, width, share, positive) for name in names)
        terms.append(kernels.Product(factors) if len(factors) > 1 else factors[0])
    return kernels.Sum(tuple(terms)) if len(terms) > 1 else terms[0]


def named_warp(warp: str, *, priors: bool) -> Warp:
    log, terms = parse_warp(warp)
    if not terms:
        return Log() if log else Identity()
    # Alike terms would stay alike, so each starts at its own place.
    places = np.arange(terms) - (terms - 1) / 2
    if priors:
        # Low steps keep a small sample near the plain warp. Steepness is truncated, since a step
        # that closes on tied labels gains more likelihood than any log-normal prior takes away.
        tanh = Tanh(
            a=Parameter.log_normal(np.full(terms, 0.12)),
            b=Parameter.log_normal(np.full(terms, 1.5), width=0.4, reach=4),
            c=Parameter.normal(1.3 * places - 0.35),  # two steps: at 2.7 and 0.7 s a token
        )
    else:
        ones = np.ones(terms)
        tanh = Tanh(Parameter.positive(ones), Parameter.positive(ones), Parameter.real(places))
    return Chain((Log(), tanh)) if log else tanh


def _leaf(
    name: str, column: str, width: int, variance: float, positive: Positive
) -> kernels.Kernel:
    if name in _STATIONARY:
        lengthscale = positive(math.sqrt(width))
        return _STATIONARY[name](column, positive(variance), lengthscale)
    if name == "linear":
        return kernels.Linear(column, positive(variance / width))
    half = math.sqrt(variance) / 2
    slopes = positive(half / width)
    if name == "polynomial":
        return kernels.Polynomial(column, slopes, positive(half))
    # Normalising leaves only the ratio of slopes to offset, and the height must be put back.
    shape = kernels.Polynomial(column, slopes, Parameter.positive(half, fixed=True))
    return kernels.Product((kernels.Bias(positive(variance)), kernels.Normalised(shape)))


def _is_untied(gp: AnyGP) -> bool:
    found = parameters(gp.kernel).items()
    return any(path.endswith("lengthscale") and each.value.ndim for path, each in found)


def standardised(warp: Warp, labels: Floats) -> Warp:
    """Return `warp`, rescaled to put these labels at mean 0 and variance 1.

    The starting values and priors assume that scale. It follows any log and precedes any tanh.
    """
    if isinstance(warp, Tanh):
        warp = Chain((Identity(), warp))
    if isinstance(warp, Chain):
        return Chain((standardised(warp.warps[0], labels), warp.warps[1]))
    warped = warp.forward(labels)
    is_constant = warped.std() <= 1e-12 * np.abs(warped).max()
    return Rescaled(warp, float(warped.mean()), 1.0 if is_constant else float(warped.std()))
