"""Hours and money as they are shown. All rounding of an offer happens here."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from math import floor
from typing import Annotated

from babel.numbers import get_currency_precision
from pydantic import PlainSerializer

from gpal.errors import InputError

#: A rounded figure, which keeps its decimal places. In JSON it is a number.
Amount = Annotated[Decimal, PlainSerializer(float, return_type=float, when_used="json")]
_HALF_UP = Context(prec=60, rounding=ROUND_HALF_UP)
_THOUSANDS = r"[1-9]\d{0,2}(?P<mark>[ ,.'])\d{3}(?:(?P=mark)\d{3})*"


def read_number(text: str, label: str) -> float:
    """Return a typed number, with a point or a comma for decimals: 45.50, 45,50 or 1.250,50.

    A lone point is a decimal point. "1,250" is refused, since it has two readings.
    """
    typed = " ".join(text.split())
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", typed):
        whole, decimal = typed.replace(",", ""), typed.replace(",", ".")
        raise InputError(f"{label}: “{typed}” has two readings. Write {whole} or {decimal}.")
    grouped = re.fullmatch(rf"{_THOUSANDS}(?:(?!(?P=mark))[.,]\d+)?", typed)
    if grouped and not re.fullmatch(r"\d+\.\d+", typed):
        typed = typed.replace(grouped["mark"], "")
    try:
        return float(typed.replace(",", "."))
    except ValueError:
        raise InputError(f"{label}: write a number such as 45.50, not “{text}”.") from None


def hours(seconds: float) -> Decimal:
    """Return hours to two decimals, or to three significant digits if that is finer."""
    value = exact(seconds / 3600)
    return _rounded(value, max(2, 2 - value.adjusted()) if value else 2)


def estimated_hours(seconds: float, *, costed: bool = False) -> Decimal:
    """Return hours to three decimals or, if `costed`, to enough that they give the exact cost."""
    return _rounded(exact(seconds / 3600), 6 if costed else 3)


def money(value: float | Decimal, currency: str | None) -> Decimal:
    """Round to the currency's minor unit, halves up. With no currency, that is a hundredth."""
    return _rounded(exact(value), _minor_places(currency))


def price(quantity: int | Decimal, rate: float | Decimal, currency: str | None) -> Decimal:
    """Return hours or words times their rate, as a calculator gives it, to the minor unit."""
    return money(_HALF_UP.multiply(quantity, exact(rate)), currency)


def percent_of(value: float | Decimal, percent: float) -> Decimal:
    return _HALF_UP.multiply(exact(value), exact(percent).scaleb(-2))


def per_word(value: float | Decimal, words: float, currency: str | None) -> Decimal:
    """Return a price per word, to a hundredth of the minor unit."""
    return _rounded(exact(value) / exact(words), _minor_places(currency) + 2)


def rate(value: float | Decimal, currency: str | None) -> Decimal:
    """Return a rate with every digit that was typed, and at least those of the minor unit."""
    typed = exact(value).normalize()
    return _rounded(typed, max(places(typed), _minor_places(currency)))


def apportion(total: Decimal, weights: Sequence[float | Decimal]) -> list[Decimal]:
    """Split `total` by `weights` into parts with its decimal places that add up to it.

    This is the largest remainder method: no part is a whole last digit away from its exact value.
    """
    parts = [Fraction(weight) for weight in weights] if any(weights) else [1] * len(weights)
    units, whole = int(total.scaleb(places(total), _HALF_UP)), sum(parts)
    quotas = [Fraction(units * part, whole) for part in parts]
    counts = [floor(quota) for quota in quotas]
    by_remainder = sorted(range(len(quotas)), key=lambda n: counts[n] - quotas[n])
    for n in by_remainder[: units - sum(counts)]:
        counts[n] += 1
    return [Decimal(count).scaleb(-places(total), _HALF_UP) for count in counts]


def written(amount: Decimal, currency: str | None = None) -> str:
    return f"{amount:,f} {currency or ''}".rstrip()


def exact(value: float | Decimal) -> Decimal:
    """Return the decimal that a float prints as, so that 0.1 is a tenth."""
    return Decimal(str(value))


def places(amount: Decimal) -> int:
    return max(0, -int(amount.as_tuple().exponent))


def _minor_places(currency: str | None) -> int:
    return get_currency_precision(currency) if currency else 2


def _rounded(value: Decimal, decimals: int) -> Decimal:
    return _HALF_UP.quantize(value, Decimal(1).scaleb(-decimals))
