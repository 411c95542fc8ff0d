"""What an offer says. A figure is null if it needs a term that was not given."""

from pydantic import BaseModel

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
    #: The hours to quote: those of least expected loss, with the allowance.
    hours: Amount
    #: What the client pays: the words at the price per word, or else `quoted_cost`.
    price: Amount | None
    quoted_seconds: float  # `hours`, in seconds
    quoted_cost: Amount | None  # `hours` at the hourly rate
    overrun_chance: float  # of needing more than `hours`
    #: The quote's `seconds`, `low` and `high` at the hourly rate: editing alone, and not rounded.
    cost: float | None
    cost_low: float | None
    cost_high: float | None
    #: `quoted_cost` over the words. The interval is that of the price that just pays the rate.
    paying_word_price: AmountRange | None
    hourly_earnings: AmountRange | None  # what the price per word pays for an hour
    loss_chance: float | None  # that this is less than the hourly rate
    deadline_chance: float | None  # that everyone finishes their share in time
    lines: OfferLines
