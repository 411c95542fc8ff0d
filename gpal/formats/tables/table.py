"""A file as rows of text, before any column has a meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self, overload

Cell = str | int | float | bool | None

#: A row's line or row number in its file, and its cells.
NumberedRow = tuple[int, list[str]]

#: The tags of the source language and the target language, where they are known.
LanguagePair = tuple[str | None, str | None]

#: How a number is shown. A time of day or a duration is a "clock". Dates and clocks count days.
NumberStyle = Literal["number", "percent", "clock", "date"]


class CellSyntax(NamedTuple):
    """How delimited text writes its cells."""

    separator: str
    #: Whether quotation marks are syntax, and whether spaces follow each separator.
    quoted: bool
    padded: bool


class Number(str):
    """A cell that its file stores as a number: the text as shown, with the full value beside it."""

    __slots__ = ("style", "value")
    value: float
    style: NumberStyle

    def __new__(cls, text: str, value: float | None = None, style: NumberStyle = "number") -> Self:
        cell = super().__new__(cls, text)
        cell.value, cell.style = float(text) if value is None else value, style
        return cell

    def __reduce__(self) -> tuple[type[Self], tuple[str, float, NumberStyle]]:
        return type(self), (str(self), self.value, self.style)


class Places(Sequence[str]):
    """Numbered places, such as "line 12", each worded when it is asked for."""

    def __init__(self, unit: str, numbers: Sequence[int]) -> None:
        self._unit, self._numbers = unit, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [f"{self._unit} {number}" for number in self._numbers[index]]
        return f"{self._unit} {self._numbers[index]}"


@dataclass(frozen=True, slots=True)
class Table:
    """Rows of cells. Headers are unique and not empty, and every row has a cell for each."""

    name: str
    headers: list[str]
    #: Go through them in order: a large table is packed.
    rows: Sequence[list[str]]
    #: Where each row stands in its file: "line 12".
    places: Sequence[str]
    #: How the file was read: encoding, separator, sheet.
    notes: list[str] = field(default_factory=list)
    #: What the manager should check.
    warnings: list[str] = field(default_factory=list)
    #: Separated by semicolons, which spreadsheets do where the decimal mark is a comma.
    decimal_comma: bool = False
    #: By header, the name of the file that a column came from, if that is another.
    origins: dict[str, str] = field(default_factory=dict)
    #: The title of the sheet, in a workbook.
    sheet: str | None = None
    #: Those that it is read for. They choose among columns that are headed by a language.
    languages: LanguagePair = (None, None)
    #: The line or row of the header, if there is one.
    header_number: int | None = None
    #: Of delimited text.
    encoding: str | None = None
    syntax: CellSyntax | None = None
    #: The bytes of a workbook or of delimited text, which translations can be written into.
    data: bytes | None = field(default=None, repr=False, compare=False)


def cell_text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return "" if cell is None else str(cell)


def first_few(items: list[str], total: int | None = None) -> str:
    """A list short enough for a message. `total` is its length, if `items` is only its start."""
    total = len(items) if total is None else total
    return ", ".join(items[:5]) + (f" and {total - 5:,} more" if total > 5 else "")


class Few:
    """Counts what a message is about, and keeps the first few to name."""

    def __init__(self) -> None:
        self._first: list[str] = []
        self.count = 0

    def add(self, item: str) -> None:
        self.count += 1
        if self.count <= 5:
            self._first.append(item)

    def warning(self, words: str) -> list[str]:
        """Return the words with the items in place of {}, or nothing if there are no items."""
        return [words.format(first_few(self._first, self.count))] if self.count else []


def excerpt(text: str) -> str:
    return f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”"
