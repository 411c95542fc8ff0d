"""A quote's hours and prices under given terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from math import log

from scipy.special import ndtr

from gpal.learning.risk import AsymmetricLinear
from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing import amounts
from gpal.service.pricing.deadlines import deadline_chance
from gpal.service.pricing.distributions import log_moments, total_of
from gpal.service.pricing.results import (
    AmountRange,
    BandLine,
    Offer,
    OfferLine,
    OfferLines,
    TranslatorLine,
)
from gpal.service.pricing.terms import PricingTerms
from gpal.service.time_estimate import TimeEstimate


def make_offer(quote: Quote, terms: PricingTerms, quoted_on: date) -> Offer:
    """Return the offer, for work that starts on the day after `quoted_on`. It fits nothing."""
    priced, rate = _Pricing(quote, terms), terms.hourly_rate
    cost, low, high = (
        None if rate is None else rate * seconds / 3600
        for seconds in (quote.seconds, quote.low, quote.high)
    )
    return Offer(
        currency=terms.currency,
        hours=priced.hours,
        price=priced.price,
        quoted_seconds=float(3600 * priced.hours),
        quoted_cost=priced.by_the_hour,
        overrun_chance=1 / (1 + terms.overrun_weight),
        cost=cost,
        cost_low=low,
        cost_high=high,
        paying_word_price=priced.paying_word_price(1.0, quote.words),
        hourly_earnings=priced.hourly_earnings(quote, priced.price),
        loss_chance=priced.loss_chance(quote, priced.price),
        deadline_chance=deadline_chance(quote, terms, quoted_on),
        lines=OfferLines(
            bands=priced.bands(), documents=priced.documents(), translators=priced.translators()
        ),
    )


@dataclass(frozen=True)
class _Pricing:
    quote: Quote
    terms: PricingTerms

    @cached_property
    def hours(self) -> Decimal:
        editing = AsymmetricLinear(self.terms.overrun_weight).estimate(total_of(self.quote))
        return amounts.hours(float(editing) * (1 + self.terms.allowance))

    @cached_property
    def by_the_hour(self) -> Decimal | None:
        rate = self.terms.hourly_rate
        return None if rate is None else amounts.price(self.hours, rate, self.terms.currency)

    @cached_property
    def by_the_word(self) -> Decimal | None:
        words, rate = self.quote.words, self.terms.word_price
        if rate is None or not words:
            return None
        return amounts.price(words, rate, self.terms.currency)

    @property
    def price(self) -> Decimal | None:
        return self.by_the_hour if self.by_the_word is None else self.by_the_word

    def paying_word_price(self, part: float, words: int) -> AmountRange | None:
        """Return the price per word that pays for this `part` of the job's time."""
        rate, currency = self.terms.hourly_rate, self.terms.currency
        if rate is None or not words:
            return None
        hours = float(self.hours), self._worked(self.quote.low), self._worked(self.quote.high)
        value, low, high = (amounts.per_word(part * h * rate, words, currency) for h in hours)
        return AmountRange(value=value, low=low, high=high)

    def hourly_earnings(self, span: TimeEstimate, pay: Decimal | None) -> AmountRange | None:
        if self.by_the_word is None or pay is None:
            return None
        value, low, high = (
            amounts.money(float(pay) / self._worked(seconds), self.terms.currency)
            for seconds in (span.seconds, span.high, span.low)
        )
        return AmountRange(value=value, low=low, high=high)

    def loss_chance(self, span: TimeEstimate, pay: Decimal | None) -> float | None:
        rate = self.terms.hourly_rate
        if self.by_the_word is None or pay is None or rate is None:
            return None
        if not (rate and pay):
            return float(rate > 0)
        centre, spread = log_moments(span)
        paid_seconds = float(pay) / rate / self._worked(1.0)
        return float(ndtr((centre - log(paid_seconds)) / spread))

    def bands(self) -> list[BandLine]:
        bands = self.quote.bands
        lines = self._lines([(band.name, band.seconds, band.words) for band in bands])
        return [
            BandLine(
                **dict(line),
                words=band.words,
                paying_word_price=self.paying_word_price(
                    band.seconds / self.quote.seconds, band.words
                ),
            )
            for band, line in zip(bands, lines, strict=True)
        ]

    def documents(self) -> list[OfferLine]:
        return self._lines([(each.name, each.seconds, each.words) for each in self.quote.documents])

    def translators(self) -> list[TranslatorLine]:
        people = self.quote.translators
        lines = self._lines([(each.name, each.seconds, each.share) for each in people])
        return [
            TranslatorLine(
                **dict(line),
                hourly_earnings=self.hourly_earnings(person, line.price),
                loss_chance=self.loss_chance(person, line.price),
            )
            for person, line in zip(people, lines, strict=True)
        ]

    def _lines(self, parts: Sequence[tuple[str, float, float]]) -> list[OfferLine]:
        """Split the offer among parts that have a name, seconds and an amount of text."""
        if not parts:
            return []
        names, seconds, text = zip(*parts, strict=True)
        hours = amounts.apportion(self.hours, seconds)
        prices: Sequence[Decimal | None] = [None] * len(parts)
        if self.price is not None:
            prices = amounts.apportion(self.price, hours if self.by_the_word is None else text)
        return [
            OfferLine(name=name, hours=part, price=price)
            for name, part, price in zip(names, hours, prices, strict=True)
        ]

    def _worked(self, editing_seconds: float) -> float:
        """Return the hours that so much editing takes with the allowance."""
        return editing_seconds * (1 + self.terms.allowance) / 3600
