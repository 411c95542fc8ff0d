"""The trainer process's main loop, which steps every project that has changed."""

import gc
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from gpal.errors import UnavailableError
from gpal.learning.models.fitted import Optimiser
from gpal.service.importing import discard_abandoned
from gpal.service.trainer.project import ProjectTrainer
from gpal.service.trainer.scheduling import memory
from gpal.service.trainer.scheduling.fitting import fit_workers
from gpal.service.trainer.scheduling.scheduler import QUIET_SECONDS, ProjectScheduler
from gpal.store import models, projects
from gpal.store.database import Database

POLL_SECONDS = 0.05
#: After so long with nothing to do, the trainer looks less often, to spare a laptop's battery.
IDLE_SECONDS, IDLE_POLL_SECONDS = 60.0, 0.5
HEARTBEAT_SECONDS = 2.0


def train(db: Database) -> None:
    """Wait for the database's trainer lock, and train all its projects while holding it."""
    memory.share_one_heap()
    gc.freeze()  # later collections need not walk the libraries' objects
    while True:
        with suppress(UnavailableError), db.exclusive("trainer") as is_ours:
            if is_ours():
                with fit_workers(QUIET_SECONDS) as fit:
                    _serve(db, is_ours, fit)
                return
        time.sleep(POLL_SECONDS)


def _serve(db: Database, is_ours: Callable[[], bool], fit: Optimiser) -> None:
    steppers, background = ThreadPoolExecutor(16), ThreadPoolExecutor(8)
    scheduler = ProjectScheduler(
        db, lambda project_id: ProjectTrainer(db, project_id, fit, background), steppers
    )
    background.submit(discard_abandoned, db)
    beat_at, busy_at = 0.0, time.monotonic()
    while is_ours():
        with suppress(UnavailableError):
            if abs(time.time() - beat_at) > HEARTBEAT_SECONDS:
                beat_at = time.time()
                with db.write() as tx:
                    projects.set_setting(tx, "trainer", {"alive_at": beat_at})
            with db.read() as tx:
                behind = models.projects_behind(tx)
            scheduler.advance(behind)
            if behind:
                busy_at = time.monotonic()
        is_idle = time.monotonic() - busy_at > IDLE_SECONDS
        time.sleep(IDLE_POLL_SECONDS if is_idle else POLL_SECONDS)
