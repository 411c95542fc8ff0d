"""The usable rows of a table, read a block and a column at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import Any, Generic, Self, TypeVar

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.decoding import storable
from gpal.formats.tables.headers import time_unit
from gpal.formats.tables.table import Number, Table, excerpt, first_few
from gpal.formats.tables.values import NumberColumn

T = TypeVar("T")

_BLOCK = 256  # rows


class Rows:
    """Of a run of a table's rows, those that have text under each of the `required` headers."""

    def __init__(
        self, table: Table, required: Sequence[str], rows: Sequence[list[str]], start: int = 0
    ) -> None:
        self._table = table
        # A header repeats where files were joined.
        kept = [number for number, row in enumerate(rows) if row != table.headers]
        for column in map(table.headers.index, required):
            kept = [n for n in kept if (cell := rows[n][column].strip()) and _has_text(cell)]
        #: Positions among the table's rows.
        self.kept = [start + number for number in kept]
        self.skipped = sorted(set(range(start, start + len(rows))).difference(self.kept))
        columns = zip(*(rows[number] for number in kept), strict=True)
        self._columns = dict(zip(table.headers, columns, strict=False))

    @classmethod
    def having(cls, table: Table, required: Sequence[str]) -> Self:
        """Return the rows of the whole table at once."""
        return cls(table, required, list(table.rows))

    @classmethod
    def blocks(cls, table: Table, required: Sequence[str]) -> Iterator[Self]:
        rows = iter(table.rows)
        for start in range(0, len(table.rows), _BLOCK):
            yield cls(table, required, list(islice(rows, _BLOCK)), start)

    @cached_property
    def places(self) -> list[str]:
        return list(map(self._table.places.__getitem__, self.kept))

    def raw(self, header: str | None) -> Sequence[str]:
        """Return a column's cells as the table has them; empty ones if there is no such column."""
        return self._columns.get(header or "") or [""] * len(self.kept)

    def written(self, header: str | None) -> list[str]:
        """Return a column's texts with the spaces round them."""
        cells = self.raw(header)
        text = "".join(cells)
        return list(map(str if storable(text) == text else storable, cells))

    def texts(self, header: str | None) -> list[str]:
        """Return a column's texts without the spaces round them."""
        if header is None:
            return [""] * len(self.kept)
        return list(map(str.strip, self.written(header)))

    def cells(self, header: str) -> list[str]:
        """Return `texts`, but with each `Number` as it is."""
        pairs = zip(self.raw(header), self.texts(header), strict=True)
        return [cell if type(cell) is Number else text for cell, text in pairs]


class NumberReader(Generic[T]):
    """Reads a column of numbers: `observe` every block of rows, and then take their `values`.

    A cell that cannot be read is an error or, if `lenient`, None with one warning for the column.
    """

    def __init__(
        self,
        table: Table,
        header: str,
        read: Callable[[NumberColumn, str], T | None],
        *,
        whole: bool = False,
        lenient: bool = False,
    ) -> None:
        self._header, self._read, self._lenient = header, read, lenient
        self._file = table.origins.get(header, table.name)
        self._column = NumberColumn(decimal_comma=table.decimal_comma, whole=whole)
        self._problem, self._unread = "", 0

    def observe(self, rows: Rows) -> None:
        self._column.observe(rows.raw(self._header))

    def values(self, rows: Rows) -> list[T | None]:
        values: list[T | None] = []
        known: dict[str, T | None] = {}
        for cell in rows.raw(self._header):
            try:
                if type(cell) is Number:  # two that are shown alike may differ in value
                    value = self._read(self._column, cell)
                elif cell in known:
                    value = known[cell]
                else:
                    value = known[cell] = self._read(self._column, clean(cell))
            except ValueError as error:
                self._note(rows.places[len(values)], cell, error)
                value = None
            values.append(value)
        return values

    def warnings(self) -> list[str]:
        more = f", nor were {self._unread - 1:,} more in that column" if self._unread > 1 else ""
        return [f"{self._problem} It was not used{more}."] if self._unread else []

    def _note(self, place: str, cell: str, error: ValueError) -> None:
        self._unread += 1
        self._problem = self._problem or (
            f"{self._file}, {place}: {excerpt(clean(cell))} under “{self._header}” {error}."
        )
        if not self._lenient:
            raise InputError(self._problem) from None


def field_readers(table: Table, headers: Mapping[str, str]) -> dict[str, NumberReader[Any]]:
    """Return the reader of each field of numbers that has a column."""
    unit = time_unit(headers.get("seconds", ""))
    # For each field: how it is read, whether it is mostly whole, whether a bad value only warns.
    ways: dict[str, tuple[Callable[[NumberColumn, str], Any], bool, bool]] = {
        "seconds": (partial(NumberColumn.seconds, unit=unit), unit < 1, False),
        "review_seconds": (partial(NumberColumn.seconds, unit=1.0), False, True),
        "mt_tokens": (NumberColumn.count, True, False),
        "main_tokens": (NumberColumn.count, True, True),
        "weight": (NumberColumn.weight, False, True),
        "order": (partial(NumberColumn.count, least=1, most=limits.ROWS.most), True, True),
        "max_length": (NumberColumn.length, True, True),
        "match": (NumberColumn.percent, False, True),
    }
    return {
        field: NumberReader(table, headers[field], read, whole=whole, lenient=warns)
        for field, (read, whole, warns) in ways.items()
        if field in headers
    }


def required(table: Table, name: str) -> str:
    """Return the header that a user named, or raise with the table's own."""
    if header := named(table, name.strip()):
        return header
    known = first_few(list(map(excerpt, table.headers)))
    raise InputError(f"{table.name} has no column “{name}”. Its columns are {known}.")


def named(table: Table, name: str) -> str | None:
    """Return the header with this name, in whatever letter case it is written."""
    if name in table.headers:
        return name
    return next((header for header in table.headers if header.lower() == name.lower()), None)


def clean(cell: str) -> str:
    return storable(cell).strip()


def _has_text(stripped: str) -> bool:
    return stripped[0] != "\0" or bool(clean(stripped))
