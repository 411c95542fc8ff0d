"""A finished quote: the hours, words and price first, then the terms, then the details."""

from datetime import date

import streamlit as st

from gpal.learning.models.catalogue import FIRST_FIT
from gpal.service import Project, jobs
from gpal.service.estimating.quotes.results import Quote
from gpal.service.pricing import saved
from gpal.service.pricing.pricing import make_offer
from gpal.service.wording import duration
from gpal.web.runtime import database
from gpal.web.views import frame, plain, unmatched
from gpal.web.views.quotes import offer as figures
from gpal.web.views.quotes.terms import ask_terms
from gpal.web.views.quotes.triage import show_triage
from gpal.web.views.tracking.sending import offer_to_mark

_ROUGH = "A rough figure, until your team has been timed. Plan on the whole range of hours."


def show_result(project: Project | None, job_id: int, quote: Quote) -> None:
    db = database()
    terms, quoted_on = (
        saved.saved_terms(db, job_id),
        saved.day_of(jobs.get_job(db, job_id).created_at),
    )
    offer = make_offer(quote, terms, date.today())
    if quote.unlike:
        lead = "This job is unlike the timed text, so the quote may be further out than it says."
        plain.notice("\n".join([lead, *quote.unlike]), "warning")
    with st.container(border=True):
        figures.show_price(quote, terms, offer)
        if quote.labels < FIRST_FIT and not any(band.learned for band in quote.bands):
            plain.notice(_ROUGH, "warning")
    with st.container(border=True):
        kept = "They are saved with this quote"
        if saved.sets_project_terms(db, job_id):
            kept += ", and what you change is saved for the project's next one"
        frame.section("Terms", f"{kept}.")
        are_saved = ask_terms(job_id, quote, terms)
        with st.container():
            figures.show_consequences(terms, offer)
    with st.container(border=True):
        figures.show_downloads(job_id, quote, terms, quoted_on, are_saved=are_saved)
        if project and not project.archived:
            offer_to_mark(project, job_id, terms, are_saved=are_saved)
    if quote.bands:
        with st.container(border=True):
            figures.show_bands(quote, offer)
    with st.expander("Where the time goes"):
        if quote.translators:
            figures.show_translators(quote, offer)
        if quote.documents:
            figures.show_documents(quote, offer)
        if quote.slowest:
            _show_slowest(quote)
        if not quote.is_from_scratch:
            show_triage(job_id, quote)
    with st.expander("How the hours were worked out"):
        for note in (*quote.notes, quote.another_hour.text):
            plain.text(note)
        if flat := quote.flat_seconds:
            plain.text(f"At the team's average pace so far, it would take {duration(flat)}.")


def _show_slowest(quote: Quote) -> None:
    frame.section("Slowest for their length", unmatched.LEGEND)
    headers = ("Id", "Source", "MT", "Predicted", "Usual for its length")
    rows = [
        (
            each.id,
            *unmatched.marked(each.source, each.mt, each.unmatched),
            duration(each.median),
            duration(each.usual),
        )
        for each in quote.slowest
    ]
    plain.table("Slowest for their length", headers, rows, headers[3:])
