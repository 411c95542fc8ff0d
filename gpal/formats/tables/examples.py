"""A table of any texts and any targets, by the names of their columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.tables.choice import feature_headers
from gpal.formats.tables.rows import NumberReader, Rows, named, required
from gpal.formats.tables.table import Number, Table, first_few
from gpal.formats.tables.values import NumberColumn, is_missing
from gpal.trees import Tree, are_trees, check_tree

# With a unit too, such as 12% or $5: that is then refused by its line, not taken for a class.
_QUANTITY = re.compile(r"[-+−]?[$€£]?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?[%$€£]?")


@dataclass(frozen=True)
class Examples:
    """Each list has an entry for each row with a text. None is a missing value."""

    positions: list[int]  # among the table's rows
    texts: list[list[str]]  # for each column of text
    trees: list[list[Tree] | None]  # likewise, if its cells are bracketed trees
    numbers: dict[str, list[float | None]]  # by target
    classes: dict[str, list[str]]  # likewise; empty where missing
    features: dict[str, list[float | None]]
    folds: list[str] | None


def parse_examples(
    table: Table,
    texts: Sequence[str],
    targets: Sequence[str],
    fold: str | None = None,
    *,
    mixed: bool = False,
) -> Examples:
    """Return the examples. A target holds numbers if most cells do, and else class names.

    Unless the targets may be `mixed`, one of class names must be the only one.
    """
    if not 1 <= len(texts) <= 2:
        raise InputError(f"Name one or two columns of text, not {len(texts)}.")
    limits.TARGETS.check(len(targets), table.name)
    texts, targets = ([required(table, name) for name in names] for names in (texts, targets))
    if len({*texts, *targets}) < len(texts) + len(targets):
        raise InputError("A column is named twice among the texts and the targets.")
    rows = Rows.having(table, texts)
    if not rows.kept:
        raise InputError(f"{table.name} has no row with text under {first_few(list(texts))}.")
    worded = [header for header in targets if not _holds_numbers(rows.cells(header))]
    if worded and len(targets) > 1 and not mixed:
        raise InputError(f"“{worded[0]}” holds class names, so it must be the only target.")
    features = feature_headers(table, {header: header for header in (*texts, *targets)})
    folds = rows.texts(required(table, fold) if fold else named(table, "fold"))
    return Examples(
        rows.kept,
        [rows.texts(header) for header in texts],
        [_trees(table, rows, header) for header in texts],
        {header: _numbers(table, rows, header) for header in targets if header not in worded},
        {header: _classes(table, rows.texts(header), header) for header in worded},
        {name: _numbers(table, rows, header) for name, header in features.items()},
        folds if any(folds) else None,
    )


def _numbers(table: Table, rows: Rows, header: str) -> list[float | None]:
    reader = NumberReader(table, header, NumberColumn.number)
    reader.observe(rows)
    return reader.values(rows)


def _holds_numbers(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if not is_missing(cell)]
    numbers = [
        cell.style != "date" if isinstance(cell, Number) else bool(_QUANTITY.fullmatch(cell[:100]))
        for cell in filled
    ]
    return 2 * sum(numbers) >= len(filled)


def _classes(table: Table, cells: list[str], header: str) -> list[str]:
    """Names that differ only in letter case are one class, as it was first written."""
    spellings: dict[str, str] = {}
    classes = [spellings.setdefault(cell.casefold(), cell) for cell in cells]
    limits.CLASSES.check(len(spellings.keys() - {""}), f"{table.name}, column “{header}”")
    return classes


def _trees(table: Table, rows: Rows, header: str) -> list[Tree] | None:
    cells = rows.texts(header)
    places = [f"{table.name}, {place}, column “{header}”" for place in rows.places]
    if are_trees(cells):
        return list(map(check_tree, cells, places))
    limits.SEGMENT_LENGTH.check(*max(zip(map(len, cells), places, strict=True)))
    return None
