"""Rewording the ends of a rating project's scales."""

import streamlit as st

from gpal.service import Project
from gpal.service.projects import settings
from gpal.service.projects.tasks import targets_of
from gpal.targets import LONGEST_NAME
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain


def ask_ends(project: Project) -> None:
    frame.section(
        "Targets",
        "Raters see new words for a scale's ends within a minute. Other targets, ranges or "
        "classes need a new project, since ratings of the two could not be compared.",
    )
    targets, stored = targets_of(project), settings.ends_of(project)
    for target in targets:
        if target.classes:
            plain.entry(target.name, ", ".join(target.classes))
    if not stored:
        return
    newer = "\n".join(f"{name}: “{low}” to “{high}”" for name, (low, high) in stored.items())
    with drafts.form(f"ends {project.id}", stored, f"The ends are now:\n{newer}") as draft:
        ends = {}
        for scale in (target for target in targets if not target.classes):
            plain.text(scale.name, "strong")
            with st.container(horizontal=True):
                low, high = (
                    st.text_input(
                        f"{end:g} means", words, LONGEST_NAME, f"{scale.name} {end} {draft.key}"
                    )
                    for end, words in zip((scale.low, scale.high), stored[scale.name], strict=True)
                )
            ends[scale.name] = low, high
        if st.form_submit_button("Save the ends"):
            settings.set_ends(database(), project, ends, draft.seen)
            draft.done("The ends are saved.")
