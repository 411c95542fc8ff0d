"""An offer's figures, and its lines by band, document and translator."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing import wording
from gpal.service.pricing.amounts import written
from gpal.service.pricing.client_sheet import band_title
from gpal.service.pricing.results import Offer, OfferLine
from gpal.service.pricing.terms import PricingTerms
from gpal.service.time_estimate import TimeEstimate
from gpal.service.wording import chance, count, duration, interval, shortened
from gpal.web.views import frame, plain
from gpal.web.views.plain import Tile

_ROWS_SHOWN = 20
_Row = dict[str, str | None]


def show_price(quote: Quote, terms: PricingTerms, offer: Offer) -> None:
    allowed = f"with {100 * terms.allowance:g}% for review and breaks; " if terms.allowance else ""
    overrun = f"{allowed}{chance(offer.overrun_chance)} chance of running over"
    hours = duration(offer.quoted_seconds) if offer.price is None else f"{written(offer.hours)} h"
    words = Tile("Source words", f"{quote.words:,}", f"{quote.repeated_words:,} repeated")
    tiles = [Tile("Hours to quote", hours, overrun), words]
    if offer.price is None:
        tiles.append(Tile("Price to quote", "–", "give an hourly rate or a price per word below"))
    else:
        price = written(offer.price, offer.currency)
        tiles.append(Tile("Price to quote", price, wording.product(quote, terms, offer)))
    plain.tiles(tiles)


def show_consequences(terms: PricingTerms, offer: Offer, quoted_on: date) -> None:
    tiles = []
    if paying := offer.paying_word_price:
        value = written(paying.value, offer.currency)
        tiles.append(Tile("Price per word that pays the rate", value, wording.interval(paying)))
    if earned := offer.hourly_earnings:
        value = written(earned.value, offer.currency)
        tiles.append(Tile("An hour's work earns", value, wording.interval(earned)))
    if offer.loss_chance is not None:
        tiles.append(
            Tile("Chance of a loss", chance(offer.loss_chance), "of earning under the rate")
        )
    if offer.deadline_chance is None:
        plain.tiles([*tiles, Tile("Meeting the deadline", "–", "give a deadline")])
        return
    within = f"that everyone finishes {wording.time_available(terms, quoted_on)}"
    plain.tiles([*tiles, Tile("Meeting the deadline", chance(offer.deadline_chance), within)])
    plain.text(wording.deadline_assumptions(terms, quoted_on), "muted")


def show_bands(quote: Quote, offer: Offer) -> None:
    frame.section("By band")
    rows: list[_Row] = [
        {
            "Band": band_title(quote, band.name),
            "Words": f"{band.words:,}",
            "Time": duration(band.seconds),
            "Against MT": f"{band.share:.0%}"
            + ("" if band.name == "MT" else ", learned" if band.learned else ", stated"),
            **_quoted(line.hours, line.price),
            "Price per word that pays": wording.with_interval(line.paying_word_price),
        }
        for band, line in zip(quote.bands, offer.lines.bands, strict=True)
    ]
    paying = wording.with_interval(offer.paying_word_price)
    total: _Row = {"Words": f"{quote.words:,}", "Price per word that pays": paying}
    _show_table("Band", rows, offer, total)


def show_documents(quote: Quote, offer: Offer) -> None:
    frame.section("By document")
    rows: list[_Row] = [
        {
            "Document": shortened(each.name or "–", 60),
            "Words": f"{each.words:,}",
            "Time": duration(each.seconds),
            "90%": interval(each),
            **_quoted(line.hours, line.price),
        }
        for each, line in zip(quote.documents, offer.lines.documents, strict=True)
    ]
    _show_table("Document", _longest(rows, quote.documents, offer.lines.documents), offer)


def show_translators(quote: Quote, offer: Offer) -> None:
    frame.section("By translator", quote.split)
    rows: list[_Row] = [
        {
            "Translator": shortened(each.name, 60) + ("" if each.labels else " (newcomer)"),
            "Time": duration(each.seconds),
            "90%": interval(each),
            "If alone": duration(each.alone.seconds),
            **_quoted(line.hours, line.price),
            "Earns an hour": wording.with_interval(line.hourly_earnings),
            "Chance of a loss": None if line.loss_chance is None else chance(line.loss_chance),
        }
        for each, line in zip(quote.translators, offer.lines.translators, strict=True)
    ]
    _show_table("Translator", _longest(rows, quote.translators, offer.lines.translators), offer)


def _quoted(hours: Decimal, price: Decimal | None) -> _Row:
    return {} if price is None else {"Hours to quote": written(hours), "Price": written(price)}


def _longest(
    rows: list[_Row], parts: Sequence[TimeEstimate], lines: Sequence[OfferLine]
) -> list[_Row]:
    """Return the rows, the longest first. Of many, the shortest are put together in one."""
    order = sorted(range(len(rows)), key=lambda n: -parts[n].seconds)
    shown, rest = [rows[n] for n in order[:_ROWS_SHOWN]], order[_ROWS_SHOWN:]
    if not rest:
        return shown
    prices = [price for n in rest if (price := lines[n].price) is not None]
    others: _Row = {
        next(iter(rows[0])): count(len(rest), "other"),
        "Time": duration(sum(parts[n].seconds for n in rest)),
        **_quoted(
            sum((lines[n].hours for n in rest), Decimal()),
            sum(prices, Decimal()) if prices else None,
        ),
    }
    return [*shown, others]


def _show_table(kind: str, rows: list[_Row], offer: Offer, more_totals: _Row | None = None) -> None:
    headers = [header for header in rows[0] if any(row.get(header) for row in rows)]
    totals = (more_totals or {}) | _quoted(offer.hours, offer.price)
    if totals and len(rows) > 1:
        rows = [*rows, {kind: "Total", **totals}]
    cells = [[row.get(header) or "" for header in headers] for row in rows]
    plain.table(f"By {kind.lower()}", headers, cells, headers[1:])
