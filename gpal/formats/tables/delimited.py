"""CSV and TSV."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.decoding import Decoded, storable
from gpal.formats.tables.columns import names_languages, telling_fields
from gpal.formats.tables.grid import HEAD, grid_table
from gpal.formats.tables.headers import CLEAR, field_match
from gpal.formats.tables.quotation_marks import plain_rows, quoted_rows, split_rows
from gpal.formats.tables.table import Cell, Table, cell_text

_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "vertical bars"}
_SEP_LINE = re.compile(r'"?sep=([^\w\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
#: A bullet or a clause's number, which Word saves with a tab after it.
_LIST_MARK = re.compile(
    r"^\s*(?:[-–*•·]|\(?(?:\d+|[a-z]|[ivx]+)[.)]|\d+(?:\.\d+)+\.?)\t(?=[^\t]*$)"
)
#: A tab that is no indentation, and any bar, part cells.
_CUTS = {"\t": r"\S *+\t", "|": r"\|"}
_SAMPLE = 500_000  # characters

# Not "'=' is missing", which is a sentence about a sign.
_FORMULA = re.compile(r"'*\s*[=+\-@](?!'(?:\s[^(|\[!]*)?\Z)")
# A signed number, or a line of dialogue with no means to call a function, a program or a file.
_HARMLESS = re.compile(r"'*(?:[-+][\d.,]*|- (?:[^(|\[=!]|!(?![\w$]))*+)")


def write_csv(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    return _write(headers, rows, _guard, ",", "utf-8-sig")


def write_tsv(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    return _write(headers, rows, lambda cell: storable(cell_text(cell)), "\t", "utf-8")


def read_delimited(
    name: str, decoded: Decoded, usual: str, expected: Collection[str] = ()
) -> Table:
    """Return the table. `usual` is the separator that the file's extension suggests."""
    # Refuse before parsing; the margin leaves room for a title and the header.
    limits.ROWS.check(decoded.count_lines() - HEAD, name)
    sample = decoded.open().read(_SAMPLE)
    if declared := _SEP_LINE.match(sample):
        separator = declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda each: _fitness(sample, each, usual))
    lines = partial(_after_first, decoded) if declared else decoded.open
    grid = split_rows(name, lines, separator, has_marks=b'"' in decoded.data, expected=expected)
    guarded = usual == "," and decoded.data.startswith(BOM_UTF8) and b"'" in decoded.data
    tidy = _unguarded if guarded else None
    table = grid_table(name, grid, delimited=True, tidy=tidy)
    how = f"{decoded.encoding}, separated by {_SEPARATORS.get(separator, separator)}."
    return replace(
        table,
        notes=[how, *table.notes],
        warnings=decoded.warnings + table.warnings,
        decimal_comma=separator == ";",
        encoding=decoded.encoding,
    )


def is_delimited(head: str) -> bool:
    """Whether a text's start is a table: it has a known header, or its lines are cut into cells.

    Prose has commas and semicolons too, but with a space after them.
    """
    lines = [line for line in re.split("[\r\n]", head) if line.strip()][:HEAD]
    if not lines:
        return False
    first = re.split("[\t;,|]", lines[0], maxsplit=limits.COLUMNS.most)
    field, rank = field_match(first[0]) or ("", 0)
    if _SEP_LINE.match(head) or (field == "source" and rank <= CLEAR + 1):
        return True
    for separator in _SEPARATORS:
        rows = [line.split(separator, limits.COLUMNS.most) for line in lines]
        headers = [telling_fields(row) for row in rows]
        if any("source" in fields and len(fields) > 1 for fields in headers):
            return True
        cut = _CUTS.get(separator) or rf'{separator}"?[^\W\d]|(?<!\d){separator}\d'
        count = sum(bool(re.search(cut, _LIST_MARK.sub("", line))) for line in lines)
        if count > 1 and count >= 0.8 * (len(lines) - 1):
            return True
    return names_languages(first)


def _after_first(decoded: Decoded) -> Iterator[str]:
    """Return the lines with the first left blank, so that the others keep their numbers."""
    return chain(["\n"], islice(decoded.open(), 1, None))


def _fitness(sample: str, separator: str, usual: str) -> tuple[int, float, bool, bool]:
    """Return a separator's rank: by known headers, even rows, no title, and the extension."""
    lines = partial(io.StringIO, sample, newline="")
    rows = list(islice((row for _, row in plain_rows(lines, separator) if any(row)), HEAD))
    known = max((len(telling_fields(row[: limits.COLUMNS.most])) for row in rows), default=0)
    with suppress(InputError):
        rows = list(islice((row for _, row in quoted_rows("", lines, separator) if row), HEAD))
    count = len(rows)
    while len(rows) > 2 and len(rows[0]) == 1 and len(rows[-1]) > 1 and len(rows[-2]) > 1:
        del rows[0]  # a title
    widths = Counter(len(row) for row in rows if len(row) > 1)
    regular = max(widths.values()) / len(rows) if widths else 0.0
    # Sentences hold commas and semicolons by chance, but hardly ever tabs.
    if separator == "\t" and regular >= 0.5:
        regular += 1
    elif separator != usual and regular < 0.8:
        regular = 0.0
    return (
        known if known > 1 else 0,
        regular,
        regular > 0 and len(rows) == count,
        separator == usual,
    )


def _write(
    headers: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    text_of: Callable[[Cell], str],
    separator: str,
    encoding: str,
) -> bytes:
    def is_doubtful(cell: str) -> bool:
        return separator in cell and (separator == "\t" or "\n" in cell or "\r" in cell)

    names = list(map(text_of, headers))
    doubtful = any(map(is_doubtful, names))
    body = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
    writer = csv.writer(body, delimiter=separator)
    for row in rows:
        cells = list(map(text_of, row))
        doubtful = doubtful or (is_doubtful("".join(cells)) and any(map(is_doubtful, cells)))
        writer.writerow(cells)
    # Quoted headers tell the reader that a cell which looks like several rows or cells is one.
    head = io.StringIO()
    csv.writer(
        head, delimiter=separator, quoting=csv.QUOTE_ALL if doubtful else csv.QUOTE_MINIMAL
    ).writerow(names)
    return head.getvalue().encode(encoding) + body.detach().getvalue()


def is_formula(text: str) -> bool:
    """Whether a spreadsheet would run it. Ignoring apostrophes lets `_guard` be undone."""
    return bool(_FORMULA.match(text)) and not _HARMLESS.fullmatch(text)


def _guard(cell: Cell) -> str:
    if not isinstance(cell, str):
        return cell_text(cell)
    text = storable(cell)
    return "'" + text if is_formula(text) else text


def _unguarded(cells: list[str]) -> list[str]:
    return [cell[1:] if cell[:1] == "'" and is_formula(cell) else cell for cell in cells]
