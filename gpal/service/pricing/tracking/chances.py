"""The chances that a job overruns its quote, and that it meets its deadline."""

from datetime import date, datetime, timedelta
from math import log

import numpy as np
from scipy.special import ndtr

from gpal.learning.estimating.total import SCORES, Total
from gpal.names import name_key
from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing import deadlines
from gpal.service.pricing.distributions import log_moments
from gpal.service.pricing.terms import PricingTerms
from gpal.service.pricing.tracking.work import JobStanding
from gpal.service.time_estimate import TimeEstimate


def overrun_chance(work: JobStanding, editing_seconds: float) -> float:
    """Return the chance that the time spent and the log-normal time left exceed what was quoted."""
    room = editing_seconds - work.spent.seconds
    if room <= 0 or not (work.remaining and work.remaining.seconds):
        return float(room < 0)
    centre, spread = log_moments(work.remaining)
    return float(ndtr((centre - log(room)) / spread))


def deadline_chance(
    work: JobStanding, quote: Quote, terms: PricingTerms, quoted_on: date, now: datetime
) -> float | None:
    """Return the chance of meeting the deadline, as an offer gives it, for what is left of both.

    The work that is left is split among people as the quote was. But nobody can help with an
    assigned file, so the chance is at most that of each person finishing their own.
    """
    daily = sum(terms.hours_a_day_of(each.name) for each in quote.translators) or terms.hours_a_day
    if terms.available_hours is not None:
        hours = terms.available_hours - work.spent.seconds * (1 + terms.allowance) / 3600
        in_time = hours >= 0
    elif terms.deadline:
        hours = daily * _days_left(quoted_on, terms.deadline, now)
        last = work.last_finished_at
        in_time = (date.fromtimestamp(last) if last else quoted_on) <= terms.deadline
    else:
        return None
    if not (work.remaining and work.remaining.seconds):
        return float(in_time)
    left = terms.model_copy(update={"available_hours": max(hours, 0.0)})
    chance = deadlines.deadline_chance(_rescaled(quote, work.remaining), left, quoted_on) or 0.0
    paces = {name_key(each.name): each.alone.seconds / quote.seconds for each in quote.translators}
    centre, spread = log_moments(work.remaining)
    for name, share in work.assigned.items() if chance else ():
        seconds = 3600 * hours / daily * terms.hours_a_day_of(name) / (1 + terms.allowance)
        affordable = seconds / (share * paces.get(name_key(name), 1))
        chance = min(chance, float(ndtr((log(affordable) - centre) / spread)))
    return chance


def _days_left(quoted_on: date, deadline: date, now: datetime) -> float:
    """Count the offer's working days that are still to come, and the hours left of today."""
    today = max(now.date(), quoted_on)
    later = deadlines.working_days(today, deadline)
    with_today = deadlines.working_days(max(today - timedelta(1), quoted_on), deadline)
    return later + (with_today - later) * (1 - now.hour / 24)


def _rescaled(quote: Quote, total: TimeEstimate) -> Quote:
    """Return the quote with another total. Each person's time changes in size and spread alike."""
    (centre, spread), (_, before) = log_moments(total), log_moments(quote)
    people = []
    for person in quote.translators:
        mean, own = person.seconds * total.seconds / quote.seconds, log_moments(person)[1]
        variance = mean**2 * np.expm1((own * spread / before) ** 2)
        people.append(person.model_copy(update=Total.from_moments(mean, variance).summary()))
    whole = {"quantiles": np.exp(centre + spread * SCORES).tolist(), "translators": people}
    return quote.model_copy(update=dict(total) | whole)
