"""A project's languages and its time rule."""

import streamlit as st

from gpal.service import Project, projects, review
from gpal.web.runtime import database
from gpal.web.views import frame, plain


def show_settings(project: Project) -> None:
    frame.project_heading("Settings", project)
    with st.form(f"languages-{project.id}"):
        frame.section("Languages", "The editor and the model both use them.")
        source, target = ask_languages(project)
        if st.form_submit_button("Save languages"):
            with plain.errors_shown():
                projects.set_languages(database(), project, source, target)
                frame.done("The languages are saved.")
    with st.form(f"time-rule-{project.id}"):
        _ask_time_rule(project)


def ask_languages(project: Project | None) -> tuple[str, str]:
    known = (project.source_lang, project.target_lang) if project else (None, None)
    source, target = (
        column.text_input(
            f"{side} language",
            language or "",
            placeholder="A code such as en, de or pt-BR",
            key=f"{side} language {project and project.id} {language}",
        )
        for column, side, language in zip(st.columns(2), ("Source", "Target"), known, strict=True)
    )
    return source, target


def _ask_time_rule(project: Project) -> None:
    frame.section(
        "The time rule",
        "Looking up a term is work; lunch is not. A stretch with no input, or in another window, "
        "counts in full if it ends within the limit. At the limit the editor pauses itself, and "
        "the stretch counts only for as long as the sentence takes to read.",
    )
    limit = st.number_input(
        "Limit, in seconds", value=project.idle_limit, step=10.0, format="%g", width=240
    )
    count_away = st.checkbox("Count time spent in other tabs and windows", project.count_away)
    plain.text("Saving recounts the times already recorded. The raw timings never change.", "muted")
    if st.form_submit_button("Save the time rule"):
        with plain.errors_shown():
            review.set_time_rule(database(), project, limit, count_away)
            frame.done("The time rule is saved, and every recorded time has been recounted.")
