"""A sheet that is laid out for reading, and prints on one page."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from math import ceil
from typing import Any, Literal, NamedTuple

from gpal.formats.tables.table import Cell

#: A `Decimal` is shown with its own decimal places.
Value = Cell | Decimal | date
RowStyle = Literal["title", "fact", "header", "item", "subtotal", "total", "note"]
#: In these rows, the last cell runs on to the right edge, and wraps.
RUNNING_ON = "title", "fact", "note"

_LINE_HEIGHT = 16  # points


class PageRow(NamedTuple):
    style: RowStyle
    cells: Sequence[Value]


@dataclass(frozen=True)
class Page:
    title: str
    widths: Sequence[int]  # of the columns, in characters
    rows: Sequence[PageRow]


def lay_out(sheet: Any, page: Page, rows: Sequence[Sequence[Any]]) -> None:
    """Fill a write-only sheet with `rows`, which are the page's as openpyxl's cells."""
    from openpyxl.styles import Alignment, Border, Font, Side
    from openpyxl.utils import get_column_letter

    sheet.sheet_view.showGridLines = False
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    sheet.page_setup.fitToWidth = sheet.page_setup.fitToHeight = 1
    for column, width in enumerate(page.widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    line, edge = Side("thin"), get_column_letter(len(page.widths))
    borders = {
        "header": Border(bottom=line),
        **dict.fromkeys(("subtotal", "total"), Border(top=line)),
    }
    for number, ((style, _), cells) in enumerate(zip(page.rows, rows, strict=True), 1):
        runs_on, lines = style in RUNNING_ON, 2 if style == "title" else 1
        for column, cell in enumerate(cells):
            bold = style in ("title", "header", "total") or (style == "fact" and not column)
            cell.font = Font("Calibri", 20 if style == "title" else 11, bold)
            side = "right" if column and not runs_on else "left"
            cell.alignment = Alignment(side, "top" if runs_on else "center", wrap_text=runs_on)
            cell.border = borders.get(style, Border())
        if runs_on and cells:
            sheet.merged_cells.add(f"{get_column_letter(len(cells))}{number}:{edge}{number}")
            # Spreadsheets do not fit a row's height to a merged cell.
            room = sum(page.widths[len(cells) - 1 :])
            lines *= sum(ceil(len(part) / room) or 1 for part in str(cells[-1].value).split("\n"))
        sheet.row_dimensions[number].height = lines * _LINE_HEIGHT + 4
        sheet.append(cells)
