"""A database in a file."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import cast

from filelock import Timeout
from sqlalchemy import URL, Connection, Engine, create_engine, event

from gpal.errors import InputError, UnavailableError
from gpal.store.backends import base, files, locks, stamps
from gpal.store.backends.base import BUSY, DISK_FULL, Backend
from gpal.store.backends.open_file import OpenFile
from gpal.store.schema import SCHEMA_VERSION

_REASONS = {
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_LOCKED: BUSY,
    sqlite3.SQLITE_FULL: DISK_FULL,
    sqlite3.SQLITE_IOERR: "The server's disk is full or failing.",
}


class Sqlite(Backend):
    def __init__(self, url: URL) -> None:
        self.name = str(url.database)
        self._path = path = Path(self.name)
        files.create(path)
        stamps.refuse_foreign_log(path)
        self.reader, self.writer = self._engine(url, writes=False), self._engine(url, writes=True)
        self.glancer = self.reader.execution_options(is_glance=True)
        event.listen(self.reader, "begin", _begin_reading)
        event.listen(self.writer, "begin", _begin_writing)
        self._file: OpenFile | None = None

    def turn(self, project_id: int | None) -> AbstractContextManager[object]:
        """Lock the whole file."""
        return self._write_lock.turn()

    @contextmanager
    def exclusive(self, name: str) -> Iterator[Callable[[], bool]]:
        lock = locks.file_lock(self._path, name)
        with suppress(Timeout):
            lock.acquire(blocking=False)

        def is_held() -> bool:  # a trainer that has lost its file makes way for the new file's
            with suppress(UnavailableError):
                self.check()
                return lock.is_locked
            return False

        try:
            yield is_held
        finally:
            lock.release()

    @contextmanager
    def migrating(self, version: Callable[[Connection], str | None]) -> Iterator[Connection]:
        self._disconnect()  # a process that only waits to migrate does not use the database
        with locks.file_lock(self._path, "upgrade"):
            with self.reader.connect() as connection:
                old = version(connection)
            self._disconnect()
            if old not in (None, SCHEMA_VERSION):
                files.refuse_in_use(self._path)
                files.copy(self._path, Path(f"{self.name}.{old}.backup"))
            with self.turn(None), self.writer.connect() as connection:
                # SQLite alters a table by dropping it, which would delete rows that refer to it.
                (raw := connection.connection.cursor()).execute("PRAGMA foreign_keys = OFF")
                connection.detach()  # so that nothing else is done with that setting
                with connection.begin():
                    yield connection
                    if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                        message = f"Upgrading {self.name} would break it. Nothing was changed."
                        raise InputError(message)
                raw.execute("PRAGMA wal_checkpoint(PASSIVE)")
                raw.close()

    def adopt(self) -> None:
        """Make the file private, and turn on the log, so that reading goes on during a write."""
        files.protect(self._path)
        self._write_lock = locks.WriteLock(self._path)
        with closing(_connect(self._path, writes=True)) as raw:
            if not _has_log(raw):
                with locks.file_lock(self._path, "upgrade"):
                    if not _has_log(raw):
                        stamps.start(raw)
                        raw.execute("PRAGMA journal_mode = WAL")
            self._file = OpenFile(self._path, self._write_lock, self._disconnect)

    def check(self) -> None:
        if self._file:
            self._file.check()

    def close(self) -> None:
        (self._file.close if self._file else self._disconnect)()

    def explain(self, error: BaseException | None) -> str | None:
        if cause := files.damage(error):
            return base.damaged(self.name, cause)
        return _REASONS.get(files.error_code(error))

    def _engine(self, url: URL, *, writes: bool) -> Engine:
        creator = partial(_connect, self._path, writes=writes)
        return create_engine(
            url, creator=creator, max_overflow=-1, json_deserializer=self.read_json
        )

    def _disconnect(self) -> None:
        self.reader.dispose()
        self.writer.dispose()


def _connect(path: Path, *, writes: bool) -> sqlite3.Connection:
    connection = files.connect(path)
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute(f"PRAGMA query_only = {not writes}")  # no write gets round the lock
    return connection


def _has_log(raw: sqlite3.Connection) -> bool:
    raw.execute("PRAGMA user_version").fetchall()  # a read, to see another process's change
    return raw.execute("PRAGMA journal_mode").fetchall() == [("wal",)]


def _begin_reading(connection: Connection) -> None:
    if not connection.get_execution_options().get("is_glance"):
        _raw(connection).execute("BEGIN")


def _begin_writing(connection: Connection) -> None:
    """Take SQLite's lock before reading, so that what is read stays true."""
    _raw(connection).execute("BEGIN IMMEDIATE")
    stamps.advance(_raw(connection))


def _raw(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.dbapi_connection)
