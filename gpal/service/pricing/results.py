"""What an offer says. A figure is null if it needs a term that was not given."""

from decimal import Decimal

from pydantic import BaseModel, ValidationInfo, field_validator

from gpal.service.pricing import amounts
from gpal.service.pricing.amounts import Amount


class AmountRange(BaseModel, frozen=True):
    """An amount of money, and its 90% interval from `low` to `high`."""

    value: Amount
    low: Amount
    high: Amount


class OfferLine(BaseModel, frozen=True):
    """One part of the offer's `hours` and `price`. The lines of a list add up to both."""

    name: str
    hours: Amount
    price: Amount | None


class BandLine(OfferLine, frozen=True):
    words: int
    #: By the word: the band's own price per word, and its words at that price.
    word_price: Amount | None = None
    word_amount: Amount | None = None
    #: The price per word of this band that pays the hourly rate.
    paying_word_price: AmountRange | None


class TranslatorLine(OfferLine, frozen=True):
    #: What their `price` pays for an hour, if it is a price by the word.
    hourly_earnings: AmountRange | None
    loss_chance: float | None  # that this is less than the hourly rate


class OfferLines(BaseModel, frozen=True):
    """The offer split in three ways, each in the order of the quote's own list."""

    bands: list[BandLine]
    documents: list[OfferLine]
    translators: list[TranslatorLine]


class Offer(BaseModel, frozen=True):
    """A quote under given terms."""

    currency: str | None
    #: The hours to quote: the expected ones, or a quantile at a given risk, with the allowance.
    hours: Amount
    #: Before tax: the bands' `word_amount` or else `quoted_cost`, and the `top_up`.
    price: Amount | None
    top_up: Amount | None = None  # to the minimum fee
    tax: Amount | None = None
    total: Amount | None = None  # what the client pays
    quoted_seconds: float  # `hours`, in seconds
    quoted_cost: Amount | None  # `hours` at the hourly rate
    overrun_chance: float  # of needing more than `hours`
    #: The quote's `seconds`, `low` and `high` at the hourly rate: editing alone, and not rounded.
    cost: float | None
    cost_low: float | None
    cost_high: float | None
    #: The price of a new word at which the bands come to `quoted_cost`. The interval is that of
    #: the price that just pays the rate.
    paying_word_price: AmountRange | None
    hourly_earnings: AmountRange | None  # what the price per word pays for an hour
    loss_chance: float | None  # that this is less than the hourly rate
    deadline_chance: float | None  # that everyone finishes their share in time
    lines: OfferLines

    @property
    def is_by_the_word(self) -> bool:
        return any(band.word_price is not None for band in self.lines.bands)

    @field_validator("hours", "price", "quoted_cost", "top_up", "tax", "total")
    @classmethod
    def _with_decimal_places(cls, value: Decimal | None, info: ValidationInfo) -> Decimal | None:
        """Restore the decimal places that a stored offer lost in JSON."""
        if value is None:
            return None
        if info.field_name == "hours":
            return amounts.hours(3600 * float(value))
        return amounts.money(value, info.data["currency"])
