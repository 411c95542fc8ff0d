"""Connections and transactions."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url
from sqlalchemy.orm import Session

from gpal.errors import InputError, UnavailableError
from gpal.paths import DATA_DIR
from gpal.store.migrations import upgrade

Transaction = Session

#: How long a writer waits for its turn, in seconds.
BUSY_TIMEOUT = 10.0


class Database:
    """An open database, migrated to today's schema. Safe to share between threads."""

    def __init__(self, location: str | None = None) -> None:
        url = _parse(location or os.environ.get("GPAL_DB") or str(DATA_DIR / "gpal.sqlite"))
        self.url = url.render_as_string(hide_password=False)
        self.path = Path(url.database or "")
        self._reader = _sqlite_engine(url)
        self._writer = self._reader.execution_options(writes=True)
        # SQLite makes rival writers poll with long sleeps; a lock hands over at once.
        self._turn = threading.Lock()
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            upgrade(self._reader, self._writer)
        except (exc.DatabaseError, sqlite3.Error, OSError) as error:
            cause = getattr(error, "orig", error)
            raise InputError(f"Cannot open the database {self.path}: {cause}.") from error

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """One consistent view. Rows read in it stay readable afterwards."""
        with _explained(), Session(self._reader) as tx:
            yield tx

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """All or nothing, and on disk when the block ends."""
        if not self._turn.acquire(timeout=BUSY_TIMEOUT):
            raise UnavailableError(_BUSY)
        try:
            with _explained(), Session(self._writer, expire_on_commit=False) as tx, tx.begin():
                yield tx
        finally:
            self._turn.release()

    @contextmanager
    def trainer_lock(self) -> Iterator[bool]:
        """Says whether the caller became the one trainer. The lock dies with its process."""
        lock = FileLock(f"{self.path}.trainer.lock")
        with suppress(Timeout):
            lock.acquire(blocking=False)
        try:
            yield lock.is_locked
        finally:
            lock.release()

    def close(self) -> None:
        self._reader.dispose()


_BUSY = "The database is busy or locked by another program."


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except exc.OperationalError as error:
        cause = str(error.orig)
        if "locked" in cause:
            raise UnavailableError(_BUSY) from error
        if "full" in cause:
            raise UnavailableError("The server's disk is full.") from error
        raise UnavailableError(f"The database cannot be used: {cause}.") from error


def _parse(location: str) -> URL:
    if "://" not in location:
        location = f"sqlite:///{location}"
    try:
        url = make_url(location)
    except (exc.ArgumentError, ValueError):
        url = None
    if url is None or url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError("Give the database as a file's path or as sqlite:///PATH.")
    # Worker processes must find the same file from any folder.
    return url.set(database=str(Path(url.database or "").expanduser().resolve()))


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": BUSY_TIMEOUT}, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None  # `begin` below starts every transaction
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer takes the lock before it reads, so that what it read stays true.
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine
