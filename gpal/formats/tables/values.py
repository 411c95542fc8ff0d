"""Numbers and times as people write them. A ValueError says what is wrong with the value."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

from gpal.formats.tables.headers import TIME_UNITS
from gpal.formats.tables.table import Number
from gpal.normal_forms import folded

_MISSING = {"", "-", "–", "—", "na", "n/a", "#n/a", "null", "none"}
# 1,234 and 1.234: a little over one, or over a thousand.
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([., '’\xa0\u202f])\d{3}(?:\2\d{3})*)(?!\2)([.,]\d+)?")
_DECIMAL_MARK = re.compile(r"([.,])\d+(?:[eE][-+]?\d+)?\D*$")
_CLOCK = re.compile(r"(?:(\d{1,6}):)?(\d{1,6}):([0-5]\d)([.,]\d+)?")
_WITH_UNIT = re.compile(r"([\d.,]{1,30})\s*([a-z]+)\.?\s*")
_UNITS = {**TIME_UNITS, "m": 60.0}
_CHARACTERS = re.compile(r"^(max\.?|<=|≤)\s*|\s*(characters?|chars?)\.?$")
_FRACTION = re.compile(r"0?[.,]\d*[1-9]\d*")
_NO_MATCH = {"mt", "nmt", "at", "new", "no match"}
_FULL_MATCH = {"cm", "ice", "pm", "exact", "exact match", "context match", "perfect match"}
# CAT tools give a match in context as 101% or a little more.
_BEST_MATCH = 110
_DAY = 86_400  # seconds
_LONGEST = 64
_HEAVIEST = 10**9
# Full-width forms, as East Asian keyboards type them, and the typographic minus.
_TO_ASCII = {0xFEE0 + code: code for code in range(0x21, 0x7F)} | {ord("−"): ord("-")}


def is_missing(cell: str) -> bool:
    return _plain(cell) in _MISSING


def have_points(cells: Sequence[str]) -> bool:
    """Whether all are like 7.0, as pandas writes 7 once a column of whole numbers has a gap."""
    return all(cell.endswith(".0") and cell[:-2].isdecimal() for cell in cells)


class NumberColumn:
    """Reads one column's cells, settling 1,234 by the way the rest of the column is written."""

    def __init__(self, *, decimal_comma: bool, whole: bool = False) -> None:
        """`whole`: fractions are unusual here, as in milliseconds and counts."""
        self._usual_marks = set() if whole else {".", ","} if decimal_comma else {"."}
        self._marks_seen: set[str] = set()
        self._has_fractions = False

    def observe(self, cells: Sequence[str]) -> None:
        """Note how these cells are written. The whole column is observed before any is read."""
        text = _plain("".join(cells))
        if "." not in text and "," not in text:
            return
        if not self._has_fractions:
            self._has_fractions = any(map(_FRACTION.fullmatch, map(str.strip, cells)))
        if any(mark in text for mark in {".", ","} - self._marks_seen):
            self._marks_seen |= {
                mark[1]
                for cell in {_plain(each.strip()) for each in cells if not isinstance(each, Number)}
                if len(cell) <= _LONGEST
                and (mark := _DECIMAL_MARK.search(cell))
                and cell.count(mark[1]) == 1
                and not _EITHER.fullmatch(cell)
            }

    def number(self, cell: str) -> float | None:
        if isinstance(cell, Number):
            if cell.style in ("date", "clock"):
                raise ValueError("is a date or a time, not a number")
            return cell.value
        cell = _plain(cell)
        return None if cell in _MISSING else self._number(cell)

    def length(self, cell: str) -> int | None:
        """Return a limit in characters: "40" or "40 chars"."""
        bare = cell if isinstance(cell, Number) else _CHARACTERS.sub("", _plain(cell))
        return self.count(bare, least=1)

    def percent(self, cell: str) -> float | None:
        """Return a translation-memory match: "85%", "85", or 0.85. No match, or 0%, is None."""
        text = _plain(cell)
        if text in _FULL_MATCH:
            return 100.0
        if text in _NO_MATCH:
            return None
        stored = isinstance(cell, Number)
        if not (value := self.number(cell if stored else text.removesuffix("%").rstrip())):
            return None
        is_fraction = value <= _BEST_MATCH / 100 and self._has_fractions and "%" not in text
        if is_fraction or (isinstance(cell, Number) and cell.style == "percent"):
            value = round(100 * value, 10)
        if not 1 < value <= _BEST_MATCH:
            raise ValueError("is not a match in percent, such as 85%")
        return value

    def count(self, cell: str, least: int = 0, most: int = 1_000_000_000) -> int | None:
        value = self.number(cell)
        if value is not None and not (value.is_integer() and least <= value <= most):
            raise ValueError(f"is not a whole number from {least} to {most:,}")
        return None if value is None else int(value)

    def weight(self, cell: str) -> float | None:
        value = self.number(cell)
        if value is not None and not 0 <= value <= _HEAVIEST:
            raise ValueError(f"is not a number from 0 to {_HEAVIEST:,}")
        return value

    def seconds(self, cell: str, unit: float) -> float | None:
        """Return the time in seconds. A bare number counts units of `unit` seconds."""
        if isinstance(cell, Number):
            return _stored_seconds(cell, unit)
        cell = _plain(cell)
        if cell in _MISSING:
            return None
        if cell.startswith("-"):
            raise ValueError("is negative, which a time cannot be")
        if ":" in cell:
            return _clock_seconds(cell)
        parts = _WITH_UNIT.findall(cell[:_LONGEST])
        if parts and not _WITH_UNIT.sub("", cell) and all(name in _UNITS for _, name in parts):
            return sum(_scale(self._number(number), _UNITS[name]) for number, name in parts)
        return _scale(self._number(cell), unit)

    def _number(self, text: str) -> float:
        if either := _EITHER.fullmatch(text):
            if len(self._marks_seen) > 1 or either[1] not in (
                self._marks_seen or self._usual_marks
            ):
                raise ValueError(
                    f"is ambiguous: write {text.replace(either[1], '')} if the mark separates "
                    f"thousands, or {text.replace(',', '.')}0 if it is a decimal mark"
                )
        elif grouped := _GROUPED.fullmatch(text):
            text = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
        with suppress(ValueError):
            if "_" not in text and math.isfinite(value := float(text.replace(",", "."))):
                return value
        raise ValueError("is not a finite number")


def _plain(cell: str) -> str:
    return (cell if cell.isascii() else cell.translate(_TO_ASCII)).lower()


def _scale(value: float, unit: float) -> float:
    # Division gives 1.001 for 1001 ms, where multiplying by 0.001 would not.
    seconds = value * unit if unit >= 1 else value / round(1 / unit)
    if not math.isfinite(seconds):
        raise ValueError("is too large for a time")
    return seconds


def _stored_seconds(cell: Number, unit: float) -> float:
    if cell.style == "date":
        raise ValueError("is a date, not a length of time")
    if cell.value < 0:
        raise ValueError("is negative, which a time cannot be")
    if cell.style == "clock":
        return round(_scale(cell.value, _DAY), 6)
    shown = _WITH_UNIT.fullmatch(_plain(cell))  # by a format such as 0.0 "min"
    return _scale(cell.value, _UNITS.get(shown[2], unit) if shown else unit)


def _clock_seconds(cell: str) -> float:
    clock = _CLOCK.fullmatch(cell)
    if not clock or (clock[1] and int(clock[2]) > 59):
        raise ValueError("is not a length of time: write seconds or h:mm:ss")
    hours, minutes, seconds, fraction = clock.groups("")
    if not hours and not fraction:
        raise ValueError("is ambiguous, as it could be m:ss or h:mm: write seconds or h:mm:ss")
    whole = int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)
    return float(f"{whole}{fraction.replace(',', '.')}")


def is_synthetic(timing: str | None) -> bool:
    """Whether a `timing` cell says that the time was made up, however the word was typed."""
    return folded(timing or "").startswith("synthetic")
