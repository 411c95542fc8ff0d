"""Reading and writing the files named on the command line."""

import os
from collections.abc import Sequence
from pathlib import Path

from gpal import formats
from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.decoding import storable
from gpal.service.jobs import Upload
from gpal.service.uploads import table_of


def load(path: Path) -> Upload:
    try:
        with path.open("rb") as file:
            # One byte past the limit is enough for the reader to refuse it.
            return Upload(
                storable(path.name), file.read(limits.FILE_SIZE.most * limits.MEGABYTE + 1)
            )
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def read(
    path: Path, columns: Sequence[str] | None = None, mt: Path | None = None
) -> formats.ParsedFile:
    """`columns` are FIELD=HEADER pairs, which correct the guessed ones."""
    if not columns and not mt:
        return formats.read_file(*load(path))
    table = table_of([load(path), load(mt)] if mt else [load(path)])
    chosen = {}
    for pair in columns or ():
        field, equals, header = pair.partition("=")
        if not equals:
            raise InputError(f"Write --column as FIELD=HEADER, such as mt=DeepL, not “{pair}”.")
        chosen[field.strip()] = header
    guessed = {f: h for f, h in formats.guess_columns(table).items() if h not in chosen.values()}
    return formats.parse_table(table, guessed | chosen if chosen else None)


def save(path: Path, data: bytes) -> None:
    """The file is whole or as it was, never half-written."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
