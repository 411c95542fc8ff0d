"""Which files belong to an SQLite database, so that nothing else is written in their place."""

import os
import re
from contextlib import suppress
from pathlib import Path

from gpal.errors import GpalError
from gpal.paths import DATA_DIR
from gpal.store.backends.locations import file_of, locate

_HEADER = b"SQLite format 3\0"
#: What SQLite and gpal add to a database's name for its logs and locks.
_COMPANION = re.compile(r"(-wal|-shm|-journal|\.\w+\.lock)$", re.IGNORECASE)


def database_of(path: Path, location: str | None) -> Path | None:
    """Return the database whose file, log or lock is at this resolved path, if there is one.

    Those at `location`, at GPAL_DB and at the default count even if damaged or not made yet.
    Call it before opening any: closing a file drops this process's POSIX locks on it.
    """
    named = [_file(each) for each in (location, None, str(DATA_DIR / "gpal.sqlite"))]
    candidates = path, Path(_COMPANION.sub("", str(path)))
    return next((each for each in candidates if each in named or _is_sqlite(each)), None)


def _file(location: str | None) -> Path | None:
    with suppress(GpalError):  # a command that needs the database will say what is wrong
        return file_of(locate(location))
    return None


def _is_sqlite(path: Path) -> bool:
    if not os.path.isfile(path):
        return False
    with path.open("rb") as file:
        return file.read(len(_HEADER)) == _HEADER
