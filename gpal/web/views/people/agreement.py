"""How far a rating project's people agree, and who departs from the others."""

import streamlit as st

from gpal.service import Project
from gpal.service.people.agreement import ENOUGH_TEXTS, Agreement, Departure, agreement
from gpal.web.runtime import database
from gpal.web.views import frame, plain

_TARGETS = "Target", "Agreement", "Shared texts", "Verdict"
_RATERS = "Target", "Rater", "Shared texts", "Against the others", "Usual distance"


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
            (
                name,
                "–" if each.alpha is None else f"{each.alpha:z.2f}",
                f"{each.texts:,}",
                _verdict(each),
            )
            for name, each in found.items()
        ]
        plain.table("Agreement", _TARGETS, rows, _TARGETS[1:3])
        raters = [(name, *_cells(rater)) for name, each in found.items() for rater in each.raters]
        if raters:
            with st.expander("Who departs from the others", expanded=len(found) == 1):
                plain.table("Raters, the furthest first", _RATERS, raters, _RATERS[2:])


def _verdict(found: Agreement) -> str:
    """Return what alpha means, by Krippendorff's own thresholds."""
    if found.texts < ENOUGH_TEXTS:
        return "Too few shared texts to tell"
    if found.alpha is None:
        return "Everybody gave the same value to every text"
    if found.alpha >= 0.8:
        return "Reliable"
    return "Good for tentative conclusions" if found.alpha >= 2 / 3 else "Low"


def _cells(rater: Departure) -> tuple[str, str, str, str]:
    if rater.offset is None:
        return rater.rater, f"{rater.texts:,}", f"another class in {rater.distance:.0%}", "–"
    size = f"{abs(rater.offset):.2f}"
    against = f"{size} {'higher' if rater.offset > 0 else 'lower'}" if float(size) else "the same"
    return rater.rater, f"{rater.texts:,}", against, f"{rater.distance:.2f}"
