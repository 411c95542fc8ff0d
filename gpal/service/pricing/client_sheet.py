"""The one-page quote for a client. It names nobody, and holds nothing of the model."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from babel import Locale, UnknownLocaleError

from gpal.formats.tables.workbook.page import Page, PageRow, Value
from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing import amounts
from gpal.service.pricing.results import Offer
from gpal.service.pricing.terms import PricingTerms

BAND_TITLES = {
    "repeats": "Repeats",
    "100%": "100% matches",
    "fuzzy": "Fuzzy matches",
    "MT": "Machine translation",
    "no MT": "Translation from scratch",
}
_WIDTHS = 28, 16, 16, 20
_GAP = PageRow("note", [])


def band_title(quote: Quote, band: str) -> str:
    if band == "no MT" and quote.expects_mt:
        return "New text, post-edited"
    is_new_text = band == "MT" and quote.is_from_scratch
    return "New text" if is_new_text else BAND_TITLES.get(band, band)


def client_page(quote: Quote, terms: PricingTerms, offer: Offer, quoted_on: date) -> Page:
    facts: dict[str, Value] = {
        "Job": quote.name,
        "Service": quote.service,
        "Date": quoted_on,
        "Source language": _language(quote.source_lang),
        "Target language": _language(quote.target_lang),
        "Delivery": terms.deadline or "To be agreed",
        "Currency": terms.currency,
    }
    rows = [PageRow("title", ["Quote"]), _GAP]
    rows += [PageRow("fact", fact) for fact in facts.items() if fact[1]]
    rows += [_GAP, *_bands(quote, offer), _GAP, *_price(quote, terms, offer), _GAP]
    for count, kind in (
        (quote.skipped, "locked, approved or empty"),
        (quote.untranslated, "untranslated"),
    ):
        if count:
            rows.append(
                PageRow("note", [f"Not included: {count:,} {kind} segment{'s' * (count > 1)}."])
            )
    if quote.synthetic:
        rows.append(
            PageRow("note", ["This quote rests on synthetic times, and is only an example."])
        )
    return Page("Quote", _WIDTHS, rows)


def _bands(quote: Quote, offer: Offer) -> Iterator[PageRow]:
    def row(name: str, segments: int, words: int, price: Decimal | None) -> list[Value]:
        return [name, Decimal(segments), Decimal(words), price]

    yield PageRow(
        "header", ["Text", "Segments", "Words", None if offer.price is None else "Amount"]
    )
    for band, line in zip(quote.bands, offer.lines.bands, strict=True):
        yield PageRow(
            "item", row(band_title(quote, band.name), band.segments, band.words, line.price)
        )
    yield PageRow("total", row("Total", quote.segments, quote.words, offer.price))


def _price(quote: Quote, terms: PricingTerms, offer: Offer) -> Iterator[PageRow]:
    """Yield how the price comes about. One by the word discloses neither hours nor their rate."""
    if terms.word_price is not None and quote.words:
        label, rate = "Price per word", terms.word_price
        yield PageRow("item", ["Words", None, None, Decimal(quote.words)])
    else:
        yield PageRow("item", ["Hours", None, None, offer.hours])
        if terms.hourly_rate is None:
            return
        label, rate = "Price per hour", terms.hourly_rate
    yield PageRow("item", [label, None, None, amounts.rate(rate, terms.currency)])
    yield PageRow("total", ["Price", None, terms.currency, offer.price])


def _language(tag: str | None) -> str | None:
    try:
        return tag and Locale.parse(tag, sep="-", resolve_likely_subtags=False).english_name
    except (UnknownLocaleError, ValueError):
        return tag
