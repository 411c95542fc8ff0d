"""A check of the model's mean times against its own labels."""

import numpy as np

from gpal.gp.linalg import invert, solve_lower
from gpal.gp.posterior import Posterior
from gpal.learning.encoding import TOKENS

_OUTLIER = 4.0  # standard deviations: no work, but a break that escaped its flag
_PRIOR_LABELS = 10  # imagined ones that took just the time expected


def calibration(posterior: Posterior) -> float:
    """The labels' seconds, over those expected for each from all the others.

    A mean rests on the tail of the warped Gaussian, whose error no number of labels removes, and a
    total on the long segments, which the likelihood does not favour. This ratio corrects both. The
    predictions are Rasmussen and Williams's Eq. 5.12.
    """
    gp, size = posterior.gp, len(posterior.inputs)
    factor = np.tril(posterior.factor[:, :size])
    warped = gp.mean.value + factor @ posterior.whitened
    alpha = solve_lower(factor, posterior.whitened, transposed=True)
    variance = 1 / invert(factor).diagonal()
    expected = gp.warp.moments(warped - alpha * variance, variance)[0]
    tokens = posterior.inputs[TOKENS] * (alpha * np.sqrt(variance) < _OUTLIER)
    ratio = float(tokens @ gp.warp.inverse(warped) / (tokens @ expected))
    return 1 + (ratio - 1) * size / (size + _PRIOR_LABELS)
