"""Rewording the ends of a rating project's scales."""

from functools import partial

import streamlit as st

from gpal.service.projects import settings
from gpal.service.projects.tasks import targets_of
from gpal.targets import LONGEST_NAME, Target
from gpal.web.runtime import database
from gpal.web.views import plain
from gpal.web.views.projects.saving import SettingsForm


def ask_ends(form: SettingsForm) -> None:
    project, stored = form.project, settings.ends_of(form.project)
    newer = "\n".join(f"{name}: “{low}” to “{high}”" for name, (low, high) in stored.items())
    with (
        form.fold(
            "Targets",
            "Raters see new words for a scale's ends within a minute. Other targets, ranges or "
            "classes need a new project, since ratings of the two could not be compared.",
        ),
        form.setting("the ends of the scales", stored, f"The ends are now:\n{newer}") as setting,
    ):
        ends = {}
        for target in targets_of(project):
            if target.classes:
                plain.entry(target.name, ", ".join(target.classes))
            else:
                ends[target.name] = _ask_words(target, setting.key)
        setting.save = partial(settings.set_ends, database(), project, ends)


def _ask_words(scale: Target, key: str) -> tuple[str, str]:
    plain.text(scale.name, "strong")
    with st.container(horizontal=True):
        low, high = (
            st.text_input(f"{end:g} means", words, LONGEST_NAME, f"{scale.name} {end} {key}")
            for end, words in ((scale.low, scale.low_label), (scale.high, scale.high_label))
        )
    return low, high
