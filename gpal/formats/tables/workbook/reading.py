"""A workbook to a table, with warnings of what a person looking at it might miss."""

import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from zipfile import BadZipFile

from gpal.errors import InputError
from gpal.formats.packed import packed
from gpal.formats.tables.columns import guess_columns, telling_fields
from gpal.formats.tables.grid import HEAD, Grid, find_header, grid_table, has_headers
from gpal.formats.tables.headers import SIDES
from gpal.formats.tables.lengths import Choose, checked_rows
from gpal.formats.tables.table import LanguagePair, NumberedRow, Table, excerpt, first_few
from gpal.formats.tables.workbook.package import Package
from gpal.formats.tables.workbook.sheet import Sheet
from gpal.names import name_key

# What zipfile and the XML parser raise, and what openpyxl does at a missing or malformed part.
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError),
    *(LookupError, ValueError, OverflowError, TypeError, AttributeError),
)


def sheet_titles(name: str, data: bytes) -> list[str]:
    with damage_refused(name):
        return list(Package(name, data).sheets)


def read_xlsx(
    name: str,
    data: bytes,
    title: str | None,
    languages: LanguagePair,
    choose: Choose | None,
    expected: Collection[str] = (),
) -> Table:
    """Return the sheet with this title or, with none, the one that looks most like a job."""
    with damage_refused(name):
        package = Package(name, data)
        title, others = (
            (_named(package, title), []) if title else _likeliest(package, languages, expected)
        )
        sheet = Sheet(package, title)
        rows = packed(checked_rows(name, sheet.rows(), choose) if choose else sheet.rows())
    if not rows:
        raise InputError(f"{name}, sheet {excerpt(title)}, is empty.")
    merged = sorted(sheet.merged)
    if merged:
        # A header merged over two rows is still one header.
        start, has_header = find_header(rows[:HEAD], expected)
        merged = [each for each in merged if each[0] >= rows[start][0] + has_header]
    grid = Grid(name, partial(_unmerged, rows, merged), expected=expected)
    table = grid_table(name, grid, delimited=False)
    warnings = _cell_warnings(sheet, table, {column for _, _, column in merged})
    if title in package.hidden:
        warnings.append(f"The sheet that was read, {excerpt(title)}, is hidden.")
    if others:
        titles = [excerpt(each) + " (hidden)" * (each in package.hidden) for each in others]
        warnings.append(
            f"Only the sheet {excerpt(title)} was read. To import {first_few(titles)}, "
            "choose the sheet."
        )
    notes = [f"Sheet {excerpt(title)}.", *table.notes]
    return replace(table, notes=notes, warnings=warnings, sheet=title)


@contextmanager
def damage_refused(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"{name} is damaged or is not an ordinary XLSX workbook. "
            "Open it and save it again as an Excel Workbook (.xlsx)."
        ) from error


def _named(package: Package, title: str) -> str:
    """Return the sheet's title as the workbook spells it."""
    spellings = {name_key(each): each for each in package.sheets}
    if found := title if title in package.sheets else spellings.get(name_key(title)):
        return found
    titles = first_few(list(map(excerpt, package.sheets)))
    raise InputError(f"{package.name} has no sheet {excerpt(title)}. Its sheets are {titles}.")


def _likeliest(
    package: Package, languages: LanguagePair, expected: Collection[str]
) -> tuple[str, list[str]]:
    """Return the title of the sheet to read, and those of the others that hold anything."""
    merits = {}
    for title in package.sheets:
        if head := list(islice(Sheet(package, title).rows(), HEAD)):
            table = grid_table(title, Grid(title, head.__iter__), delimited=False)
            fields = guess_columns(replace(table, languages=languages))
            is_named = telling_fields(table.headers) >= set(SIDES)
            # Of sheets with “source” and “mt” the first is read, and of others the longest.
            merits[title] = (
                any(has_headers(cells, expected) for _, cells in head),
                *(is_named, "source" in fields, "mt" in fields),
                *(title not in package.hidden, 0 if is_named else len(head)),
            )
    chosen = max(merits or package.sheets, key=lambda title: merits.get(title, ()))
    return chosen, [title for title in merits if title != chosen]


def _unmerged(
    rows: Sequence[NumberedRow], merged: list[tuple[int, int, int]]
) -> Iterator[NumberedRow]:
    """Yield the rows, with each merged cell's text in all its rows. `merged` is sorted.

    It is not spread across columns, where a heading would become both a source and an MT.
    """
    upcoming = 0
    reaching: dict[int, tuple[int, str]] = {}  # by column: the last row, and the text
    for number, cells in rows:
        while upcoming < len(merged) and merged[upcoming][0] <= number:
            first, last, column = merged[upcoming]
            upcoming += 1
            if first == number and column < len(cells):
                reaching[column] = last, cells[column]
        if reaching := {column: each for column, each in reaching.items() if each[0] >= number}:
            cells = cells + [""] * (max(reaching) + 1 - len(cells))
            for column, (_, text) in reaching.items():
                cells[column] = text
        yield number, cells


def _cell_warnings(sheet: Sheet, table: Table, merged_columns: set[int]) -> list[str]:
    warnings = [
        *sheet.uncalculated.warning(
            "Formulas with no stored result were read as empty cells: {}. "
            "Open and save the workbook to calculate them, or store them as text."
        ),
        *sheet.errors.warning("Cells that show an error were read as empty: {}."),
        *sheet.hidden_rows.warning(
            "Hidden rows were read like the others: row {}. Delete them to leave them out."
        ),
    ]
    hidden = [
        excerpt(header)
        for column, header in enumerate(table.headers)
        if any(column in span for span in sheet.hidden_columns)
    ]
    if hidden:
        warnings.append(f"Hidden columns were treated like the others: {first_few(hidden)}.")
    time = guess_columns(table).get("seconds") if merged_columns else None
    if time and table.headers.index(time) in merged_columns:
        warnings.append(f"Under “{time}”, a merged cell gives its whole time to each of its rows.")
    return warnings
