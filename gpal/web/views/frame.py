"""What the screens have in common: the look, the heading, links and jobs."""

from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn, ParamSpec

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gpal.errors import GpalError
from gpal.service import Project, jobs
from gpal.service.jobs import JobKind, SavedJob
from gpal.service.pricing.tracking.overview import TrackedProject
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.screens import NAMED
from gpal.web.signin import visitor_from_cookies
from gpal.web.views import plain

P = ParamSpec("P")

STATIC = Path(__file__).parents[1] / "static"


def apply_style() -> None:
    st.html(STATIC / "pages.css")
    st.html(STATIC / "frame" / "frame.css")
    st.logo(str(STATIC / "logo.svg"), size="large")


def heading(title: str, subtitle: str = "", marks: Iterable[str] = ()) -> None:
    """Show the title and any message from `done`, in one container so nothing below remounts."""
    with st.container():
        plain.header(title, subtitle, marks)
        st.session_state["last done"] = message = st.session_state.pop("done", None)
        if message:
            plain.toast(message)


def project_heading(title: str, project: Project) -> None:
    heading(title, project.name, marks(project))


def marks(project: Project | TrackedProject, *, synthetic: bool = False) -> list[str]:
    known = {
        "Archived": project.archived,
        "Simulated": project.simulated,
        "Synthetic times": synthetic,
    }
    return [mark for mark, applies in known.items() if applies]


def section(title: str, explanation: str = "") -> None:
    with st.container(gap="xxsmall"):
        st.header(title, anchor=False)
        if explanation:
            plain.text(explanation, "muted")


def card(title: str, explanation: str = "", key: str | None = None) -> DeltaGenerator:
    """Return a bordered container that starts with a `section`."""
    container = st.container(border=True, key=key)
    with container:
        section(title, explanation)
    return container


def fold(title: str, explanation: str = "", *, is_open: bool = False) -> DeltaGenerator:
    """Return a container that is folded under its title, for what few people need."""
    container = st.expander(title, expanded=is_open)
    if explanation:
        with container:
            plain.text(explanation, "muted")
    return container


def done(message: str) -> NoReturn:
    """Draw the page afresh after a change, with the message as a toast."""
    st.session_state["done"] = message
    st.rerun()


def keep_toast() -> None:
    """Show the last run's message from `done` again, in a run that nobody asked for."""
    st.session_state.setdefault("done", st.session_state.get("last done"))


def link(screen: str, label: str, project: str | None = None, **more: str) -> None:
    query = {"project": project, **more} if project else more
    page = NAMED[screen].page()
    st.page_link(page, label=label, icon=":material/arrow_forward:", query_params=query)


def main_link(screen: str, label: str, project: str | None = None, **more: str) -> None:
    """Show a `link` as the page's main button."""
    with st.container(key="main-link", width="content"):
        link(screen, label, project, **more)


def go(screen: str, project: str | None = None, **more: str) -> NoReturn:
    """Leave this page for another."""
    query = {"project": project, **more} if project else more
    st.switch_page(NAMED[screen].page(), query_params=query)


def require_project() -> Project:
    """Return the current project. Stop the page if there is none, or no manager is signed in."""
    session.require_manager()
    project = session.current_project()
    if project is None:
        heading("No project yet", "Import a file or open the sample, and then come back here.")
        link("projects", "Get started")
        st.stop()
    return project


def live(seconds: float) -> Callable[[Callable[P, None]], Callable[P, None]]:
    """Make a part of a manager's page run again by itself, checking the sign-in each time."""

    def decorate(part: Callable[P, None]) -> Callable[P, None]:
        @wraps(part)
        def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
            with plain.errors_shown():
                if not session.visitor().is_manager:
                    st.rerun()
                part(*args, **kwargs)

        return st.fragment(guarded, run_every=seconds)

    return decorate


def download(
    label: str,
    name: str,
    build: Callable[[], bytes],
    messages: list[str] | None = None,
    *,
    primary: bool = False,
) -> None:
    """Show a button that builds its file on the click. Any failure is left in `messages`."""
    cookies, said = dict(st.context.cookies), [] if messages is None else messages

    def guarded() -> bytes:
        said.clear()
        try:
            if not visitor_from_cookies(cookies).is_manager:
                raise GpalError("This link has been revoked.")
            return build()
        except GpalError as error:
            said.append(str(error))
            raise

    st.download_button(
        label, guarded, name, on_click="ignore", type="primary" if primary else "secondary"
    )


def job_progress(job: SavedJob[Any, Any], cancel: str = "Cancel") -> None:
    """Show a running job's progress, and a button labelled `cancel`."""
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        with st.container(gap="xxsmall"):
            plain.text(job.message, "muted")
            st.progress(job.progress)
        if st.button(cancel, key=f"cancel-{job.id}"):
            jobs.cancel(database(), job.id)
            st.rerun()


def follow(
    kind: JobKind[Any, Any],
    job_id: int,
    show: Callable[[SavedJob[Any, Any]], None] = job_progress,
    seconds: float = 0.5,
) -> None:
    """Show a running job again and again, and draw the page afresh when it ends."""

    def refresh() -> None:
        job = kind.get(database(), job_id)
        if job.state != "running":
            st.rerun()
        show(job)

    live(seconds)(refresh)()


def show_ending(job: SavedJob[Any, Any], outcome: str) -> None:
    """Say why a job failed or was cancelled, and with what `outcome`."""
    plain.notice(f"{job.message} {outcome}", "error" if job.state == "failed" else "info")


def follow_latest(kind: JobKind[Any, Any], project: Project) -> SavedJob[Any, Any] | None:
    """Follow and return the project's running job or, just once, the one that has ended."""
    for job in kind.saved(database(), project.id):
        if job.state == "running":
            note_start(kind, project, job.id)
            follow(kind, job.id)
            return job
    job_id = session.page_memory().pop(f"{kind.name} job {project.id}", None)
    return kind.get(database(), job_id) if job_id else None


def note_start(kind: JobKind[Any, Any], project: Project, job_id: int) -> None:
    """Have `follow_latest` return this job, however soon it ends."""
    session.page_memory()[f"{kind.name} job {project.id}"] = job_id
