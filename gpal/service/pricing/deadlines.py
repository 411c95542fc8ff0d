"""The chance that everyone finishes their share in time."""

from datetime import date

import numpy as np
from scipy.special import ndtr
from scipy.stats import multivariate_normal

from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing.distributions import log_moments, total_of
from gpal.service.pricing.terms import PricingTerms


def working_days(today: date, deadline: date) -> int:
    """Count Mondays to Fridays from the day after `today` to the deadline, both included."""
    first, end = np.array([today, deadline], "datetime64[D]") + 1
    return int(np.busday_count(first, end)) if end > first else 0


def deadline_chance(quote: Quote, terms: PricingTerms, today: date) -> float | None:
    """Return the chance that nobody needs more hours than they have, or None with no deadline.

    Hours that are given for the whole team are divided as people's hours a day are.
    """
    daily = np.array([terms.hours_a_day_of(each.name) for each in quote.translators])
    daily = daily if len(daily) else np.array([terms.hours_a_day])
    if terms.available_hours is not None:
        days = terms.available_hours / daily.sum()
    elif terms.deadline:
        days = working_days(today, terms.deadline)
    else:
        return None
    seconds = 3600 * days * daily / (1 + terms.allowance)
    if len(seconds) == 1 or not days:
        return total_of(quote).cdf(seconds.sum())
    centre, spread = np.transpose([log_moments(each) for each in quote.translators])
    scores = (np.log(seconds) - centre) / spread
    joint = multivariate_normal(cov=quote.correlations, allow_singular=True, seed=0)
    # The bound holds exactly, and trims the error of the numerical integral.
    return round(float(np.clip(joint.cdf(scores), 0, ndtr(scores.min()))), 4)
