"""What differs between one kind of database and another."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager

from sqlalchemy import Connection, Engine

#: How long a writer waits for its turn, in seconds.
BUSY_TIMEOUT = 10.0
BUSY = "The database is busy or locked by another program."
DISK_FULL = "The server's disk is full."


class Backend(ABC):
    name: str  # for messages: it holds no password
    reader: Engine  # a transaction sees one state of the database throughout
    writer: Engine

    @abstractmethod
    def turn(self) -> AbstractContextManager[object]:
        """Held around each write."""

    @abstractmethod
    def trainer_lock(self) -> AbstractContextManager[Callable[[], bool]]:
        """Tries once, and gives a test of whether the lock is held. It dies with its process."""

    @abstractmethod
    def migrating(
        self, version: Callable[[Connection], str | None]
    ) -> AbstractContextManager[Connection]:
        """One transaction, with other processes' migrations shut out."""

    @abstractmethod
    def adopt(self) -> None:
        """Settings that stay with the database, made once it is known to be gpal's."""

    @abstractmethod
    def explain(self, error: BaseException | None) -> str | None:
        """The usual reasons for one of the driver's errors, in plain words."""
