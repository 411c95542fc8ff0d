"""A project's settings."""

import streamlit as st

from gpal.learning.models.catalogue import models_for
from gpal.learning.models.choice import ModelChoice
from gpal.service import Project, projects
from gpal.service.editing import time_rule
from gpal.service.projects.tasks import task_words
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain
from gpal.web.views.choices import ask_model, ask_strategy
from gpal.web.views.languages import ask_languages, pair_in_words
from gpal.web.views.people.team import ask_overlap
from gpal.web.views.projects import lifecycle
from gpal.web.views.projects.conditions import ask_shares
from gpal.web.views.projects.instructions import ask_instructions
from gpal.web.views.projects.payoff import ask_auto_finish
from gpal.web.views.projects.starting_point import ask_starting_point
from gpal.web.views.projects.targets import ask_ends


def show_settings(project: Project) -> None:
    frame.project_heading("Settings", project)
    with st.container():  # reserved, so that nothing below remounts
        if project.archived:
            plain.notice("To change anything, first restore the project at the foot of this page.")
    if project.targets:
        _ask_rating(project)
    with st.container(border=True):
        _ask_project_languages(project)
    with st.container(border=True):
        _ask_picking(project)
    if not project.targets:
        with st.container(border=True):
            ask_auto_finish(project)
    if not (project.simulated or project.targets):
        with st.container(border=True, key="conditions"):
            ask_shares(project)
    if not project.targets:
        with st.container(border=True, key="starting-point"):
            ask_starting_point(project)
    with st.container(border=True):
        _ask_time_rule(project)
    lifecycle.ask_name(project)
    lifecycle.offer_ending(project)


def apply_picking(project: Project, model: ModelChoice, strategy: str, seen: object) -> str:
    """Save both, keep the project's starting point, and return what to tell the manager."""
    model = projects.set_picking(database(), project, strategy, model, seen)
    return f"“{project.name}” now picks by {strategy}, with the model {model}."


def _ask_rating(project: Project) -> None:
    with st.container(border=True, key="targets"):
        ask_ends(project)
    if project.simulated:
        return
    with st.container(border=True):
        ask_instructions(project)
    with frame.card(
        "Overlap",
        "Giving some texts to several raters shows how well they agree, and costs their time. It "
        "applies to the texts that are rated from now on.",
    ):
        ask_overlap(project)


def _ask_project_languages(project: Project) -> None:
    frame.section("Languages", "The editor and the model both use them.")
    pair = projects.languages_of(project)
    newer = f"The languages are now {pair_in_words(pair)}."
    with drafts.form(f"languages {project.id}", pair, newer) as draft:
        source, target = ask_languages(project, draft.key, len(project.text_columns))
        if st.form_submit_button("Save languages"):
            projects.set_languages(database(), project, source, target, draft.seen)
            draft.done("The languages are saved.")


def _ask_picking(project: Project) -> None:
    words = task_words(project)
    frame.section(
        f"How {words.text}s are picked",
        f"{words.person.capitalize()}s can carry on: the present model picks until a new one "
        "is fitted.",
    )
    present = projects.model_of(project)
    suitable = models_for(project.targets, len(project.text_columns))
    newer = f"The project now picks by {project.strategy}, with the model {present}."
    with drafts.editing(f"picking {project.id}", projects.picking_of(project), newer) as draft:
        left, right = st.columns(2)
        with left:
            strategy = ask_strategy(project, draft.key)
        with right:
            model = ask_model(suitable, present, draft.key, with_prior=False)
        with st.container(horizontal=True, vertical_alignment="center"):
            saving = st.button("Save strategy and model", disabled=model is None)
            frame.link("simulate", "Compare them in a simulation", project.slug)
        if saving and model:
            draft.done(apply_picking(project, model, strategy, draft.seen))


def _ask_time_rule(project: Project) -> None:
    frame.section(
        "The time rule",
        "Looking up a term is work; lunch is not. A stretch with no input, or in another window, "
        "counts in full if it ends within the limit. At the limit the editor pauses itself, and "
        f"the stretch counts only for as long as the {task_words(project).text} takes to read.",
    )
    rule = project.idle_limit, project.count_away
    away = "counts" if project.count_away else "does not count"
    newer = f"The limit is now {project.idle_limit:g} seconds, and time in other windows {away}."
    with drafts.form(f"time rule {project.id}", rule, newer) as draft:
        limit = st.number_input(
            "Limit, in seconds",
            value=project.idle_limit,
            step=10.0,
            format="%g",
            key=f"limit {draft.key}",
            width=240,
        )
        count_away = st.checkbox(
            "Count time spent in other tabs and windows", project.count_away, f"away {draft.key}"
        )
        plain.text(
            "Saving recounts the times already recorded. The raw timings never change.", "muted"
        )
        if st.form_submit_button("Save the time rule"):
            time_rule.set_time_rule(database(), project, limit, count_away, seen=draft.seen)
            draft.done("The time rule is saved, and every recorded time has been recounted.")
