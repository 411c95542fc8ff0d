"""Whether labels still pay, and finishing in reading order when they do not."""

import streamlit as st

from gpal.learning.picking.names import DOCUMENT_ORDER
from gpal.service import Project, projects
from gpal.service.projects.payoff import Payoff, set_auto_finish
from gpal.web.runtime import database
from gpal.web.views import frame, plain
from gpal.web.views.projects.saving import SettingsForm

_IN_ORDER = "Each translator now gets a run of neighbouring segments."
_CARRY_ON = "Carry on. This card will say when more ratings have stopped paying."
_STOPPED = (
    "The export has the model's value for every text. See above whether those are good enough: a "
    "model that learns nothing stops too. More ratings would still narrow the averages."
)


def show_payoff(project: Project, payoff: Payoff | None) -> None:
    if payoff is None:
        return
    # The trainer may have changed the strategy since the page was opened.
    project = projects.get_project(database(), project.slug)
    with frame.card("When to stop", payoff.in_words(), key="payoff"):
        if project.targets:
            plain.text(_STOPPED if payoff.stopped_paying else _CARRY_ON)
            if payoff.stopped_paying:
                frame.link("export", "Export", project.slug)
        elif project.strategy == DOCUMENT_ORDER:
            plain.text("The job is being finished in reading order.")
        elif payoff.stopped_paying and not project.archived:
            plain.text("Translators can have the rest in order, which is easier to follow.")
            if st.button("Finish in reading order", type="primary"):
                projects.set_strategy(database(), project, DOCUMENT_ORDER)
                frame.done(_IN_ORDER)


def ask_auto_finish(form: SettingsForm) -> None:
    project = form.project
    with form.setting("when to finish in reading order", project.auto_finish, "") as setting:
        label = "Finish in reading order without asking"
        wanted = st.checkbox(label, project.auto_finish, f"auto finish {setting.key}")
        setting.save = lambda _: set_auto_finish(database(), project, wanted)
        plain.text(
            "The model picks sentences from all over the job. Once more of them would hardly "
            "improve it, the dashboard offers to finish in reading order.",
            "muted",
        )
