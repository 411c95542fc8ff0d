"""Indexes of a project's texts that a process keeps in memory.

Every use first reads what has changed, so several processes agree.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from gpal.errors import NotFoundError
from gpal.service import cache
from gpal.store.database import Database, Transaction
from gpal.store.references import memory as stored


class ProjectIndex(ABC):
    #: The seconds that a request waits for another that has the index, or -1 for no limit.
    patience: float = -1
    _marks: stored.Marks | None = None

    @classmethod
    @contextmanager
    def opened(cls, db: Database, project_id: int) -> Iterator[tuple[Transaction, Self]]:
        """Open a read transaction, with the project's index as that transaction sees it."""
        # The snapshot is taken under the lock, so that the index never goes back in time.
        held = cache.held((cls, db.url, project_id), cls, patience=cls.patience)
        with held as index, db.read() as tx:
            if (marks := stored.marks(tx, project_id)) is None:
                raise NotFoundError("The project does not exist any more.")
            if marks != (last := index._marks):
                index._marks = None  # until it is whole
                changed = None
                if last and marks.follows(last):
                    changed = stored.changed_since(tx, project_id, last)
                index._read(tx, project_id, changed)
                index._marks = marks
            yield tx, index

    @abstractmethod
    def _read(self, tx: Transaction, project_id: int, changed: set[int] | None) -> None:
        """Read the `changed` segments again or, given None, start afresh and read them all."""
