"""Brings labels in any unit to the scale that a GP's starting values and priors assume."""

from dataclasses import dataclass, replace

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.parameters import Gradient
from gpal.gp.warps import Chain, Identity, Tanh, Warp


def standardised(warp: Warp, labels: Floats) -> Warp:
    """`warp`, with these labels at mean 0 and variance 1 after any log and before any tanh."""
    if isinstance(warp, Tanh):
        warp = Chain((Identity(), warp))
    if isinstance(warp, Chain):
        return replace(warp, warps=(standardised(warp.warps[0], labels), *warp.warps[1:]))
    warped = warp.forward(labels)
    is_constant = warped.std() <= 1e-12 * np.abs(warped).max()
    return _Rescaled(warp, float(warped.mean()), 1.0 if is_constant else float(warped.std()))


@dataclass(frozen=True)
class _Rescaled(Warp):
    base: Warp
    centre: float
    spread: float

    def forward(self, labels: Floats) -> Floats:
        return (self.base.forward(labels) - self.centre) / self.spread

    def inverse(self, warped: Floats) -> Floats:
        return self.base.inverse(self.centre + self.spread * warped)

    def log_jacobian(self, labels: Floats) -> Floats:
        return self.base.log_jacobian(labels) - float(np.log(self.spread))

    def curvature(self, labels: Floats) -> Floats:
        return self.base.curvature(labels)

    def gradient(self, labels: Floats, weights: Floats) -> Gradient:
        return self.base.gradient(labels, weights / self.spread)

    def moments(self, mean: Floats, variance: Floats) -> tuple[Floats, Floats]:
        return self.base.moments(self.centre + self.spread * mean, self.spread**2 * variance)
