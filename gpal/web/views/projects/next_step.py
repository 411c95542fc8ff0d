"""What a job needs from its manager next: a file, a price, people, an answer or its delivery."""

from typing import NamedTuple

import streamlit as st

from gpal.service import Project, people
from gpal.service.projects.status import ProjectStatus
from gpal.service.projects.tasks import task_words
from gpal.service.wording import count
from gpal.web.runtime import database
from gpal.web.views import frame


class Step(NamedTuple):
    """A screen to go to, with the words of the link and the reason."""

    screen: str
    label: str
    reason: str


def next_step(project: Project, status: ProjectStatus, *, is_quoted: bool = False) -> Step | None:
    """Return the step, or None while the work goes on by itself."""
    job, person = status.delivery, task_words(project).person
    if project.simulated or project.archived:
        return None
    if not status.segments:
        return Step("upload", "Import a file", "There is nothing to work on yet.")
    if job.open_questions:
        asked = count(job.open_questions, "question")
        return Step("questions", "Answer questions", f"Waiting for your answer: {asked}.")
    if status.labelled == status.segments and not job.sent_back:
        return Step("export", "Export", "All is finished.")
    if any(link.role == "translator" for link in people.list_links(database(), project)):
        reason = f"The {person}s have their links. The curves appear here as they work."
        return None if status.times else Step("people", f"Invite more {person}s", reason)
    if project.targets or is_quoted or status.labelled:
        reason = f"Send each {person} a personal link. This page follows their work by itself."
        return Step("people", f"Invite {person}s", reason)
    return Step("quote", "Get a price", "See the hours and the price, and then invite translators.")


def show_step(project: Project, step: Step) -> None:
    """Show the step, and the other ways to begin, in a project where nobody has worked."""
    title = f"Nothing is {'rated' if project.targets else 'post-edited'} yet"
    with (
        frame.card(title, step.reason, key="next-step"),
        st.container(horizontal=True, vertical_alignment="center"),
    ):
        frame.main_link(step.screen, step.label, project.slug)
        if step.screen == "quote":
            frame.link("people", "Invite translators", project.slug)
        if step.screen != "upload":
            own = "Try rating yourself" if project.targets else "Try the editor yourself"
            frame.link("edit", own, project.slug)
