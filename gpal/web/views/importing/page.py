"""Importing a file: choose it, check its columns, say where it goes, and follow the job."""

from contextlib import suppress
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gpal.errors import NotFoundError
from gpal.service import Project, importing, projects
from gpal.service.importing.job import IMPORT, ImportRequest, ImportResult, with_defaults
from gpal.service.jobs import SavedJob
from gpal.service.projects.tasks import task_words
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain
from gpal.web.views.importing import changes
from gpal.web.views.importing.chooser import ask_how_to_read
from gpal.web.views.importing.rating import ask_how_to_rate, ask_task
from gpal.web.views.importing.removal import show_imports
from gpal.web.views.languages import ask_languages
from gpal.web.views.projects.welcome import offer_samples
from gpal.web.views.translating import show_translation

_FILES, _ALIGNED = "Documents, tables or CAT files", "Two text files, line by line"


def show_import() -> None:
    frame.heading("Import", "If any file has a fault, nothing is imported.")
    job = _followed_job()
    running = job is not None and job.state == "running"
    with st.container():
        if job and job.result:
            _show_result(job.id, job.result)
    aligned = st.radio("What do you have?", (_FILES, _ALIGNED), horizontal=True) == _ALIGNED
    chosen = _choose_files(aligned)
    with st.container():
        if chosen:
            _ask_and_start(chosen, aligned=aligned, is_ready=not running)
        else:
            ask_how_to_read([])
            changes.forget()
    if job and running:
        frame.follow(IMPORT, job.id)
    elif job and job.state != "done":
        frame.show_ending(job, "Nothing was imported.")
    if not chosen and not running:
        if project := session.current_project():
            show_translation(project)
            show_imports(project)
        if not job:
            offer_samples()


def _followed_job() -> SavedJob[ImportRequest, ImportResult] | None:
    """Return the import that this page started or, after a reload, one that is still running."""
    if job_id := st.session_state.get("import_job"):
        with suppress(NotFoundError):
            return IMPORT.get(database(), job_id)
    running = (j for j in IMPORT.saved(database()) if j.state == "running")
    job = next((j for j in running if not j.request.dry_run), None)
    st.session_state["import_job"] = job and job.id
    return job


def _choose_files(aligned: bool) -> list[UploadedFile]:
    # An uploader is emptied only by giving it a new key.
    turn = st.session_state.get("imported", 0)
    if not aligned:
        chosen = st.file_uploader(
            "Files", accept_multiple_files=True, key=f"files {turn}", on_change=_forget_job
        )
        plain.text(
            "The client's own file: Word, PowerPoint, HTML, text, subtitles, PO or JSON. Or XLIFF "
            "(also from Trados, memoQ and Phrase), TMX, PET, or a table with a column of source "
            "sentences and, usually, one of MT. Or a table of any texts to rate. Editing times and "
            "ratings in a file become labels.",
            "muted",
        )
        return chosen
    labels = "Source sentences", "Machine translations"
    files = [
        column.file_uploader(label, key=f"{label} {turn}", on_change=_forget_job)
        for column, label in zip(st.columns(2), labels, strict=True)
    ]
    return [] if None in files else [file for file in files if file]


def _forget_job() -> None:
    st.session_state.pop("import_job", None)


def _ask_and_start(chosen: list[UploadedFile], *, aligned: bool, is_ready: bool) -> None:
    with st.container(border=True):
        frame.section("Choose the project")
        project = _choose_project()
        version_of = _choose_old_version(project, chosen) if project else None
        for_rating = bool(project.targets) if project else not aligned and ask_task(chosen)
    defaults = partial(with_defaults, database(), project, version_of)
    with st.container():
        if for_rating:
            files, instructions = ask_how_to_rate(chosen, project, defaults)
        else:
            with frame.card("Check the files"):
                files = ask_how_to_read(
                    chosen, ask_engines=True, with_defaults=defaults, aligned=aligned
                )
    with st.container(border=True):
        options = {"instructions": instructions} if for_rating else _ask_about_mt(chosen[0])
        request = None
        if files and is_ready:
            request = ImportRequest(
                **dict(files),
                project=project.slug if project else "",
                new=not project,
                version_of=version_of,
                **options,
            )
        with st.container():
            if project and request:
                request = _with_preview(project, chosen, request)
        texts = len(files.task.text_columns) if files and files.task else int(for_rating)
        _offer_import(project, chosen[0], request, texts)


def _ask_about_mt(first: UploadedFile) -> dict[str, Any]:
    history = st.checkbox(
        "Past work: import only the segments that have a time, and leave nothing to post-edit"
    )
    engine = st.text_input(
        "Engine of this MT",
        placeholder="Optional. Name another engine to add its MT to a project's segments",
        key=f"engine {first.file_id}",
        width=560,
    )
    return {"history": history, "engine": engine.strip() or None}


def _with_preview(
    project: Project, chosen: list[UploadedFile], request: ImportRequest
) -> ImportRequest | None:
    """Show what would change. Return the request that does just that, once it is confirmed."""
    preview = changes.show_changes(project, chosen, request)
    # The last preview of this very import stands while a newer one is worked out.
    key = f"preview {[file.file_id for file in chosen]} {request.model_dump()}"
    seen = session.page_memory().get(key)
    shown = session.page_memory()[key] = preview or seen
    if shown and len(shown.changes) == 1 and (old := shown.changes[0].resembles):
        choice = {_old_version_key(project, chosen): old}
        st.button(
            "It is a new version of that file", on_click=st.session_state.update, args=[choice]
        )
    questions = shown.questions if shown else []
    for question in questions:
        plain.notice(question, "error")
    if questions and not st.checkbox("Yes, remove them", key=f"confirm {key} {questions}"):
        return None
    return request.model_copy(update={"seen": seen, "confirmed": bool(questions)})


def _offer_import(
    project: Project | None, first: UploadedFile, request: ImportRequest | None, texts: int
) -> None:
    """`texts` is how many a rater reads at once, and 0 for post-editing."""
    known = projects.languages_of(project) if project else (None, None)
    with (
        drafts.editing(f"destination {project and project.id}", known) as draft,
        st.form("destination", border=False),
    ):
        if not project:
            stem = PurePath(first.name).stem[: projects.MAX_NAME]
            name = st.text_input("Project name", stem, key=f"name {first.file_id}")
        languages = ask_languages(project, draft.key, texts)
        if st.form_submit_button("Import", type="primary", disabled=not request) and request:
            previewed, request = request.or_languages(*draft.seen), request.or_languages(*languages)
            if not project:
                request = request.model_copy(
                    update={"project": projects.clean_name(name, "project")}
                )
            elif request != previewed:  # other languages read other text
                request = request.model_copy(update={"seen": None})
            changes.forget()
            st.session_state["import_job"] = IMPORT.start(database(), request)
            st.rerun()


def _choose_old_version(project: Project, chosen: list[UploadedFile]) -> str | None:
    files = importing.list_imports(database(), project)
    return st.selectbox(
        "A new version of",
        [file.name for file in files if file.engines is None],
        None,
        placeholder="Only if the file had another name",
        key=_old_version_key(project, chosen),
    )


def _old_version_key(project: Project, chosen: list[UploadedFile]) -> str:
    return f"version of {project.id} {chosen[0].file_id}"


def _choose_project() -> Project | None:
    """Return the project to import into, at first the open one. None stands for a new one."""
    known = {
        p.name: p for p in reversed(session.reachable_projects()) if not (p.simulated or p.archived)
    }
    targets = ("A new project", "An existing project")
    if not known or st.radio("Import into", targets, horizontal=True) == targets[0]:
        return None
    current, names = session.current_project(), list(known)
    index = names.index(current.name) if current and current.name in known else 0
    return known[st.selectbox("Existing project", names, index)]


def _show_result(job_id: int, result: ImportResult) -> None:
    project = next((p for p in session.reachable_projects() if p.slug == result.project), None)
    is_fresh = st.session_state.get("imported") != job_id
    if project and is_fresh:
        st.session_state["imported"] = job_id
        drafts.every().clear()
        st.session_state["imported into"] = project.id, project.pool_version
        st.query_params["project"] = project.slug
        st.rerun()
    # The result is out of date once its project is deleted, or its files have changed again.
    if not project or st.session_state["imported into"] != (project.id, project.pool_version):
        _forget_job()
        return
    plain.notice(result.in_words(project.name, dry_run=False), "success")
    changes.show_report(result)
    with st.container(horizontal=True):
        frame.link("people", f"Invite {task_words(project).person}s", project.slug)
        frame.link("dashboard", "Open the dashboard", project.slug)
