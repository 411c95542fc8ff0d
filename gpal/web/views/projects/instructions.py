"""The box for a project's instructions: in the brief, or for a rating project in its settings."""

from functools import partial

import streamlit as st

from gpal.service import Project
from gpal.service.references import instructions
from gpal.web.runtime import database
from gpal.web.views import drafts, frame
from gpal.web.views.projects.saving import SettingsForm

#: What an empty box suggests writing.
FOR_RATERS = "What each target means, an example for each end or class, and when to skip…"
_FOR_TRANSLATORS = "Tone, audience, what to leave in the source language…"


def ask_instructions(project: Project) -> None:
    frame.section(
        "Instructions",
        "Plain text. It opens in everybody's editor at first sight and whenever you change it, and "
        "reading it is not counted as editing.",
    )
    with drafts.form(f"instructions {project.id}", project.instructions, _newer(project)) as draft:
        text = _ask_text(project, draft.key)
        if st.form_submit_button("Save the instructions", disabled=project.archived):
            saved = instructions.set_instructions(database(), project, text, draft.seen)
            draft.done(f"The instructions are {'saved' if saved else 'removed'}.")


def ask_raters_instructions(form: SettingsForm) -> None:
    project = form.project
    with form.setting("the instructions", project.instructions, _newer(project)) as setting:
        text = _ask_text(project, setting.key)
        setting.save = partial(instructions.set_instructions, database(), project, text)


def _newer(project: Project) -> str:
    stored = project.instructions
    return f"The instructions are now:\n{stored}" if stored else "The instructions were removed."


def _ask_text(project: Project, key: str) -> str:
    return st.text_area(
        "Instructions for raters" if project.targets else "Instructions",
        project.instructions,
        height=180,
        key=f"instructions {key}",
        placeholder=FOR_RATERS if project.targets else _FOR_TRANSLATORS,
        label_visibility="visible" if project.targets else "collapsed",
        disabled=project.archived,
    )
