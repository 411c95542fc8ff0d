"""A quote's hours and prices under given terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import zip_longest
from math import log

from scipy.special import ndtr

from gpal.learning.risk import AsymmetricLinear
from gpal.service.estimating.quotes.results import DocumentTime, Quote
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
from gpal.service.projects.bands import MT, NAMES
from gpal.service.time_estimate import TimeEstimate


def make_offer(quote: Quote, terms: PricingTerms, today: date) -> Offer:
    """Return the offer, for work that starts on the day after `today`. It fits nothing."""
    priced, rate = _Pricing(quote, terms), terms.hourly_rate
    cost, low, high = (
        None if rate is None else rate * seconds / 3600
        for seconds in (quote.seconds, quote.low, quote.high)
    )
    return Offer(
        currency=terms.currency,
        hours=priced.hours,
        price=priced.price,
        top_up=priced.top_up,
        tax=priced.tax,
        total=None if priced.price is None else priced.price + (priced.tax or 0),
        quoted_seconds=float(3600 * priced.hours),
        quoted_cost=priced.by_the_hour,
        overrun_chance=priced.overrun_chance,
        cost=cost,
        cost_low=low,
        cost_high=high,
        paying_word_price=priced.paying_word_price(1.0, priced.weighted_words),
        hourly_earnings=priced.hourly_earnings(quote, priced.price),
        loss_chance=priced.loss_chance(quote, priced.price),
        deadline_chance=deadline_chance(quote, terms, today),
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
        weight, total = self.terms.overrun_weight, total_of(self.quote)
        editing = AsymmetricLinear(weight).estimate(total) if weight else total.seconds
        return amounts.hours(float(editing) * (1 + self.terms.allowance))

    @property
    def overrun_chance(self) -> float:
        weight = self.terms.overrun_weight
        return 1 / (1 + weight) if weight else 1 - total_of(self.quote).cdf(self.quote.seconds)

    @cached_property
    def percents(self) -> dict[str, float]:
        """Each band's price, in percent of the price per word."""
        terms = self.terms
        no_mt = 100.0 if self.quote.expects_mt else terms.scratch_percent
        percents = terms.repeats_percent, terms.exact_percent, terms.fuzzy_percent, 100.0, no_mt
        return dict(zip(NAMES, percents, strict=True))

    @property
    def weighted_words(self) -> float:
        """The words, each counted at its band's share of the price per word."""
        return sum(band.words * self.percents[band.name] for band in self.quote.bands) / 100

    @cached_property
    def by_the_hour(self) -> Decimal | None:
        rate = self.terms.hourly_rate
        return None if rate is None else amounts.price(self.hours, rate, self.terms.currency)

    @cached_property
    def word_prices(self) -> list[Decimal]:
        """Each band's price per word, or none if the job is not sold by the word."""
        price, currency = self.terms.word_price, self.terms.currency
        if price is None or not self.quote.words:
            return []
        percents = (self.percents[band.name] for band in self.quote.bands)
        return [amounts.rate(amounts.percent_of(price, each), currency) for each in percents]

    @cached_property
    def word_amounts(self) -> list[Decimal]:
        """Each band's words at its price. If all have one price, the total is rounded once."""
        prices, currency = self.word_prices, self.terms.currency
        words = [band.words for band in self.quote.bands]
        if len(set(prices)) == 1:
            return amounts.apportion(amounts.price(sum(words), prices[0], currency), words)
        return [amounts.price(n, each, currency) for n, each in zip(words, prices, strict=False)]

    @property
    def by_the_word(self) -> Decimal | None:
        return sum(self.word_amounts, Decimal()) if self.word_amounts else None

    @property
    def subtotal(self) -> Decimal | None:
        return self.by_the_hour if self.by_the_word is None else self.by_the_word

    @property
    def top_up(self) -> Decimal | None:
        least = amounts.money(self.terms.minimum_fee or 0, self.terms.currency)
        return None if self.subtotal is None or self.subtotal >= least else least - self.subtotal

    @cached_property
    def price(self) -> Decimal | None:
        return None if self.subtotal is None else self.subtotal + (self.top_up or 0)

    @property
    def tax(self) -> Decimal | None:
        if self.price is None or self.terms.tax_percent is None:
            return None
        tax = amounts.percent_of(self.price, self.terms.tax_percent)
        return amounts.money(tax, self.terms.currency)

    def paying_word_price(self, part: float, words: float) -> AmountRange | None:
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
        charged = self.word_amounts or [Decimal()] * len(bands)
        lines = self._lines(
            [(b.name, b.seconds, own) for b, own in zip(bands, charged, strict=True)]
        )
        return [
            BandLine(
                **dict(line),
                words=band.words,
                word_price=price,
                word_amount=amount,
                paying_word_price=self.paying_word_price(
                    band.seconds / self.quote.seconds, band.words
                ),
            )
            for band, line, price, amount in zip_longest(
                bands, lines, self.word_prices, self.word_amounts
            )
        ]

    def documents(self) -> list[OfferLine]:
        def weighted(document: DocumentTime) -> float:
            by_band = document.band_words or {NAMES[MT]: document.words}
            return sum(words * self.percents[band] for band, words in by_band.items())

        return self._lines([(d.name, d.seconds, weighted(d)) for d in self.quote.documents])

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

    def _lines(self, parts: Sequence[tuple[str, float, float | Decimal]]) -> list[OfferLine]:
        """Split the offer among parts that have a name, seconds and a weight by the word."""
        if not parts:
            return []
        names, seconds, weights = zip(*parts, strict=True)
        hours = amounts.apportion(self.hours, seconds)
        prices: Sequence[Decimal | None] = [None] * len(parts)
        if self.price is not None:
            prices = amounts.apportion(self.price, hours if self.by_the_word is None else weights)
        return [
            OfferLine(name=name, hours=part, price=price)
            for name, part, price in zip(names, hours, prices, strict=True)
        ]

    def _worked(self, editing_seconds: float) -> float:
        """Return the hours that so much editing takes with the allowance."""
        return editing_seconds * (1 + self.terms.allowance) / 3600
