"""Downloading a project: its original files with the post-edits, a memory, or a table."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Literal

import streamlit as st

from gpal.formats import TABLE_EXTENSIONS
from gpal.formats.tables.table import first_few
from gpal.service import Project, exporting
from gpal.service.exporting import delivery
from gpal.service.exporting.tables import not_kept
from gpal.service.projects.status import project_status
from gpal.service.wording import count
from gpal.web.runtime import database
from gpal.web.views import frame, plain

_MESSAGES_IN_VIEW = 5
_MOST_LISTED = 200


def show_export(project: Project) -> None:
    frame.project_heading("Export", project)
    # A file is built outside any run of the page, so what it has to say comes back in a list.
    messages: list[str] = []
    if project.targets:
        _show_ratings(project, messages)
        return
    known, originals = set[str](), delivery.originals(database(), project)
    offer = partial(_offer, messages, known)
    with frame.card("The files to deliver" if originals else "The translations, as a table"):
        _show_state(project, messages)
        if originals:
            _offer_originals(project, originals, offer)
        if lost := delivery.tables_not_kept(database(), project):
            plain.text(not_kept(first_few(lost)), "muted")
        if not originals:
            _offer_table(project, partial(offer, primary=True))
    checked = st.container()
    if originals:
        with st.expander("Everything as a table, with times and edit distances"):
            _offer_table(project, offer)
    with st.expander("A memory or a new file for a CAT tool: TMX, XLIFF"):
        _offer_cat_files(project, offer)
    # Last, so that nobody waits for a large job's checks before they can download.
    with checked, st.spinner("Checking the texts"):
        warnings = delivery.all_warnings(database(), project)
    known.update(warnings)
    if warnings:
        title = f"The checks warn of {count(len(warnings), 'segment')}. You can still export."
        with checked:
            _show_list(title, warnings, "warning")
            if not project.simulated:
                frame.link("review", "See them with their texts", project.slug, tab="Warnings")


def _show_ratings(project: Project, messages: list[str]) -> None:
    _show_rating_state(project, messages)
    with frame.card(
        "The ratings, as a table",
        "A row for each rating, with who gave it, and one for each text that has none yet. The "
        "model's values for every text stand in columns of their own, once it has learned enough.",
    ):
        extension = _ask_format()
        labelled = st.checkbox("Only the texts that are rated")
        export = partial(exporting.export, database(), project, extension, labelled=labelled)
        _offer(messages, set(), "Download", project.slug + extension, export, primary=True)


def _ask_format() -> str:
    return st.radio(
        "Format", TABLE_EXTENSIONS, format_func=lambda e: e[1:].upper(), horizontal=True
    )


def _offer(
    messages: list[str],
    known: set[str],
    label: str,
    name: str,
    make: Callable[[], delivery.Export],
    *,
    primary: bool = False,
) -> None:
    """Offer a file. It adds its warnings to `messages`, but for those already `known`."""

    def build() -> bytes:
        result = make()
        messages.extend(each for each in result.warnings if each not in known)
        return result.data

    frame.download(label, name, build, messages, primary=primary)


def _offer_originals(
    project: Project, originals: dict[str, str], offer: Callable[..., None]
) -> None:
    export = partial(exporting.export, database(), project)
    if len(originals) == 1:
        plain.text(originals[name := next(iter(originals))], "strong")
    else:
        name = st.selectbox("File", [f"All {len(originals)} files, as a ZIP", *originals])
    if name in originals:
        one = partial(export, PurePath(originals[name]).suffix, file=name)
        offer("Download the file", originals[name], one, primary=True)
    else:
        every = partial(export, ".zip", original=True)
        offer("Download the files", f"{project.slug}.zip", every, primary=True)
    plain.text(
        "The client's own file, with the finished translations written in. All else stays as it "
        "came: MT that nobody has post-edited is not written in.",
        "muted",
    )


def _offer_table(project: Project, offer: Callable[..., None]) -> None:
    plain.text(
        "A row for each post-edit, with who made it, its time and the edit distance. Where a "
        "segment has several, “delivered” marks the one to use, with any reviewer's changes.",
        "muted",
    )
    extension = _ask_format()
    labelled = st.checkbox("Only the finished segments")
    export = partial(exporting.export, database(), project, extension, labelled=labelled)
    offer("Download", project.slug + extension, export)


def _offer_cat_files(project: Project, offer: Callable[..., None]) -> None:
    plain.text(
        "A TMX memory holds the finished segments, but for any that were sent back. An XLIFF 1.2 "
        "holds all segments, with any unedited MT marked for review.",
        "muted",
    )
    if project.source_lang and project.target_lang:
        create = partial(delivery.deliver, database(), project, new=True)
        with st.container(horizontal=True):
            for label, kind in (("Download TMX", ".tmx"), ("Download XLIFF", ".xlf")):
                offer(label, project.slug + kind, partial(create, kind))
    else:
        frame.link("settings", "Give the project's languages first", project.slug)


@frame.live(2.0)
def _show_state(project: Project, messages: list[str]) -> None:
    status = project_status(database(), project)
    segments = count(status.segments, "segment")
    if unfinished := status.segments - status.labelled:
        plain.notice(f"Unfinished: {unfinished:,} of {segments}.", "warning")
    if returned := status.delivery.sent_back:
        plain.notice(f"Sent back, and not yet corrected: {returned:,} of {segments}.", "warning")
    if unreviewed := status.delivery.awaiting_review:
        plain.notice(f"Awaiting review: {unreviewed:,} of {segments}.")
    if timed := status.delivery.only_timed:
        plain.notice(
            f"No text to deliver for {timed:,} of {segments}: they were imported with "
            "a time but no post-edit, and are not handed out to translators.",
            "warning",
        )
    if not status.segments:
        plain.notice("The job has no segments yet, so there is nothing to deliver.")
    elif status.delivery.post_edited == status.segments and not returned:
        plain.notice(f"All finished: {segments}.", "success")
    if status.synthetic:
        plain.notice("This project has synthetic times. The column “timing” marks them.")
    if messages:
        _show_list("About the last download:", messages, "error")


@frame.live(2.0)
def _show_rating_state(project: Project, messages: list[str]) -> None:
    status = project_status(database(), project)
    plain.notice(f"Rated: {status.labelled:,} of {count(status.segments, 'text')}.")
    if messages:
        _show_list("About the last download:", messages, "error")


def _show_list(title: str, lines: list[str], tone: Literal["warning", "error"]) -> None:
    more = [f"And {len(lines) - _MOST_LISTED:,} more."] * (len(lines) > _MOST_LISTED)
    height: int | Literal["content"] = 180 if len(lines) > _MESSAGES_IN_VIEW else "content"
    with st.container(height=height, border=False):
        plain.notice("\n".join([title, *lines[:_MOST_LISTED], *more]), tone)
