"""What more labels would add: the larger of what the GP expects and what its learning curve shows.

A GP's variance after more labels does not depend on their values, so it can be known beforehand.
But where a few words decide the label, a model learns several times faster than its prior expects,
and only held-out labels show that. The larger is taken because stopping too soon costs more.
"""

from typing import NamedTuple

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.linalg import cholesky, solve_lower
from gpal.gp.multitask import MultiTaskGP
from gpal.gp.posterior import Posterior
from gpal.learning.picking.learner import Learner

MORE_LABELS = 100
#: The unlabelled texts that stand for them all.
SAMPLE = 600
#: Labels have stopped paying once `MORE_LABELS` would lower the error by less than this share.
LEAST_FALL = 0.015
#: Fitted to fewer labels, a model that expects little may simply have found nothing yet.
ENOUGH_LABELS = 150
_LEAST_LABELS = 30  # for any forecast: before that, the hyperparameters are their priors
_LEAST_LEFT = 20
_LEAST_EVALUATION = 10


class ErrorForecast(NamedTuple):
    labels: int
    error_fall: float
    stopped_paying: bool


def forecast(
    learner: Learner, unlabelled: Inputs, evaluation: tuple[Inputs, Floats], fitted_on: int
) -> ErrorForecast | None:
    """Return what 100 more labels would add, or half of those left. None if it is too soon or late.

    `unlabelled` is a random sample, and the hyperparameters were `fitted_on` so many labels.
    """
    if fitted_on < _LEAST_LABELS or len(unlabelled) < _LEAST_LEFT:
        return None
    labels = min(MORE_LABELS, len(unlabelled) // 2)
    fall = max(
        expected_fall(learner.posterior, unlabelled.take(slice(SAMPLE)), labels),
        extrapolated_fall(learner, *evaluation, labels),
    )
    is_little = fall < LEAST_FALL * labels / MORE_LABELS
    return ErrorForecast(labels, round(fall, 5), is_little and fitted_on >= ENOUGH_LABELS)


def expected_fall(posterior: Posterior, sample: Inputs, labels: int) -> float:
    """Return the share by which labelling a sample's first rows should lower the error on the rest.

    The error is the root mean square on the GP's own scale, with the noise that no label removes.
    """
    predictive, covariance = posterior.predict_jointly(sample)
    covariance += np.diag(predictive.noise)
    factor = cholesky(covariance[:labels, :labels].copy())
    explained = np.square(solve_lower(factor, covariance[:labels, labels:])).sum()
    return float(1 - np.sqrt(1 - explained / covariance[labels:, labels:].trace()))


def extrapolated_fall(learner: Learner, inputs: Inputs, values: Floats, labels: int) -> float:
    """Return the same share if the error on held-out `values` keeps falling as a power of the size.

    The power is that of the last doubling of the labels. With too few values the share is zero.
    """
    predictor = learner.predictor
    now, gp = predictor.size, predictor.gp
    before = max(now // 2, learner.summarised)
    if len(inputs) < _LEAST_EVALUATION or not 0 < before < now:
        return 0.0
    prior = gp.mean.value if isinstance(gp, MultiTaskGP) else gp.prior_mean(inputs)
    warped = (gp.residuals(inputs, values) + prior).T
    means = predictor.predict_prefixes(inputs, [before, now]).latent_mean
    earlier, later = (np.nansum((mean - warped) ** 2) for mean in means)
    if not 0 < later < earlier:
        return 0.0
    power = np.log(earlier / later) / 2 / np.log(now / before)
    return float(1 - (now / (now + labels)) ** power)
