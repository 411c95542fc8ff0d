"""Picks the reader or the writer for a file."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from gpal.errors import InputError
from gpal.formats.cat.creating import WRITERS
from gpal.formats.cat.markup import root_name
from gpal.formats.cat.reading import ROOTS, read_bilingual
from gpal.formats.cat.writing import Deliverable
from gpal.formats.decoding import check_size, decode
from gpal.formats.documents.model import Document
from gpal.formats.documents.office.document import OfficeDocument
from gpal.formats.documents.segments import read_document, write_document
from gpal.formats.documents.text import posts
from gpal.formats.documents.text.html_page import HtmlDocument
from gpal.formats.documents.text.json_strings import JsonDocument
from gpal.formats.documents.text.po import PoDocument
from gpal.formats.documents.text.prose import ProseDocument
from gpal.formats.documents.text.subtitles import SubRipDocument, WebVttDocument
from gpal.formats.records import ParsedFile, Written
from gpal.formats.tables.columns import guess_columns
from gpal.formats.tables.delimited import read_delimited, write_csv, write_tsv
from gpal.formats.tables.json_lines import read_jsonl, write_jsonl
from gpal.formats.tables.lengths import Choose, check_long_rows
from gpal.formats.tables.parsing import parse_table
from gpal.formats.tables.table import Cell, LanguagePair, Table
from gpal.formats.tables.workbook.reading import read_xlsx, sheet_titles
from gpal.formats.tables.workbook.writing import write_xlsx

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".txt": "\t"}
_TABLES = (*_SEPARATORS, ".xlsx", ".jsonl", ".ndjson")
_WRITERS = {".csv": write_csv, ".tsv": write_tsv, ".xlsx": write_xlsx, ".jsonl": write_jsonl}
_DOCUMENTS: dict[str, type[Document]] = {
    **dict.fromkeys((".docx", ".docm", ".dotx", ".pptx", ".pptm", ".ppsx"), OfficeDocument),
    **dict.fromkeys((".html", ".htm", ".xhtml"), HtmlDocument),
    ".txt": ProseDocument,
    ".srt": SubRipDocument,
    ".vtt": WebVttDocument,
    **dict.fromkeys((".po", ".pot"), PoDocument),
    ".json": JsonDocument,
}

#: What `write_table` writes.
TABLE_EXTENSIONS = tuple(_WRITERS)
#: The CAT files that `read_file` reads and `write_back` writes into.
BILINGUAL_EXTENSIONS = (
    *(".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"),
    *(".tmx", ".pej", ".per"),
)
#: What `write_bilingual` writes.
NEW_BILINGUAL_EXTENSIONS = tuple(WRITERS)
#: What `read_file` reads.
READABLE_EXTENSIONS = tuple(dict.fromkeys((*_DOCUMENTS, *_TABLES, *BILINGUAL_EXTENSIONS, ".xml")))

_PACKAGES = (".mqxlz", ".sdlppx", ".sdlrpx", ".xlz", ".zip")
_AS_DOCX = "Open it in the program that made it, and save it as DOCX."
_AS_PPTX = "Open it in the program that made it, and save it as PPTX."
#: What to do with a type that gpal does not read.
_CONVERSIONS = {
    **dict.fromkeys((".doc", ".dot", ".odt", ".rtf", ".pages", ".wpd", ".gdoc"), _AS_DOCX),
    **dict.fromkeys((".ppt", ".pps", ".odp", ".key", ".gslides"), _AS_PPTX),
    **dict.fromkeys((".ods", ".numbers", ".xlsb"), "Open it, and save it as XLSX or CSV."),
    **dict.fromkeys((".xlsm", ".xltm", ".xltx"), "Open it, and save it as XLSX, without macros."),
    ".pdf": "Ask for the file that it was made from, or open it in Word and save it as DOCX.",
}

_ZIP = b"PK\x03\x04"
# The container of Office 97–2003 files, and of later ones that are encrypted.
_OLE = b"\xd0\xcf\x11\xe0"


def is_bilingual(name: str, data: bytes) -> bool:
    """Whether it is XLIFF, TMX or PET, by its root element or else by its extension."""
    return root_name(data) in ROOTS or PurePath(name).suffix.lower() in BILINGUAL_EXTENSIONS


def is_document(name: str, data: bytes) -> bool:
    """Whether it is a client's own file, whose text is taken out and written back in."""
    kind = _DOCUMENTS.get(PurePath(name).suffix.lower())
    return kind is not None and not is_bilingual(name, data) and kind.accepts(name, data)


def is_table(name: str, data: bytes) -> bool:
    """Whether it is to be read by its columns, if at all."""
    return not (is_bilingual(name, data) or is_document(name, data))


def is_plain_text(name: str, data: bytes) -> bool:
    """Whether its encoding has to be detected or named. A workbook or a CAT file states its own."""
    return not data.startswith((_ZIP, _OLE, b"%PDF")) and not is_bilingual(name, data)


def list_sheets(name: str, data: bytes) -> list[str]:
    """Return the titles of a workbook's sheets, or none for any other file."""
    is_workbook = data.startswith(_ZIP) and PurePath(name).suffix.lower() in _TABLES
    return sheet_titles(name, data) if is_workbook else []


def read_file(
    name: str,
    data: bytes,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    as_memory: bool = False,
    include_approved: bool = False,
) -> ParsedFile:
    """Return the records of a file in any supported format.

    `encoding` and `sheet` are for a table. The languages choose among its columns, or among a CAT
    file's pairs. `as_memory` takes a CAT file's finished translations, in place of its segments.
    """
    if data and not data.startswith(_ZIP) and is_bilingual(name, data):
        return read_bilingual(
            name, data, source_lang, target_lang, as_memory, include_approved, posts.post_records
        )
    languages = source_lang, target_lang
    if data and is_document(name, data):
        return read_document(_opened(name, data, languages, encoding), include_approved)
    return parse_table(read_table(name, data, encoding, guess_columns, sheet, languages))


def write_back(
    name: str,
    original: bytes,
    job: Iterable[Deliverable],
    source_lang: str | None = None,
    target_lang: str | None = None,
) -> Written:
    """Return a document or a CAT file with the job's translations written in."""
    if is_document(name, original):
        return write_document(_opened(name, original, (source_lang, target_lang)), job)
    return posts.write_back(name, original, job, (source_lang, target_lang))


def _opened(
    name: str, data: bytes, languages: LanguagePair, encoding: str | None = None
) -> Document:
    check_size(name, data)
    if data.startswith(_OLE):
        raise InputError(
            f"{name} has a password, or is in the old format of Word or PowerPoint. Open it there, "
            "and save it as DOCX or PPTX with no password."
        )
    return _DOCUMENTS[PurePath(name).suffix.lower()](name, data, languages, encoding)


def read_table(
    name: str,
    data: bytes,
    encoding: str | None = None,
    choose: Choose | None = None,
    sheet: str | None = None,
    languages: LanguagePair = (None, None),
    expected: Sequence[str] = (),
) -> Table:
    """Return the cells of a table, whether or not its headers are recognised.

    If `choose` says which columns will be the segments, one that is too long is refused early.
    The `expected` headers, such as those of texts to rate, show which row is the header.
    """
    check_size(name, data)
    extension = PurePath(name).suffix.lower()
    if extension in _CONVERSIONS:
        raise InputError(f"{name} is not a type that gpal reads. {_CONVERSIONS[extension]}")
    if data and extension not in _TABLES and is_document(name, data):
        raise InputError(f"{name} is a document, not a table with columns.")
    if extension == ".xls" or data.startswith(_OLE):
        raise InputError(
            f"{name} is an old Excel file (.xls) or has a password. "
            "Open it and save it as .xlsx or CSV, with no password."
        )
    if extension in _PACKAGES or (data.startswith(_ZIP) and extension in BILINGUAL_EXTENSIONS):
        raise InputError(f"{name} is a zipped package. Unzip it, and import the files inside.")
    if not data and extension in READABLE_EXTENSIONS:
        raise InputError(f"{name} is empty.")
    if is_bilingual(name, data):
        raise InputError(f"{name} is a CAT file, not a table with columns.")
    if extension == ".xml":
        raise InputError(f"{name} is not XLIFF, TMX or PET, the kinds of XML that gpal reads.")
    if extension not in _TABLES:
        raise InputError(f"{name} is not a type that gpal reads: {', '.join(READABLE_EXTENSIONS)}.")
    early = choose and (lambda table: choose(replace(table, languages=languages)))
    if extension == ".xlsx" or data.startswith(_ZIP):
        return replace(
            read_xlsx(name, data, sheet, languages, early, expected), languages=languages, data=data
        )
    decoded = decode(name, data, encoding)
    read = partial(read_jsonl, name)
    if extension in _SEPARATORS:
        read = partial(read_delimited, name, usual=_SEPARATORS[extension], expected=expected)
    if early:
        check_long_rows(decoded, read, early, quoted=extension in _SEPARATORS)
    kept = data if extension in _SEPARATORS else None
    return replace(read(decoded), languages=languages, data=kept)


def write_table(extension: str, headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    if extension.lower() not in _WRITERS:
        raise InputError(f"“{extension}” is not a type that gpal writes: {', '.join(_WRITERS)}.")
    return _WRITERS[extension.lower()](headers, rows)
