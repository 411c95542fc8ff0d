"""The entry point of child processes: the parent's process id, then `trainer` or `job ID`."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Callable
from pkgutil import resolve_name

from pydantic import BaseModel

from gpal.errors import GpalError, UnavailableError
from gpal.processes import exit_with_parent, lower_priority
from gpal.service import jobs
from gpal.service.jobs.endings import Ending
from gpal.store.database import Database

#: By name, so that a job loads only the libraries that it needs.
JOBS = {
    "import": "gpal.service.importing.job:run_import",
    "memory": "gpal.service.references.memories:run_import",
    "translation": "gpal.service.translating.running:run_translation",
    "replay": "gpal.service.lab.replay:run_replay",
    "simulation": "gpal.service.lab.running:run_simulation",
    "evaluation": "gpal.service.lab.running:run_evaluation",
    "quote": "gpal.service.estimating.quotes.computing:run_quote",
    "comparison": "gpal.service.comparisons.computing:run_comparison",
    "prior": "gpal.service.estimating.priors.fitting:run_prior",
}


def main(parent: str, role: str, job_id: str = "") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, and we end with it
    logging.basicConfig(format=f"gpal {role}: %(message)s")
    # The web server comes first, then the trainer, then jobs and the trainer's fits.
    # None runs at idle priority: a busy machine would let it neither finish nor end.
    lower_priority(10 if role == "job" else 5)
    exit_with_parent(int(parent))
    if role == "job":
        return _run_job(int(job_id))
    try:
        db = Database(create=False)
        resolve_name("gpal.service.trainer.scheduling.loop:train")(db)
    except GpalError as error:
        logging.error("%s", error)
    os._exit(1)  # its threads must not go on without the lock; the supervisor starts another


def _run_job(job_id: int) -> None:
    """Run a job. Standard output is for its ending alone, if that could not be stored."""
    with os.fdopen(os.dup(1), "w", encoding="utf-8") as parent:
        os.dup2(2, 1)
        try:
            job = jobs.Running(Database(create=False), job_id)
            # By name, so that its heartbeat goes on while its libraries load.
            ending = jobs.run(job, _load_and_run)
        except GpalError as error:  # the server had the database open, so the request was sound
            ending = Ending.of(UnavailableError(str(error)))
        if ending:
            print(ending.model_dump_json(), file=parent)


def _load_and_run(job: jobs.Running) -> BaseModel:
    work: Callable[[jobs.Running], BaseModel] = resolve_name(JOBS[job.kind])
    gc.freeze()  # later collections need not walk the libraries' objects
    return work(job)


if __name__ == "__main__":
    main(*sys.argv[1:])
