"""An offer, and a quote's triage, as XLSX workbooks. Only the first sheet is for the client."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from gpal.formats.tables.workbook.page import Value
from gpal.formats.tables.workbook.page_html import write_html
from gpal.formats.tables.workbook.writing import write_sheets
from gpal.service.estimating.quotes.results import DocumentTime, Quote, TranslatorTime, Triage
from gpal.service.estimating.quotes.segment_times import TIMES, SegmentTimes
from gpal.service.pricing import amounts
from gpal.service.pricing.client_sheet import client_page
from gpal.service.pricing.pricing import make_offer
from gpal.service.pricing.results import AmountRange, Offer, OfferLine
from gpal.service.pricing.terms import PricingTerms
from gpal.service.pricing.wording import deadline_assumptions

_HOURS = "Hours", "Low (5%)", "High (95%)"
_Row = dict[str, Value]


def client_workbook(quote: Quote, terms: PricingTerms, quoted_on: date) -> bytes:
    offer = make_offer(quote, terms, date.today())
    return write_sheets({}, client_page(quote, terms, offer, quoted_on))


def client_html(quote: Quote, terms: PricingTerms, quoted_on: date) -> bytes:
    offer = make_offer(quote, terms, date.today())
    return write_html(client_page(quote, terms, offer, quoted_on))


def quote_workbook(
    quote: Quote, terms: PricingTerms, quoted_on: date, times: SegmentTimes
) -> bytes:
    offer = make_offer(quote, terms, date.today())
    headers, rows = times.table(synthetic=quote.synthetic)
    sheets = {
        "Summary": (["Quote", quote.name], _summary(quote, terms, offer)),
        "Bands": _table("Band", [*_bands(quote, offer)]),
        "Documents": _table("Document", [*_documents(quote, offer)]),
        "Translators": _table("Translator", [*_translators(quote, terms, offer)]),
        "Sentences": ([f"{h} (s)" if h in TIMES else h for h in headers], rows),
    }
    return write_sheets(sheets, client_page(quote, terms, offer, quoted_on))


def triage_workbook(triage: Triage, *, synthetic: bool) -> bytes:
    texts = ("file", "id", "document", "source", "mt")
    headers = ("post-editing (s)", "from scratch (s)", "saved (s)", "chance it is slower")
    rows = (
        [
            *(getattr(row, key) for key in texts),
            *(round(each, 1) for each in (row.mean, row.scratch_seconds, row.seconds_saved)),
            round(row.probability, 2),
            *["synthetic"] * synthetic,
        ]
        for row in triage.rows
    )
    return write_sheets({"Triage": ([*texts, *headers, *["timing"] * synthetic], rows)})


def _table(first: str, rows: Sequence[_Row]) -> tuple[list[str], list[list[Value]]]:
    """Return the headers and cells of the columns that have a value. `first` heads the names."""
    keys = [key for key in (rows[0] if rows else ()) if any(row[key] is not None for row in rows)]
    return [first, *keys[1:]], [[row[key] for key in keys] for row in rows]


def _bands(quote: Quote, offer: Offer) -> Iterator[_Row]:
    for band, line in zip(quote.bands, offer.lines.bands, strict=True):
        yield {
            "name": band.name,
            "Segments": band.segments,
            "Words": band.words,
            **_quoted(line),
            "Price per word": line.word_price,
            "Time, over that of post-editing new text": round(band.share, 3),
            "That ratio is": "measured" if band.learned else "assumed",
            **_range("Price per word that pays", line.paying_word_price),
        }


def _documents(quote: Quote, offer: Offer) -> Iterator[_Row]:
    parts = quote.documents, offer.lines.documents, _expected(quote.documents, quote, offer)
    for each, line, expected in zip(*parts, strict=True):
        size = {"Segments": each.segments, "Tokens": each.tokens, "Words": each.words}
        yield {"name": each.name, **size, **_quoted(line), **expected}


def _translators(quote: Quote, terms: PricingTerms, offer: Offer) -> Iterator[_Row]:
    parts = quote.translators, offer.lines.translators, _expected(quote.translators, quote, offer)
    for each, line, expected in zip(*parts, strict=True):
        alone = zip(_HOURS, dict(each.alone).values(), strict=True)
        yield {
            "name": each.name,
            "Labels": each.labels,
            "Share": round(each.share, 3),
            **_quoted(line),
            **expected,
            **{
                f"Alone: {header.lower()}": amounts.estimated_hours(seconds)
                for header, seconds in alone
            },
            "Hours a day": terms.hours_a_day_of(each.name),
            **_range("Earns an hour", line.hourly_earnings),
            "Chance of a loss": _chance(line.loss_chance),
        }


def _quoted(line: OfferLine) -> _Row:
    return {"Hours to quote": line.hours, "Price": line.price}


def _expected(
    parts: Sequence[DocumentTime | TranslatorTime], quote: Quote, offer: Offer
) -> Iterator[_Row]:
    """Yield each part's editing time and its cost, which add up to those of the summary."""
    if not parts:
        return
    seconds = [part.seconds for part in parts]
    hours = amounts.apportion(_hours(quote.seconds, offer), seconds)
    cost = _money(offer.cost, offer)
    costs = [None] * len(parts) if cost is None else amounts.apportion(cost, seconds)
    for part, mean, own in zip(parts, hours, costs, strict=True):
        spread = amounts.estimated_hours(part.low), amounts.estimated_hours(part.high)
        yield {**dict(zip(_HOURS, (mean, *spread), strict=True)), "Cost": own}


def _summary(quote: Quote, terms: PricingTerms, offer: Offer) -> Iterator[Sequence[Value]]:
    if quote.synthetic:
        yield "Warning", "The times that this quote rests on are synthetic."
    for reason in quote.unlike:
        yield "Unlike the training data", reason
    weight = terms.overrun_weight
    figures: _Row = {
        "Expected hours": _hours(quote.seconds, offer),
        "Hours, low (5%)": _hours(quote.low, offer),
        "Hours, high (95%)": _hours(quote.high, offer),
        "Running over is worse than finishing early by": weight and round(weight, 3),
        "Allowance for review and breaks": terms.allowance or None,
        "Hours to quote": offer.hours,
        "Chance of running over them": _chance(offer.overrun_chance),
        "Currency": terms.currency,
        "Hourly rate": _rate(terms.hourly_rate, offer),
        "Expected cost": _money(offer.cost, offer),
        "Cost, low (5%)": _money(offer.cost_low, offer),
        "Cost, high (95%)": _money(offer.cost_high, offer),
        "Cost to quote": offer.quoted_cost,
        "Words": quote.words,
        "Repeated words": quote.repeated_words,
        **_range("Price per word that pays", offer.paying_word_price),
        "Price per word": _rate(terms.word_price, offer),
        "Top-up to the minimum fee": offer.top_up,
        "Price": offer.price,
        "Tax": offer.tax,
        "Price with tax": None if offer.tax is None else offer.total,
        **_range("Earns an hour", offer.hourly_earnings),
        "Chance of a loss": _chance(offer.loss_chance),
        "Deadline": terms.deadline,
        "Hours available": terms.available_hours,
        f"Chance of finishing {'by then' if terms.deadline else 'in them'}": _chance(
            offer.deadline_chance
        ),
        "Hours at the labels' flat rate": quote.flat_seconds
        and amounts.estimated_hours(quote.flat_seconds),
        "Flat rate, words an hour": quote.flat_words_per_hour,
        "Segments": quote.segments,
        "Tokens": quote.tokens,
        "Labels": quote.labels,
        "Service": quote.service,
        "Condition": quote.condition,
        "Model": quote.model,
        "Team": quote.split,
        "More labels": quote.another_hour.text,
    }
    yield from (figure for figure in figures.items() if figure[1] is not None)
    if offer.deadline_chance is not None:
        yield "Note", deadline_assumptions(terms, date.today())
    if terms.allowance:
        yield "Note", "Expected hours and costs are of editing alone, without the allowance."
    yield from (("Note", note) for note in (*quote.notes, *quote.warnings))


def _range(name: str, shown: AmountRange | None) -> _Row:
    value, low, high = dict(shown).values() if shown else (None, None, None)
    return {name: value, f"{name}, low (5%)": low, f"{name}, high (95%)": high}


def _hours(seconds: float, offer: Offer) -> Decimal:
    return amounts.estimated_hours(seconds, costed=offer.cost is not None)


def _money(value: float | None, offer: Offer) -> Decimal | None:
    return None if value is None else amounts.money(value, offer.currency)


def _rate(value: float | None, offer: Offer) -> Decimal | None:
    return None if value is None else amounts.rate(value, offer.currency)


def _chance(probability: float | None) -> float | None:
    return None if probability is None else round(probability, 3)
