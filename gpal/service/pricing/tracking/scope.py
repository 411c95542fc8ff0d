"""Which of a project's segments a sent quote is for."""

from pydantic import BaseModel

from gpal.service.time_estimate import TimeEstimate
from gpal.store import tracking
from gpal.store.database import Transaction


class QuotedFile(BaseModel, frozen=True):
    """A file of the project, and how many of its segments were quoted."""

    name: str
    segments: int


class QuoteScope(BaseModel, frozen=True):
    """The segments of `files` that were not finished by `since`, and their `predicted` time."""

    files: list[QuotedFile]
    since: float = 0.0
    predicted: TimeEstimate
    quoted_at: float

    def locate(self, tx: Transaction, project_id: int) -> dict[str, list[int]]:
        """Return the ids of the project's files by their quoted names, none for one that it lacks.

        A file that was finished by `since` is an older version, and not the one that was quoted.
        An import may store a file under another name, and an export as several files.
        """
        stored = tracking.files_with_work(tx, project_id, self.since)
        return {
            quoted.name: [file.id for file in stored if file.name == quoted.name]
            or [file.id for file in stored if file.imported_as == quoted.name]
            for quoted in self.files
        }
