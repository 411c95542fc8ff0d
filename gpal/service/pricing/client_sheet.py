"""The one-page quote for a client. It holds nothing of the project, its team or its costs."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal

from gpal import languages
from gpal.formats.tables.workbook.page import Page, PageRow, Value
from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing import amounts
from gpal.service.pricing.results import Offer
from gpal.service.pricing.terms import PricingTerms
from gpal.service.wording import count

BAND_TITLES = {
    "repeats": "Repeats",
    "100%": "100% matches",
    "fuzzy": "Fuzzy matches",
    "MT": "New text, post-edited",
    "no MT": "Translation from scratch",
}
_WIDTHS = 28, 14, 18, 20
_GAP = PageRow("note", [])
_FILES_SHOWN = 12


def band_title(quote: Quote, band: str) -> str:
    if band == "no MT" and quote.expects_mt:
        return "New text, to be post-edited"
    is_new_text = band == "MT" and quote.is_from_scratch
    return "New text" if is_new_text else BAND_TITLES.get(band, band)


def valid_until(terms: PricingTerms, quoted_on: date) -> date:
    return quoted_on + timedelta(terms.valid_days)


def client_page(quote: Quote, terms: PricingTerms, offer: Offer, quoted_on: date) -> Page:
    source, target = (tag and languages.name(tag) for tag in (quote.source_lang, quote.target_lang))
    parties: dict[str, Value] = {"From": terms.agency, "For": terms.client}
    job: dict[str, Value] = {
        "Date": quoted_on,
        "Valid until": valid_until(terms, quoted_on),
        "Service": quote.service,
        "Source language": source,
        "Target language": target,
        "File" if len(quote.files) == 1 else "Files": _files(quote.files),
        "Delivery": terms.deadline or "To be agreed",
    }
    rows = [PageRow("title", [f"Quote {terms.number or ''}".strip()]), _GAP]
    for facts in (parties, job):
        if given := [PageRow("fact", fact) for fact in facts.items() if fact[1]]:
            rows += [*given, _GAP]
    work = _by_the_word if offer.is_by_the_word else _by_the_hour
    rows += [*work(quote, terms, offer), *_totals(terms, offer), _GAP]
    rows += [PageRow("note", [note]) for note in _notes(quote)]
    return Page("Quote", _WIDTHS, rows)


def _files(names: list[str]) -> str:
    others = len(names) - _FILES_SHOWN
    return "\n".join(names if others < 2 else [*names[:_FILES_SHOWN], f"and {others:,} more files"])


def _by_the_word(quote: Quote, terms: PricingTerms, offer: Offer) -> Iterator[PageRow]:
    """Yield each band's words and price. The hours and their rate are then the agency's costs."""
    yield PageRow("header", ["Text", "Words", "Price per word", _amount(terms)])
    for line in offer.lines.bands:
        title = band_title(quote, line.name)
        yield PageRow("item", [title, Decimal(line.words), line.word_price, line.word_amount])


def _by_the_hour(quote: Quote, terms: PricingTerms, offer: Offer) -> Iterator[PageRow]:
    yield PageRow("header", ["Text", "Words", None, None])
    for band in quote.bands:
        yield PageRow("item", [band_title(quote, band.name), Decimal(band.words), None, None])
    yield _GAP
    if terms.hourly_rate is None:
        yield PageRow("header", ["Work", "Hours", None, None])
        yield PageRow("item", [quote.service, offer.hours, None, None])
    else:
        rate = amounts.rate(terms.hourly_rate, terms.currency)
        yield PageRow("header", ["Work", "Hours", "Price per hour", _amount(terms)])
        yield PageRow("item", [quote.service, offer.hours, rate, offer.quoted_cost])


def _totals(terms: PricingTerms, offer: Offer) -> Iterator[PageRow]:
    if offer.top_up:
        yield PageRow("item", ["Top-up to the minimum fee", None, None, offer.top_up])
    if offer.tax is not None:
        yield PageRow("subtotal", ["Price before tax", None, None, offer.price])
        yield PageRow("item", [f"Tax at {terms.tax_percent:g}%", None, None, offer.tax])
    if offer.total is not None:
        yield PageRow("total", ["Total", None, terms.currency, offer.total])


def _amount(terms: PricingTerms) -> str:
    return f"Amount, {terms.currency}" if terms.currency else "Amount"


def _notes(quote: Quote) -> Iterator[str]:
    left_out = {"locked, approved or empty": quote.skipped, "untranslated": quote.untranslated}
    for kind, number in left_out.items():
        if number:
            yield f"Not included: {count(number, f'{kind} segment')}."
    if quote.synthetic:
        yield "This quote rests on synthetic times, and is only an example."
