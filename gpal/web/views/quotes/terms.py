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

from gpal.errors import ChangedError, GpalError, InputError
from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing.saved import change_terms
from gpal.service.pricing.terms import MAX_ALLOWANCE, PricingTerms
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import drafts, plain
from gpal.web.views.tracking.sending import draft_name

_RISKS = {
    1 / 3: "Finishing early is 3 times worse",
    1.0: "Both are as bad",
    2.0: "Running over is twice as bad",
    3.0: "Running over is 3 times worse",
    5.0: "Running over is 5 times worse",
    10.0: "Running over is 10 times worse",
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
    error: str = ""

    def bind(self, name: str, saved: object, changes: _Changes) -> dict[str, Any]:
        """Return a field's key and callback. A new key redraws one that is not as saved."""
        state, (key, _) = st.session_state, self.drawn.get(name, ("", None))
        is_held = self.held and self.held[0] == name
        if not key or (state.get(key, saved) != saved and not is_held):
            key = f"{name} {uuid4().hex}"
        self.drawn[name] = key, saved
        return {"key": key, "on_change": lambda: self.save(name, lambda: changes(state[key]))}

    def save(self, name: str, read: Callable[[], dict[str, Any]]) -> None:
        if not session.visitor().is_manager:  # a callback runs before the page's own check
            return
        try:
            changes = read()
            if self.held and self.held[0] == name:
                self.held = None
            change_terms(database(), self.job_id, self.seen, **changes)
            self.seen = self.seen.changed(**changes)
            if draft := drafts.every().get(draft_name(self.job_id)):
                draft.shown = draft.shown.changed(**changes)
                draft.is_edited, draft.refused = True, False
        except ChangedError:
            self.held = name, changes
        except GpalError as error:
            self.error = str(error)

    def ask_amount(
        self, label: str, saved: float | None, changes: _Changes, placeholder: str, **more: Any
    ) -> None:
        """Ask for an optional number. A number input with a default cannot be emptied."""

        def read(text: str) -> dict[str, Any]:
            try:
                number = float(text) if text.strip() else None
            except ValueError:
                raise InputError(f"{label}: write a number such as 12.5, not “{text}”.") from None
            return changes(number)

        shown = "" if saved is None else f"{saved:.15g}"
        more |= self.bind(label, shown, read)
        st.text_input(label, shown, placeholder=placeholder, **more)

    def show_refusals(self) -> bool:
        """Show why a change was not saved, and return whether any was not."""
        error, self.error = self.error, ""
        if error:
            plain.notice(error, "error")
        if self.held:
            name, changes = self.held
            saved, term = self.drawn[name][1], name.replace("_", " ").capitalize()
            newer = f"{term} is now {'empty' if saved in (None, '') else saved}."
            plain.notice(f"Not saved: this was changed elsewhere.\n\n{newer}", "error")
            with st.container(horizontal=True):
                st.button("Save mine", on_click=self.save, args=(name, lambda: changes))
                st.button("Keep theirs", on_click=setattr, args=(self, "held", None))
        return bool(error or self.held)


def ask_terms(job_id: int, quote: Quote, terms: PricingTerms) -> bool:
    """Show the fields, and return whether all that was typed in them is saved."""
    fields: _TermFields = session.page_memory().setdefault(
        f"terms {job_id}", _TermFields(job_id, terms)
    )

    def amount(label: str, name: str, placeholder: str = "") -> None:
        fields.ask_amount(label, getattr(terms, name), lambda value: {name: value}, placeholder)

    def term(name: str) -> dict[str, Any]:
        return fields.bind(name, getattr(terms, name), lambda value: {name: value})

    with st.container(horizontal=True, vertical_alignment="bottom"):
        amount("Hourly rate", "hourly_rate")
        if quote.words:
            amount("Price per word", "word_price", "If you sell by the word")
        code = terms.currency or _NO_CURRENCY
        codes = [_NO_CURRENCY, *sorted({*_currencies(), code} - {_NO_CURRENCY})]
        currency = fields.bind(
            "currency", code, lambda value: {"currency": None if value == _NO_CURRENCY else value}
        )
        st.selectbox("Currency", codes, codes.index(code), **currency)
        day = terms.deadline
        st.date_input("Deadline", day, date.min, date.max, format="YYYY-MM-DD", **term("deadline"))
        if day:
            st.button(
                "No deadline", on_click=fields.save, args=("deadline", lambda: {"deadline": None})
            )
    with st.expander("Risk, allowance and working hours"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            weight = terms.overrun_weight
            risks = {weight: f"Running over is {weight:g} times as bad"} | _RISKS
            st.selectbox(
                "Running over, or finishing early",
                sorted(risks),
                sorted(risks).index(weight),
                risks.__getitem__,
                **term("overrun_weight"),
            )
            percent = round(100 * terms.allowance, 9)
            st.number_input(
                "Allowance for review and breaks, %",
                *(0.0, 100 * MAX_ALLOWANCE, percent, 5.0, "%g"),
                **fields.bind("allowance", percent, lambda value: {"allowance": value / 100}),
            )
            amount("Working hours until the deadline", "available_hours", "Everyone's, if no date")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.number_input(
                "Hours a day, for each person",
                *(0.1, 24.0, terms.hours_a_day, 1.0, "%g"),
                width=220,
                **term("hours_a_day"),
            )
            for number, person in enumerate(quote.translators, 1):
                _ask_own_hours(fields, terms, number, person.name)
    fields.seen = terms  # only now: until a field is redrawn, it shows the earlier term
    with st.container():
        return not fields.show_refusals()


def _ask_own_hours(fields: _TermFields, terms: PricingTerms, number: int, name: str) -> None:
    with st.container(width=120, gap="xxsmall"):
        plain.text(name, "muted")  # a label would read the name as Markdown
        fields.ask_amount(
            f"Hours a day of person {number}",
            terms.own_hours_of(name),
            lambda hours: {"own_hours_a_day": {name: hours}},
            f"{terms.hours_a_day:g}",
            label_visibility="collapsed",
        )


@cache
def _currencies() -> set[str]:
    """Return the codes of the currencies that are in use today."""
    territories = get_global("territory_currencies")
    return {code for territory in territories for code in get_territory_currencies(territory)}
