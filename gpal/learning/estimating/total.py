"""The distribution of a job's total time."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from gpal.errors import InputError
from gpal.gp.arrays import Floats

#: A total is kept as its quantiles at these standard normal scores.
SCORES = np.linspace(-4.0, 4.0, 81)
_INTERVAL = 0.05, 0.95


@dataclass(frozen=True, eq=False)
class Total:
    seconds: float  # the mean
    quantiles: Floats

    @classmethod
    def from_moments(cls, mean: float, variance: float) -> Self:
        """Return the log-normal with this mean and variance (Fenton and Wilkinson's approximation).

        Noise averages out over a long job. What is left is uncertainty about the level of its
        rates, which is Gaussian in the log.
        """
        if not (mean > 0 and np.isfinite(variance)):
            raise InputError(
                "The model predicts no positive, finite time for this text. "
                "Choose a warp that starts with log, or label more sentences like it."
            )
        spread = np.sqrt(np.log1p(variance / mean**2))
        return cls(float(mean), mean * np.exp(spread * SCORES - spread**2 / 2))

    def quantile(self, probability: ArrayLike) -> Floats:
        return np.asarray(np.interp(ndtri(probability), SCORES, self.quantiles))

    def cdf(self, seconds: float) -> float:
        return float(ndtr(np.interp(seconds, self.quantiles, SCORES, -np.inf, np.inf)))

    def summary(self) -> dict[str, float]:
        """The mean as `seconds`, and the 90% interval as `low` and `high`."""
        low, high = self.quantile(_INTERVAL).tolist()
        return {"seconds": self.seconds, "low": low, "high": high}
