"""Each segment's time, taken alone."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.posterior import Posterior
from gpal.gp.predictive import Predictive
from gpal.gp.warps import Warp
from gpal.learning.estimating.calibration import Calibration
from gpal.learning.estimating.shares import TeamShares
from gpal.learning.models.columns import TOKENS


@dataclass(frozen=True, eq=False)
class Marginals:
    """Every array has the shape (people, segments)."""

    tokens: Floats  # that multiply the rate
    centre: Floats  # of the warped rate
    spread: Floats  # likewise, with the noise
    mean: Floats  # of the seconds
    variance: Floats

    @classmethod
    def of(cls, posterior: Posterior, calibration: Calibration, casts: Sequence[Inputs]) -> Self:
        """Predict the `casts`, which hold the same segments once for each person."""
        each, tokens = list(map(posterior.predict, casts)), np.array([c[TOKENS] for c in casts])
        mean, variance = np.array(list(map(calibration.moments, each, tokens))).swapaxes(0, 1)
        centre = np.array([one.latent_mean for one in each])
        spread = np.sqrt([one.latent_variance + one.noise for one in each])
        return cls(tokens, centre, spread, mean, variance)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.hstack([getattr(part, f.name) for part in parts]) for f in fields(cls)))

    def mixed(self, by: TeamShares) -> Self:
        """Return one row, for a person drawn by the shares. The warped rate stays Gaussian."""
        shares = np.array([list(by.values())])
        centre, mean = shares @ self.centre, shares @ self.mean
        spread = np.sqrt(shares @ (self.spread**2 + (self.centre - centre) ** 2))
        variance = shares @ (self.variance + (self.mean - mean) ** 2)
        return type(self)(self.tokens[:1], centre, spread, mean, variance)

    def scaled(self, shares: Floats) -> Self:
        """Return the marginals of segments that each take a share of their time."""
        tokens, mean = shares * self.tokens, shares * self.mean
        return replace(self, tokens=tokens, mean=mean, variance=shares**2 * self.variance)

    def seconds(self, warp: Warp) -> dict[str, Floats]:
        """Return the median, mean and outer deciles of the first row."""
        rates = Predictive(self.centre[0], self.spread[0] ** 2, np.zeros(1), warp)
        median, q10, q90 = (self.tokens[0] * rates.quantile(p) for p in (0.5, 0.1, 0.9))
        return {"median": median, "mean": self.mean[0], "q10": q10, "q90": q90}
