"""Downloading a project: its original files with the post-edits, a memory, or a table."""

import streamlit as st

from gpal.formats import TABLE_EXTENSIONS
from gpal.service import Project, delivery, exporting
from gpal.service.status import project_status
from gpal.web.runtime import database
from gpal.web.views import frame, plain
from gpal.web.views.wording import count

_NEW_FILES = {".tmx": "TMX, of the finished segments", ".xlf": "XLIFF 1.2, of all segments"}


def show_export(project: Project) -> None:
    frame.project_heading("Export", project)
    # A file is built outside any run of the page, so what it has to say comes back in a list.
    messages: list[str] = []
    _show_state(project, messages)

    def offer(label: str, name: str, extension: str, labelled: bool, file: str | None) -> None:
        def build() -> bytes:
            result = exporting.export(database(), project, extension, labelled=labelled, file=file)
            messages.extend(result.warnings)
            return result.data

        frame.download(label, name, build, messages)

    if originals := delivery.originals(database(), project):
        with st.container(border=True):
            frame.section(
                "The files to deliver",
                "Each file as it came, with the post-edits written in and marked as translated. "
                "Unfinished segments stay as they were.",
            )
            all_files = f"All {len(originals)} files, as a ZIP"
            name = st.selectbox("File", [all_files] * (len(originals) > 1) + originals)
            if name in originals:
                offer("Download the file", name, "." + name.rpartition(".")[2], False, name)
            else:
                offer("Download the files", f"{project.slug}.zip", ".zip", False, None)
    with st.container(border=True):
        frame.section(
            "Everything, as a table",
            "A row for each label: the post-edit, who made it, its time, the raw timings and the "
            "edit distance. Where a segment has several, “delivered” marks the one to use.",
        )
        extension = st.radio(
            "Format", TABLE_EXTENSIONS, format_func=lambda e: e[1:].upper(), horizontal=True
        )
        labelled = st.checkbox("Only the finished segments")
        offer("Download", project.slug + extension, extension, labelled, None)
    with st.container(border=True):
        frame.section("For a CAT tool")
        if project.source_lang and project.target_lang:
            kinds = [".tmx"] if originals else list(_NEW_FILES)
            kind = st.radio("Kind of file", kinds, format_func=_NEW_FILES.__getitem__)
            offer(f"Download {kind[1:].upper()}", project.slug + kind, kind, False, None)
        else:
            frame.link("settings", "Give the project's languages first", project.slug)


@frame.live(2.0)
def _show_state(project: Project, messages: list[str]) -> None:
    status = project_status(database(), project)
    segments = count(status.segments, "segment")
    if unfinished := status.segments - status.labelled:
        plain.notice(f"Unfinished: {unfinished:,} of {segments}.", "warning")
    else:
        plain.notice(f"All finished: {segments}.", "success")
    if status.synthetic:
        plain.notice("This project has synthetic times. The column “timing” marks them.")
    for message in messages:
        plain.notice(message, "error")
