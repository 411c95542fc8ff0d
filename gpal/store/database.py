"""Connections and transactions."""

import sqlite3
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import exc, select
from sqlalchemy.orm import Session

from gpal.errors import ConflictError, InputError, UnavailableError
from gpal.store.backends.base import BUSY, UNREADABLE, Backend, damaged
from gpal.store.backends.locations import file_of, locate
from gpal.store.backends.postgres import Postgres
from gpal.store.backends.sqlite import Sqlite
from gpal.store.migrations import upgrade
from gpal.store.schema import Project

Transaction = Session


class Database:
    """An open database, migrated to today's schema. Safe to share between threads."""

    def __init__(self, location: str | None = None, *, create: bool = True) -> None:
        url = locate(location)
        self.url = url.render_as_string(hide_password=False)
        #: Of an SQLite file.
        self.path = file_of(url)
        try:
            if self.path and not create and not self.path.is_file():
                raise InputError(f"There is no database at {self.path}.")
            self._backend: Backend = Sqlite(url) if self.path else Postgres(url)
        except (OSError, exc.ArgumentError) as error:
            where = f" {self.path}" if self.path else ""
            raise InputError(f"Cannot open the database{where}: {cause_of(error)}.") from error
        #: For messages: it holds no password.
        self.name = self._backend.name
        weakref.finalize(self, self._backend.close)  # at the latest, as the process ends
        try:
            upgrade(self._backend, create=create)
        except UnicodeDecodeError as error:  # in SQLite's own message, which quotes the schema
            raise InputError(damaged(self.name, UNREADABLE)) from error
        except (exc.DatabaseError, sqlite3.Error, OSError) as error:
            failure = f"Cannot open the database {self.name}: {cause_of(error)}."
            raise InputError(self._usual_reason(error) or failure) from error

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """Open a transaction with one consistent view. Its rows stay readable afterwards."""
        with self._explained(), Session(self._backend.reader) as tx:
            yield tx

    @contextmanager
    def glance(self) -> Iterator[Transaction]:
        """Open a quicker `read`, with no snapshot: each query sees the latest state."""
        with self._explained(), Session(self._backend.glancer) as tx:
            yield tx

    @contextmanager
    def write(self, project_id: int | None = None) -> Iterator[Transaction]:
        """Open a transaction that is on disk when the block ends.

        Frequent writers name their project, to queue for it in this process.
        """
        session = Session(self._backend.writer, expire_on_commit=False)
        with self._explained(), self._backend.turn(project_id), session as tx, tx.begin():
            self._backend.check()  # again, since the turn may have been long in coming
            yield tx
        self._backend.check()  # a commit into a file that was deleted meanwhile is none

    @contextmanager
    def exclusive(self, name: str) -> Iterator[Callable[[], bool]]:
        """Try for a lock, such as "trainer", and yield a test of whether this process holds it."""
        with self._explained(), self._backend.exclusive(name) as is_held:
            yield is_held

    def check(self) -> None:
        """Raise `UnavailableError` unless the database can be read."""
        with self.glance() as tx:
            tx.execute(select(Project.id).limit(1)).all()

    def close(self) -> None:
        """Close the connections, and leave an SQLite file whole without its log."""
        self._backend.close()

    def _usual_reason(self, error: Exception) -> str | None:
        return self._backend.explain(getattr(error, "orig", error))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            self._backend.check()
            yield
        except exc.TimeoutError as error:  # every connection is in use
            raise UnavailableError(BUSY) from error
        except exc.IntegrityError as error:
            raise ConflictError("Somebody changed this at the same moment. Try again.") from error
        except exc.DataError as error:
            raise InputError(f"The database cannot take that value: {cause_of(error)}.") from error
        except (exc.DatabaseError, sqlite3.DatabaseError) as error:
            self._backend.check()
            usual = self._usual_reason(error)
            if not (usual or isinstance(error, exc.OperationalError | sqlite3.OperationalError)):
                raise  # a mistake in gpal
            reason = usual or f"The database cannot be used: {cause_of(error)}."
            raise UnavailableError(reason) from error


def cause_of(error: Exception) -> str:
    """Return the first line of the driver's message, with no statement or values."""
    cause = getattr(error, "orig", None) or getattr(error, "strerror", None) or error
    return " ".join(str(cause).partition("\n")[0].split()).rstrip(".")
