"""Texts into one column of a workbook, spliced into its XML: openpyxl loses content on saving."""

import re
from collections.abc import Iterator, Mapping
from io import BytesIO
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZipFile

from gpal.formats.cat.markup import Patch, XmlFile
from gpal.formats.cat.stream import Node
from gpal.formats.records import Written
from gpal.formats.tables.table import Few, Table
from gpal.formats.tables.workbook.package import Package
from gpal.formats.tables.workbook.reading import damage_refused
from gpal.formats.tables.workbook.writing import writable

_CALCULATION_ORDER = re.compile(rb"<[^<>]*calcChain\.xml[^<>]*/>")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>]")


def fill_in_sheet(table: Table, source: int, target: int, cells: Mapping[int, str]) -> Written:
    """Return the workbook with these texts, by their row's number. Columns count from 0."""
    assert table.data and table.sheet is not None, "the table is a sheet"
    out = BytesIO()
    with (
        damage_refused(table.name),
        ZipFile(BytesIO(table.data)) as old,
        ZipFile(out, "w") as new,
    ):
        package = Package(table.name, table.data)
        part = package.sheets[table.sheet]
        sheet = XmlFile(table.name, old.read(part))
        filler = _SheetFiller(sheet, source + 1, target + 1, target == len(table.headers), cells)
        changed = {part: sheet.patched(filler.patches())}
        # A formula on any sheet may depend on the new texts, if only through a name or a table.
        if any(_FORMULA.search(old.read(each)) for each in package.sheets.values()):
            main = XmlFile(table.name, old.read(package.main_part))
            for node in main.units("calcPr"):
                changes = main.set_attributes(node, {"fullCalcOnLoad": "1"})
                changed[package.main_part] = main.patched(changes)
        for member in old.infolist():
            data = changed.get(member.filename) or old.read(member)
            # Excel repairs a workbook whose order of calculation lists a cell with no formula.
            if filler.has_replaced_formula:
                if member.filename.endswith("calcChain.xml"):
                    continue
                if member.filename.endswith((".rels", "[Content_Types].xml")):
                    data = _CALCULATION_ORDER.sub(b"", data)
            new.writestr(member, data)
    hidden = filler.hidden.warning("translations are hidden by merged cells: {}. Unmerge them.")
    return Written(out.getvalue(), [f"In {table.name}, {each}" for each in hidden])


class _SheetFiller:
    """Makes a sheet's patches, and notes what they mean for the workbook. Columns count from 1."""

    def __init__(
        self, sheet: XmlFile, source: int, target: int, is_added: bool, cells: Mapping[int, str]
    ) -> None:
        from openpyxl.utils import get_column_letter

        self._sheet, self._cells, self._is_added = sheet, cells, is_added
        self._source, self._target, self._letter = source, target, get_column_letter(target)
        self._column_style = ""
        #: By their index, the text and the cell of shared formulas whose first cell was replaced.
        self._orphaned: dict[str, tuple[str, str]] = {}
        self.has_replaced_formula = False
        self.hidden = Few()

    def patches(self) -> Iterator[Patch]:
        number = 0
        for node in self._sheet.units("dimension", "cols", "row", "mergeCell"):
            if node.broken:
                raise ValueError(node.broken.unit)
            if node.name == "row":
                number = int(float(node.get("r") or number + 1))
                yield from sorted(self._row(node, number), key=lambda patch: patch[:2])
            elif node.name == "cols":
                yield from self._columns(node.children("col"))
            else:
                yield from self._range(node)

    def _range(self, node: Node) -> Iterator[Patch]:
        """Widen the sheet's stated size, or note the texts that a merged cell hides."""
        from openpyxl.utils import range_boundaries

        left, top, right, bottom = range_boundaries(node.get("ref"))
        if node.name == "dimension":
            if right and right < self._target:
                ref = f"{node.get('ref').partition(':')[0]}:{self._letter}{bottom}"
                yield from self._sheet.set_attributes(node, {"ref": ref})
        elif left <= self._target <= right:
            shown = self._cells.get(top) if left == self._target else None
            for number in range(top, bottom + 1):
                if self._cells.get(number) not in (None, "", shown):
                    self.hidden.add(f"{self._letter}{number}")

    def _columns(self, columns: list[Node]) -> Iterator[Patch]:
        """Note the target column's style. Make one that is added as wide as the source's."""
        spans = {each: range(int(each.get("min")), int(each.get("max")) + 1) for each in columns}
        for column, span in spans.items():
            if self._target in span:
                self._column_style = column.get("style")
            is_last = max(each.stop for each in spans.values()) <= self._target
            if self._source in span and self._is_added and is_last and column.get("width"):
                yield self._sheet.insert_after(
                    columns[-1],
                    f'<{column.tag} min="{self._target}" max="{self._target}" '
                    f'width={quoteattr(column.get("width"))} customWidth="1"/>',
                )

    def _row(self, row: Node, number: int) -> Iterator[Patch]:
        from openpyxl.utils import column_index_from_string

        cells, column = dict[int, Node](), 0
        for cell in row.children("c"):
            letters = cell.get("r").rstrip("0123456789")
            cells[column := column_index_from_string(letters) if letters else column + 1] = cell
        text, old = self._cells.get(number), cells.get(self._target)
        if text is not None and (text or not self._is_added):
            yield from self._replaced(row, number, cells, text)
        else:
            old = None
        for cell in cells.values():
            if formula := cell.child("f"):
                yield from self._formula(formula, cell.get("r"), is_replaced=cell is old)

    def _replaced(
        self, row: Node, number: int, cells: Mapping[int, Node], text: str
    ) -> Iterator[Patch]:
        sheet, prefix = self._sheet, row.tag.removesuffix("row")
        like = cells.get(self._source if self._is_added else self._target)
        row_style = row.get("s") if row.get("customFormat") in ("1", "true") else ""
        style = like.get("s") if like else row_style or self._column_style
        xml = (
            f'<{prefix}c r="{self._letter}{number}"{f" s={quoteattr(style)}" * bool(style)} '
            f't="inlineStr"><{prefix}is><{prefix}t xml:space="preserve">'
            f"{escape(str(writable(text, number)))}</{prefix}t></{prefix}is></{prefix}c>"
        )
        if old := cells.get(self._target):
            yield old.start, sheet.insert_after(old, "")[0], xml
            return
        yield from sheet.set_attributes(row, {"spans": None})
        if later := [cell for column, cell in cells.items() if column > self._target]:
            yield later[0].start, later[0].start, xml
        else:
            yield (
                sheet.insert_after(cells[max(cells)], xml) if cells else sheet.set_content(row, xml)
            )

    def _formula(self, formula: Node, address: str, *, is_replaced: bool) -> Iterator[Patch]:
        """Note a formula. One that shared the text of a replaced cell's gets a text of its own."""
        from openpyxl.formula.translate import Translator

        text, index = formula.text(), formula.get("si")
        if is_replaced:
            self.has_replaced_formula = True
            if index and text:
                self._orphaned[index] = f"={text}", address
        elif index in self._orphaned and not text:
            own = escape(Translator(*self._orphaned[index]).translate_formula(address)[1:])
            end = self._sheet.insert_after(formula, "")[0]
            yield formula.start, end, f"<{formula.tag}>{own}</{formula.tag}>"
