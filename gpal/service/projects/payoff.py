"""What more labels would add, and finishing in reading order once they have stopped paying."""

from pydantic import BaseModel

from gpal.learning.picking.names import DOCUMENT_ORDER
from gpal.service.projects.finding import lock
from gpal.service.projects.tasks import check_post_editing
from gpal.service.wording import count
from gpal.store.database import Database, Transaction
from gpal.store.schema import Project, Training


class Payoff(BaseModel, frozen=True):
    """The trainer's forecast for the next `labels`: 100, or fewer in a pool that is running out."""

    labels: int
    #: The share by which they should lower the model's root mean square error.
    error_fall: float
    stopped_paying: bool

    def in_words(self) -> str:
        fall = f"about {self.error_fall:.1%}" if self.error_fall >= 0.001 else "under 0.1%"
        forecast = f"{count(self.labels, 'more label')} would lower the model's error by {fall}."
        return f"Labels have stopped paying: {forecast}" if self.stopped_paying else forecast


def set_auto_finish(db: Database, project: Project, wanted: bool) -> None:
    """Set whether the project turns to reading order by itself. If that is due, it turns now."""
    with db.write() as tx:
        project = lock(tx, project.id)
        check_post_editing(project, "Finishing in reading order")
        project.auto_finish = wanted
        if _is_due(tx, project):
            project.strategy = DOCUMENT_ORDER


def finish_if_due(db: Database, project_id: int) -> None:
    """Turn to reading order, if the manager has asked for that and labels have stopped paying."""
    with db.read() as tx:
        if not ((project := tx.get(Project, project_id)) and _is_due(tx, project)):
            return
    with db.write() as tx:
        if _is_due(tx, project := lock(tx, project_id, even_archived=True)):
            project.strategy = DOCUMENT_ORDER


def _is_due(tx: Transaction, project: Project) -> bool:
    if not project.auto_finish or project.archived or project.strategy == DOCUMENT_ORDER:
        return False
    training = tx.get(Training, project.id)
    return bool(training and training.payoff and Payoff(**training.payoff).stopped_paying)
