from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpal.service.pricing import amounts
from gpal.service.pricing.pricing import make_offer
from gpal.service.pricing.results import Offer
from gpal.service.pricing.terms import PricingTerms
from tests.service.pricing.examples import MONDAY, SHARES, draw_hours, team_quote

QUOTE, HOURS = team_quote(), draw_hours()
ONE_PRICE = {"repeats_percent": 100, "fuzzy_percent": 100}
WEIGHTED_WORDS = 0.3 * 3001 + 0.8 * 2001 + 15_001


def offer_on(quote=QUOTE, **terms):
    return make_offer(quote, PricingTerms(**terms), MONDAY)


def numbers(amounts):
    return [float(value) for value in dict(amounts).values()]


def test_the_hours_and_the_price_per_word_are_those_of_simulated_jobs():
    offer = offer_on(hourly_rate=50, overrun_weight=3, allowance=0.2)
    editing = HOURS.sum(axis=1)
    assert float(offer.hours) == pytest.approx(np.quantile(1.2 * editing, 0.75), rel=0.003)
    assert offer.cost == pytest.approx(50 * editing.mean())
    paying = np.quantile(50 * 1.2 * editing / WEIGHTED_WORDS, [0.75, 0.05, 0.95])
    assert numbers(offer.paying_word_price) == pytest.approx(paying, rel=0.005)
    repeats = offer.lines.bands[0].paying_word_price
    assert numbers(repeats) == pytest.approx(paying * 0.06 * WEIGHTED_WORDS / 3001, rel=0.005)


def test_with_no_risk_the_hours_are_the_expected_ones_and_break_even():
    offer, editing = offer_on(hourly_rate=50), HOURS.sum(axis=1)
    assert float(offer.hours) == pytest.approx(editing.mean(), abs=0.005)
    assert offer.overrun_chance == pytest.approx(np.mean(editing > editing.mean()), abs=0.005)
    assert float(offer_on(overrun_weight=1).hours) == pytest.approx(np.median(editing), rel=0.003)


def test_bands_have_their_own_prices_and_tax_is_on_the_minimum_fee():
    offer = offer_on(word_price=0.085, tax_percent=19)
    lines = [(str(line.word_price), str(line.price)) for line in offer.lines.bands]
    assert lines == [("0.0255", "76.53"), ("0.068", "136.07"), ("0.085", "1275.09")]
    assert [*map(str, (offer.price, offer.tax, offer.total))] == ["1487.69", "282.66", "1770.35"]
    assert offer.top_up is None
    small = offer_on(word_price=0.085, tax_percent=19, minimum_fee=1500)
    assert [*map(str, (small.top_up, small.price, small.total))] == ["12.31", "1500.00", "1785.00"]
    assert offer_on(minimum_fee=1500).price is None


@pytest.mark.parametrize(("currency", "text"), [("EUR", "4,100.00 EUR"), ("JPY", "4,100 JPY")])
def test_a_stored_offer_has_its_minor_unit_again(currency, text):
    offer = offer_on(hourly_rate=1, minimum_fee=4100, currency=currency)
    stored = Offer(**offer.model_dump(mode="json"))
    assert amounts.written(stored.price, currency) == text


def test_earnings_and_losses_are_those_of_simulated_jobs():
    offer = offer_on(hourly_rate=40, word_price=0.1, allowance=0.1, **ONE_PRICE)
    assert offer.price == Decimal("2000.30")
    parts = [offer, *offer.lines.translators]
    for part, share, hours in zip(parts, [1, *SHARES], [HOURS.sum(axis=1), *HOURS.T], strict=True):
        earned = share * 2000.30 / (1.1 * hours)
        truth = [share * 2000.30 / (1.1 * hours.mean()), *np.quantile(earned, [0.05, 0.95])]
        assert numbers(part.hourly_earnings) == pytest.approx(truth, rel=0.005)
        assert part.loss_chance == pytest.approx(np.mean(earned < 40), abs=0.005)


def test_the_price_per_word_that_pays_loses_as_often_as_the_hours_are_overrun():
    paying = offer_on(hourly_rate=45, overrun_weight=3).paying_word_price.value
    assert offer_on(hourly_rate=45, word_price=paying).loss_chance == pytest.approx(0.25, abs=0.003)


@given(
    rate=st.decimals(0, 10_000, places=3),
    word_price=st.none() | st.decimals(0, 50, places=4),
    allowance=st.floats(0, 1),
    minimum=st.decimals(0, 1000, places=0),
    currency=st.sampled_from([("EUR", 2), ("JPY", 0), ("KWD", 3), (None, 2)]),
)
def test_an_offer_adds_up(rate, word_price, allowance, minimum, currency):
    code, places = currency
    offer = offer_on(
        hourly_rate=rate,
        word_price=word_price,
        allowance=allowance,
        currency=code,
        minimum_fee=minimum,
        tax_percent=7.7,
    )

    def half_up(quantity, price):
        return Fraction(int(Fraction(quantity * price) * 10**places + Fraction(1, 2)), 10**places)

    assert offer.quoted_cost == half_up(offer.hours, rate)
    charged = offer.quoted_cost
    if word_price is not None:
        weighted = Decimal("0.3") * 3001, Decimal("0.8") * 2001, 15_001
        charged = sum(half_up(words, word_price) for words in weighted)
    assert offer.price == max(charged, minimum)
    assert offer.total - offer.price == offer.tax == half_up(offer.price, Decimal("0.077"))
    assert amounts.places(offer.price) == places
    for _, lines in offer.lines:
        assert sum(line.hours for line in lines) == offer.hours
        assert sum(line.price for line in lines) == offer.price


def test_at_a_whole_rate_every_line_is_its_hours_times_the_rate():
    for _, lines in offer_on(hourly_rate=47).lines:
        assert [line.price for line in lines] == [47 * line.hours for line in lines]


def test_halves_round_up_and_a_short_job_keeps_three_digits():
    assert amounts.price(Decimal("1.50"), 0.67, "EUR") == Decimal("1.01")  # 1.00499… as floats
    assert [str(amounts.hours(s)) for s in (60, 1800, 45_000)] == ["0.0167", "0.500", "12.50"]
    assert [str(amounts.rate(r, "EUR")) for r in (100.0, 0.085)] == ["100.00", "0.085"]


def test_a_quote_with_no_words_is_priced_by_the_hour():
    offer = offer_on(team_quote(words=0, bands=[]), hourly_rate=40, word_price=0.1)
    assert offer.price == offer.quoted_cost == 40 * offer.hours
    assert (offer.paying_word_price, offer.hourly_earnings, offer.loss_chance) == (None,) * 3
