"""What the client supplied: instructions, glossary, translation memories, and the checks to run."""

import streamlit as st

from gpal.service import Project, projects
from gpal.service.files.request import FileRequest
from gpal.service.jobs import Upload
from gpal.service.references import memories
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain
from gpal.web.views.languages import ask_languages
from gpal.web.views.projects.instructions import ask_instructions
from gpal.web.views.references.glossary import show_check_settings, show_glossary


def show_brief(project: Project) -> None:
    frame.project_heading("Brief", project)
    with st.container(border=True):
        ask_instructions(project)
    with st.container(border=True, key="glossary"):
        show_glossary(project)
    with st.container(border=True, key="memories"):
        _show_memories(project)
    about = "They run in the editor, on the Review page and before an export."
    with st.container(key="checks"), frame.fold("Which checks to run", about):
        show_check_settings(project)


def _show_memories(project: Project) -> None:
    frame.section(
        "Translation memories",
        "Translators see near matches from these and from the project's finished work, and can "
        "search both.",
    )
    with st.container():
        for memory in memories.list_memories(database(), project):
            _show_memory(project, memory)
    with st.container():
        job = frame.follow_latest(memories.IMPORT, project)
        if job and job.result:
            names = ", ".join(memory.name for memory in job.result.memories)
            plain.notice(f"Imported {names}.", "success")
            plain.warnings(job.result.warnings)
        elif job and job.state != "running":
            frame.show_ending(job, "Nothing was imported.")
    if not project.archived and not (job and job.state == "running"):
        _offer_import(project)


def _show_memory(project: Project, memory: memories.ListedMemory) -> None:
    refusal = f"Nothing was removed: {memory.name} has been replaced by a newer file."
    with drafts.confirming(f"memory {project.id} {memory.name}", memory.id, refusal) as draft:
        with st.container(horizontal=True, vertical_alignment="center"):
            plain.entry(memory.name, f"Entries: {memory.entries:,}")
            with st.popover("Remove", key=f"remove {draft.key}", disabled=project.archived):
                removing = st.button("Remove for good", key=f"remove {draft.name}")
        if removing:
            memories.remove(database(), project, memory.name, draft.seen)
            draft.done(f"{memory.name} is removed.")


def _offer_import(project: Project) -> None:
    name = f"memory {project.id}"
    with (
        drafts.editing(name, projects.languages_of(project)) as draft,
        st.form(name, border=False, clear_on_submit=True),
    ):
        chosen = st.file_uploader(
            "TMX files, or tables with a source and a target column", accept_multiple_files=True
        )
        plain.text("A file replaces a memory of the same name.", "muted")
        with st.expander("Read another variant of the project's languages"):
            pair = ask_languages(project, draft.key)
        if st.form_submit_button("Import the memory") and chosen:
            files = [Upload(file.name, file.getvalue()) for file in chosen]
            request = FileRequest(files=files).or_languages(*pair)
            job_id = memories.start_import(database(), project, request)
            frame.note_start(memories.IMPORT, project, job_id)
            del drafts.every()[name]
            st.rerun()
