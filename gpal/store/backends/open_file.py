"""Noticing that an SQLite file is no longer where it was opened.

Except on Windows, an open file can be deleted, moved or replaced, and SQLite writes on to it.
"""

import sqlite3
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from gpal.errors import UnavailableError
from gpal.store.backends import base, files, stamps
from gpal.store.backends.locks import WriteLock


class OpenFile:
    """A database in WAL mode, as this process found it. `disconnect` closes its pool."""

    def __init__(self, path: Path, write_lock: WriteLock, disconnect: Callable[[], None]) -> None:
        self._path, self._log, self._disconnect = path, stamps.log_of(path), disconnect
        self._write_lock, self._lock = write_lock, threading.Lock()  # taken in this order
        self._inode, self._stamp = _inode(path), stamps.of_file(path) or 0
        #: It keeps the log in being, and still reaches both files once their names are gone.
        self._keeper: sqlite3.Connection | None = None
        self._log_inode: int | None = None
        self._written: tuple[int, ...] | None = None

    def check(self) -> None:
        """Raise unless what is written now will be found by the next process to open the path."""
        with self._lock:
            if not (fault := self._fault()):
                if self._keeper is None:
                    self._keeper = _holding(self._path, "rw")
                    self._log_inode = _inode(self._log)
                return
        if self._keeper:
            with self._write_lock.attempt(base.BUSY_TIMEOUT) as is_held, self._lock:
                if is_held:
                    self._save_log()
        raise UnavailableError(
            f"The database's {fault} while gpal was running, so nothing can be stored. "
            "Stop gpal, put the database back or restore a backup, and start it again."
        )

    def close(self) -> None:
        """Move the log's commits into the file. The last process to close also removes the log."""
        with ExitStack() as stack:
            is_held = False  # then another process is writing, and it will move them
            if self._keeper:
                with suppress(UnavailableError):
                    is_held = stack.enter_context(self._write_lock.attempt(0))
            stack.enter_context(self._lock)
            if is_held:
                self._save_log()
            if self._keeper and self._is_overwritten():
                # The last connection to close writes the log into the file, unless it is read-only.
                with suppress(sqlite3.Error):
                    stack.enter_context(closing(_holding(self._path, "ro")))
            self._let_go()

    def _fault(self) -> str | None:
        if (inode := _inode(self._path)) != self._inode:
            return "file was deleted or moved" if inode is None else "file was replaced"
        if self._is_overwritten():
            return "file was overwritten"
        if self._keeper and _inode(self._log) != self._log_inode:
            return "-wal file went missing"
        return None

    def _save_log(self) -> None:
        """Move the log's commits into the file that they belong to. Hold the write lock."""
        if (inode := _inode(self._path)) != self._inode:
            # A moved file needs the commits in its log, and a new file must not get them.
            if inode is None or stamps.has_foreign_log(self._path):
                self._checkpoint("TRUNCATE")
            self._let_go()
        elif not self._is_overwritten():
            self._checkpoint("PASSIVE")

    def _is_overwritten(self) -> bool:
        with suppress(OSError):
            status = self._path.stat()
            written = status.st_mtime_ns, status.st_ctime_ns, status.st_size
            if written == self._written:
                return False
            stamp = stamps.of_file(self._path)
            if stamp is not None and stamps.follows(stamp, self._stamp):
                self._written, self._stamp = written, stamp
                return False
        return True

    def _checkpoint(self, mode: str) -> None:
        if self._keeper:
            with suppress(sqlite3.Error):  # the commits are then still in the log
                self._keeper.execute(f"PRAGMA wal_checkpoint({mode})").fetchall()

    def _let_go(self) -> None:
        self._disconnect()
        if self._keeper:
            self._keeper.close()
            self._keeper = None


def _holding(path: Path, mode: str) -> sqlite3.Connection:
    """Return a connection that has the file and its log open."""
    connection = files.connect(path, mode, timeout=2)
    connection.execute("PRAGMA user_version").fetchall()
    return connection


def _inode(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_ino
    return None
