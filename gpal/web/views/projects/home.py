"""The manager's first page: what is under way, and how to start a project or try a sample."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from gpal.service import Database, Project
from gpal.service.lab import replay, sample
from gpal.service.wording import count
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import frame, plain
from gpal.web.views.tracking.overview import show_overview


class _Sample(NamedTuple):
    label: str
    about: str
    screen: str
    start: Callable[[Database], Project] | None = None


_SAMPLES = (
    _Sample(
        "Post-edit the sample",
        "Be the translator, on model-written Spanish-to-English MT.",
        "edit",
        sample.create_sample,
    ),
    _Sample(
        "Watch it learn",
        "The live curves, as a simulated translator works. The times are synthetic.",
        "dashboard",
        replay.start_sample_replay,
    ),
    _Sample(
        "Rate the reviews",
        "Be the rater: give model-written reviews a score and a topic.",
        "edit",
        sample.create_rating_sample,
    ),
    _Sample(
        "Watch it learn ratings",
        "The live curves, as a simulated rater works. The ratings are model-labelled.",
        "dashboard",
        lambda db: replay.start_sample_replay(db, rating=True),
    ),
    _Sample(
        "Set up a simulation", "See which way of picking learns from the least work.", "simulate"
    ),
)


def show_projects() -> None:
    if not (projects := session.reachable_projects()):
        _show_first_steps()
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        frame.heading("Projects", count(len(projects), "project"))
        frame.main_link("upload", "New project", new="1")
    show_overview()
    with frame.fold("Try a sample"):
        _offer_samples()


def _show_first_steps() -> None:
    frame.heading(
        "Start your first project",
        "gpal learns from people as they work. It says how long post-editing a machine "
        "translation will take, or what raters would say of the texts that they have not seen.",
    )
    with frame.card(
        "Bring your own file",
        "To price and post-edit: a Word document, an XLIFF from your CAT tool, or a table of "
        "sentences and their MT. To rate: a table of any texts.",
    ):
        frame.main_link("upload", "Upload a file", new="1")
    with frame.card("Or try a sample"):
        _offer_samples()


def _offer_samples() -> None:
    for each in _SAMPLES:
        button, about = st.columns([1, 2], gap="xsmall", vertical_alignment="center")
        with about:
            plain.text(each.about, "muted")
        if button.button(each.label, width=210):
            frame.go(each.screen, each.start(database()).slug if each.start else None)
