"""The locks beside an SQLite file. The system frees those of a process that is killed."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, lock_descriptor, unlock_descriptor

from gpal.errors import UnavailableError
from gpal.store.backends import base, stamps

NAMES = "upgrade", "trainer", "write", "next"
_POLL_SECONDS = 0.001


def file_lock(path: Path, name: str) -> FileLock:
    return FileLock(_lock_file(path, name), mode=_mode(path))


def _lock_file(path: Path, name: str) -> str:
    return f"{path}.{name}.lock"


def _mode(path: Path) -> int:
    """Return the permissions of a database's locks. Whoever may open it may take them."""
    return 0o600 | (path.stat().st_mode & 0o660 if path.exists() else 0)


class WriteLock:
    """The lock that all threads and processes hold to write or to checkpoint. It is reentrant.

    SQLite before 3.51.3 can lose a commit if one connection writes as another checkpoints: see
    "The WAL-Reset Bug" in https://sqlite.org/wal.html. Its automatic checkpoints are part of a
    commit, so they are under this lock. The one on closing runs only with no other connection open.

    A writer holds the lock `next` while it waits for `write`. So one that has just written cannot
    write again ahead of it, as it can with SQLite's own lock.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._mode, self._is_held = path, _mode(path), False
        self._threads = threading.RLock()  # so that only one of a process's threads polls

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
        with ExitStack() as held:
            if not self._threads.acquire(timeout=seconds):
                yield False
                return
            held.callback(self._threads.release)
            if not self._is_held:
                held.callback(setattr, self, "_is_held", False)
                try:
                    with suppress(TimeoutError, FileNotFoundError), self._holding("next", deadline):
                        held.enter_context(self._holding("write", deadline))
                        self._is_held = True
                except OSError as error:
                    message = f"Cannot lock {self._path}: {error.strerror}."
                    raise UnavailableError(message) from error
            yield self._is_held

    @contextmanager
    def _holding(self, name: str, deadline: float) -> Iterator[None]:
        """Hold a `file_lock`, in four system calls for `FileLock`'s ten.

        At each of them a writer gives up the interpreter, while the other writers wait.
        """
        file = os.open(_lock_file(self._path, name), os.O_RDWR | os.O_CREAT, self._mode)
        try:
            while not lock_descriptor(file, blocking=False):
                if time.monotonic() >= deadline:
                    raise TimeoutError
                time.sleep(_POLL_SECONDS)
            try:
                yield
            finally:
                unlock_descriptor(file)
        finally:
            os.close(file)

    def _last_write(self) -> int | None:
        with suppress(OSError):
            return stamps.log_of(self._path).stat().st_mtime_ns
        return None
