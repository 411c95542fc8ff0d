"""A project's settings: the few that most people need, and the rest folded."""

from functools import partial

import streamlit as st

from gpal.learning.models.catalogue import models_for
from gpal.service import Project, projects
from gpal.service.editing import time_rule
from gpal.service.projects.lifecycle import rename
from gpal.service.projects.tasks import task_words
from gpal.web.runtime import database
from gpal.web.views import frame, plain
from gpal.web.views.choices import ask_model, ask_strategy
from gpal.web.views.languages import ask_languages, pair_in_words
from gpal.web.views.projects.conditions import ask_shares
from gpal.web.views.projects.instructions import ask_raters_instructions
from gpal.web.views.projects.lifecycle import offer_ending
from gpal.web.views.projects.payoff import ask_auto_finish
from gpal.web.views.projects.saving import SettingsForm
from gpal.web.views.projects.starting_point import ask_pace, ask_starting_point
from gpal.web.views.projects.targets import ask_ends


def show_settings(project: Project) -> None:
    frame.project_heading("Settings", project)
    with st.container():  # reserved, so that nothing below remounts
        if project.archived:
            plain.notice("To change anything, first restore the project at the foot of this page.")
    form = SettingsForm(project)
    with form.fields:
        with st.container(border=True):
            _ask_name(form)
            _ask_languages(form)
            if not project.targets:
                ask_pace(form)
            elif not project.simulated:
                ask_raters_instructions(form)
        if project.targets:
            ask_ends(form)
        _ask_picking(form)
        if not project.targets:
            ask_starting_point(form)
        if not (project.simulated or project.targets):
            ask_shares(form)
        if not project.simulated:
            _ask_overlap(form)
        _ask_time_rule(form)
        with frame.fold("Archive or delete", is_open=project.archived):
            offer_ending(project)
    form.offer_save()


def _ask_name(form: SettingsForm) -> None:
    project = form.project
    with form.setting("the name", project.name, f"The name is now “{project.name}”.") as setting:
        name = st.text_input("Project name", project.name, key=f"name {setting.key}")
        setting.save = partial(rename, database(), project, name)


def _ask_languages(form: SettingsForm) -> None:
    project, pair = form.project, projects.languages_of(form.project)
    newer = f"The languages are now {pair_in_words(pair)}."
    with form.setting("the languages", pair, newer) as setting:
        source, target = ask_languages(project, setting.key, len(project.text_columns))
        setting.save = partial(projects.set_languages, database(), project, source, target)


def _ask_picking(form: SettingsForm) -> None:
    project, words = form.project, task_words(form.project)
    present = projects.model_of(project)
    suitable = models_for(project.targets, len(project.text_columns))
    newer = f"The project now picks by {project.strategy}, with the model {present}."
    with form.fold(
        "Strategy and model",
        f"They decide which {words.text} comes next. {words.person.capitalize()}s can carry on: "
        "the present model picks until a new one is fitted.",
    ):
        with form.setting("the strategy and model", projects.picking_of(project), newer) as setting:
            left, right = st.columns(2)
            with left:
                strategy = ask_strategy(project, setting.key)
            with right:
                model = ask_model(suitable, present, setting.key, with_prior=False)
            if model:
                setting.save = partial(projects.set_picking, database(), project, strategy, model)
        if not project.targets:
            ask_auto_finish(form)
        frame.link("simulate", "Compare them in a simulation", project.slug)


def _ask_overlap(form: SettingsForm) -> None:
    project, texts = form.project, f"{task_words(form.project).text}s"
    share, people = stored = project.overlap_share, project.overlap_people
    newer = f"The overlap is now {100 * share:g}% of the {texts}, with {people} people for each."
    with (
        form.fold(
            "Overlap",
            f"Giving some {texts} to several people shows how they differ, and costs their time. "
            "It applies from now on."
            + " The first version is the one delivered."
            * (not project.targets),
        ),
        form.setting("the overlap", stored, newer) as setting,
        st.container(horizontal=True),
    ):
        percent = st.number_input(
            f"Share of {texts}, %", 0, 100, round(100 * share), key=f"share {setting.key}"
        )
        people = st.number_input(
            "People for each", 2, projects.MAX_OVERLAP_PEOPLE, people, key=f"people {setting.key}"
        )
        setting.save = partial(projects.set_overlap, database(), project, percent / 100, people)


def _ask_time_rule(form: SettingsForm) -> None:
    project = form.project
    rule = project.idle_limit, project.count_away
    away = "counts" if project.count_away else "does not count"
    newer = f"The limit is now {project.idle_limit:g} seconds, and time in other windows {away}."
    with (
        form.fold(
            "Pauses",
            "Looking up a term is work; lunch is not. A pause, or a stay in another window, counts "
            "in full if it ends within the limit. At the limit the editor stops its clock, and the "
            f"pause counts only for as long as the {task_words(project).text} takes to read. "
            "Saving recounts the times already recorded, and can be undone.",
        ),
        form.setting("the rule for pauses", rule, newer) as setting,
    ):
        limit = st.number_input(
            "Limit, in seconds",
            value=project.idle_limit,
            step=10.0,
            format="%g",
            key=f"limit {setting.key}",
            width=240,
        )
        count_away = st.checkbox(
            "Count time spent in other tabs and windows", project.count_away, f"away {setting.key}"
        )
        setting.save = partial(time_rule.set_time_rule, database(), project, limit, count_away)
