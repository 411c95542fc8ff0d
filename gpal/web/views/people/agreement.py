"""How far a rating project's people agree, and who departs from the others."""

import streamlit as st

from gpal.service import Project
from gpal.service.people.agreement import agreement
from gpal.web.runtime import database
from gpal.web.views import frame, plain

_TARGETS = "Target", "Agreement", "Shared texts", "Verdict"
_RATERS = "Target", "Rater", "Shared texts", "Against the others"


def show_agreement(project: Project) -> None:
    """Show the card, once there is an overlap or two people have rated one text."""
    found = agreement(database(), project)
    if not (found or project.overlap_share):
        return
    with frame.card(
        "Agreement",
        "Krippendorff's alpha, on the texts that several people rated: 1 if they always agree, "
        "and 0 if no more than by chance.",
    ):
        if not found:
            plain.notice("No text has been rated by two people yet.")
            return
        rows = [
            (name, each.figure, f"{each.texts:,}", each.verdict) for name, each in found.items()
        ]
        plain.table("Agreement", _TARGETS, rows, _TARGETS[1:3])
        raters = [
            (name, rater.rater, f"{rater.texts:,}", str(rater).capitalize())
            for name, each in found.items()
            for rater in each.raters
        ]
        if raters:
            with st.expander("Who departs from the others", expanded=len(found) == 1):
                plain.table("Raters, the furthest first", _RATERS, raters, _RATERS[2:3])
                frame.link("people", "Exclude a rater's ratings", project.slug)
