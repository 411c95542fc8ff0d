"""The shares of the work that a project's engines, and translating from scratch, are given."""

import streamlit as st

from gpal.conditions import SCRATCH
from gpal.errors import check_unchanged
from gpal.service import Project
from gpal.service.projects import conditions
from gpal.service.wording import count
from gpal.web.runtime import database
from gpal.web.views import plain
from gpal.web.views.projects.saving import SettingsForm


def ask_shares(form: SettingsForm) -> None:
    with form.fold(
        "Compare engines",
        "Each new sentence gets one engine's MT, or none, at random. The shares are balanced over "
        "people, lengths and order of work. Translators are not told the engine.",
    ):
        _ask_shares(form, form.project)


def _ask_shares(form: SettingsForm, project: Project) -> None:
    # A share may outlive the file that had its engine.
    segments = dict.fromkeys(project.conditions, 0) | conditions.available(database(), project)
    if not segments:
        plain.notice("This project has no MT to compare. Import a file first.")
        return
    present, wanted = project.conditions, dict[str, float]()
    now = f"Now: {conditions.in_words(present)}." if present else "Nothing is being compared."
    plain.text(now, "strong")
    newer = f"{now} The conditions are {', '.join(segments)}."

    def save(seen: tuple[dict[str, float], list[str]]) -> None:
        shares, offered = seen
        if wanted:
            check_unchanged(offered, list(segments))  # a new engine's field has a share unasked
        conditions.set_shares(database(), project, wanted, shares)

    with form.setting("the comparison", (present, list(segments)), newer) as setting:
        if st.checkbox("Share the work among them", bool(present), f"comparing {setting.key}"):
            for name in sorted(segments, key=lambda name: (name == SCRATCH, name)):
                if (share := _ask_share(project, name, segments, setting.key)) or segments[name]:
                    wanted[name] = share
        setting.save = save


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
