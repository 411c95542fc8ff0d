"""Previews of uploaded files, quick enough for the web process."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from gpal import formats
from gpal.errors import InputError
from gpal.formats.tables.examples import parse_examples
from gpal.service.files.request import FileRequest
from gpal.service.wording import count

PREVIEW_ROWS = 5000
_PREVIEW_CHARACTERS = 2_000_000
#: Of all the files together. The rest are read only by the job, not in the web process.
GLANCE_BYTES = 10_000_000


def glances(request: FileRequest) -> list[formats.ParsedFile | InputError]:
    """Return each file's records, or why it cannot be read. A large file is given no records."""
    found: list[formats.ParsedFile | InputError] = []
    room = GLANCE_BYTES
    for file in request.files:
        small = len(file.data) <= room
        room -= len(file.data) if small else 0
        # A page asks for the languages after the glance, which should not warn that they lack.
        asked = request.or_languages("en", None) if formats.is_document(*file) else request
        try:
            found.append(asked.read_file(file) if small else formats.ParsedFile(file.name, []))
        except InputError as error:
            found.append(error)
    return found


def describe_targets(
    table: formats.Table, texts: Sequence[str], targets: Sequence[str]
) -> tuple[str, bool]:
    """Return how a simulation would read the first rows, and whether they hold class names."""
    found = parse_examples(first_rows(table), texts, targets)
    kinds = (
        f"“{h}” as {'trees' if t else 'text'}" for h, t in zip(texts, found.trees, strict=True)
    )
    learnt = "class names, scored by accuracy" if found.classes else "numbers"
    words = f"{count(len(table.rows), 'row')}. Reads {' and '.join(kinds)}, and learns {learnt}."
    return words, bool(found.classes)


def first_rows(table: formats.Table) -> formats.Table:
    """Return the table's start. It is bounded in text too: a few long rows can be a whole file."""
    rows, size = [], 0
    for row in islice(table.rows, PREVIEW_ROWS):
        rows.append(row)
        size += len(row) + sum(map(len, row))
        if size > _PREVIEW_CHARACTERS:
            break
    return replace(table, rows=rows, places=table.places[: len(rows)])
