"""What more labels would add. A GP's variance after them does not depend on their values."""

from typing import NamedTuple

import numpy as np

from gpal.gp.inputs import Inputs
from gpal.gp.linalg import cholesky, solve_lower
from gpal.gp.posterior import Posterior

MORE_LABELS = 100
#: The unlabelled texts that stand for them all.
SAMPLE = 600
#: Labels have stopped paying once `MORE_LABELS` would lower the error by less than this share.
LEAST_FALL = 0.015
#: Fitted to fewer labels, a model that expects little may simply have found nothing yet.
ENOUGH_LABELS = 100
_LEAST_LABELS = 30  # for any forecast: before that, the hyperparameters are their priors
_LEAST_LEFT = 20


class ErrorForecast(NamedTuple):
    labels: int
    error_fall: float
    stopped_paying: bool


def forecast(posterior: Posterior, unlabelled: Inputs, fitted_on: int) -> ErrorForecast | None:
    """Return what 100 more labels would add, or half of those left. None if it is too soon or late.

    `unlabelled` is a random sample, and the hyperparameters were `fitted_on` so many labels.
    """
    if fitted_on < _LEAST_LABELS or len(unlabelled) < _LEAST_LEFT:
        return None
    labels = min(MORE_LABELS, len(unlabelled) // 2)
    fall = error_fall(posterior, unlabelled.take(slice(SAMPLE)), labels)
    is_little = fall < LEAST_FALL * labels / MORE_LABELS
    return ErrorForecast(labels, round(fall, 5), is_little and fitted_on >= ENOUGH_LABELS)


def error_fall(posterior: Posterior, sample: Inputs, labels: int) -> float:
    """Return the share by which labelling a sample's first rows should lower the error on the rest.

    The error is the root mean square on the GP's own scale, with the noise that no label removes.
    """
    predictive, covariance = posterior.predict_jointly(sample)
    covariance += np.diag(predictive.noise)
    factor = cholesky(covariance[:labels, :labels].copy())
    explained = np.square(solve_lower(factor, covariance[:labels, labels:])).sum()
    return float(1 - np.sqrt(1 - explained / covariance[labels:, labels:].trace()))
