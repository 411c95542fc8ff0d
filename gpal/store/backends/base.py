"""What differs between one kind of database and another."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from sqlalchemy import Connection, Engine

from gpal.errors import UnavailableError

#: How long a writer waits for a lock while nothing is written, in seconds.
BUSY_TIMEOUT = 10.0
#: Long enough for a process that is only reading the schema's version to let go.
IN_USE_TIMEOUT = 2.0
BUSY = "The database is busy or locked by another program."
DISK_FULL = "The server's disk is full."
UNREADABLE = "it holds a value that cannot be read"


class Backend(ABC):
    name: str  # for messages: it holds no password
    reader: Engine  # a transaction sees one state of the database throughout
    glancer: Engine  # it starts no transaction
    writer: Engine

    @abstractmethod
    def turn(self, project_id: int | None) -> AbstractContextManager[object]:
        """Return the lock to hold around a write, until it is committed."""

    @abstractmethod
    def exclusive(self, name: str) -> AbstractContextManager[Callable[[], bool]]:
        """Try once, and yield a test of whether the lock is held. It dies with its process."""

    @abstractmethod
    def migrating(
        self, version: Callable[[Connection], str | None]
    ) -> AbstractContextManager[Connection]:
        """Open one transaction, with other processes' migrations shut out.

        Raise `ConflictError` if the schema is old and another process is using it.
        """

    @abstractmethod
    def adopt(self) -> None:
        """Make the database's lasting settings, once it is known to be gpal's."""

    @abstractmethod
    def explain(self, error: BaseException | None) -> str | None:
        """Return the usual reason for one of the driver's errors, in plain words."""

    @abstractmethod
    def check(self) -> None:
        """Raise `UnavailableError` if the database is no longer the one that was opened."""

    @abstractmethod
    def close(self) -> None:
        """Close the idle connections. Later use opens new ones."""

    def read_json(self, stored: str | bytes) -> Any:
        try:
            return json.loads(stored)
        except ValueError as error:
            raise UnavailableError(damaged(self.name, UNREADABLE)) from error


def damaged(name: str, cause: str) -> str:
    return (
        f"The database is damaged. {name}: {cause}. "
        "Go back to a sound backup, with: gpal restore BACKUP --replace"
    )


def in_use(name: str) -> str:
    return f"The database {name} is in use. Stop gpal's server and trainer first."
