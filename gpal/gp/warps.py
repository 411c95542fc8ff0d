"""Increasing maps from labels to the scale on which they are Gaussian (Snelson et al., 2003)."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gpal.errors import InputError
from gpal.gp.arrays import Floats
from gpal.gp.parameters import Gradient, Parameter
from gpal.gp.quadrature import gaussian_moments

_SATURATED = 20  # tanh is ±1 to the last bit beyond this
_MAX_ROOT_STEPS = 100  # more than halving alone would need


class Warp(ABC):
    """Subclasses are frozen dataclasses whose fields hold their parameters."""

    @abstractmethod
    def forward(self, labels: Floats) -> Floats:
        """The warped labels. Raises `InputError` for a label outside the domain."""

    @abstractmethod
    def inverse(self, warped: Floats) -> Floats:
        """The labels whose warps these are."""

    @abstractmethod
    def log_jacobian(self, labels: Floats) -> Floats:
        """log(d forward / d label)."""

    def gradient(self, labels: Floats, weights: Floats) -> Gradient:
        """∂/∂θ of Σ weights ∘ forward + Σ log_jacobian, for each parameter θ, if it has any."""
        yield from ()

    def elasticity(self, labels: Floats, weights: Floats) -> float:
        """Return d log Σ weights ∘ labels / d shift, for one shift of all their warped values."""
        return float(weights @ np.exp(-self.log_jacobian(labels)) / (weights @ labels))

    def bends(self) -> Floats:
        """Warped values between which the inverse is smooth."""
        return np.zeros(0)

    def moments(self, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
        """The mean and variance of a label whose warp is N(mean, variance)."""
        return gaussian_moments(self.inverse, self.bends(), mean, variance)


@dataclass(frozen=True)
class Identity(Warp):
    """Labels are Gaussian: the plain GP."""

    def forward(self, labels: Floats) -> Floats:
        _require(np.isfinite(labels), labels, "The model needs finite labels")
        return labels

    def inverse(self, warped: Floats) -> Floats:
        return warped

    def log_jacobian(self, labels: Floats) -> Floats:
        return np.zeros_like(labels)

    def moments(self, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
        return mean, variance


@dataclass(frozen=True)
class Log(Warp):
    """Labels are positive and log-normal."""

    def forward(self, labels: Floats) -> Floats:
        valid = np.isfinite(labels) & (labels > 0)
        _require(valid, labels, "The log warp needs positive, finite labels")
        return np.log(labels)

    def inverse(self, warped: Floats) -> Floats:
        return np.exp(warped)

    def log_jacobian(self, labels: Floats) -> Floats:
        return -np.log(labels)

    def moments(self, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
        expected = np.exp(mean + variance / 2)
        return expected, np.expm1(variance) * expected**2


@dataclass(frozen=True)
class Tanh(Warp):
    """y + Σ aᵢ tanh(bᵢ (y + cᵢ)): steps of height 2a and steepness b at −c, with a, b > 0."""

    a: Parameter  # (terms,), like the others
    b: Parameter
    c: Parameter

    def forward(self, labels: Floats) -> Floats:
        _require(np.isfinite(labels), labels, "The tanh warp needs finite labels")
        return self._value_and_slope(labels)[0]

    def inverse(self, warped: Floats) -> Floats:
        """Newton's method inside a bracket, which is halved whenever a step would leave it."""
        knots, heights = self._table
        targets = np.ravel(warped)
        inside = targets.clip(heights[0], heights[-1])
        above = np.searchsorted(heights, inside).clip(1, len(knots) - 1)
        low, high = knots[above - 1], knots[above]
        labels = np.interp(inside, heights, knots)
        tolerance = 1e-14 * (np.abs(inside) + self.a.value.sum())
        for _ in range(_MAX_ROOT_STEPS):
            value, slope = self._value_and_slope(labels)
            excess = value - inside
            newton = labels - excess / slope
            unsettled = np.abs(excess) > tolerance + 1e-15 * slope * np.abs(labels)
            if not unsettled.any():
                break
            low, high = np.where(excess < 0, labels, low), np.where(excess > 0, labels, high)
            strayed = unsettled & ((newton <= low) | (newton >= high))
            labels = np.where(strayed, (low + high) / 2, newton)
        # Beyond the table every term is saturated, and the slope is one.
        roots: Floats = labels + (targets - inside)
        return roots.reshape(np.shape(warped))

    def log_jacobian(self, labels: Floats) -> Floats:
        return np.log(self._value_and_slope(labels)[1])

    def gradient(self, labels: Floats, weights: Floats) -> Gradient:
        a, b, steps = self.a.value, self.b.value, self._steps(labels)
        bumps = 1 - steps**2
        shares = bumps / self._value_and_slope(labels)[1][:, None]
        by_argument = a * (weights[:, None] * bumps - 2 * b * steps * shares)  # of each tanh
        shifted = labels[:, None] + self.c.value
        yield self.a, weights @ steps + b * shares.sum(axis=0)
        yield self.b, (by_argument * shifted + a * shares).sum(axis=0)
        yield self.c, b * by_argument.sum(axis=0)

    def bends(self) -> Floats:
        return self._value_and_slope(self._knots(spacing=1.0))[0]

    @cached_property
    def _table(self) -> tuple[Floats, Floats]:
        """Labels and their warps, so close that two or three Newton steps finish an inverse."""
        knots = self._knots(spacing=1 / 32)
        return knots, self._value_and_slope(knots)[0]

    def _knots(self, spacing: float) -> Floats:
        arguments = np.arange(-_SATURATED, _SATURATED + spacing, spacing)
        return np.unique(arguments[:, None] / self.b.value - self.c.value)

    def _steps(self, labels: Floats) -> Floats:
        """tanh(b (y + c)), with a last axis over the terms."""
        steps: Floats = np.tanh(self.b.value * np.add.outer(labels, self.c.value))
        return steps

    def _value_and_slope(self, labels: Floats) -> tuple[Floats, Floats]:
        steps = self._steps(labels)
        return labels + steps @ self.a.value, 1 + (1 - steps**2) @ (self.a.value * self.b.value)


@dataclass(frozen=True)
class Chain(Warp):
    """A warp with no parameters, and then any other.

    Log and then tanh keeps labels positive and can add a mode.
    """

    warps: tuple[Warp, Warp]

    def forward(self, labels: Floats) -> Floats:
        return self.warps[1].forward(self.warps[0].forward(labels))

    def inverse(self, warped: Floats) -> Floats:
        return self.warps[0].inverse(self.warps[1].inverse(warped))

    def log_jacobian(self, labels: Floats) -> Floats:
        first, second = self.warps
        return first.log_jacobian(labels) + second.log_jacobian(first.forward(labels))

    def gradient(self, labels: Floats, weights: Floats) -> Gradient:
        return self.warps[1].gradient(self.warps[0].forward(labels), weights)

    def bends(self) -> Floats:
        return self.warps[1].bends()


def _require(valid: NDArray[np.bool_], labels: Floats, need: str) -> None:
    if not valid.all():
        wrong = np.flatnonzero(~valid)[0]
        raise InputError(f"{need}, but label {wrong + 1} is {labels.flat[wrong]:g}.")


@dataclass(frozen=True)
class Rescaled(Warp):
    """A warp with no parameters, shifted and scaled by constants."""

    base: Warp
    centre: float
    spread: float

    def forward(self, labels: Floats) -> Floats:
        return (self.base.forward(labels) - self.centre) / self.spread

    def inverse(self, warped: Floats) -> Floats:
        return self.base.inverse(self.centre + self.spread * warped)

    def log_jacobian(self, labels: Floats) -> Floats:
        return self.base.log_jacobian(labels) - float(np.log(self.spread))

    def moments(self, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
        return self.base.moments(self.centre + self.spread * mean, self.spread**2 * variance)
