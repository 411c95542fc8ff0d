"""Point predictions for when too low and too high cost differently (Beck, 2017, §5.3.4)."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from gpal.errors import InputError
from gpal.gp.arrays import Floats
from gpal.gp.predictive import Predictive


class _HasQuantiles(Protocol):
    def quantile(self, probability: ArrayLike) -> Floats: ...


@dataclass(frozen=True)
class AsymmetricLinear:
    """The absolute error, times `weight` for an underestimate. Above one is pessimistic.

    The thesis's Eq. 5.3 weights overestimates, but its estimator and its tables need this form.
    """

    weight: float

    def __post_init__(self) -> None:
        if not 0 < self.weight < math.inf:
            raise InputError(
                f"The asymmetric linear loss needs a positive, finite weight, not {self.weight:g}."
            )

    def estimate(self, predictive: _HasQuantiles) -> Floats:
        """The prediction of least expected loss."""
        return predictive.quantile(self.weight / (self.weight + 1))

    def loss(self, estimates: ArrayLike, labels: ArrayLike) -> Floats:
        excess: Floats = np.subtract(estimates, labels, dtype=float)
        return np.maximum(excess, -self.weight * excess)


@dataclass(frozen=True)
class Linex:
    """exp(wΔ) − wΔ − 1, for Δ = estimate − label. A negative weight is pessimistic.

    The thesis's Eq. 5.4 omits the second w.
    """

    weight: float

    def __post_init__(self) -> None:
        if self.weight == 0 or not math.isfinite(self.weight):
            raise InputError(
                f"The linex loss needs a finite weight other than zero, not {self.weight:g}."
            )

    def estimate(self, predictive: Predictive) -> Floats:
        """μ − wσ²/2: the best for a Gaussian, and an approximation under any warp.

        It can be negative. Under a log warp with w < 0 no estimate has a finite expected loss.
        """
        return predictive.mean() - self.weight * predictive.variance() / 2

    def loss(self, estimates: ArrayLike, labels: ArrayLike) -> Floats:
        scaled: Floats = self.weight * np.subtract(estimates, labels, dtype=float)
        return np.expm1(scaled) - scaled
