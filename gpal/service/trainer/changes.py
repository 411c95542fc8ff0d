"""Noticing that a project's segments or labels were replaced while the trainer worked on them."""

from concurrent.futures import CancelledError

from gpal.store.database import Database, Transaction
from gpal.store.schema import Project


class PoolChangedError(CancelledError):
    """The project's rows changed during a computation, which must start again."""


def check_same_pool(tx: Transaction, project: Project) -> Project:
    """Return the project as it is now, unless it was deleted or its `pool_version` has grown."""
    now = tx.get(Project, project.id)
    if now is None or now.pool_version != project.pool_version:
        raise PoolChangedError
    return now


def has_changed(db: Database, project: Project) -> bool:
    with db.read() as tx:
        now = tx.get(Project, project.id)
    return now is None or now.pool_version != project.pool_version
