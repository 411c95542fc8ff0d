"""Setting up a rating project from a table: its texts, its targets, and what raters will see."""

import re
from collections.abc import Callable, Mapping, Sequence
from uuid import uuid4

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gpal import formats
from gpal.errors import InputError
from gpal.formats import ParsedFile, Table
from gpal.formats.tables.ratings import rating_fields
from gpal.service import Project
from gpal.service.files import uploads
from gpal.service.files.request import FileRequest
from gpal.service.importing import proposing
from gpal.service.jobs import Upload
from gpal.service.projects.tasks import task_of
from gpal.service.wording import count
from gpal.targets import LONGEST_NAME, MAX_TARGETS, RatingTask, Target
from gpal.web import session
from gpal.web.views import frame, plain
from gpal.web.views.editing.editor import show_rating_preview
from gpal.web.views.importing import chooser
from gpal.web.views.projects.instructions import FOR_RATERS

_POST_EDIT, _RATE = "Post-edit or translate", "Rate or classify texts"
_SCALE, _CLASSES = "A scale", "Classes"
_FIELDS = {
    "id": "Id",
    "document": "Document",
    "condition": "System or group",
    "rater": "Rater",
    "note": "Note to the rater",
    "seconds": "Time taken",
}
#: No header starts with a space.
_NO_COLUMN = " –"
_PREVIEWED = 10


def ask_task(uploaded: list[UploadedFile]) -> bool:
    """Return whether a new project is for rating. The first answer is what its table suggests."""
    first = Upload(uploaded[0].name, uploaded[0].getvalue())
    if formats.is_bilingual(*first) or formats.is_document(*first):
        return False
    key = f"task {uploaded[0].file_id}"
    suggested = _RATE if _seems_for_rating(uploaded[0].file_id, first) else _POST_EDIT
    tasks = [_POST_EDIT, _RATE]
    return st.radio("People will", tasks, tasks.index(suggested), horizontal=True, key=key) == _RATE


@st.cache_data(max_entries=20, show_spinner="Reading")
def _seems_for_rating(file_id: str, _file: Upload) -> bool:
    try:
        return proposing.seems_for_rating(FileRequest(files=[_file]).table())
    except InputError:
        return False


def ask_how_to_rate(
    uploaded: list[UploadedFile],
    project: Project | None,
    with_defaults: Callable[[FileRequest], FileRequest],
) -> tuple[FileRequest | None, str | None]:
    """Return the request with its task, or None while it is faulty, and any new instructions.

    The first file's columns stand for those of any others.
    """
    own, table = task_of(project) if project else None, None
    trying = frame.card("What raters will see", "Try it. Nothing here is stored.")
    with frame.card("The texts"):
        reading, folded = st.container(), chooser.fold()
    with reading, plain.errors_shown():
        request, table = chooser.ask_table(uploaded, with_defaults, folded)
        key = f"{uploaded[0].file_id} {project and project.id} {table.headers}"
        texts = _ask_texts(table, own, key)
    if table is None:
        return None, None
    targets, instructions = own and own.targets, project.instructions if project else ""
    if not own:
        about = "Each is called a target. After the import, only a scale's end words can change."
        with frame.card("What people say of each text", about, key="targets"):
            targets = _ask_targets(table, texts, key)
            box = f"instructions {uploaded[0].file_id}"
            instructions = st.text_area("Instructions", placeholder=FOR_RATERS, key=box)
    with trying, plain.errors_shown():
        if not (texts and targets):
            plain.notice("Choose a column to read and complete the targets, to see their form.")
            return None, None
        task = RatingTask(tuple(texts), targets)
        with folded:
            columns = _ask_fields(table, task, with_defaults(request).rating_columns(table), key)
        request = request.model_copy(update={"task": task, "columns": columns})
        file = request.parse(uploads.first_rows(table))
        rows = [[each.source, each.mt][: len(texts)] for each in file.records[:_PREVIEWED]]
        show_rating_preview(task, rows, instructions)
        _show_counts(table, file)
        return request, None if own else instructions
    return None, None


def _ask_texts(table: Table, own: RatingTask | None, key: str) -> list[str]:
    headers = {header.lower(): header for header in table.headers}
    known = [headers.get(name.lower()) for name in own.text_columns] if own else [None]
    texts: list[str] = st.multiselect(
        "Columns that raters read",
        table.headers,
        known if all(known) else proposing.proposed_texts(table),
        max_selections=2,
        select_all=False,
        key=f"texts {key}",
    )
    plain.text("One column, or two for a pair such as a source and its MT.", "muted")
    return texts


def _ask_targets(table: Table, texts: Sequence[str], key: str) -> tuple[Target, ...] | None:
    """Return the targets, or None with the fault shown under its row."""
    memory = session.page_memory()
    if (name := f"targets {key}") not in memory:
        proposed = proposing.proposed_targets(table, texts) or [Target("rating", 1, 5)]
        memory[name] = {uuid4().hex: target for target in proposed}
    rows: dict[str, Target] = memory[name]
    targets = []
    for row, first in rows.items():
        with st.container(border=True, key=f"target-{row}", gap="xsmall"), plain.errors_shown():
            targets.append(_ask_target(first, row, rows))
            if targets[-1].name.lower() in map(str.lower, table.headers):
                plain.text(
                    "The values in the file's column of this name count as ratings.", "muted"
                )
    fresh = {uuid4().hex: Target(f"rating {len(rows) + 1}" if rows else "rating", 1, 5)}
    is_full = len(rows) >= MAX_TARGETS
    st.button("Add a target", on_click=rows.update, args=[fresh], disabled=is_full)
    return tuple(targets) if len(targets) == len(rows) else None


def _ask_target(first: Target, row: str, rows: dict[str, Target]) -> Target:
    """Ask for one target, starting from `first`. Its button takes it out of the `rows`."""

    def words(label: str, value: str, example: str = "") -> str:
        hint = example and f"Such as {example}"
        return st.text_input(label, value, LONGEST_NAME, f"{label} {row}", placeholder=hint).strip()

    def number(label: str, value: float) -> float:
        return st.number_input(label, value=value, step=1.0, format="%g", key=label + row, width=90)

    def remove() -> None:
        rows.pop(row, None)  # a double click comes twice

    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = words("Name", first.name, "quality")
        kinds = _SCALE, _CLASSES
        kind = st.radio("Kind", kinds, int(bool(first.classes)), horizontal=True, key=f"kind {row}")
        st.button("Remove", f"remove {row}", on_click=remove, type="tertiary")
    if kind == _CLASSES:
        glue = "; " if any("," in each for each in first.classes) else ", "
        label = "Classes, with commas between, or semicolons if a name has a comma"
        typed = st.text_input(label, glue.join(first.classes), key=f"classes {row}")
        names = map(str.strip, re.split("[;؛；]" if ";" in typed else "[,،，、]", typed))
        if not (classes := tuple(filter(None, names))):
            raise InputError("Name the classes, such as: positive, neutral, negative.")
        return Target(name, classes=classes)
    start = (1.0, 5.0) if first.classes else (float(first.low), float(first.high))
    with st.container(horizontal=True):
        low, low_label = number("From", start[0]), words("The low end means", "", "poor")
        high, high_label = number("To", start[1]), words("The high end means", "", "excellent")
    return Target(name, low, high, low_label=low_label, high_label=high_label)


def _ask_fields(
    table: Table, task: RatingTask, known: Mapping[str, str | None], key: str
) -> dict[str, str | None]:
    """Return the header of each field that is no text and no target."""
    options = [_NO_COLUMN, *(each for each in table.headers if each not in task.names)]
    guessed = rating_fields(table, task.names, known)
    chosen: dict[str, str | None] = {}
    with st.container(horizontal=True):
        for field, label in _FIELDS.items():
            first = options.index(guessed[field]) if guessed.get(field) in options else 0
            header = st.selectbox(label, options, first, key=f"{field} {key} {first}", width=200)
            chosen[field] = None if header == _NO_COLUMN else header
    return chosen


def _show_counts(table: Table, file: ParsedFile) -> None:
    rated, read = sum(bool(each.labels) for each in file.records), len(file.records) + file.skipped
    which = "them" if read == len(table.rows) else f"the first {read:,}"
    plain.text(f"{count(len(table.rows), 'row')}. Rated already: {rated:,} of {which}.", "muted")
    plain.warnings(each for each in file.warnings if each not in table.warnings)
