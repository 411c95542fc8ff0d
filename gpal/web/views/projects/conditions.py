"""The shares of the work that a project's engines, and translating from scratch, are given."""

import streamlit as st

from gpal.conditions import SCRATCH
from gpal.errors import check_unchanged
from gpal.service import Project
from gpal.service.projects import conditions
from gpal.service.wording import count
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain


def ask_shares(project: Project) -> None:
    frame.section(
        "Compare engines, or MT with none",
        "Each new sentence gets a condition at random, in these shares, balanced over people, "
        "lengths and order of work. Translators are not told the engine. Sentences that are "
        "already open keep theirs.",
    )
    # A share may outlive the file that had its engine.
    segments = dict.fromkeys(project.conditions, 0) | conditions.available(database(), project)
    if not segments:
        plain.notice("This project has no MT to compare. Import a file first.")
        return
    present = project.conditions
    now = f"Now: {conditions.in_words(present)}." if present else "Nothing is being compared."
    plain.text(now, "strong")
    newer = f"{now} The conditions are {', '.join(segments)}."
    with drafts.form(f"shares {project.id}", (present, list(segments)), newer) as draft:
        shares = {
            name: _ask_share(project, name, segments, draft.key)
            for name in sorted(segments, key=lambda name: (name == SCRATCH, name))
        }
        with st.container(horizontal=True):
            label = "Save the shares" if present else "Start comparing"
            saving = st.form_submit_button(label, key=f"save {draft.name}")
            stopping = bool(present) and st.form_submit_button("Stop comparing")
        seen, offered = draft.seen
        if stopping:
            conditions.set_shares(database(), project, {}, seen)
            draft.done("The comparison has ended. Its times are kept.")
        if saving:
            check_unchanged(offered, list(segments))  # a new engine's field has a share unasked
            wanted = {name: share for name, share in shares.items() if share or segments[name]}
            conditions.set_shares(database(), project, wanted, seen)
            draft.done("The shares are saved.")


def _ask_share(project: Project, name: str, segments: dict[str, int], key: str) -> float:
    share = project.conditions.get(name, 0.0) if project.conditions else 1 / len(segments)
    with st.container(horizontal=True, vertical_alignment="center"):
        percent = st.number_input(
            f"Share of {name}, %",
            min_value=0.0,
            value=round(100 * share, 2),
            step=5.0,
            format="%g",
            key=f"share {name} {key}",
            label_visibility="collapsed",
            width=150,
        )
        with st.container(gap=None):
            plain.text(f"% {name}")
            what = (
                "An empty box, with no MT" if name == SCRATCH else count(segments[name], "segment")
            )
            plain.text(what, "muted")
    return percent
