"""The recipe that needs no tuning, and the constant that it must beat. See docs/method.md."""

import math

from gpal.gp.kernels import Bias, Linear, Sum
from gpal.gp.model import GP
from gpal.gp.noise import ConstantNoise, LengthNoise
from gpal.gp.parameters import Parameter
from gpal.learning.choice import ModelChoice
from gpal.learning.encoding import FEATURES, TOKENS, Encoder
from gpal.learning.recipes.parts import named_kernel, named_warp

TYPICAL_RATE = 2.0  # seconds per token, before any label is seen

_prior = Parameter.log_normal


def default_gp(choice: ModelChoice, encoder: Encoder) -> GP:
    # Variances are of the log rate. The priors say that the text explains the smaller part of it.
    width = len(encoder.feature_names)
    terms = (
        Bias(_prior(1.0)),
        named_kernel(
            choice.kernel or "matern52+linear", FEATURES, width, variance=0.08, priors=True
        ),
        *(Linear(column, _prior(0.02)) for column in sorted(encoder.ngrams)),
    )
    noise = LengthNoise(TOKENS, base=_prior(0.2), short=_prior(2.0))
    return GP(Sum(terms), noise, named_warp(choice.warp or "log", priors=True), _typical())


def constant_gp(choice: ModelChoice, encoder: Encoder) -> GP:
    warp = named_warp(choice.warp or "log", priors=True)
    return GP(Bias(_prior(1.0)), ConstantNoise(_prior(0.5)), warp, _typical())


def _typical() -> Parameter:
    return Parameter.real(math.log(TYPICAL_RATE), fixed=True)
