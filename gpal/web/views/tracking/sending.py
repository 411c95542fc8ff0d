"""The Quote page's button that marks a quote as sent."""

import streamlit as st

from gpal.normal_forms import folded
from gpal.service import projects
from gpal.service.estimating import quotes
from gpal.service.pricing.terms import PricingTerms
from gpal.service.pricing.tracking import sending
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain


def draft_name(job_id: int) -> str:
    """Return the name of the draft that knows which of the quote's terms the manager has seen."""
    return f"terms {job_id}"


def offer_to_mark(job_id: int, terms: PricingTerms, *, are_saved: bool) -> None:
    """Offer to mark the quote on the terms shown, unless one that was typed could not be saved."""
    refusal = "Not marked: the terms were changed elsewhere. Check them and the price above."
    with drafts.confirming(draft_name(job_id), terms, refusal) as draft:
        _offer(job_id, terms, draft, are_saved)


def _offer(
    job_id: int, terms: PricingTerms, draft: drafts.FormDraft[PricingTerms], are_saved: bool
) -> None:
    """Files can be done in any project, or in a new one. The rest of a project, only in its own."""
    db = database()
    job = quotes.QUOTE.get(db, job_id)
    in_use = {p.name: p for p in reversed(projects.list_projects(db)) if not p.archived}
    usual = sending.marked_in(db, job.created_at) or job.project_id
    name = next((name for name in in_use if in_use[name].id == usual), None)
    with st.container(horizontal=True, vertical_alignment="bottom", key="sending"):
        if job.request.files:
            name = st.selectbox(
                "Project that will do the work",
                in_use,
                list(in_use).index(name) if name else None,
                placeholder="Choose one, or name a new one",
                accept_new_options=True,
                key=f"sent-in-{job_id}",
                width=320,
            )
        project = next((p for p in in_use.values() if folded(p.name) == folded(name or "")), None)
        marked = project and sending.is_marked(db, project, job.created_at, terms)
        clicked = st.button("Mark as sent", disabled=bool(marked or not name or not are_saved))
        if project and marked:
            frame.link("dashboard", "Sent on these terms. Follow it on the dashboard", project.slug)
    if not marked:
        plain.text(
            "Marking keeps the quote and these terms as they are, for the dashboard to hold the "
            "work against. It replaces any earlier quote for the same files.",
            "muted",
        )
    if clicked and name and are_saved:
        project = sending.mark_sent(
            db, job_id, terms, project.slug if project else name, draft.seen
        )
        draft.done(f"The quote is marked as sent in “{project.name}”.")
