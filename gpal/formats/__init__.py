"""Files to plain records, and rows to files. Nothing here knows projects or models."""

from gpal.formats.cat.creating import write_bilingual
from gpal.formats.cat.writing import Deliverable
from gpal.formats.files import (
    BILINGUAL_EXTENSIONS,
    NEW_BILINGUAL_EXTENSIONS,
    READABLE_EXTENSIONS,
    TABLE_EXTENSIONS,
    is_bilingual,
    is_document,
    is_plain_text,
    is_table,
    list_sheets,
    read_file,
    read_table,
    write_back,
    write_table,
)
from gpal.formats.filling import fill_in
from gpal.formats.records import LabelRecord, MtRecord, ParsedFile, Record, Written
from gpal.formats.tables.aligned import aligned_table
from gpal.formats.tables.columns import guess_columns
from gpal.formats.tables.headers import FIELDS
from gpal.formats.tables.parsing import parse_table
from gpal.formats.tables.ratings import parse_ratings
from gpal.formats.tables.table import Cell, Table

__all__ = [
    "BILINGUAL_EXTENSIONS",
    "FIELDS",
    "NEW_BILINGUAL_EXTENSIONS",
    "READABLE_EXTENSIONS",
    "TABLE_EXTENSIONS",
    "Cell",
    "Deliverable",
    "LabelRecord",
    "MtRecord",
    "ParsedFile",
    "Record",
    "Table",
    "Written",
    "aligned_table",
    "fill_in",
    "guess_columns",
    "is_bilingual",
    "is_document",
    "is_plain_text",
    "is_table",
    "list_sheets",
    "parse_ratings",
    "parse_table",
    "read_file",
    "read_table",
    "write_back",
    "write_bilingual",
    "write_table",
]
