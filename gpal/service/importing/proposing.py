"""What a table seems to offer for rating: its columns of text, and targets for its values."""

from collections.abc import Sequence
from itertools import islice
from math import ceil, floor
from statistics import fmean

from gpal.errors import InputError
from gpal.formats import Table, guess_columns
from gpal.formats.tables.headers import feature_name
from gpal.formats.tables.ratings import rating_fields
from gpal.formats.tables.values import NumberColumn, is_missing
from gpal.names import name_key
from gpal.service.files.uploads import first_rows
from gpal.targets import MAX_CLASSES, MAX_TARGETS, Target

#: Narrowest first. A few rows seldom reach both ends of their scale.
_USUAL_SCALES = ((1, 5), (0, 1), (0, 5), (1, 7), (1, 10), (0, 10), (-1, 1), (-2, 2), (-3, 3))
_WIDE_SCALES = ((-5, 5), (0, 100), (-100, 100))
#: Headers of a source that any table of texts may have.
_GENERIC = ("text", "sentence")
_JUDGED_AS_TEXT = 200


def seems_for_rating(table: Table) -> bool:
    """Return whether nothing in the table speaks of translation: no source, no MT, no bare pair."""
    guessed = guess_columns(table)
    if {"mt", "post_edit"} & set(guessed) or guessed.get("source", "text").lower() not in _GENERIC:
        return False
    texts = _text_columns(table)
    return len(texts) < 2 or bool(proposed_targets(table, texts))


def proposed_texts(table: Table) -> list[str]:
    """Return a source and its MT, or else the column with the longest texts."""
    guessed = guess_columns(table)
    if "source" in guessed and "mt" in guessed:
        return [guessed["source"], guessed["mt"]]
    filled = {header: cells for header in table.headers if (cells := _filled(table, header))}
    likely = _text_columns(table) or list(filled)
    return sorted(likely, key=lambda header: -fmean(map(len, filled[header])))[:1]


def proposed_targets(table: Table, texts: Sequence[str]) -> list[Target]:
    """Return a target for each other column that holds points of a scale or a few classes."""
    taken = {*texts, *rating_fields(table, texts, {}).values(), "fold"}
    headers = (h for h in table.headers if h not in taken and not feature_name(h))
    start = first_rows(table)
    return list(islice(filter(None, (_target(start, header) for header in headers)), MAX_TARGETS))


def _text_columns(table: Table) -> list[str]:
    """Return the headers over cells that mostly differ, and are more than a number or a code."""
    found = []
    for header in table.headers:
        cells = _filled(table, header, _JUDGED_AS_TEXT)
        worded = {c for c in cells if any(map(str.isalpha, c)) and (" " in c or not c.isascii())}
        if 2 * len(worded) > len(cells):
            found.append(header)
    return found


def _filled(table: Table, header: str, rows: int = _JUDGED_AS_TEXT) -> list[str]:
    at = table.headers.index(header)
    return [row[at] for row in islice(table.rows, rows) if row[at].strip()]


def _target(table: Table, header: str) -> Target | None:
    cells = _filled(table, header, len(table.rows))
    try:
        if all(map(is_missing, cells)):  # an empty column waits for ratings
            return Target(header, *_USUAL_SCALES[0])
        numbers = _numbers(table, cells)
        return _classes(header, cells) if numbers is None else _scale(header, numbers)
    except InputError:  # a name that no target or class can have
        return None


def _numbers(table: Table, cells: list[str]) -> list[float] | None:
    column = NumberColumn(decimal_comma=table.decimal_comma)
    column.observe(cells)
    try:
        return [number for cell in cells if (number := column.number(cell)) is not None]
    except ValueError:
        return None


def _scale(name: str, numbers: list[float]) -> Target | None:
    low, high = floor(min(numbers)), ceil(max(numbers))
    if set(numbers) == {0, 1}:
        return Target(name, classes=("0", "1"))
    fitting = (
        ends for ends in (*_USUAL_SCALES, *_WIDE_SCALES) if ends[0] <= low <= high <= ends[1]
    )
    return next((Target(name, *ends) for ends in fitting), None)


def _classes(name: str, cells: list[str]) -> Target | None:
    spellings = {name_key(cell): cell.strip() for cell in reversed(cells)}
    if len(spellings) > min(MAX_CLASSES, len(cells) * 2 / 3):
        return None
    return Target(name, classes=tuple(sorted(spellings.values(), key=name_key)))
