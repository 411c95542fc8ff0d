"""The form for a project's instructions."""

import streamlit as st

from gpal.service import Project
from gpal.service.references import instructions
from gpal.web.runtime import database
from gpal.web.views import drafts, frame

#: What an empty box suggests writing.
FOR_RATERS = "What each target means, an example for each end or class, and when to skip…"
_FOR_TRANSLATORS = "Tone, audience, what to leave in the source language…"


def ask_instructions(project: Project) -> None:
    about = (
        "Plain text. Raters have it beside every text, and it opens whenever you change it."
        if project.targets
        else "Plain text. It opens in everybody's editor at first sight and whenever you change "
        "it, and reading it is not counted as editing."
    )
    frame.section("Instructions", about)
    stored = project.instructions
    newer = f"The instructions are now:\n{stored}" if stored else "The instructions were removed."
    with drafts.form(f"instructions {project.id}", stored, newer) as draft:
        text = st.text_area(
            "Instructions",
            stored,
            height=180,
            key=f"instructions {draft.key}",
            placeholder=FOR_RATERS if project.targets else _FOR_TRANSLATORS,
            label_visibility="collapsed",
            disabled=project.archived,
        )
        if st.form_submit_button("Save the instructions", disabled=project.archived):
            saved = instructions.set_instructions(database(), project, text, draft.seen)
            draft.done(f"The instructions are {'saved' if saved else 'removed'}.")
