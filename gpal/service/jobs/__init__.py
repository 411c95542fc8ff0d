"""Long work that a page asks for. It runs in a process of its own, with progress and cancel."""

import logging
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from typing import Generic, NamedTuple, TypeVar

from pydantic import BaseModel, Field

from gpal.errors import GpalError, InternalError, NotFoundError, UnavailableError
from gpal.service.jobs import endings
from gpal.service.jobs.endings import Ending
from gpal.service.jobs.processes import spawn
from gpal.store import projects
from gpal.store.database import Database
from gpal.store.files import pieces
from gpal.store.schema import Job, JobPart, JobState, Json

HEARTBEAT_SECONDS = 5.0

log = logging.getLogger(__name__)
_WATCH, _stopping = "job watcher", threading.Event()


class Upload(NamedTuple):
    name: str
    data: bytes


class JobRequest(BaseModel, frozen=True):
    """What a job is asked to do. It is stored as JSON, and its files' bytes until the job ends."""

    files: list[Upload] = Field(default=[], exclude=True)


Request = TypeVar("Request", bound=JobRequest)
Result = TypeVar("Result", bound=BaseModel)


@dataclass(frozen=True)
class SavedJob(Generic[Request, Result]):
    """A stored job, with its typed request and result. Its files have names, but no data."""

    id: int
    project_id: int | None
    state: JobState
    progress: float
    message: str
    created_at: float
    request: Request
    #: While the job runs, what it has so far. None in a list of jobs.
    result: Result | None


@dataclass(frozen=True)
class JobKind(Generic[Request, Result]):
    """One kind of job, with the types of its request and result. `worker.JOBS` says who runs it."""

    name: str
    request: type[Request]
    result: type[Result]
    #: It changes a project, and so is cancelled only when it reports progress.
    gentle: bool = False

    def start(self, db: Database, request: Request, project_id: int | None = None) -> int:
        sizes = [(name, len(data)) for name, data in request.files]
        job = Job(
            kind=self.name,
            params=request.model_dump(mode="json") | {"files": sizes},
            project_id=project_id,
            message="Starting",
        )
        with db.write() as tx:
            tx.add(job)
        _store_upload(db, job.id, request.files)
        watcher = threading.Thread(target=self._watch, args=(db, job.id), name=_WATCH, daemon=True)
        watcher.start()
        return job.id

    def get(self, db: Database, job_id: int) -> SavedJob[Request, Result]:
        job = get_job(db, job_id)
        if job.kind != self.name:
            raise NotFoundError(f"There is no such {self.name}.")
        return self._saved(job, job.result)

    def saved(self, db: Database, project_id: int | None = None) -> list[SavedJob[Request, Result]]:
        """Return the jobs of this kind, newest first, without their results."""
        with db.read() as tx:
            found = projects.jobs(tx, self.name, project_id)
        return [self._saved(endings.up_to_date(db, job), None) for job in found]

    def wait(self, db: Database, job_id: int) -> Result:
        """Return the job's result once it is done, or raise what stopped it."""
        while (job := get_job(db, job_id)).state == "running":
            time.sleep(0.1)
        if job.state != "done":
            raise endings.error_of(job)
        return self.result.model_validate(job.result)

    def _watch(self, db: Database, job_id: int) -> None:
        """Run the job's process. If it printed an ending that it could not store, store that."""
        printed = b""
        endings.watched.add((db.url, job_id))
        try:
            # Leaving the block ends the child, so a cancel takes effect even in a long step.
            with spawn(db, "job", str(job_id), stdout=subprocess.PIPE) as child:
                while not _stopping.is_set() and (self.gentle or _is_wanted(db, job_id)):
                    with suppress(subprocess.TimeoutExpired):
                        printed, _ = child.communicate(timeout=0.25)
                        break
        finally:
            is_whole = printed.endswith(b"\n")
            ending = Ending.model_validate_json(printed) if is_whole else endings.INTERRUPTED
            endings.keep(db, job_id, ending)
            endings.watched.discard((db.url, job_id))

    def _saved(self, job: Job, result: Json | None) -> SavedJob[Request, Result]:
        files = [Upload(name, b"") for name, _ in job.params["files"]]
        return SavedJob(
            *(job.id, job.project_id, job.state, job.progress, job.message, job.created_at),
            self.request.model_validate(job.params | {"files": files}),
            None if result is None else self.result.model_validate(result),
        )


class CancelledError(Exception):
    pass


class Running:
    """A running job in its own process: its request, and the way to report progress."""

    def __init__(self, db: Database, job_id: int) -> None:
        with db.read() as tx:
            job = tx.get_one(Job, job_id)
            self.kind, self.params = job.kind, job.params
            packed = BytesIO(pieces.upload(tx, job))
        self.db, self.id = db, job_id
        self.files = [Upload(name, packed.read(size)) for name, size in self.params["files"]]

    def request(self, kind: JobKind[Request, Result]) -> Request:
        return kind.request.model_validate(self.params | {"files": self.files})

    def progress(
        self, share: float, doing: str, so_far: BaseModel | None = None, part: Json | None = None
    ) -> None:
        """Store progress, any result `so_far` and a `part` beside it. Raise if cancelled."""
        with self.db.write() as tx:
            job = tx.get(Job, self.id, with_for_update=True)
            if job is None or job.state != "running":
                raise CancelledError
            job.progress, job.message = share, doing
            job.result = so_far.model_dump(mode="json") if so_far else job.result
            if part:
                tx.add(JobPart(job_id=job.id, value=part))


def get_job(db: Database, job_id: int) -> Job:
    with db.read() as tx:
        job = tx.get(Job, job_id)
    if job is None:
        raise NotFoundError("There is no such job.")
    return endings.up_to_date(db, job)


def job_parts(db: Database, job_id: int) -> Sequence[Json]:
    with db.read() as tx:
        return projects.job_parts(tx, job_id)


def delete_job(db: Database, job_id: int) -> None:
    """Delete a job. If it is running, it stops."""
    cancel(db, job_id)
    with db.write() as tx:
        if job := tx.get(Job, job_id):
            tx.delete(job)


def cancel(db: Database, job_id: int) -> None:
    endings.store(db, job_id, endings.CANCELLED)


def interrupt_all() -> None:
    """End the jobs that this process started, and wait until each is marked as interrupted."""
    _stopping.set()
    for thread in threading.enumerate():
        if thread.name == _WATCH:
            thread.join()
    _stopping.clear()


def run(job: Running, work: Callable[[Running], BaseModel]) -> Ending | None:
    """Do a job's work and store how it ended. Return the ending if it could not be stored."""
    done = threading.Event()

    def beat() -> None:
        while not done.wait(HEARTBEAT_SECONDS):
            with suppress(UnavailableError), job.db.write() as tx:
                if row := tx.get(Job, job.id):
                    row.alive_at = time.time()

    threading.Thread(target=beat, daemon=True).start()
    try:
        ending = _attempt(job, work)
    finally:
        done.set()
    if ending.error != "unavailable":  # else nobody should wait for the database a second time
        with suppress(UnavailableError):
            endings.store(job.db, job.id, ending)
            return None
    return ending


def _attempt(job: Running, work: Callable[[Running], BaseModel]) -> Ending:
    try:
        if not _is_wanted(job.db, job.id):  # so its files may be gone, in whole or in part
            raise CancelledError
        return Ending(state="done", message="Done.", result=work(job).model_dump(mode="json"))
    except CancelledError:
        return endings.CANCELLED
    except GpalError as error:
        return Ending.of(error)
    except Exception as error:
        log.exception("A %s job failed", job.kind)
        return Ending.of(InternalError(f"Something went wrong in gpal itself: {error!r}"))


def _store_upload(db: Database, job_id: int, files: Sequence[Upload]) -> None:
    try:
        for piece in (piece for file in files for piece in pieces.split(file.data)):
            with db.write() as tx:
                job = tx.get(Job, job_id, with_for_update=True)
                if job is None or job.state != "running":
                    return
                job.alive_at = time.time()
                pieces.add(tx, piece, job_id=job_id)
    except GpalError as error:
        endings.keep(db, job_id, Ending.of(error))
        raise


def _is_wanted(db: Database, job_id: int) -> bool:
    with suppress(UnavailableError), db.read() as tx:
        return projects.job_state(tx, job_id) == "running"
    return True
