"""Increasing maps from labels to the scale on which they are Gaussian (Snelson et al., 2003)."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from gpal.errors import InputError
from gpal.gp.arrays import Floats
from gpal.gp.parameters import Gradient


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

    @abstractmethod
    def gradient(self, labels: Floats, weights: Floats) -> Gradient:
        """∂/∂θ of Σ weights ∘ forward + Σ log_jacobian: all that the likelihood needs."""

    @abstractmethod
    def moments(self, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
        """The mean and variance of a label whose warp is N(mean, variance)."""


@dataclass(frozen=True)
class Log(Warp):
    """Labels are positive and log-normal."""

    def forward(self, labels: Floats) -> Floats:
        wrong = np.flatnonzero(~(np.isfinite(labels) & (labels > 0)))
        if len(wrong):
            raise InputError(
                "The log warp needs positive, finite labels, "
                f"but label {wrong[0] + 1} is {labels.flat[wrong[0]]:g}."
            )
        return np.log(labels)

    def inverse(self, warped: Floats) -> Floats:
        return np.exp(warped)

    def log_jacobian(self, labels: Floats) -> Floats:
        return -np.log(labels)

    def gradient(self, labels: Floats, weights: Floats) -> Gradient:
        yield from ()

    def moments(self, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
        expected = np.exp(mean + variance / 2)
        return expected, np.expm1(variance) * expected**2
