"""The kernel, noise and warp of each GP in the catalogue. See docs/research/model.md."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.optimize import brentq

from gpal.gp.arrays import Floats
from gpal.gp.kernels import Bias, Drift, Kernel, Linear, Offsets, Sum
from gpal.gp.kernels.drift import Spells
from gpal.gp.model import GP
from gpal.gp.noise import ConstantNoise, LengthNoise, ScaledNoise
from gpal.gp.parameters import Parameter
from gpal.gp.trend import Trend
from gpal.gp.warps import Warp
from gpal.learning.models.choice import ModelChoice, parse_warp
from gpal.learning.models.columns import (
    ADDED_FEATURES,
    FEATURES,
    LAST_ORDER,
    ORDER,
    SCORE,
    TOKENS,
    TRANSLATOR,
    USUAL_ORDER,
    log_order,
)
from gpal.learning.models.components import dense_gp, named_kernel, named_warp
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.priors.scaled import WARM_UP, WARM_UP_SPREAD, ScaledPrior

TYPICAL_RATE = 2.0  # seconds per token, before any label is seen

_TYPICAL_VARIANCE = 0.83  # of a warped label about the level: `default_gp`'s terms and noise
_SCORE_SPREAD = 0.35  # of the weight of the prior's score, whose mean is one
_WALK = 0.1  # how far a translator's log rate wanders in each e-fold of their order of work
# Neighbours in a person's work are slow or quick together: by 0.15, over about ten sentences.
_SPELLS = Spells(0.15, 10 / USUAL_ORDER, end=log_order(LAST_ORDER).item())

# Half a unit wide in the log. With a whole unit, a few dozen labels of short sentences can put all
# the noise down to their length, and the model is then overconfident about every long one.
_prior = partial(Parameter.log_normal, width=0.5)


def default_gp(choice: ModelChoice, featuriser: Featuriser) -> GP:
    if not featuriser.timed:
        return replace(constant_gp(choice, featuriser), kernel=_rating_kernel(choice, featuriser))
    # Variances are of the log rate. The priors say that the text explains the smaller part of it.
    width, warp = len(featuriser.feature_names), choice.warp or "log-tanh2"
    terms = (
        _level(),
        named_kernel(choice.kernel or "matern52+linear", FEATURES, width, 0.16, _prior),
        *(Linear(column, _prior(0.03)) for column in sorted(featuriser.ngrams)),
        *(Linear(column, _prior(0.03)) for column in sorted(featuriser.vector_scalings)),
    )
    noise = ScaledNoise(
        LengthNoise(TOKENS, base=_prior(0.45), short=_prior(2.0)),
        FEATURES,
        slopes=Parameter.normal(np.zeros(width)),
        unit=0.2 / math.sqrt(width),
    )
    gp = GP(Sum(terms), noise, named_warp(warp, priors=True), _typical(warp))
    return _with_trend(gp, terms, featuriser.prior) if featuriser.paced else gp


def _rating_kernel(choice: ModelChoice, featuriser: Featuriser) -> Kernel:
    """Return the default's kernel for ratings. Only the ratios of its variances matter.

    A rating of one text mostly follows its words, and one of a pair also how the two compare. How
    much the dense features say differs most between tasks, so their priors are wide.
    """
    vague = partial(Parameter.log_normal, width=1.5)
    is_one_text = featuriser.ngrams and "mt_words" not in featuriser.ngrams
    width, variance = len(featuriser.feature_names), 0.004 if is_one_text else 0.04
    added = featuriser.added_features
    terms = (
        _level(),
        named_kernel(choice.kernel or "matern52+linear", FEATURES, width, variance, vague),
        *([Linear(ADDED_FEATURES, vague(0.06 / added))] if added else []),
        *(Linear(column, _prior(0.03)) for column in sorted(featuriser.ngrams)),
        *(Linear(column, _prior(0.06)) for column in sorted(featuriser.vector_scalings)),
    )
    return Sum(terms)


def with_raters(gp: GP) -> GP:
    """Add an offset for each rater. Some teams are alike and some are not, so its prior is wide."""
    offsets = Offsets(TRANSLATOR, Parameter.log_normal(0.015, width=1.5))
    return replace(gp, kernel=Sum((gp.kernel, offsets)))


def _with_trend(gp: GP, terms: tuple[Kernel, ...], prior: ScaledPrior | None) -> GP:
    """Add the order of work and, in place of the first term's vague level, the prior."""
    mean = _warped_level(gp.warp, math.exp(prior.level)) if prior else float(gp.mean.value)
    unit = 1 / gp.warp.elasticity(*typical_rates(gp.warp, mean))
    shared, slopes = Parameter.positive(unit, fixed=True), {ORDER: WARM_UP}
    terms += (Drift(ORDER, TRANSLATOR, shared, WARM_UP_SPREAD, _WALK, _SPELLS),)
    if prior:
        slopes[SCORE] = 1.0
        # Its variance is fitted too, so that labels far from the prior's level soon prevail.
        level = Bias(Parameter.log_normal((unit * prior.spread) ** 2, width=2.0))
        terms = (level, *terms[1:], Linear(SCORE, _prior((unit * _SCORE_SPREAD) ** 2)))
    trend = Trend(shared, slopes, TRANSLATOR, prior.paces if prior else {})
    return GP(Sum(terms), gp.noise, gp.warp, Parameter.real(mean, fixed=True), trend)


def typical_rates(warp: Warp, mean: float) -> tuple[Floats, Floats]:
    """Return rates and their shares, for labels that vary about `mean` as the priors expect."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(12)
    return warp.inverse(mean + math.sqrt(_TYPICAL_VARIANCE) * nodes), weights / weights.sum()


def _warped_level(warp: Warp, rate: float) -> float:
    """Return the latent mean at which the expected rate is `rate`."""
    start = float(warp.forward(np.array([rate]))[0])
    return float(
        brentq(lambda mean: np.dot(*typical_rates(warp, mean)) - rate, start - 5, start + 5)
    )


def thesis_gp(choice: ModelChoice, featuriser: Featuriser) -> GP:
    """Return the GP of Beck, §5.3.5, which is fitted by maximum likelihood."""
    kernel, warp = choice.kernel or "matern52", choice.warp or "log"
    return dense_gp(FEATURES, len(featuriser.feature_names), kernel, warp, priors=False)


def constant_gp(choice: ModelChoice, featuriser: Featuriser) -> GP:
    warp, noise = choice.warp or "log", ConstantNoise(Parameter.log_normal(0.5))
    return GP(_level(), noise, named_warp(warp, priors=True), _typical(warp))


def _level() -> Bias:
    """Return the constant term: how far this project's rates are from the typical one."""
    return Bias(Parameter.log_normal(1.0))


def _typical(warp: str) -> Parameter:
    log, _ = parse_warp(warp)
    return Parameter.real(math.log(TYPICAL_RATE) if log else TYPICAL_RATE, fixed=True)
