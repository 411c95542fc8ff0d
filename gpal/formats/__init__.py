"""Files to plain records, and rows to files. Nothing here knows projects or models."""

from gpal.formats.aligned import aligned_table
from gpal.formats.columns import FIELDS, guess_columns
from gpal.formats.files import (
    READABLE_EXTENSIONS,
    TABLE_EXTENSIONS,
    read_file,
    read_table,
    write_table,
)
from gpal.formats.parsing import parse_table
from gpal.formats.records import ParsedFile, Record
from gpal.formats.table import Cell, Table

__all__ = [
    "FIELDS",
    "READABLE_EXTENSIONS",
    "TABLE_EXTENSIONS",
    "Cell",
    "ParsedFile",
    "Record",
    "Table",
    "aligned_table",
    "guess_columns",
    "parse_table",
    "read_file",
    "read_table",
    "write_table",
]
