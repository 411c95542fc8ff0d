"""Translations into the table that their segments came from, with nothing else changed."""

from collections.abc import Mapping

from gpal.formats.decoding import storable
from gpal.formats.filling.delimited import DelimitedFiller
from gpal.formats.filling.workbook import fill_in_sheet
from gpal.formats.records import Written
from gpal.formats.tables.columns import target_header
from gpal.formats.tables.table import Table


def fill_in(table: Table, columns: Mapping[str, str], texts: Mapping[str, str]) -> Written:
    """Return the table's file with these texts, by their rows' places, in its target column."""
    assert table.data, "only a table that was kept can be filled in"
    source, header = table.headers.index(columns["source"]), target_header(table, columns)
    target = table.headers.index(header) if header else len(table.headers)
    cells = {}
    if not header and table.header_number:
        cells[table.header_number] = "Target" if columns["source"][0].isupper() else "target"
    for place, row in zip(table.places, table.rows, strict=True):
        number = int(place.rpartition(" ")[2])
        if place in texts and not (header and texts[place] == row[target]):
            cells[number] = storable(texts[place])
        elif not header:
            cells[number] = ""
    if not (texts and cells):
        return Written(table.data)
    if table.sheet is not None:
        return fill_in_sheet(table, source, target, cells)
    return DelimitedFiller(table, target).written(cells)
