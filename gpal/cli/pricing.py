"""An offer as the command prints it."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing import wording
from gpal.service.pricing.amounts import written
from gpal.service.pricing.results import Offer, OfferLine
from gpal.service.pricing.terms import PricingTerms
from gpal.service.wording import chance

_SHOWN_LINES = 20


def offer_keys(offer: Offer) -> dict[str, Any]:
    """Return the offer's figures for `--json`, without those that lack a term."""
    unpriced = {"lines"} if offer.price is None else set()
    return offer.model_dump(mode="json", exclude={"overrun_chance", *unpriced}, exclude_none=True)


def offer_lines(quote: Quote, terms: PricingTerms, offer: Offer, today: date) -> Iterator[str]:
    allowed = f", with {100 * terms.allowance:g}% for review and breaks" if terms.allowance else ""
    overrun = chance(offer.overrun_chance)
    yield f"Quote {written(offer.hours)} hours{allowed}. The chance of running over is {overrun}."
    if offer.price is not None:
        price = written(offer.price, offer.currency)
        yield f"Price: {price} ({wording.product(quote, terms, offer)})."
    if taxed := wording.with_tax(terms, offer):
        yield f"Total: {taxed}."
    if paying := wording.with_interval(offer.paying_word_price):
        yield f"The price per word that pays the hourly rate is {paying}."
    if earned := wording.with_interval(offer.hourly_earnings):
        yield f"An hour's work earns {earned}{_loss(offer.loss_chance)}."
    if offer.deadline_chance is not None:
        within = wording.time_available(terms, today)
        yield f"The chance of finishing {within}: {chance(offer.deadline_chance)}."
        yield wording.deadline_assumptions(terms, today)
    if offer.price is None:
        return
    if len(bands := offer.lines.bands) > 1:
        yield "The price by band:"
        for band in bands:
            paying = wording.with_interval(band.paying_word_price)
            yield _line(band, offer) + (f"; {paying} a word pays the rate" if paying else "")
    if 1 < len(documents := offer.lines.documents) <= _SHOWN_LINES:
        yield "The price by document:"
        yield from (_line(each, offer) for each in documents)
    if len(people := offer.lines.translators) > 1:
        yield "The price by translator:"
        for each in people:
            earned = wording.with_interval(each.hourly_earnings)
            yield (
                _line(each, offer)
                + (f"; earns {earned} an hour" if earned else "")
                + _loss(each.loss_chance)
            )


def _line(line: OfferLine, offer: Offer) -> str:
    price = "" if line.price is None else f", {written(line.price, offer.currency)}"
    return f"  {line.name}: {written(line.hours)} hours{price}"


def _loss(probability: float | None) -> str:
    return "" if probability is None else f"; the chance of a loss is {chance(probability)}"
