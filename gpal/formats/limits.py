"""The most that a file may hold. docs/reference/files.md states the same figures."""

from dataclasses import dataclass

from gpal.errors import InputError


@dataclass(frozen=True, slots=True)
class Limit:
    most: int
    unit: str
    advice: str

    def check(self, amount: float, where: str) -> None:
        if amount > self.most:
            raise InputError(self.message(where))

    def message(self, where: str) -> str:
        return f"{where}: over the limit of {self.most:,} {self.unit}. {self.advice}"


MEGABYTE = 2**20

FILE_SIZE = Limit(200, "MB", "Split it into smaller files.")
UNPACKED_SIZE = Limit(1_000, "MB unpacked", "Split the workbook, or save it as CSV.")
# A document in a text file is held whole, and HTML with an object for each tag.
TEXT_SIZE = Limit(50, "MB of text", "Split it into smaller files.")
TAGS = Limit(1_000_000, "HTML tags", "Split it into smaller files.")
ROWS = Limit(2_000_000, "rows", "Split it into smaller files.")
COLUMNS = Limit(2_000, "columns", "Remove the columns that are not needed.")
# Short rows are padded, so a small file could otherwise ask for rows × columns cells.
CELLS = Limit(100_000_000, "cells", "Split it, or remove the columns that are not needed.")
ELEMENTS = Limit(5_000_000, "XML elements", "Split it into smaller files.")
DEPTH = Limit(100, "levels of XML elements", "Export the file again.")
CODES = Limit(1_000, "inline codes in a segment", "Split the text into sentences.")
SEGMENT_LENGTH = Limit(20_000, "characters in a segment", "Split the text into sentences.")
TARGETS = Limit(20, "targets", "Choose fewer.")
CLASSES = Limit(100, "classes", "Choose a column of numbers, or of fewer names.")
CONDITIONS = Limit(20, "conditions", "Compare fewer engines at a time.")
