"""Rows to a workbook."""

import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import chain, zip_longest
from typing import Any

from gpal.formats import limits
from gpal.formats.decoding import storable
from gpal.formats.packed import packed
from gpal.formats.tables.grid import HEAD
from gpal.formats.tables.table import Cell
from gpal.formats.tables.workbook.page import Page, Value, lay_out
from gpal.formats.tables.workbook.sheet import SHEET_ROWS

_CELL_LENGTH = limits.Limit(32_767, "characters in an XLSX cell", "Use CSV or TSV instead.")

# ECMA-376 writes what XML cannot hold as _xHHHH_, and escapes that pattern's own underscore.
_TO_ESCAPE = re.compile("[\x01-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write_xlsx(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    return write_sheets({"Segments": (headers, rows)})


def write_sheets(
    sheets: Mapping[str, tuple[Sequence[str], Iterable[Sequence[Value]]]], cover: Page | None = None
) -> bytes:
    """A workbook with these headers and rows under each title, after any `cover`."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    # Every check comes before the workbook, which holds a temporary file until it is saved.
    checked = {
        title: packed(_checked(chain([headers], rows))) for title, (headers, rows) in sheets.items()
    }

    covering = list(_checked(row.cells for row in cover.rows)) if cover else []

    def exact(sheet: Any, value: Value) -> Any:
        if not isinstance(value, str | float | Decimal | date):
            return value
        if isinstance(value, date):
            cell = WriteOnlyCell(sheet, value)
            cell.number_format = "d mmmm yyyy"
            return cell
        # Left to openpyxl, "=…" would be a formula, "#N/A" an error, and a float 16 digits long.
        cell = WriteOnlyCell(sheet, str(value))
        cell.data_type = "s" if isinstance(value, str) else "n"
        if isinstance(value, Decimal):
            cell.number_format = f"#,##0.{'0' * -int(value.as_tuple().exponent)}".rstrip(".")
        return cell

    def styled(sheet: Any, value: Value) -> Any:
        made = exact(sheet, value)
        return WriteOnlyCell(sheet, value) if made is value else made

    book = Workbook(write_only=True)
    if cover:
        sheet = book.create_sheet(cover.title)
        lay_out(sheet, cover, [[styled(sheet, cell) for cell in row] for row in covering])
    for title, values in checked.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for number, cells in enumerate(zip_longest(*values[:HEAD]), 1):
            longest = max(map(_width, cells), default=0)
            sheet.column_dimensions[get_column_letter(number)].width = min(max(longest, 8), 60) + 2
        for row in values:
            sheet.append([exact(sheet, cell) for cell in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _width(cell: Value) -> int:
    """Return the characters that a cell needs. A date or a sum with fewer shows as ###."""
    if isinstance(cell, date):
        return len("30 September 2000")
    return len(str(cell)) if isinstance(cell, str | Decimal) else 0


def _checked(rows: Iterable[Sequence[Value]]) -> Iterator[list[Value]]:
    for number, row in enumerate(rows, 1):
        SHEET_ROWS.check(number, "The export")
        yield [writable(cell, number) for cell in row]


def writable(cell: Value, row: int) -> Value:
    """Return the value as a workbook can hold it."""
    if isinstance(cell, float) and not math.isfinite(cell):
        return str(cell)
    if not isinstance(cell, str):
        return cell
    text = _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", storable(cell))
    _CELL_LENGTH.check(len(text), f"Row {row}")
    return text
