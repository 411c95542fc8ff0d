"""Archiving and deleting a project."""

from collections.abc import Sequence

import streamlit as st

from gpal.service import Project
from gpal.service.projects import lifecycle
from gpal.service.wording import count
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain


def offer_ending(project: Project) -> None:
    archiving, deleting = st.columns(2, gap="large")
    with archiving:
        frame.section(
            "Archive",
            "Nothing in an archived project can change, and its open editors close. It keeps "
            "everything, and can still be exported"
            + ("." if project.targets else " and used for quotes."),
        )
        if st.button("Restore the project" if project.archived else "Archive the project"):
            with plain.errors_shown():
                lifecycle.set_archived(database(), project, not project.archived)
                frame.done(f"The project is {'restored' if project.archived else 'archived'}.")
    with deleting:
        _offer_deletion(project)


def _offer_deletion(project: Project) -> None:
    contents = lifecycle.contents(database(), project)
    nouns = "segment", "time", "review", "question"
    held, things = ", ".join(map(count, contents, nouns)), "post-edits, links and quotes"
    if project.targets:
        texts, ratings, *_ = contents
        held, things = (
            f"{count(texts, 'text')} and {count(ratings, 'rating')}",
            "questions and links",
        )
    frame.section(
        "Delete",
        f"Its files, {things} go for good, with {held}. Export them first.",
    )
    refusal = f"Nothing was deleted: the project has changed, and now holds {held}."
    with (
        drafts.confirming(f"delete {project.id}", contents, refusal) as draft,
        st.form(draft.name, border=False),
    ):
        typed = st.text_input("Type the project's name to confirm")
        if st.form_submit_button("Delete the project"):
            lifecycle.delete(database(), project, typed, draft.seen)
            draft.done(f"“{project.name}” is deleted.")


def show_gone(reason: str, others: Sequence[Project]) -> None:
    """Stand in for any page of a project that does not exist."""
    frame.heading("This project is gone", reason)
    if others:
        names = {project.slug: project.name for project in reversed(others)}
        st.selectbox(
            "Open another project",
            names,
            index=None,
            format_func=names.__getitem__,
            key="another project",
            on_change=_open_another,
            width=400,
        )
    frame.link("projects", "See all projects")


def _open_another() -> None:
    session.forget_project()
    st.query_params["project"] = st.session_state["another project"]
