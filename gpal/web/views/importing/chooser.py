"""A preview of uploaded files, and the choice of their encoding, sheet and columns."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gpal import formats
from gpal.formats import Table
from gpal.formats.tables.table import LanguagePair
from gpal.service.files import uploads
from gpal.service.files.request import FileRequest
from gpal.service.jobs import Upload
from gpal.web.views import plain
from gpal.web.views.importing.columns import choose_columns, show_glances, show_preview

T = TypeVar("T")


class Reading(NamedTuple):
    #: With no languages. None if it is not worth trying.
    request: FileRequest | None = None
    #: The languages that the files name.
    stated: LanguagePair = (None, None)


def ask_how_to_read(uploaded: list[UploadedFile], **how: Any) -> FileRequest | None:
    """Return the request of `preview_files`."""
    return preview_files(uploaded, **how).request


def preview_files(
    uploaded: list[UploadedFile],
    *,
    ask_engines: bool = False,
    needed: Sequence[str] = (),
    with_defaults: Callable[[FileRequest], FileRequest] = lambda request: request,
    **how: Any,
) -> Reading:
    """Show the preview, then what could not be guessed, and then the other choices, folded.

    `needed` names the fields that a table must have, besides its source. `how` has more fields of
    the request. For a single table, its `columns` has every field: None if no column holds it.
    """
    if not uploaded:
        st.session_state.pop("read", None)
        return Reading()
    with st.container():
        preview, asked, folded = st.container(), st.container(), fold()
    with preview, plain.errors_shown():
        with folded:
            request = _ask_options(uploaded, **how)
        read = with_defaults(request)
        if not request.aligned and (len(uploaded) > 1 or not formats.is_table(*request.files[0])):
            return Reading(request, show_glances(_read_once(uploaded, read, uploads.glances)))
        table = _read_table(uploaded, read)
        if request.aligned:
            return Reading(request if show_preview(table, formats.guess_columns(table)) else None)
        key = f"{uploaded[0].file_id} {request.encoding} {table.sheet}"
        columns = choose_columns(read, table, key, asked, folded, needed, ask_engines=ask_engines)
        if columns is not None and (file := show_preview(table, columns)):
            unused = dict.fromkeys([*formats.FIELDS, *formats.guess_columns(table)])
            request = request.model_copy(update={"columns": unused | columns, "sheet": table.sheet})
            return Reading(request, (file.source_lang, file.target_lang))
    return Reading()


def fold() -> DeltaGenerator:
    """Return a folded container for the choices that few files need."""
    return st.expander("Change how it is read")


def ask_table(
    uploaded: list[UploadedFile],
    with_defaults: Callable[[FileRequest], FileRequest] = lambda request: request,
    folded: DeltaGenerator | None = None,
) -> tuple[FileRequest, Table]:
    """Return the request and its table, whatever its columns hold. Raises if it is unreadable."""
    with folded or st.container():
        request = _ask_options(uploaded)
    table = _read_table(uploaded, with_defaults(request))
    plain.warnings(table.warnings)
    return request, table


def _ask_options(uploaded: list[UploadedFile], **how: Any) -> FileRequest:
    files, key = [Upload(file.name, file.getvalue()) for file in uploaded], uploaded[0].file_id
    if any(formats.is_plain_text(*file) for file in files):
        hint = "Detected. If letters look wrong, name another, such as cp1250"
        typed = st.text_input("Encoding", placeholder=hint, key=f"encoding {key}", width=480)
        how["encoding"] = typed.strip() or None
    has_catalogue = any(file.name.lower().endswith(".po") for file in files)
    if has_catalogue or any(formats.is_bilingual(*file) for file in files):
        what = "are already translated" if has_catalogue else "the client has approved"
        label = f"Include the segments that {what}"
        how["include_approved"] = st.checkbox(label, key=f"approved {key}")
    elif len(files) == 1 and len(sheets := _sheets(key, files[0])) > 1:
        how["sheet"] = st.selectbox(
            "Sheet", sheets, None, placeholder="Choose another", key=f"sheet {key}", width=480
        )
    if not how.keys() & {"encoding", "include_approved", "sheet"}:
        plain.text("This type of file states its own encoding.", "muted")
    return FileRequest(files=files, **how)


@st.cache_data(max_entries=20, show_spinner=False)
def _sheets(file_id: str, _file: Upload) -> list[str]:
    return formats.list_sheets(*_file)


def _read_table(uploaded: list[UploadedFile], request: FileRequest) -> Table:
    table = _read_once(uploaded, request, FileRequest.table)
    plain.text(" ".join(table.notes), "muted")
    return table


def _read_once(
    uploaded: list[UploadedFile], request: FileRequest, read: Callable[[FileRequest], T]
) -> T:
    """Return `read(request)`, which the session keeps until the files or the request change."""
    key = [file.file_id for file in uploaded], request.model_dump(), request.layouts, read.__name__
    if st.session_state.get("read", (None,))[0] != key:
        with st.spinner("Reading"):
            st.session_state["read"] = key, read(request)
    found: T = st.session_state["read"][1]
    return found
