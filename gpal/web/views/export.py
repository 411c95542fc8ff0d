"""Downloading a project as a table."""

import streamlit as st

from gpal.errors import GpalError
from gpal.formats import TABLE_EXTENSIONS
from gpal.service import Project, exporting
from gpal.service.status import project_status
from gpal.web.runtime import database
from gpal.web.signin import visitor_from_cookies
from gpal.web.views import frame, plain
from gpal.web.views.wording import count


def show_export(project: Project) -> None:
    frame.project_heading("Export", project)
    # The file is built outside any run of the page, so its failures are passed back in a list.
    failures: list[str] = []
    _show_state(project, failures)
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
        cookies = dict(st.context.cookies)

        def build() -> bytes:
            failures.clear()
            try:
                if not visitor_from_cookies(cookies).is_manager:
                    raise GpalError("This link has been revoked.")
                return exporting.export(database(), project, extension, labelled=labelled).data
            except GpalError as error:
                failures.append(str(error))
                raise

        st.download_button(
            "Download", build, project.slug + extension, on_click="ignore", type="primary"
        )


@frame.live(2.0)
def _show_state(project: Project, failures: list[str]) -> None:
    status = project_status(database(), project)
    segments = count(status.segments, "segment")
    if unfinished := status.segments - status.labelled:
        plain.notice(f"Unfinished: {unfinished:,} of {segments}.", "warning")
    else:
        plain.notice(f"All finished: {segments}.", "success")
    if status.synthetic:
        plain.notice("This project has synthetic times. The column “timing” marks them.")
    for failure in failures:
        plain.notice(failure, "error")
