"""An offer in words, as the page and the command give it."""

from datetime import date

from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing import amounts
from gpal.service.pricing.amounts import written
from gpal.service.pricing.deadlines import working_days
from gpal.service.pricing.results import AmountRange, Offer
from gpal.service.pricing.terms import PricingTerms
from gpal.service.wording import count


def product(quote: Quote, terms: PricingTerms, offer: Offer) -> str:
    """Return how the offer's price comes about, or "" if it has none."""
    if offer.top_up:
        return "the minimum fee"
    if terms.word_price is not None and offer.is_by_the_word:
        rate = amounts.rate(terms.word_price, terms.currency)
        if any(band.word_price != rate for band in offer.lines.bands):
            return f"{count(quote.words, 'word')}, by band, at {written(rate)} for a new one"
        return f"{count(quote.words, 'word')} × {written(rate)}"
    if terms.hourly_rate is None:
        return ""
    return f"{written(offer.hours)} h × {written(amounts.rate(terms.hourly_rate, terms.currency))}"


def with_tax(terms: PricingTerms, offer: Offer) -> str:
    """Return the total with tax, or "" if there is no tax."""
    if offer.tax is None or offer.total is None:
        return ""
    return f"{written(offer.total, offer.currency)} with {terms.tax_percent:g}% tax"


def interval(shown: AmountRange) -> str:
    return f"90%: {written(shown.low)}–{written(shown.high)}"


def with_interval(shown: AmountRange | None) -> str | None:
    return f"{written(shown.value)} ({interval(shown)})" if shown else None


def time_available(terms: PricingTerms, today: date) -> str:
    if terms.available_hours is not None or not terms.deadline:
        return f"in the team's {terms.available_hours:g} hours"
    if terms.deadline < today:
        return f"by {terms.deadline}, which has passed"
    return f"by {terms.deadline}, in {count(working_days(today, terms.deadline), 'working day')}"


def deadline_assumptions(terms: PricingTerms, today: date) -> str:
    if terms.available_hours is not None:
        hours = "The team's hours are divided among its people as their hours a day are."
    else:
        hours = (
            f"Work starts on the day after {today}, and runs from Monday to "
            f"Friday with no holidays, at {terms.hours_a_day:g} hours a day for anyone who has no "
            "hours of their own."
        )
    return f"{hours} Nobody takes over another's share, so the slowest decides."
