"""What an import would change in a project, as a dry run in a job finds it."""

from dataclasses import dataclass

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gpal.service import Project, jobs
from gpal.service.files import uploads
from gpal.service.importing.job import IMPORT, ImportRequest, ImportResult
from gpal.web.runtime import database
from gpal.web.views import frame, plain

_HEADERS = ("File", "New", "Kept", "Of those, moved", "Of those, updated", "Removed")


@dataclass
class _DryRun:
    """The session's dry run. `question` is all that its answer depends on."""

    question: object
    job_id: int
    #: The job as it ended. It is then deleted from the database, which may reuse its id.
    ended: jobs.SavedJob[ImportRequest, ImportResult] | None = None


def show_changes(
    project: Project, uploaded: list[UploadedFile], request: ImportRequest
) -> ImportResult | None:
    """Show what importing would do, and return it once known. Large files wait to be asked."""
    question = [file.file_id for file in uploaded], request.model_dump(), project.pool_version
    run: _DryRun | None = st.session_state.get("dry run")
    if run is None or run.question != question:
        forget()
        is_large = sum(file.size for file in uploaded) > uploads.GLANCE_BYTES
        if is_large and not st.button("Show what would change"):
            return None
        job_id = IMPORT.start(database(), request.model_copy(update={"dry_run": True}))
        run = st.session_state["dry run"] = _DryRun(question, job_id)
    if run.ended is None:
        _follow(run)
    elif result := run.ended.result:
        plain.text(result.in_words(project.name, dry_run=True), "strong")
        show_report(result)
    else:
        plain.notice(run.ended.message, "error")
    return run.ended.result if run.ended else None


def show_report(result: ImportResult) -> None:
    """Show the warnings and, if the project had any of the files before, each one's changes."""
    if any(each.known for each in result.changes):
        rows = [
            [c.file, *(f"{n:,}" for n in (c.new, c.kept, c.moved, c.updated, c.removed))]
            for c in result.changes
        ]
        plain.table("Changes", _HEADERS, rows, _HEADERS[1:])
    plain.warnings(result.warnings)


def forget() -> None:
    """Drop the session's dry run, and stop it if it is still going."""
    run: _DryRun | None = st.session_state.pop("dry run", None)
    if run and run.ended is None:
        jobs.cancel(database(), run.job_id)


@frame.live(0.5)
def _follow(run: _DryRun) -> None:
    job = run.ended or IMPORT.get(database(), run.job_id)
    if job.state == "running":
        plain.text("Comparing with the project…", "muted")
        return
    if run.ended is None:
        run.ended = job
        jobs.delete_job(database(), job.id)
    st.rerun()
