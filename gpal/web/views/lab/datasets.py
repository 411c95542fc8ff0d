"""Asking which labelled sentences to simulate or evaluate on, and saying which a job used."""

import streamlit as st

from gpal.formats import TABLE_EXTENSIONS
from gpal.service import Project
from gpal.service.files import uploads
from gpal.service.files.request import FileRequest
from gpal.service.lab import PoolRequest
from gpal.web.views import plain
from gpal.web.views.importing import chooser
from gpal.web.views.languages import ask_languages

_PROJECT, _SAMPLE = "This project's labels", "The sample (synthetic times)"
_TABLE, _SHARED_TASK = "A table", "Shared-task files"
_ANY_TEXT = "Any text and targets"


def ask_pool(
    project: Project | None, *, own_first: bool, any_text: bool = False
) -> PoolRequest | None:
    """Return the chosen pool, or None until there is one that is worth trying."""
    if project and project.targets:
        project, own_first = project if any_text else None, True
    kinds = [*[_PROJECT] * bool(project), _SAMPLE, _TABLE, _SHARED_TASK, *[_ANY_TEXT] * any_text]
    first = kinds.index(_PROJECT if project and own_first else _SAMPLE)
    kind = st.radio("Labelled texts", kinds, first, horizontal=True)
    with st.container(), plain.errors_shown():
        if kind == _TABLE:
            return _ask_table()
        if kind == _SHARED_TASK:
            return _ask_shared_task()
        if kind == _ANY_TEXT:
            return _ask_any_text()
        chooser.ask_how_to_read([])  # forgets the last upload
        if project and kind == _PROJECT:
            pool = PoolRequest.of_project(project)
            what = f"rating of {', '.join(pool.targets)}" if pool.targets else "time"
            ruled_out = "excluded" if pool.targets else "flagged or excluded"
            plain.text(f"Every {what} in “{project.name}” that is not {ruled_out}.", "muted")
            return pool
        plain.text(
            "Model-written Spanish-to-English MT. Its times are synthetic: they show how this page "
            "works, and say nothing about real translators.",
            "muted",
        )
        return PoolRequest()
    return None


def _ask_table() -> PoolRequest | None:
    file = st.file_uploader("Table")
    plain.text(
        f"{', '.join(TABLE_EXTENSIONS)}, with columns of source sentences, MT and the time taken. "
        "Columns named feat_* are your own features.",
        "muted",
    )
    return _of_times(chooser.ask_how_to_read([file], needed=["seconds"])) if file else None


def _ask_any_text() -> PoolRequest | None:
    file = st.file_uploader("Table")
    plain.text(
        "Learn something other than editing times: one or more columns of numbers, or one of class "
        "names, from a column of texts or bracketed trees. A second text makes pairs.",
        "muted",
    )
    if file is None:
        return None
    request, table = chooser.ask_table([file])
    left, right = st.columns(2)
    texts = left.multiselect("Text", table.headers, max_selections=2, key=f"text {file.file_id}")
    targets = right.multiselect("Targets", table.headers, key=f"targets {file.file_id}")
    if not (texts and targets):
        return None
    reading, has_classes = uploads.describe_targets(table, texts, targets)
    plain.text(reading, "muted")
    return PoolRequest.of_files(request, texts, targets).model_copy(
        update={"has_classes": has_classes}
    )


def _ask_shared_task() -> PoolRequest | None:
    plain.text("Text files in which the same line of each is about the same sentence.", "muted")
    labels = ("Source sentences", "Machine translations", "Times", "Features (optional)")
    cells = [*st.columns(2), *st.columns(2)]
    chosen = [cell.file_uploader(label) for cell, label in zip(cells, labels, strict=True)]
    unit = st.radio("The times are in", ("seconds", "milliseconds"), horizontal=True)
    if None in chosen[:3]:
        return None
    files, milliseconds = [file for file in chosen if file], unit == "milliseconds"
    return _of_times(chooser.ask_how_to_read(files, aligned=True, milliseconds=milliseconds))


def _of_times(request: FileRequest | None) -> PoolRequest | None:
    with st.container():
        if request and request.columns and not request.columns["seconds"]:
            plain.notice("Choose the column that holds the time taken.", "warning")
            request = None
    languages = ask_languages(None)
    return PoolRequest.of_files(request.or_languages(*languages)) if request else None
