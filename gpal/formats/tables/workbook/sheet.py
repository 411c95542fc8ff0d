"""A worksheet's cells, as the spreadsheet shows them."""

import math
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from gpal.formats import limits
from gpal.formats.tables.grid import HEAD
from gpal.formats.tables.table import Few, Number, NumberedRow
from gpal.formats.tables.workbook.number_formats import general
from gpal.formats.tables.workbook.package import Package

SHEET_ROWS = limits.Limit(1_048_576, "rows in a sheet", "Use CSV or TSV instead.")

_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")


class Sheet:
    """Reads a sheet once. What it notes on the way is complete when `rows` ends."""

    def __init__(self, package: Package, title: str) -> None:
        self._package, self._part = package, package.sheets[title]
        self.errors, self.uncalculated, self.hidden_rows = Few(), Few(), Few()
        #: Columns count from 0.
        self.hidden_columns: list[range] = []
        #: For cells merged over several rows: the first row, the last, and the first column.
        self.merged: list[tuple[int, int, int]] = []

    def rows(self) -> Iterator[NumberedRow]:
        """Yield the rows that are not blank."""
        from openpyxl.utils import range_boundaries

        # The public reader does not tell of merged cells, hidden rows or missing results.
        from openpyxl.worksheet._reader import COL_TAG, ROW_TAG, WorkSheetParser

        parser = WorkSheetParser(None, self._package.strings, data_only=True)
        name, seen, count, width = self._package.name, 0, 0, 0
        for element in self._package.children(self._part, "*/*"):
            if element.tag == ROW_TAG:
                number, parsed = parser.parse_row(element)
                parser.row_dimensions.clear()
                SHEET_ROWS.check(max(number, seen := seen + 1), name)
                cells = self._cells(parsed, element)
                if any(map(str.strip, cells)):
                    count, width = count + 1, max(width, len(cells))
                    limits.CELLS.check((count - HEAD) * width, name)
                    if _is_hidden(element, "ht"):
                        self.hidden_rows.add(str(number))
                    yield max(1, number), cells
            elif element.tag == COL_TAG and _is_hidden(element, "width"):
                first, last = (int(element.attrib[end]) for end in ("min", "max"))
                self.hidden_columns.append(range(first - 1, last))
            elif element.tag.endswith("}mergeCell"):
                column, first, _, last = range_boundaries(element.attrib["ref"])
                if last > first:
                    self.merged.append((first, last, column - 1))

    def _cells(self, parsed: list[dict[str, Any]], row: Element) -> list[str]:
        cells: list[str] = []
        for cell, element in zip(parsed, row, strict=True):
            if text := self._shown(cell, element):
                limits.COLUMNS.check(cell["column"], self._package.name)
                cells += [""] * (cell["column"] - len(cells))
                cells[cell["column"] - 1] = text
        return cells

    def _shown(self, cell: dict[str, Any], element: Element) -> str:
        kind, value = cell["data_type"], cell["value"]
        # Libraries that cannot calculate store no result, or 0 and a request to calculate.
        is_blank = value is None or (value == 0 and self._package.is_stale)
        if kind == "n" and is_blank and element.find("{*}f") is not None:
            self.uncalculated.add(_address(cell))
            return ""
        if value is None:
            return ""
        form = self._package.formats.get(cell["style_id"])
        if kind == "e":
            self.errors.add(f"{_address(cell)} ({value[:20]})")
            return ""
        if kind == "b":
            return "TRUE" if value else "FALSE"
        if kind == "d" and form:
            from openpyxl.utils.datetime import to_excel

            return form.number(to_excel(value, self._package.epoch))
        if kind != "n":
            text = _unescaped(value.decode() if isinstance(value, bytes) else str(value))
            return form.text(text) if form and text else text
        if (isinstance(value, int) and not form) or not math.isfinite(value):
            return str(value)
        return form.number(float(value)) if form else Number(general(value), value)


def _unescaped(text: str) -> str:
    """Return the text with each _xHHHH_ as its character. A pair of them may be one character."""
    if "_x" not in text:
        return text
    text = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _address(cell: dict[str, Any]) -> str:
    from openpyxl.utils import get_column_letter

    return f"{get_column_letter(cell['column'])}{cell['row']}"


def _is_hidden(element: Element, size: str) -> bool:
    return element.get("hidden") in ("1", "true") or element.get(size) == "0"
