"""A project's imported files, and assigning or removing one."""

import streamlit as st

from gpal.service import Project, importing
from gpal.service.importing.removal import ImportedFile
from gpal.service.people import assigning
from gpal.service.projects.tasks import task_words
from gpal.service.wording import count, moment
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain


def show_imports(project: Project) -> None:
    files = importing.list_imports(database(), project)
    if not files:
        return
    with st.container(border=True, key="imports"):
        frame.section("The project's files", "To update one, import its new version.")
        counted = ("Texts", "Rated") if project.targets else ("Segments", "Finished")
        headers = ["File", "Imported", *counted]
        headers += ["Assigned to"] * any(file.assigned_to for file in files)
        plain.table("Imported files", headers, [_row(f)[: len(headers)] for f in files], counted)
        if project.archived or project.simulated:
            return
        if not project.targets:
            with st.expander("Assign a file to a translator"):
                _offer_assignment(project, [file for file in files if file.segments])
        with st.expander("Remove a file"):
            name = st.selectbox(
                "File to remove",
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
        counts = f"{file.segments:,}", f"{file.finished:,}"
        return file.name, moment(file.imported_at), *counts, file.assigned_to or "Everyone"
    gave = f"MT by {', '.join(file.engines)}" if file.engines else "times from scratch"
    return f"{file.name} ({gave})", moment(file.imported_at), "–", "–", "–"


def _offer_assignment(project: Project, files: list[ImportedFile]) -> None:
    plain.text("They get it first, in reading order. Others get only what they skip.", "muted")
    if not (names := assigning.candidates(database(), project)):
        frame.link("people", "Invite a translator first", project.slug)
        return
    owners = {file.name: file.assigned_to or "" for file in files}
    if not (file := st.selectbox("File to assign", owners, key=f"to assign {project.id}")):
        return
    options = list(dict.fromkeys(["", *names, owners[file]]))
    newer = f"{file} now goes to {owners[file] or 'everyone'}."
    with drafts.form(f"assign {project.id} {file}", owners[file], newer) as draft:
        name = st.selectbox(
            "Translator",
            options,
            options.index(owners[file]),
            lambda name: name or "Everyone",
            f"translator {draft.key}",
        )
        if st.form_submit_button("Assign"):
            draft.done(assigning.assign(database(), project, file, name, draft.seen))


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
