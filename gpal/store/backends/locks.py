"""The locks beside an SQLite file. The system frees those of a process that is killed."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from gpal.errors import UnavailableError
from gpal.store.backends import base, stamps

NAMES = "upgrade", "trainer", "write", "next"
_POLL_SECONDS = 0.001


def file_lock(path: Path, name: str) -> FileLock:
    """Return one of a database's locks. Whoever may open the database may take it."""
    mode = path.stat().st_mode & 0o660 if path.exists() else 0o600
    return FileLock(f"{path}.{name}.lock", mode=mode | 0o600)


class WriteLock:
    """The lock that all threads and processes hold to write or to checkpoint. It is reentrant.

    SQLite before 3.51.3 can lose a commit if one connection writes as another checkpoints: see
    "The WAL-Reset Bug" in https://sqlite.org/wal.html. Its automatic checkpoints are part of a
    commit, so they are under this lock. The one on closing runs only with no other connection open.

    A writer holds the lock `next` while it waits for `write`. So one that has just written cannot
    write again ahead of it, as it can with SQLite's own lock.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._threads = threading.RLock()  # so that only one of a process's threads polls
        self._next, self._write = file_lock(path, "next"), file_lock(path, "write")

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for the lock while others get on with writing. Raise once nothing is written."""
        while True:
            before = self._last_write()
            with self.attempt(base.BUSY_TIMEOUT) as is_held:
                if is_held:
                    yield
                    return
            if self._last_write() == before:
                raise UnavailableError(base.BUSY)

    @contextmanager
    def attempt(self, seconds: float) -> Iterator[bool]:
        """Wait up to `seconds` for the lock, and yield whether it is held."""
        deadline = time.monotonic() + seconds

        def take(lock: FileLock, until_end_of: ExitStack) -> None:
            lock.acquire(max(0.0, deadline - time.monotonic()), _POLL_SECONDS)
            until_end_of.callback(lock.release)

        with ExitStack() as held:
            # Taking a lock would make a folder that has gone anew.
            if not (self._path.parent.is_dir() and self._threads.acquire(timeout=seconds)):
                yield False
                return
            held.callback(self._threads.release)
            try:
                with suppress(Timeout), ExitStack() as waiting:
                    if not self._write.is_locked:
                        take(self._next, waiting)
                        take(self._write, held)
            except OSError as error:
                raise UnavailableError(f"Cannot lock {self._path}: {error.strerror}.") from error
            yield self._write.is_locked

    def _last_write(self) -> int | None:
        with suppress(OSError):
            return stamps.log_of(self._path).stat().st_mtime_ns
        return None
