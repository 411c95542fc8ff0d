"""Training in a command's own process, while the database has no trainer."""

from typing import TYPE_CHECKING

from gpal.store import models
from gpal.store.database import Database
from gpal.store.schema import Project

if TYPE_CHECKING:
    from gpal.service.trainer.project import ProjectTrainer


class StandIn:
    """Trains one project, a step at a time."""

    def __init__(self, db: Database, project_id: int) -> None:
        self._db, self._project_id = db, project_id
        self._trainer: ProjectTrainer | None = None

    def step(self, final: bool = True) -> bool:
        """Return whether it trained. The lock is free between steps, for a server that starts."""
        from gpal.service.trainer.project import ProjectTrainer  # loads the numerical libraries

        with self._db.exclusive("trainer") as is_ours:
            if not is_ours():
                self._trainer = None
                return False
            self._trainer = self._trainer or ProjectTrainer(self._db, self._project_id)
            self._trainer.step(final)
            return True


def catch_up(db: Database, project: Project) -> None:
    """Bring a project's scores up to date, unless a trainer is there to do it."""
    with db.read() as tx:
        is_behind = project.id in models.projects_behind(tx)
    if is_behind:
        StandIn(db, project.id).step()
