"""Brings labels in any unit to the scale that a GP's starting values and priors assume."""

from dataclasses import replace

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.warps import Chain, Identity, Rescaled, Tanh, Warp


def standardised(warp: Warp, labels: Floats) -> Warp:
    """`warp`, with these labels at mean 0 and variance 1 after any log and before any tanh."""
    if isinstance(warp, Tanh):
        warp = Chain((Identity(), warp))
    if isinstance(warp, Chain):
        return replace(warp, warps=(standardised(warp.warps[0], labels), *warp.warps[1:]))
    warped = warp.forward(labels)
    is_constant = warped.std() <= 1e-12 * np.abs(warped).max()
    return Rescaled(warp, float(warped.mean()), 1.0 if is_constant else float(warped.std()))
