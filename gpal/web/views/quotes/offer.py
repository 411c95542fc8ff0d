"""An offer's figures, its lines by band, document and translator, and its downloads."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

import streamlit as st

from gpal.service.estimating.quotes import saved_times
from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing import wording, workbooks
from gpal.service.pricing.amounts import written
from gpal.service.pricing.client_sheet import band_title, valid_until
from gpal.service.pricing.results import Offer, OfferLine
from gpal.service.pricing.saved import default_number
from gpal.service.pricing.terms import PricingTerms
from gpal.service.time_estimate import TimeEstimate
from gpal.service.wording import chance, count, duration, interval, shortened
from gpal.web.runtime import database
from gpal.web.views import frame, plain
from gpal.web.views.downloads import download, print_button
from gpal.web.views.plain import Tile

_ROWS_SHOWN = 20
_Row = dict[str, str | None]


def show_price(quote: Quote, terms: PricingTerms, offer: Offer) -> None:
    price = Tile("Price to quote", "–", "give an hourly rate or a price per word below")
    if offer.price is not None:
        notes = filter(None, [wording.product(quote, terms, offer), wording.with_tax(terms, offer)])
        price = Tile(price.label, written(offer.price, offer.currency), "; ".join(notes))
    spread = f"90%: {interval(quote)}"
    if terms.overrun_weight:
        spread = f"{chance(offer.overrun_chance)} chance of running over; {spread}"
    if terms.allowance:
        spread = f"with {100 * terms.allowance:g}% for review and breaks; {spread} without"
    size = f"{quote.service.replace('ranslation', 'ranslating')} {count(quote.segments, 'segment')}"
    plain.tiles(
        [
            price,
            Tile("Hours to quote", f"{written(offer.hours)} h", spread),
            Tile("Source words", f"{quote.words:,}", size),
        ]
    )


def show_consequences(terms: PricingTerms, offer: Offer) -> None:
    """Show what the terms mean for the agency, as far as they are given."""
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
    if offer.deadline_chance is not None:
        within = f"that everyone finishes {wording.time_available(terms, date.today())}"
        tiles.append(Tile("Meeting the deadline", chance(offer.deadline_chance), within))
    if tiles:
        plain.tiles(tiles)
    if offer.deadline_chance is not None:
        plain.text(wording.deadline_assumptions(terms, date.today()), "muted")


def show_downloads(
    job_id: int, quote: Quote, terms: PricingTerms, quoted_on: date, *, are_saved: bool
) -> None:
    """Offer the client's page and the internal workbook, unless a typed term was refused."""
    number, until = default_number(job_id, quoted_on), valid_until(terms, quoted_on)
    page = quote, terms.numbered(number), quoted_on
    name = "-".join(["quote", *re.findall(r"\w+", terms.number or number)])
    about = f"Quote {terms.number or number}, valid until {until.day} {until:%B %Y}."
    if not (terms.agency and terms.client):
        about += " Add your name and the client's under “Names, tax and minimum fee”."
    if not terms.currency:
        about += " It has no currency yet."
    if not (quote.source_lang and quote.target_lang):
        about += " To name its languages, choose them in Settings and get a new quote."
    frame.section("Send it", about if are_saved else "Correct the terms above first.")
    with st.container():
        if min(until, terms.deadline or until) < date.today():
            passed = "validity date" if until < date.today() else "deadline"
            plain.notice(f"This quote's {passed} has passed.", "warning")
    with st.container(horizontal=True):
        print_button(
            "Print the client's page", lambda: workbooks.client_html(*page), disabled=not are_saved
        )
        download(
            "Download the client's page",
            f"{name}.xlsx",
            lambda: workbooks.client_workbook(*page),
            disabled=not are_saved,
        )
        download(
            "Download the internal workbook",
            f"{name}-internal.xlsx",
            lambda: workbooks.quote_workbook(*page, saved_times(database(), job_id)),
            disabled=not are_saved,
        )


def show_bands(quote: Quote, offer: Offer) -> None:
    frame.section(
        "By band", "The prices include the top-up to the minimum fee." * bool(offer.top_up)
    )
    rows: list[_Row] = [
        {
            "Band": band_title(quote, line.name),
            "Words": f"{line.words:,}",
            "Price per word": None if line.word_price is None else written(line.word_price),
            **_quoted(line.hours, line.price),
        }
        for line in offer.lines.bands
    ]
    _show_table("Band", rows, offer, {"Words": f"{quote.words:,}"})


def show_documents(quote: Quote, offer: Offer) -> None:
    frame.section("By document")
    rows: list[_Row] = [
        {
            "Document": shortened(each.name or "–", 60),
            "Words": f"{each.words:,}",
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
    return {"Hours": written(hours), "Price": None if price is None else written(price)}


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
        **_quoted(
            sum((lines[n].hours for n in rest), Decimal()),
            sum(prices, Decimal()) if prices else None,
        ),
    }
    return [*shown, others]


def _show_table(kind: str, rows: list[_Row], offer: Offer, more_totals: _Row | None = None) -> None:
    headers = [header for header in rows[0] if any(row.get(header) for row in rows)]
    totals = (more_totals or {}) | _quoted(offer.hours, offer.price)
    if len(rows) > 1:
        rows = [*rows, {kind: "Total", **totals}]
    cells = [[row.get(header) or "" for header in headers] for row in rows]
    plain.table(f"By {kind.lower()}", headers, cells, headers[1:])
