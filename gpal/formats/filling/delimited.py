"""Texts into one column of a CSV or TSV file, in its own quoting and encoding."""

import codecs
import re
from collections.abc import Iterator, Mapping
from io import BytesIO, TextIOWrapper

from gpal.formats.decoding import codec_for, exact_codec
from gpal.formats.records import Written
from gpal.formats.tables.delimited import is_formula
from gpal.formats.tables.table import Few, Table

#: What follows a cell's opening quotation mark, up to the closing one or the end of the line.
_IN_QUOTES = re.compile('(?:[^"]++|"")*+')


class DelimitedFiller:
    """Replaces one cell in some of the rows of a CSV or TSV file."""

    def __init__(self, table: Table, target: int) -> None:
        assert table.data and table.encoding and table.syntax, "the table is delimited text"
        self._name, self._data, self._target = table.name, table.data, target
        self._codec = exact_codec(table.data, table.encoding)
        self._separator, self._quoted, self._padded = table.syntax
        self._has_marks = b'"' in table.data
        self._opening = re.compile(' *"' if self._padded else '"')
        self._end = re.compile(f"[{re.escape(self._separator)}\r\n]|$")
        self._formulas, self._flattened = Few(), Few()

    def written(self, cells: Mapping[int, str]) -> Written:
        """Return the file. `cells` has the texts by the number of their row's first line."""
        codec, warnings = codec_for(self._name, self._codec, cells.values())
        out = BytesIO()
        out.writelines(codecs.iterencode(self._rows(cells), codec))
        notes = self._formulas.warning(
            "a ' was put before text that a spreadsheet would run as a formula: {}."
        ) + self._flattened.warning(
            "the file has no quoting, so tabs and line breaks became spaces: {}."
        )
        return Written(out.getvalue(), warnings + [f"In {self._name}, {note}" for note in notes])

    def _rows(self, cells: Mapping[int, str]) -> Iterator[str]:
        lines = enumerate(TextIOWrapper(BytesIO(self._data), self._codec, newline=""), 1)
        for number, line in lines:
            if number not in cells:
                yield line
                continue
            mark = "\ufeff" * (number == 1 and line.startswith("\ufeff"))
            *row, line_end = self._split(line.removeprefix(mark), lines)
            text = self._as_cell(cells[number], row, number)
            row += [""] * (self._target + 1 - len(row))
            row[self._target] = " " * (self._padded and self._target > 0) + text
            yield mark + self._separator.join(row) + line_end

    def _split(self, line: str, more: Iterator[tuple[int, str]]) -> Iterator[str]:
        """Yield a row's cells as they are written, and its line end. It may take `more` lines."""
        start = 0
        while True:
            at = start
            if opening := self._quoted and self._opening.match(line, start):
                at = opening.end()
                while (at := next(_IN_QUOTES.finditer(line, at)).end()) == len(line):
                    line += next(more)[1]
            at = next(self._end.finditer(line, at)).start()
            yield line[start:at]
            if not line.startswith(self._separator, at):
                yield line[at:]
                return
            start = at + 1

    def _as_cell(self, text: str, row: list[str], number: int) -> str:
        """Return the text, quoted if it needs to be or if its row quotes text without need."""
        if self._name.lower().endswith(".csv") and is_formula(text):
            self._formulas.add(f"line {number}")
            text = f"'{text}"
        is_needed = self._needs_quotes(text)
        if self._separator == "\t":
            flat = re.sub("[\t\r\n]+", " ", text)
            if not self._quoted:
                if flat != text:
                    self._flattened.add(f"line {number}")
                return flat
            # In a TSV with no quoted cell, every reader takes a mark inside a cell for text.
            if flat == text and not self._has_marks:
                is_needed = text.startswith('"')
        by_rule = self._quoted and any(
            self._opening.match(cell) and not self._needs_quotes(cell.strip()[1:-1]) for cell in row
        )
        return '"' + text.replace('"', '""') + '"' if by_rule or is_needed else text

    def _needs_quotes(self, text: str) -> bool:
        return any(map(text.__contains__, (self._separator, '"', "\r", "\n")))
