"""A project's imported files, and removing one."""

import streamlit as st

from gpal.service import Project, importing
from gpal.service.importing.removal import ImportedFile
from gpal.service.projects.tasks import task_words
from gpal.service.wording import count, moment
from gpal.web.runtime import database
from gpal.web.views import drafts, plain


def show_imports(project: Project) -> None:
    files = importing.list_imports(database(), project)
    if not files:
        return
    with st.container(border=True, key="imports"):
        plain.header(
            f"The files of “{project.name}”", "To update one, import its new version.", level=2
        )
        rows = list(map(_row, files))
        counted = ("Texts", "Rated") if project.targets else ("Segments", "With a time")
        plain.table("Imported files", ("File", "Imported", *counted), rows, counted)
        if project.archived or project.simulated:
            return
        name = st.selectbox(
            "Remove a file",
            [file.name for file in files],
            index=None,
            placeholder="Choose it, to see what would be lost",
            key=f"to remove {project.id}",
        )
        if name:
            with plain.errors_shown():
                _offer_removal(project, name)


def _row(file: ImportedFile) -> tuple[str, ...]:
    if file.engines is None:
        return file.name, moment(file.imported_at), f"{file.segments:,}", f"{file.finished:,}"
    gave = f"MT by {', '.join(file.engines)}" if file.engines else "times from scratch"
    return f"{file.name} ({gave})", moment(file.imported_at), "–", "–"


def _offer_removal(project: Project, name: str) -> None:
    removal = importing.preview_removal(database(), project, name)
    if removal.segments:
        lost = count(removal.segments, "text" if project.targets else "segment")
        more = f", {removal.finished:,} of them with a {task_words(project).label}"
    else:
        lost, more = (
            count(removal.mts, "MT"),
            ". An MT that someone was given stays with their time",
        )
    also = [each for each in removal.files if each != name] if removal.mts else []
    plain.text(f"This deletes {lost}{more}. It cannot be undone.")
    if also:
        plain.text(f"It also removes {', '.join(also)}.")
    if removal.warning:
        plain.notice(f"{removal.warning} Export the project first.", "warning")
    label = "Remove the file and their work" if removal.warning else "Remove the file"
    refusal = "Nothing was removed: what would be lost has changed. Check it, and remove again."
    with drafts.confirming(f"remove {project.id} {name}", removal, refusal) as draft:
        if st.button(label, type="primary", key=draft.name):
            with st.spinner("Removing"):
                importing.remove(database(), project, name, confirmed=True, seen=draft.seen)
            draft.done(f"Removed {name}, with {lost}.")
