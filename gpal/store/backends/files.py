"""Whole SQLite files: opening, copying, verifying and replacing them."""

import glob
import json
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gpal.errors import ConflictError, InputError
from gpal.paths import make_private
from gpal.store.backends import base, locks, stamps

sqlite3.register_converter("JSON", json.loads)  # for connections that ask for it: `verify`'s


def connect(path: Path, mode: str = "rw", **options: Any) -> sqlite3.Connection:
    """Open a file that exists. The caller starts every transaction."""
    uri = f"{path.resolve().as_uri()}?mode={mode}"
    options = {"timeout": base.BUSY_TIMEOUT, "check_same_thread": False} | options
    connection: sqlite3.Connection = sqlite3.connect(uri, uri=True, isolation_level=None, **options)
    # On macOS, a plain fsync leaves the data in the drive's cache.
    connection.execute("PRAGMA fullfsync = ON")
    connection.execute("PRAGMA checkpoint_fullfsync = ON")
    return connection


def create(path: Path) -> None:
    """Make an empty file, unless there is one. A log that outlived its file is set aside."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        with locks.file_lock(path, "upgrade"):
            if not path.exists():
                _set_aside(path)
                path.touch(0o600)  # SQLite gives its log the same permissions


def protect(path: Path) -> None:
    """Make a database private, with the files that gpal keeps beside it, and create its locks.

    The locks get the database's owner and group, so that a command run by root shuts nobody out.
    """
    for ending in ("", "-wal", "-shm", "-journal", ".*.lock", ".*.backup", ".replaced-*"):
        for file in path.parent.glob(glob.escape(path.name) + ending):
            make_private(file)
    status = path.stat()
    for name in locks.NAMES:
        with suppress(OSError, AttributeError):  # it exists, or is not ours; or this is Windows
            (lock := Path(locks.file_lock(path, name).lock_file)).touch(0o600, exist_ok=False)
            lock.chmod(status.st_mode & 0o660 | 0o600)
            shutil.chown(lock, status.st_uid, status.st_gid)


def copy(source: Path, target: Path) -> None:
    """Copy a snapshot of a database, while others write to it. A damaged one is refused."""
    stamps.refuse_foreign_log(source)
    with (
        whole(target, str(source)) as partial,
        _naming_damage(str(source)),
        closing(connect(source)) as reader,
        closing(connect(partial, "rwc")) as writer,
    ):
        reader.backup(writer)


@contextmanager
def whole(target: Path, origin: str) -> Iterator[Path]:
    """Yield a path to copy the database `origin` to, which becomes the target once verified."""
    with TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as folder:
        yield (partial := Path(folder, "partial"))
        verify(partial, origin)
        with closing(connect(partial)) as raw:
            raw.execute("PRAGMA journal_mode = DELETE")  # so that a read-only disk can hold it
            stamps.start(raw)
        partial.chmod(0o600)
        partial.replace(target)


def verify(path: Path, name: str) -> None:
    """Check a file's pages, indexes and references, and that every value can be read."""
    with _naming_damage(name), closing(connect(path, detect_types=sqlite3.PARSE_DECLTYPES)) as raw:
        [(finding,)] = raw.execute("PRAGMA integrity_check(1)")
        if finding != "ok":
            raise InputError(base.damaged(name, finding.splitlines()[-1]))
        if orphan := raw.execute("PRAGMA foreign_key_check").fetchone():
            cause = f"a row of {orphan[0]} refers to a missing row of {orphan[2]}"
            raise InputError(base.damaged(name, cause))
        for (table,) in raw.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            for _ in raw.execute('SELECT * FROM "{}"'.format(table.replace('"', '""'))):
                pass


def replace(path: Path, new: Path) -> Path | None:
    """Put `new` in the place of a database that is not in use. Return where the old one went."""
    make_private(path)
    with locks.file_lock(path, "upgrade"):
        if path.exists() and not stamps.has_foreign_log(path):  # opening that would mix the two
            refuse_in_use(path)
        aside = _set_aside(path)
        new.replace(path)
    return aside if aside.exists() else None


def aside_name(path: Path) -> Path:
    """Return an unused name for what is being replaced at this path."""
    stem = f"{path}.replaced-{time.strftime('%Y%m%d-%H%M%S')}"
    names = (Path(stem if n == 1 else f"{stem}-{n}") for n in count(1))
    return next(name for name in names if not (name.exists() or stamps.log_of(name).exists()))


def damage(error: BaseException | None) -> str | None:
    """Return the damage that an error shows, if it shows any."""
    if error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return str(error)
    if isinstance(error, sqlite3.OperationalError) and "Could not decode" in str(error):
        return "it holds text that is not UTF-8"
    return None


def error_code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def _naming_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise InputError(base.damaged(name, base.UNREADABLE)) from error
    except sqlite3.Error as error:
        if cause := damage(error):
            raise InputError(base.damaged(name, cause)) from error
        raise


def refuse_in_use(path: Path) -> None:
    """Raise if any connection has the file open."""
    try:
        with closing(connect(path, timeout=base.IN_USE_TIMEOUT)) as raw:
            raw.execute("PRAGMA locking_mode = EXCLUSIVE")  # even an idle connection prevents it
            raw.execute("BEGIN EXCLUSIVE")
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # a damaged one can be replaced
        if error_code(error) == sqlite3.SQLITE_BUSY:
            raise ConflictError(base.in_use(str(path))) from error


def _set_aside(path: Path) -> Path:
    aside = aside_name(path)
    for suffix in ("", "-wal", "-journal"):
        with suppress(FileNotFoundError):
            make_private(Path(f"{path}{suffix}").rename(f"{aside}{suffix}"))
    Path(f"{path}-shm").unlink(missing_ok=True)
    return aside
