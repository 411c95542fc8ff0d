"""Refusing a segment that is too long, without first reading all of a large table."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.decoding import Decoded
from gpal.formats.tables.choice import checked_columns
from gpal.formats.tables.engine_headers import engine_columns
from gpal.formats.tables.grid import Grid, grid_table
from gpal.formats.tables.rows import Rows
from gpal.formats.tables.table import NumberedRow, Table

#: Returns each field's header, as the table will be parsed.
Choose = Callable[[Table], Mapping[str, str]]

_LONGEST = limits.SEGMENT_LENGTH.most
#: Enough rows to find the header and judge the columns.
_START = 250
#: After this many long rows that are within the limit, the full reading is left to check.
_TRIES = 5
#: The most bytes of long rows that are read ahead. The full reading checks any others.
_MOST_BYTES = 5 * limits.MEGABYTE


def text_headers(headers: Mapping[str, str]) -> list[str]:
    """Return the headers of the columns that hold a segment's texts."""
    fields = ("source", "mt", "post_edit", "translator_post_edit", "main_mt")
    return [*filter(None, map(headers.get, fields)), *engine_columns(headers).values()]


def check_lengths(rows: Rows, table: Table, headers: Mapping[str, str]) -> None:
    for header in text_headers(headers):
        if max(map(len, rows.raw(header)), default=0) > limits.SEGMENT_LENGTH.most:
            for text, place in zip(rows.texts(header), rows.places, strict=True):
                limits.SEGMENT_LENGTH.check(len(text), f"{table.name}, {place}")


def checked_rows(name: str, rows: Iterable[NumberedRow], choose: Choose) -> Iterator[NumberedRow]:
    """Yield a sheet's rows, and raise at one with too long a segment."""
    rest = iter(rows)
    start, tries = list(islice(rest, _START)), _TRIES

    def check(some: list[NumberedRow]) -> None:
        _check(lambda: grid_table(name, Grid(name, lambda: iter(some)), delimited=False), choose)

    if any(map(_is_long, start)):
        check(start)
    yield from start
    for row in rest:
        if tries and _is_long(row):
            tries -= 1
            check([*start, row])
        yield row


def check_long_rows(
    decoded: Decoded, read: Callable[[Decoded], Table], choose: Choose, *, quoted: bool
) -> None:
    """Raise if a row has too long a segment, having read only the file's start and its long rows.

    The lines between them are left blank, so that the others keep their numbers. In a `quoted`
    format, a row may have several lines.
    """
    if decoded.data.count(b"\n") <= _START:
        return
    data, parts, lines, room = decoded.data, [], 0, _MOST_BYTES
    for start, end in _runs_of_rows(data, quoted):
        is_long = _LONGEST < end - start <= room
        room -= (end - start) * is_long
        count = data.count(b"\n", start, end)
        if lines < _START and end - start > _LONGEST and not is_long:
            return
        parts.append(data[start:end] if is_long or lines < _START else b"\n" * count)
        lines += count
    if room < _MOST_BYTES:
        _check(lambda: read(replace(decoded, data=b"".join(parts))), choose)


def _runs_of_rows(data: bytes, quoted: bool) -> Iterator[tuple[int, int]]:
    """Yield the bounds of short runs of whole rows, so that a long run points to a long row."""

    def line_end(at: int) -> int:
        return data.find(b"\n", at) + 1 or len(data)

    start = 0
    while start < len(data):
        end = line_end(start + _LONGEST // 10)
        marks = data.count(b'"', start, end) if quoted else 0
        while marks % 2 and (mark := data.find(b'"', end)) >= 0:
            end = line_end(mark)
            marks += data.count(b'"', mark, end)
        yield start, end
        start = end


def _is_long(row: NumberedRow) -> bool:
    return max(map(len, row[1]), default=0) > _LONGEST


def _check(read: Callable[[], Table], choose: Choose) -> None:
    try:
        table = read()
        columns = checked_columns(table, choose(table))
    except InputError:  # any other fault is for the full reading to name
        return
    check_lengths(Rows.having(table, [columns["source"]]), table, columns)
