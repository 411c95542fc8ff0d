"""Importing files: choose them, check the preview, follow the job, and take the next step."""

from contextlib import suppress
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gpal.errors import NotFoundError
from gpal.formats.tables.table import LanguagePair
from gpal.service import Project, importing, projects, translating
from gpal.service.importing.job import IMPORT, ImportRequest, ImportResult, with_defaults
from gpal.service.jobs import SavedJob
from gpal.service.projects.tasks import task_words
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain
from gpal.web.views.importing import changes
from gpal.web.views.importing.chooser import Reading, preview_files
from gpal.web.views.importing.listing import show_imports
from gpal.web.views.importing.rating import ask_how_to_rate, ask_task
from gpal.web.views.languages import ask_languages
from gpal.web.views.translating import show_translation

_HERE, _NEW = "This project", "A new project"


def show_import() -> None:
    current, job = session.current_project(), _followed_job()
    running = job is not None and job.state == "running"
    head, after = st.container(), st.container()
    with after:
        if job and job.result:
            _show_result(job.id, job.result)
    turn = st.session_state.get("imported", 0)  # a field is emptied only by giving it a new key
    with st.container():
        is_open = current and not (current.simulated or current.archived)
        is_new = _ask_if_new(turn) if is_open else "new" in st.query_params
        if current and not (is_open or is_new):
            plain.text("This project takes no more files: any that you upload start a new one.")
    project = current if is_open and not is_new else None
    with head:
        if current and not is_new:
            frame.project_heading("Import", current)
        else:
            frame.heading("Import", _NEW)
    chosen, aligned = _choose_files(turn)
    with st.container():
        if chosen:
            _ask_and_start(project, chosen, aligned=aligned, is_ready=not running)
        else:
            preview_files([])
            changes.forget()
    if job and running:
        frame.follow(IMPORT, job.id)
    elif job and job.state != "done":
        frame.show_ending(job, "Nothing was imported.")
    if chosen or running or is_new or not current:
        return
    is_fresh = session.page_memory().get("imported into") == current.id
    with after if is_fresh and translating.configured() else st.container():
        offers_mt = show_translation(current)
    if is_fresh:
        with after:
            _offer_next_steps(current, is_main=not offers_mt)
    show_imports(current)


def _ask_if_new(turn: int) -> bool:
    first = int("new" in st.query_params)
    key = f"into {turn} {first}"
    return st.radio("Import into", (_HERE, _NEW), first, horizontal=True, key=key) == _NEW


def _followed_job() -> SavedJob[ImportRequest, ImportResult] | None:
    """Return the import that this page started or, after a reload, one that is still running."""
    if job_id := st.session_state.get("import_job"):
        with suppress(NotFoundError):
            return IMPORT.get(database(), job_id)
    running = (j for j in IMPORT.saved(database()) if j.state == "running")
    job = next((j for j in running if not j.request.dry_run), None)
    st.session_state["import_job"] = job and job.id
    return job


def _choose_files(turn: int) -> tuple[list[UploadedFile], bool]:
    """Return the files, and whether they are a source and its MT, line by line."""
    place, under = st.container(), st.container()
    label = "Two text files, line by line: the source and its MT"
    aligned = not st.session_state.get(f"files {turn}") and under.toggle(label)
    if aligned:
        labels = "Source sentences", "Machine translations"
        files = [
            column.file_uploader(label, key=f"{label} {turn}", on_change=_forget_job)
            for column, label in zip(place.columns(2), labels, strict=True)
        ]
        return [] if None in files else [file for file in files if file], True
    with place:
        chosen = st.file_uploader(
            "Files", accept_multiple_files=True, key=f"files {turn}", on_change=_forget_job
        )
        if not chosen:
            plain.text(
                "Word, PowerPoint, HTML, text, subtitles, PO or JSON. XLIFF from Trados, memoQ or "
                "Phrase, TMX or PET. Or a table: sentences and their MT, or any texts to rate.",
                "muted",
            )
    return chosen, False


def _forget_job() -> None:
    st.session_state.pop("import_job", None)


def _ask_and_start(
    project: Project | None, chosen: list[UploadedFile], *, aligned: bool, is_ready: bool
) -> None:
    with st.container():
        for_rating = bool(project.targets) if project else not aligned and ask_task(chosen)
    preview = st.container()
    with st.container(border=True):
        asked, folded, ending = st.container(), st.expander("More options"), st.container()
    with folded:
        version_of = _choose_old_version(project, chosen) if project else None
        options = {} if for_rating else _ask_about_mt(chosen[0])
    defaults = partial(with_defaults, database(), project, version_of)
    with preview:
        if for_rating:
            files, options["instructions"] = ask_how_to_rate(chosen, project, defaults)
            reading = Reading(files)
        else:
            with frame.card("Preview"):
                reading = preview_files(
                    chosen, ask_engines=True, with_defaults=defaults, aligned=aligned
                )
    files = reading.request
    with asked:
        name, like = (project.slug, None) if project else _ask_new_project(chosen[0], for_rating)
    texts = len(files.task.text_columns) if files and files.task else int(for_rating)
    languages = _ask_languages(project, like, reading.stated, texts, asked, folded)
    with ending, plain.errors_shown():
        request = None
        if files and is_ready:
            options |= {"new": not project, "version_of": version_of, "like": like and like.slug}
            request = ImportRequest(**dict(files), project=name, **options)
        with st.container():
            with plain.errors_shown():
                given, request = request, None
                request = given and given.or_languages(*languages)
            if project and request:
                request = _with_preview(project, chosen, request)
        if st.button("Import", type="primary", disabled=not request) and request:
            if not project:
                projects.clean_name(name, "project")
            changes.forget()
            st.session_state["import_job"] = IMPORT.start(database(), request)
            st.rerun()


def _ask_new_project(first: UploadedFile, for_rating: bool) -> tuple[str, Project | None]:
    """Return its name, and the project that it is to copy from."""
    left, right = st.columns(2)
    stem = PurePath(first.name).stem[: projects.MAX_NAME]
    name = left.text_input("Project name", stem, key=f"name {first.file_id}")
    known = {
        each.name: each
        for each in reversed(session.reachable_projects())
        if not (each.targets or each.simulated or for_rating)
    }
    if not known:
        return name, None
    label = "Copy memory, glossary and prices from"
    return name, known.get(right.selectbox(label, known, None, placeholder="No project") or "")


def _ask_languages(
    project: Project | None,
    like: Project | None,
    stated: LanguagePair,
    texts: int,
    asked: DeltaGenerator,
    folded: DeltaGenerator,
) -> LanguagePair:
    """Return the languages that the manager gives. They are `folded` if all are known.

    `texts` is how many a rater reads at once, and 0 for post-editing.
    """
    own = projects.languages_of(project) if project else (None, None)
    known = own[0] or stated[0], own[1] or stated[1]
    key = f"{st.session_state.get('imported')} {project and project.id}"
    if all(known[: texts or 2]):
        with folded:
            plain.text("Choose languages here only to overrule those that a file states.", "muted")
            return ask_languages(None, key, texts)
    with asked:
        offered = projects.languages_of(like) if like else (None, None)
        first = known[0] or offered[0], known[1] or offered[1]
        given = ask_languages(None, f"{key} {known}", texts, stated=first)
    # A language that is left as it was must not hide a file's clash with the project.
    return "" if given[0] == known[0] else given[0], "" if given[1] == known[1] else given[1]


def _ask_about_mt(first: UploadedFile) -> dict[str, Any]:
    history = st.checkbox(
        "Past work: import only the segments that have a time, and leave nothing to post-edit"
    )
    engine = st.text_input(
        "Engine of this MT",
        placeholder="Name another engine to add its MT to the project's segments",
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


def _choose_old_version(project: Project, chosen: list[UploadedFile]) -> str | None:
    files = importing.list_imports(database(), project)
    return st.selectbox(
        "A new version of",
        [file.name for file in files if file.engines is None],
        None,
        placeholder="Only if the file had another name",
        key=_old_version_key(project, chosen),
        width=560,
    )


def _old_version_key(project: Project, chosen: list[UploadedFile]) -> str:
    return f"version of {project.id} {chosen[0].file_id}"


def _show_result(job_id: int, result: ImportResult) -> None:
    project = next((p for p in session.reachable_projects() if p.slug == result.project), None)
    is_fresh = st.session_state.get("imported") != job_id
    if project and is_fresh:
        st.session_state["imported"] = job_id
        drafts.every().clear()
        session.page_memory()["imported into"] = project.id
        st.query_params.pop("new", None)
        st.session_state["imported into"] = project.id, project.pool_version
        st.query_params["project"] = project.slug
        st.rerun()
    # The result is out of date once its project is deleted, or its files have changed again.
    if not project or st.session_state["imported into"] != (project.id, project.pool_version):
        _forget_job()
        return
    plain.notice(result.in_words(project.name, dry_run=False), "success")
    changes.show_report(result)


def _offer_next_steps(project: Project, *, is_main: bool) -> None:
    """Offer the price or, in a rating project, the invitations as the main button."""
    words = task_words(project)
    steps = {
        "quote": "See the price",
        "people": f"Invite {words.person}s",
        "edit": f"{words.verb.capitalize()} it yourself",
        "dashboard": "Open the dashboard",
    }
    if project.targets:
        del steps["quote"]
    if not any(
        file.finished < file.segments for file in importing.list_imports(database(), project)
    ):
        steps = {"dashboard": steps["dashboard"]}
    with st.container(horizontal=True, vertical_alignment="center"):
        for place, (screen, label) in enumerate(steps.items()):
            show = frame.main_link if is_main and not place else frame.link
            show(screen, label, project.slug)
