"""Finds the table in a grid of cells: title rows, the header, blank and ragged rows."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.packed import packed
from gpal.formats.tables.columns import names_languages, telling_fields
from gpal.formats.tables.headers import SIDES
from gpal.formats.tables.table import CellSyntax, Few, NumberedRow, Places, Table, excerpt

#: The header is looked for in this many rows.
HEAD = 50

_NOT_A_HEADER = re.compile(r"^[-+]?[\d.,:]+$|\w{4}[.?!][\"”»]?$|[。？！]|(\S+\s+){4}|.{60}")


class Grid:
    """A file's rows that are not blank. One pass measures them and checks the limits."""

    def __init__(
        self,
        name: str,
        read: Callable[[], Iterator[NumberedRow]],
        syntax: CellSyntax | None = None,
        expected: Collection[str] = (),
    ) -> None:
        self._read, self.syntax = read, syntax
        #: Each row's number in the file, and how many cells it has.
        self.numbers, self.lengths = array("I"), array("H")
        self.head = list(islice(self.rows(), HEAD))
        self.start, self.has_header = find_header(self.head, expected) if self.head else (0, False)
        #: Of the widest row of the table, without the blank cells at its end.
        self.width = 0
        self.has_line_breaks = False
        most_rows, most_cells = limits.ROWS.most + self.start + self.has_header, limits.CELLS.most
        for count, (number, cells) in enumerate(self.rows(), 1):
            if (length := len(cells)) > self.width:
                limits.COLUMNS.check(length, name)
                if count > self.start:
                    self.width = max(self.width, _used_width(cells))
            if count > most_rows or count * self.width > most_cells:
                body = count - self.start - self.has_header
                limits.ROWS.check(body, name)
                limits.CELLS.check(body * self.width, name)
            text = "".join(cells)
            self.has_line_breaks |= "\n" in text or "\r" in text
            self.numbers.append(number)
            self.lengths.append(length)

    def rows(self) -> Iterator[NumberedRow]:
        return filled(self._read())

    def misfits(self) -> int:
        """Return how many rows differ in length from the table's first."""
        lengths = self.lengths[self.start :]
        return len(lengths) - lengths.count(lengths[0]) if lengths else 0


def filled(rows: Iterable[NumberedRow]) -> Iterator[NumberedRow]:
    """Return the rows that are not blank."""
    return (row for row in rows if any(map(str.strip, row[1])))


def has_headers(cells: Iterable[str], expected: Collection[str]) -> bool:
    """Return whether some headers are expected, and a row has them all."""
    found, wanted = ({each.strip().lower() for each in some} for some in (cells, expected))
    return bool(wanted) and wanted <= found


def find_header(rows: Sequence[NumberedRow], expected: Collection[str] = ()) -> tuple[int, bool]:
    """Return the index of the table's first row, and whether that row is a header."""
    head = [cells for _, cells in rows[:HEAD]]
    if named := [index for index, cells in enumerate(head) if has_headers(cells, expected)]:
        return max(named, key=lambda index: sum(map(bool, head[index]))), True
    known = [telling_fields(cells) for cells in head]
    for index, fields in enumerate(known):
        if fields.issuperset(SIDES):
            return index, True
    # A title fills fewer cells than the rows of the table below it.
    counts = [sum(bool(cell.strip()) for cell in cells) for cells in head]
    usual = Counter(reversed(counts)).most_common(1)[0][0]
    first = next(index for index, count in enumerate(counts) if count >= min(usual, 2))
    for index in range(first, min(first + 10, len(head))):
        if len(known[index]) >= 2:
            return index, True
        # Where the next row names languages too, they are data.
        is_full = counts[index] >= usual and index + 1 < len(head)
        if is_full and names_languages(head[index]):
            if names_languages(head[index + 1]):
                break
            return index, True
    is_data = any(_NOT_A_HEADER.search(cell.strip()[:60]) for cell in head[first])
    return (0, False) if is_data and not known[first] else (first, True)


def grid_table(
    name: str,
    grid: Grid,
    *,
    delimited: bool,
    tidy: Callable[[list[str]], list[str]] | None = None,
) -> Table:
    """Return the table in a grid. `tidy` takes the file's syntax out of a row.

    If `delimited`, a row longer than the header is an error.
    """
    if not grid.head:
        raise InputError(f"{name} is empty.")
    unit = "line" if delimited else "row"
    headers = grid.head[grid.start][1] if grid.has_header else []
    first, width = grid.start + grid.has_header, grid.width
    numbers = grid.numbers[first:]
    notes, short = [], Few()
    if grid.start:
        number = grid.numbers[grid.start]
        notes.append(f"The header is on {unit} {number}; what is above it was left out.")
    if not grid.has_header:
        notes.append("There seems to be no header, so the columns are numbered.")

    if delimited and grid.has_header:
        if width > len(headers):
            body = islice(grid.rows(), first, None)
            number, cells = next(row for row in body if _used_width(row[1]) > len(headers))
            raise InputError(
                f"{name}, line {number}: {_used_width(cells)} cells, but the header has "
                f"{len(headers)}; the first extra one is {excerpt(cells[len(headers)])}. "
                "Put text that holds the separator in double quotes, or add the missing header."
            )
        for number, length in zip(numbers, grid.lengths[first:], strict=True):
            if length < width:
                short.add(f"line {number}")
    rows = (fit(cells, width) for _, cells in islice(grid.rows(), first, None))
    return Table(
        name,
        unique_headers(fit(tidy(headers) if tidy else headers, width)),
        packed(map(tidy, rows) if tidy else rows),
        Places(unit, numbers),
        notes,
        short.warning("Fewer cells than headers, the rest left empty: {}."),
        header_number=grid.numbers[grid.start] if grid.has_header else None,
        syntax=grid.syntax,
    )


def unique_headers(headers: Iterable[str]) -> list[str]:
    unique: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for position, header in enumerate(headers, 1):
        header = stem = header.strip() or f"Column {position}"
        while header in unique:
            copies[stem] += 1
            header = f"{stem} ({copies[stem] + 1})"
        unique[header] = None
    return list(unique)


def _used_width(cells: list[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def fit(cells: list[str], width: int) -> list[str]:
    return cells if len(cells) == width else cells[:width] + [""] * (width - len(cells))
