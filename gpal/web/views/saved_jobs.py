"""Saved simulations, evaluations and quotes: the open one, and the list of them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn, TypeAlias

import streamlit as st

from gpal.service import Project, jobs
from gpal.service.jobs import JobKind, Request, Result, SavedJob
from gpal.service.wording import count, moment
from gpal.web.runtime import database
from gpal.web.views import frame, plain

_LISTED = 8
_ENDINGS = {"cancelled": " · cancelled", "failed": " · failed"}
_TO_THE_TOP = '<script>document.querySelector("[data-testid=stMain]").scrollTo(0, 0)</script>'


AnyJob: TypeAlias = SavedJob[Any, Any]


class RunTitle(NamedTuple):
    name: str
    description: str
    #: Its times are known to be synthetic even before it has a result.
    synthetic: bool = False


def show_runs(
    kind: JobKind[Request, Result],
    project: Project | None,
    ask: Callable[[Project | None], None],
    title: Callable[[SavedJob[Request, Result]], RunTitle],
    show: Callable[[SavedJob[Request, Result], Result], None],
    *,
    of_all_projects: bool = False,
    open_latest: bool = False,
    listed_as: str = "Saved runs",
) -> None:
    """Show the form for a new job, the job that the address names, and the list of saved ones.

    They are the jobs of this project or of none. One that a switch of project left open closes.
    """

    def show_job(job: SavedJob[Request, Result]) -> None:
        _show_heading(job, title(job))
        if job.result:
            show(job, job.result)

    every = {str(job.id): job for job in kind.saved(database())}
    visible = None, project and project.id
    saved = [job for job in every.values() if of_all_projects or job.project_id in visible]
    shown = _asked_for(every, saved) or (saved[0] if saved and open_latest else None)
    label = f"New {kind.name}"
    # The form folds away when a job is opened, and keeps its values.
    state, above = st.session_state, shown and shown.id
    if label not in state or state[f"{label} above"] != above:
        state.update({f"{label} above": above, label: shown is None})
    with st.expander(label, key=label, on_change="rerun", icon=":material/add:"):
        ask(project)
    if shown and shown.state == "running":
        frame.follow(kind, shown.id, show_job, seconds=1.0)
    elif shown:
        with st.container():  # as a fragment has one: the charts stay mounted when the job ends
            show_job(kind.get(database(), shown.id))
    if saved:
        with frame.card(listed_as, key="saved-runs"):
            everything = len(saved) > _LISTED and st.toggle(f"Show all {len(saved):,}")
            for job in saved if everything else saved[:_LISTED]:
                _show_row(job, title(job), is_open=job is shown)


def open_job(job_id: int) -> NoReturn:
    st.query_params["run"] = str(job_id)
    st.session_state["run opened"] = True
    st.rerun()


def _asked_for(every: dict[str, AnyJob], listed: Sequence[AnyJob]) -> AnyJob | None:
    asked = st.query_params.get("run", "")
    with st.container():
        if asked and asked not in every:
            plain.notice("There is no such run. It may have been deleted.", "warning")
        if st.session_state.pop("run opened", False):
            st.html(_TO_THE_TOP, unsafe_allow_javascript=True)
    if asked in every and every[asked] not in listed:
        del st.query_params["run"]
        return None
    return every.get(asked)


def _show_heading(job: AnyJob, title: RunTitle) -> None:
    """Show what the job is of, how far it has got, and what its reader must know."""
    facts = getattr(job.result, "about", job.result)  # has `labels`, `synthetic` and `warnings`
    counted = [count(facts.labels, "label")] if facts and facts.labels else []
    about = " · ".join([*counted, title.description, f"started {moment(job.created_at)}"])
    # All that comes and goes is in one container, so that the charts keep their place.
    with st.container():
        plain.header(title.name, about, ["Synthetic times"] * (facts or title).synthetic, level=2)
        if job.state == "running":
            frame.job_progress(job)
        elif job.state == "cancelled":
            plain.notice("This run was cancelled before it finished.")
        elif job.state == "failed":
            plain.notice(job.message, "error")
        plain.warnings(facts.warnings if facts else ())


def _show_row(job: AnyJob, title: RunTitle, *, is_open: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key=f"run-{job.id}"):
        when = f"{moment(job.created_at)}{_ENDINGS.get(job.state, '')}"
        plain.entry(title.name, f"{title.description} · {when}")
        if st.button("Open", key=f"open-{job.id}", disabled=is_open):
            open_job(job.id)
        with st.popover("Delete", key=f"delete-{job.id}"):
            # A deleted job's id may be given to a new one.
            if st.button(
                "Delete for good", key=f"really-delete-{job.id} {job.created_at}", type="primary"
            ):
                jobs.delete_job(database(), job.id)
                if is_open:
                    st.query_params.pop("run", None)
                frame.done(f"{title.name} is deleted.")
