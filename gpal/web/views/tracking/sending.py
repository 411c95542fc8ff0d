"""The Quote page's button that marks a quote as sent, and the steps that follow it."""

import streamlit as st

from gpal.service import Project, jobs
from gpal.service.pricing.terms import PricingTerms
from gpal.service.pricing.tracking import sending
from gpal.service.pricing.tracking.standing import track
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain


def draft_name(job_id: int) -> str:
    """Return the name of the draft that knows which of the quote's terms the manager has seen."""
    return f"terms {job_id}"


def offer_to_mark(project: Project, job_id: int, terms: PricingTerms, *, are_saved: bool) -> None:
    """Offer to mark the quote on the terms shown, unless one that was typed could not be saved."""
    db = database()
    refusal = "Not marked: the terms were changed elsewhere. Check them and the price above."
    with drafts.confirming(draft_name(job_id), terms, refusal) as draft:
        if sending.is_marked(db, project, jobs.get_job(db, job_id).created_at, terms):
            _show_next_steps(project)
            return
        clicked = st.button("Mark as sent", type="primary", disabled=not are_saved)
        plain.text(
            f"This keeps the quote as it is now, for “{project.name}” to be measured against.",
            "muted",
        )
        if clicked and are_saved:
            sending.mark_sent(db, job_id, terms, project, draft.seen)
            draft.done("The quote is marked as sent.")


def _show_next_steps(project: Project) -> None:
    plain.notice("Sent on these terms. Once the client accepts, start the work.", "success")
    steps = [("people", "Invite translators"), ("dashboard", "Follow it on the dashboard")]
    if any(job.awaiting_mt for job in track(database(), project)):
        steps.insert(0, ("upload", "Fetch the MT"))
    first, *others = steps
    with st.container(horizontal=True, vertical_alignment="center"):
        frame.main_link(*first, project.slug)
        for step in others:
            frame.link(*step, project.slug)
