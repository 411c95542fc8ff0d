"""Splits delimited text into cells, deciding whether its quotation marks are syntax or text.

Spreadsheets and CSV libraries quote cells. Translation tools mostly write TSV with no quoting,
where a sentence may well open with a quotation mark. The whole file decides which it is.
"""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import islice

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.tables.grid import HEAD, Grid, filled, find_header
from gpal.formats.tables.table import CellSyntax, NumberedRow

#: Gives the lines of a file, with their ends, from the start at each call.
Lines = Callable[[], Iterable[str]]

_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_NUMBER = re.compile(r"[-+\d.,:eE]*")


class BadQuotingError(InputError):
    """The text is not valid as quoted cells."""


def plain_rows(lines: Lines, separator: str) -> Iterator[NumberedRow]:
    for number, line in enumerate(lines(), 1):
        # Splitting stops past the limit on columns, which is then refused.
        yield number, line.rstrip("\r\n").split(separator, limits.COLUMNS.most)


def quoted_rows(
    name: str, lines: Lines, separator: str, *, padded: bool = False
) -> Iterator[NumberedRow]:
    def checked(line: str) -> str:
        # Refuse before the csv module splits such a line; the factor allows for quoted separators.
        limits.COLUMNS.check((line.count(separator) - limits.COLUMNS.most) // 10, name)
        return line

    short = 10 * limits.COLUMNS.most
    reader = csv.reader(
        (line if len(line) < short else checked(line) for line in lines()),
        delimiter=separator,
        strict=True,
        skipinitialspace=padded,
    )
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise BadQuotingError(
            f"{name}, line {number}: a cell opens with a quotation mark and is not closed by one, "
            'or is far too long. Put the whole cell in quotes and double those inside it ("").'
        ) from None


def split_rows(
    name: str, lines: Lines, separator: str, *, has_marks: bool, expected: Collection[str] = ()
) -> Grid:
    """Return the rows. Without `has_marks`, the file is known to hold no quotation mark."""
    as_text, grid = partial(plain_rows, lines, separator), partial(Grid, name, expected=expected)
    head = list(islice(filled(as_text()), HEAD))
    if not head:
        return grid(as_text)
    start, has_header = find_header(head, expected)
    header = head[start][1]
    declared = has_header and any(_QUOTED.fullmatch(cell) for cell in header)
    # "source, mt" or "source | mt": typed by hand, with spaces that belong to the separator.
    padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    as_syntax = partial(quoted_rows, name, lines, separator, padded=padded)
    if padded:
        aligned = header[0].endswith(" ")
        as_text = partial(_unpadded, as_text, str.strip if aligned else str.lstrip)
        as_syntax = partial(_unpadded, as_syntax, str.rstrip) if aligned else as_syntax
    quoting, no_quoting = (CellSyntax(separator, quoted, padded) for quoted in (True, False))
    if not has_marks:
        return grid(as_text, quoting)
    try:
        quoted = grid(as_syntax, quoting)
    except BadQuotingError:
        opening, escaped = _count_marks(lines, separator)
        if declared or 2 * escaped > opening:
            raise
        plain = grid(as_text, no_quoting)
        if separator != "\t" and plain.misfits():
            raise
        return plain
    if declared or not quoted.head:
        return quoted

    swallowing = _first_swallowing(quoted, separator) if quoted.has_line_breaks else None
    if separator != "\t" and not swallowing:
        return quoted
    opening, escaped = _count_marks(lines, separator)
    if not opening:
        return quoted
    plain = grid(as_text, no_quoting)
    if separator == "\t":
        return plain if _marks_are_text(plain, quoted, bool(swallowing), bool(escaped)) else quoted
    if not plain.misfits():
        raise InputError(
            f"{name}, line {swallowing}: a quotation mark opens here and closes on a later "
            "line, so these lines could be one row or several. Save the file as XLSX, or put "
            "the headers in double quotes to say that it is one."
        )
    return quoted


def _unpadded(
    read: Callable[[], Iterator[NumberedRow]], strip: Callable[[str, str], str]
) -> Iterator[NumberedRow]:
    return ((number, [strip(cell, " ") for cell in cells]) for number, cells in read())


def _count_marks(lines: Lines, separator: str) -> tuple[int, int]:
    """Return how many cells open with a mark, and how many of those double the marks inside."""
    opening = escaped = 0
    for _, cells in plain_rows(lambda: (line for line in lines() if '"' in line), separator):
        for cell in cells:
            if cell.startswith('"'):
                opening += 1
                escaped += '""' in cell and bool(_QUOTED.fullmatch(cell))
    return opening, escaped


def _first_swallowing(quoted: Grid, separator: str) -> int | None:
    """Return the line of the first cell that would be rows, or their ends, if marks were text."""
    for number, cells in quoted.rows():
        if any(separator in cell and ("\n" in cell or "\r" in cell) for cell in cells):
            return number
    return None


def _marks_are_text(plain: Grid, quoted: Grid, swallowing: bool, escaped: bool) -> bool:
    """Whether quotation marks are text, in a TSV file that can be read either way."""
    if swallowing and not escaped:
        return True
    if (as_text := plain.misfits()) != (as_syntax := quoted.misfits()):
        return as_text < as_syntax
    if swallowing or escaped or len(plain.numbers) != len(quoted.numbers):
        return swallowing

    # Left are cells like "Hello.", quoted without need. Writers do that by rule: to all text
    # or, like Excel, to text with commas. People do it now and then.
    def texts() -> Iterator[str]:
        body = islice(plain.rows(), plain.start + plain.has_header, None)
        return (cell for _, row in body for cell in row if not _NUMBER.fullmatch(cell))

    return not any(
        all(cell.startswith('"') == (trigger in cell) for cell in texts()) for trigger in ("", ",")
    )
