"""How a job ended, and getting that into a database that may be full or locked."""

import threading
import time
from contextlib import suppress

from pydantic import BaseModel

from gpal import errors
from gpal.errors import GpalError, UnavailableError
from gpal.store.database import Database
from gpal.store.files import pieces
from gpal.store.schema import Job, JobState, Json

#: A job that has been silent for this long died with its server.
SILENCE_SECONDS = 90.0
_RETRY_SECONDS = 5.0
_ERRORS: dict[str, type[GpalError]] = {
    "input": errors.InputError,
    "not-found": errors.NotFoundError,
    "unconfirmed": errors.UnconfirmedError,
    "conflict": errors.ConflictError,
    "unavailable": errors.UnavailableError,
}


class Ending(BaseModel, frozen=True):
    state: JobState
    message: str
    result: Json | None = None
    #: The kind of error that a failed job met.
    error: str | None = None

    @classmethod
    def of(cls, error: GpalError) -> "Ending":
        kinds = (name for name, kind in _ERRORS.items() if isinstance(error, kind))
        return cls(state="failed", message=str(error), error=next(kinds, "internal"))

    def apply(self, job: Job) -> None:
        # Work that got done is reported as done, even if a cancel came too late to stop it.
        if job.state == "running" or self.state == "done":
            job.state, job.message, job.error = self.state, self.message, self.error
            if self.state == "done":
                job.result, job.progress = self.result, 1.0


CANCELLED = Ending(state="cancelled", message="Cancelled.", error="input")
INTERRUPTED = Ending.of(
    UnavailableError("The work was interrupted before it finished. Please start it again.")
)
#: The endings that this process has yet to store, by the database's URL and the job's id.
_unstored: dict[tuple[str, int], Ending] = {}
#: The jobs whose processes this one runs. They are alive, even if a long write silences them.
watched: set[tuple[str, int]] = set()


def error_of(job: Job) -> GpalError:
    """Return the error that stopped a job, of the kind that its process raised."""
    return _ERRORS.get(job.error or "", errors.InternalError)(job.message)


def up_to_date(db: Database, job: Job) -> Job:
    """Return a job that was read, ended if this process knows that it has, or if it is silent."""
    if ending := _unstored.get((db.url, job.id)):
        ending.apply(job)
    # The clock may have been set back.
    elif abs(time.time() - job.alive_at) > SILENCE_SECONDS and (db.url, job.id) not in watched:
        INTERRUPTED.apply(job)
    return job


def store(db: Database, job_id: int, ending: Ending) -> None:
    """End a job, and delete its files."""
    with db.write() as tx:
        if job := tx.get(Job, job_id, with_for_update=True):
            ending.apply(job)
        is_left = pieces.delete_of_job(tx, job_id)
    while is_left:
        with db.write() as tx:
            is_left = pieces.delete_of_job(tx, job_id)


def keep(db: Database, job_id: int, ending: Ending) -> None:
    """End a job at once for this process, and store that as soon as the database allows."""

    def is_stored() -> bool:
        with suppress(UnavailableError):
            store(db, job_id, ending)
            _unstored.pop((db.url, job_id), None)
            return True
        return False

    def retry() -> None:
        while not is_stored():
            time.sleep(_RETRY_SECONDS)

    _unstored[db.url, job_id] = ending
    if not is_stored():
        threading.Thread(target=retry, daemon=True).start()
