"""Reading the files named on the command line."""

from pathlib import Path

from gpal.errors import InputError
from gpal.formats import limits
from gpal.formats.decoding import storable
from gpal.service.jobs import Upload


def load(path: Path) -> Upload:
    try:
        with path.open("rb") as file:
            # One byte past the limit is enough for the reader to refuse it.
            return Upload(
                storable(path.name), file.read(limits.FILE_SIZE.most * limits.MEGABYTE + 1)
            )
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
