"""A workbook's list of sheets, its shared strings and its number formats."""

import io
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser
from zipfile import ZipFile

from gpal.formats import limits
from gpal.formats.packed import Spool
from gpal.formats.tables.workbook.number_formats import NumberFormat, built_in

#: Of a row, a string, or a part that is read whole.
_HELD = limits.Limit(20, "MB of XML in one piece", "Save the sheet as CSV.")
_FEED = 65_536  # bytes


class Package:
    """An XLSX file, opened with openpyxl.

    `load_workbook` would hold all its strings in memory, and refuse it over an odd font or filter.
    """

    def __init__(self, name: str, data: bytes) -> None:
        from openpyxl.reader.excel import ExcelReader

        self.name = name
        self._reader = reader = ExcelReader(io.BytesIO(data), keep_links=False)
        self._archive = reader.archive = _Archive(name, data)
        # zipfile never unpacks more than a member declares.
        size = sum(member.file_size for member in self._archive.infolist())
        limits.UNPACKED_SIZE.check(size / limits.MEGABYTE, name)
        reader.read_manifest()
        reader.read_workbook()
        found = [each for each in reader.parser.find_sheets() if each[1].Type.endswith("worksheet")]
        #: By its title, each sheet's part.
        self.sheets: dict[str, str] = {sheet.name: relation.target for sheet, relation in found}
        self.hidden = {sheet.name for sheet, _ in found if sheet.state != "visible"}
        self.main_part: str = reader.parser.workbook_part_name
        self.epoch = reader.wb.epoch
        #: Whether the stored results of formulas are stale. openpyxl takes that as the default.
        self.is_stale = b'fullCalcOnLoad="1"' in self._archive.read(self.main_part)

    def children(self, part: str, parents: str) -> Iterator[Element]:
        """Yield the children of the elements at a path, and hold only a few at a time."""
        builder, held = _Builder(), 0
        document = builder.start("document", {})
        parser = XMLParser(target=builder)
        with self._archive.open(part) as file:
            while piece := file.read(_FEED):
                parser.feed(piece)
                held += len(piece)
                for parent in document.findall(parents):
                    if len(parent) > 1:  # the last may be unfinished
                        yield from parent[:-1]
                        parent[:-1], held = [], 0
                _HELD.check(held / limits.MEGABYTE, self.name)
        parser.close()
        yield from document.findall(f"{parents}/*")

    @cached_property
    def strings(self) -> Spool:
        """The shared strings, in UTF-8."""
        from openpyxl.cell.text import Text
        from openpyxl.xml.constants import SHARED_STRINGS

        strings, part = Spool(), self._reader.package.find(SHARED_STRINGS)
        for element in self.children(part.PartName[1:], "*") if part else ():
            strings.extend([Text.from_tree(element).content.encode()])
            limits.CELLS.check(len(strings), self.name)
        return strings

    @cached_property
    def formats(self) -> dict[int, NumberFormat]:
        """By a cell's style, its number format. General is left out."""
        if (part := "xl/styles.xml") not in self._archive.namelist():
            return {}
        own = {
            each.get("numFmtId"): each.get("formatCode")
            for each in self.children(part, "*/{*}numFmts")
        }
        used = (each.get("numFmtId", "0") for each in self.children(part, "*/{*}cellXfs"))
        codes = [own.get(number) or built_in(int(number)) for number in used]
        formats = {
            code: NumberFormat(code, from_1904=self.epoch.year == 1904)
            for code in set(codes)
            if code.lower() not in ("general", "@")
        }
        return {style: formats[code] for style, code in enumerate(codes) if code in formats}


class _Archive(ZipFile):
    def __init__(self, name: str, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        self._name = name

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        _HELD.check(self.getinfo(name).file_size / limits.MEGABYTE, self._name)
        return super().read(name, pwd)


class _Builder(TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise ValueError("No spreadsheet declares XML entities.")
