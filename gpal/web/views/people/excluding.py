"""Leaving out the ratings of a careless rater, and taking that back."""

import streamlit as st

from gpal.service import Project
from gpal.service.editing import rated
from gpal.service.wording import count
from gpal.web.runtime import database
from gpal.web.views import frame, plain

_ABOUT = (
    "Their ratings so far stop counting for the model, the averages and the agreement, and the "
    "export marks them. Texts that nobody else rated are handed out again. Later ratings count, "
    "so revoke their link too if they are to stop."
)


def offer_exclusion(project: Project) -> None:
    counts = rated.excluded_counts(database(), project)
    if not counts or project.archived:
        return
    with frame.fold("Exclude a rater's ratings", _ABOUT), plain.errors_shown():
        if not (name := st.selectbox("Rater", counts, index=None, key=f"rater {project.id}")):
            return
        counted, excluded = counts[name]
        plain.text(f"{name} has {count(counted, 'rating')} in use, and {excluded:,} excluded.")
        with st.container(horizontal=True):
            for action, number in (("Exclude", counted), ("Restore", excluded)):
                if st.button(action, key=f"{action} {project.id} {name}", disabled=not number):
                    done = rated.set_excluded(database(), project, name, action == "Exclude")
                    frame.done(f"{action}d {count(done, 'rating')} by {name}.")
