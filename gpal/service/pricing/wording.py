"""An offer in words, as the page and the command give it."""

from datetime import date

from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing import amounts
from gpal.service.pricing.amounts import written
from gpal.service.pricing.deadlines import working_days
from gpal.service.pricing.results import AmountRange, Offer
from gpal.service.pricing.terms import PricingTerms


def product(quote: Quote, terms: PricingTerms, offer: Offer) -> str:
    """Return the multiplication that gives the offer's price, or "" if it has none."""
    if terms.word_price is not None and quote.words:
        quantity, rate = f"{quote.words:,} words", terms.word_price
    elif terms.hourly_rate is not None:
        quantity, rate = f"{written(offer.hours)} h", terms.hourly_rate
    else:
        return ""
    return f"{quantity} × {written(amounts.rate(rate, terms.currency))}"


def interval(shown: AmountRange) -> str:
    return f"90%: {written(shown.low)}–{written(shown.high)}"


def with_interval(shown: AmountRange | None) -> str | None:
    return f"{written(shown.value)} ({interval(shown)})" if shown else None


def time_available(terms: PricingTerms, quoted_on: date) -> str:
    if terms.available_hours is not None or not terms.deadline:
        return f"in the team's {terms.available_hours:g} hours"
    days = working_days(quoted_on, terms.deadline)
    return f"by {terms.deadline}, in {days:,} working day{'s' * (days != 1)}"


def deadline_assumptions(terms: PricingTerms, quoted_on: date) -> str:
    if terms.available_hours is not None:
        hours = "The team's hours are divided among its people as their hours a day are."
    else:
        hours = (
            f"Work starts on the day after the quote's date, {quoted_on}, and runs from Monday to "
            f"Friday with no holidays, at {terms.hours_a_day:g} hours a day for anyone who has no "
            "hours of their own."
        )
    return f"{hours} Nobody takes over another's share, so the slowest decides."
