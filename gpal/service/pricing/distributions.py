"""The log-normal distributions that a saved quote's figures stand for."""

from math import log

import numpy as np
from scipy.special import ndtri

from gpal.learning.estimating.total import Total
from gpal.service.estimating.quotes.results import Quote
from gpal.service.time_estimate import TimeEstimate

_LEAST_SPREAD = 1e-9


def total_of(quote: Quote) -> Total:
    return Total(quote.seconds, np.array(quote.quantiles))


def log_moments(span: TimeEstimate) -> tuple[float, float]:
    """Return the mean and standard deviation of the log of a span's seconds."""
    low, high = log(span.low), log(span.high)
    return (low + high) / 2, max((high - low) / 2 / float(ndtri(0.95)), _LEAST_SPREAD)
