"""A database on a PostgreSQL server. A writer locks its project's row, and no other project's."""

import selectors
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Lock
from typing import Any
from zlib import crc32

from sqlalchemy import URL, Connection, create_engine, event, exc, select, text
from sqlalchemy.pool import ConnectionPoolEntry

from gpal.errors import ConflictError, UnavailableError
from gpal.extras import require
from gpal.store.backends import base
from gpal.store.backends.base import BUSY, DISK_FULL, Backend
from gpal.store.schema import SCHEMA_VERSION

# The keys of advisory locks: "gpal" in ASCII plus a number, and the installation's schema.
_SCHEMA = "(SELECT oid::int FROM pg_namespace WHERE nspname = current_schema())"
_TRAINER, _MIGRATION, _IN_USE = (f"{0x6770616C + number}, {_SCHEMA}" for number in (1, 2, 3))
#: A connection that was idle for this long is tried before use: a firewall may have forgotten it.
_IDLE_SECONDS = 2.0
_CONNECTIONS = 20  # at most, for a process. They stay open: making one costs more than a claim.
_REASONS = {"55P03": BUSY, "40P01": BUSY, "53100": DISK_FULL}  # by SQLSTATE
_DAMAGE = "XX001", "XX002"


class Postgres(Backend):
    def __init__(self, url: URL) -> None:
        require("postgres", "A PostgreSQL database")
        self.name = _shown(url)
        self.writer = create_engine(
            url.set(drivername="postgresql+psycopg"),
            connect_args={
                "connect_timeout": 10,
                "client_encoding": "utf8",
                "keepalives_idle": 30,
            },
            pool_size=_CONNECTIONS,
            max_overflow=0,
            pool_use_lifo=True,
            pool_timeout=base.BUSY_TIMEOUT,
            isolation_level="READ COMMITTED",
        )
        self.reader = self.writer.execution_options(isolation_level="REPEATABLE READ")
        self.glancer = self.writer.execution_options(isolation_level="AUTOCOMMIT")
        self._turns: dict[int, Lock] = {}
        event.listen(self.writer, "connect", _configure)
        event.listen(self.writer, "checkin", _note_idle)
        event.listen(self.writer, "checkout", self._replace_if_dropped)

    @contextmanager
    def turn(self, project_id: int | None) -> Iterator[None]:
        """Lock by project: the more writers wait for a row, the slower PostgreSQL is."""
        lock = Lock() if project_id is None else self._turns.setdefault(project_id, Lock())
        if not lock.acquire(timeout=base.BUSY_TIMEOUT):
            raise UnavailableError(BUSY)
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def exclusive(self, name: str) -> Iterator[Callable[[], bool]]:
        """Take an advisory lock, which also dies with its connection."""
        key = _TRAINER if name == "trainer" else f"{crc32(name.encode()) >> 2}, {_SCHEMA}"
        with self.glancer.connect() as connection:
            taken = bool(connection.scalar(text(f"SELECT pg_try_advisory_lock({key})")))

            def is_held() -> bool:
                with suppress(exc.DBAPIError):
                    return (
                        taken and not connection.invalidated and connection.scalar(select(1)) == 1
                    )
                return False

            try:
                yield is_held
            finally:
                if is_held():
                    connection.execute(text(f"SELECT pg_advisory_unlock({key})"))

    @contextmanager
    def migrating(self, version: Callable[[Connection], str | None]) -> Iterator[Connection]:
        with self.writer.begin() as connection:
            # A process that only waits to migrate does not count as using the database.
            connection.detach()
            connection.execute(text(f"SELECT pg_advisory_unlock_shared({_IN_USE})"))
            connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATION})"))
            if version(connection) not in (None, SCHEMA_VERSION):
                shut_out_others(connection, self.name)
            yield connection

    def adopt(self) -> None:
        """Do nothing: all of its settings belong to a connection."""

    def explain(self, error: BaseException | None) -> str | None:
        if (state := getattr(error, "sqlstate", "")) in _DAMAGE:
            return base.damaged(self.name, str(error).partition("\n")[0])
        return _REASONS.get(state)

    def check(self) -> None:
        """Do nothing: PostgreSQL does not drop a database from under its connections."""

    def close(self) -> None:
        self.writer.dispose()

    def _replace_if_dropped(self, connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
        """Try a suspect connection before it is used, so that no statement is ever sent twice.

        One that the server has closed has something to read, which takes no round trip to see.
        """
        with selectors.DefaultSelector() as selector:
            selector.register(connection.fileno(), selectors.EVENT_READ)
            has_news = bool(selector.select(0))
        now = time.monotonic()
        if has_news or now - entry.info.get("idle_since", now) > _IDLE_SECONDS:
            try:
                self.writer.dialect.do_ping(connection)
            except self.writer.dialect.loaded_dbapi.Error as error:
                raise exc.DisconnectionError from error  # the pool then makes a new one


def shut_out_others(connection: Connection, name: str) -> None:
    """Refuse if gpal has another connection, and let it make none until the transaction ends."""
    deadline = time.monotonic() + base.IN_USE_TIMEOUT
    while not connection.scalar(text(f"SELECT pg_try_advisory_xact_lock({_IN_USE})")):
        if time.monotonic() > deadline:
            raise ConflictError(base.in_use(name))
        time.sleep(0.05)


def _shown(url: URL) -> str:
    place = {key: url.query[key] for key in ("host", "port") if key in url.query}
    return url.set(query=place).render_as_string(hide_password=True)


def _note_idle(_: object, entry: ConnectionPoolEntry) -> None:
    entry.info["idle_since"] = time.monotonic()


def _configure(connection: Any, _: object) -> None:
    connection.execute(f"SELECT pg_advisory_lock_shared({_IN_USE})")  # waits out an upgrade
    connection.execute(f"SET lock_timeout = {round(1000 * base.BUSY_TIMEOUT)}")
    # A computer that loses power must not keep its locks for the usual two hours.
    connection.execute("SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 5")
    connection.commit()
