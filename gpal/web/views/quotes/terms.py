"""The fields for a saved quote's terms. A change is saved as it is made."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import Any
from uuid import uuid4

import streamlit as st
from babel.core import get_global
from babel.numbers import get_territory_currencies
from streamlit.delta_generator import DeltaGenerator

from gpal.errors import ChangedError, GpalError
from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing import amounts
from gpal.service.pricing.saved import change_terms
from gpal.service.pricing.terms import TERMS, PricingTerms
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import drafts, plain
from gpal.web.views.tracking.sending import draft_name

_WEIGHTS = 0.0, 1.0, 2.0, 3.0, 4.0, 9.0  # of running over; 0 stands for none
_BAND_TERMS = {
    "repeats": "repeats_percent",
    "100%": "exact_percent",
    "fuzzy": "fuzzy_percent",
    "no MT": "scratch_percent",
}
_NO_CURRENCY = "None"
_Changes = Callable[[Any], dict[str, Any]]


@dataclass
class _TermFields:
    """Saves each field's own change, so that no tab writes back the terms it was opened with."""

    job_id: int
    #: The saved terms as the fields show them, with the changes made here since.
    seen: PricingTerms
    #: Each field's key, and the saved term as that field shows it.
    drawn: dict[str, tuple[str, object]] = field(default_factory=dict)
    #: A field and its change, refused because the term was changed elsewhere. The field keeps it.
    held: tuple[str, dict[str, Any]] | None = None
    #: Why the text in each of these fields is no term. They keep it until it is corrected.
    errors: dict[str, str] = field(default_factory=dict)

    def bind(self, name: str, saved: object, changes: _Changes) -> dict[str, Any]:
        """Return a field's key and callback. A new key redraws one that is not as saved."""
        state, (key, _) = st.session_state, self.drawn.get(name, ("", None))
        is_held = name in self.errors or (self.held and self.held[0] == name)
        if not key or (state.get(key, saved) != saved and not is_held):
            key = f"{name} {uuid4().hex}"
        self.drawn[name] = key, saved
        return {"key": key, "on_change": lambda: self.save(name, lambda: changes(state[key]))}

    def save(self, name: str, read: Callable[[], dict[str, Any]]) -> None:
        if not session.visitor().is_manager:  # a callback runs before the page's own check
            return
        self.errors.pop(name, None)
        if self.held and self.held[0] == name:
            self.held = None
        try:
            changes = read()
            change_terms(database(), self.job_id, self.seen, **changes)
            self.seen = self.seen.changed(**changes)
            if draft := drafts.every().get(draft_name(self.job_id)):
                draft.shown = draft.shown.changed(**changes)
                draft.is_edited, draft.refused = True, False
        except ChangedError:
            self.held = name, changes
        except GpalError as error:
            self.errors[name] = str(error)

    def ask_number(
        self, label: str, shown: str, changes: _Changes, placeholder: str, **more: Any
    ) -> None:
        """Ask for an optional number. A number input takes no comma, and cannot be emptied."""

        def read(text: str) -> dict[str, Any]:
            return changes(amounts.read_number(text, label) if text.strip() else None)

        more |= self.bind(label, shown, read)
        st.text_input(label, shown, placeholder=placeholder, **more)

    def number(self, terms: PricingTerms, name: str, placeholder: str = "") -> None:
        term, value = TERMS[name], getattr(terms, name)
        shown = _written(value and value * term.scale)
        if value is not None and term.is_money:
            shown = f"{amounts.rate(value, terms.currency):f}"
        self.ask_number(
            term.label, shown, lambda new: {name: new and new / term.scale}, placeholder
        )

    def text(self, terms: PricingTerms, name: str, ask: Callable[..., object], hint: str) -> None:
        label, shown = TERMS[name].label, getattr(terms, name) or ""
        bound = self.bind(label, shown, lambda typed: {name: typed.strip() or None})
        ask(label, shown, placeholder=hint, **bound)

    def show_refusals(self) -> bool:
        """Show why a change was not saved, and return whether any was not."""
        for error in self.errors.values():
            plain.notice(error, "error")
        if self.held:
            name, changes = self.held
            saved = self.drawn[name][1]
            newer = f"{name} is now {'empty' if saved in (None, '') else saved}."
            plain.notice(f"Not saved: this was changed elsewhere.\n\n{newer}", "error")
            with st.container(horizontal=True):
                st.button("Save mine", on_click=self.save, args=(name, lambda: changes))
                st.button("Keep theirs", on_click=setattr, args=(self, "held", None))
        return bool(self.errors or self.held)


def ask_terms(job_id: int, quote: Quote, terms: PricingTerms) -> bool:
    """Show the fields, and return whether all that was typed in them is saved."""
    fields: _TermFields = session.page_memory().setdefault(
        f"terms {job_id}", _TermFields(job_id, terms)
    )
    with _row():
        fields.number(terms, "hourly_rate")
        if quote.words:
            fields.number(terms, "word_price", "Optional")
        _ask_currency(fields, terms)
        _ask_deadline(fields, terms)
    with st.expander("Names, tax and minimum fee"):
        with _row():
            fields.text(terms, "agency", st.text_area, "Name and address. Kept for all quotes.")
            fields.text(terms, "client", st.text_area, "Name and address")
        with _row():
            fields.text(terms, "number", st.text_input, "Automatic")
            for name in ("valid_days", "minimum_fee", "tax_percent"):
                fields.number(terms, name)
    with st.expander("Discounts, risk and working hours"):
        _ask_band_prices(fields, quote, terms)
        with _row():
            _ask_risk(fields, terms)
            fields.number(terms, "allowance")
        with _row():
            fields.number(terms, "available_hours", "Everyone's, if no date")
            fields.number(terms, "hours_a_day")
            for number, person in enumerate(quote.translators, 1):
                _ask_own_hours(fields, terms, number, person.name)
    fields.seen = terms  # only now: until a field is redrawn, it shows the earlier term
    with st.container():
        return not fields.show_refusals()


def _written(number: float | None) -> str:
    return "" if number is None else f"{number:.12g}"


def _row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def _ask_currency(fields: _TermFields, terms: PricingTerms) -> None:
    label, code = TERMS["currency"].label, terms.currency or _NO_CURRENCY
    codes = [_NO_CURRENCY, *sorted({*_currencies(), code} - {_NO_CURRENCY})]
    bound = fields.bind(label, code, lambda new: {"currency": None if new == _NO_CURRENCY else new})
    st.selectbox(label, codes, codes.index(code), **bound)


def _ask_deadline(fields: _TermFields, terms: PricingTerms) -> None:
    label, day = TERMS["deadline"].label, terms.deadline
    bound = fields.bind(label, day, lambda new: {"deadline": new})
    st.date_input(label, day, date.min, date.max, format="YYYY-MM-DD", **bound)
    if day:
        st.button("No deadline", on_click=fields.save, args=(label, lambda: {"deadline": None}))


def _ask_band_prices(fields: _TermFields, quote: Quote, terms: PricingTerms) -> None:
    bands = {band.name for band in quote.bands} - ({"no MT"} if quote.expects_mt else set())
    if names := [name for band, name in _BAND_TERMS.items() if band in bands]:
        plain.text("By the word, the client pays this much of the price per word.", "muted")
        with _row():
            for name in names:
                fields.number(terms, name)


def _ask_risk(fields: _TermFields, terms: PricingTerms) -> None:
    def in_words(weight: float) -> str:
        if not weight:
            return "The expected hours"
        return f"Enough for {100 * weight / (weight + 1):.3g}% of such jobs"

    label, saved = "Hours to quote", terms.overrun_weight or 0.0
    weights = sorted({*_WEIGHTS, saved})
    bound = fields.bind(label, saved, lambda new: {"overrun_weight": new or None})
    st.selectbox(label, weights, weights.index(saved), in_words, **bound)


def _ask_own_hours(fields: _TermFields, terms: PricingTerms, number: int, name: str) -> None:
    with st.container(width=120, gap="xxsmall"):
        plain.text(name, "muted")  # a label would read the name as Markdown
        fields.ask_number(
            f"Hours a day of person {number}",
            _written(terms.own_hours_of(name)),
            lambda hours: {"own_hours_a_day": {name: hours}},
            f"{terms.hours_a_day:g}",
            label_visibility="collapsed",
        )


@cache
def _currencies() -> set[str]:
    """Return the codes of the currencies that are in use today."""
    territories = get_global("territory_currencies")
    return {code for territory in territories for code in get_territory_currencies(territory)}
