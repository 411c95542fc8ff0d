"""Keeps one project's model, queue and curves up to date with its labels."""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import takewhile

from gpal.errors import ConflictError, UnavailableError
from gpal.learning.models.fitted import Optimiser
from gpal.learning.models.hyperparameters import fit_hyperparameters
from gpal.progress import Progress
from gpal.service.pricing.tracking.history import record_forecast
from gpal.service.projects import model_of
from gpal.service.projects.payoff import finish_if_due
from gpal.service.projects.status import save_progress
from gpal.service.trainer import label_cache, refitting
from gpal.service.trainer.changes import PoolChangedError, check_same_pool, has_changed
from gpal.service.trainer.input_cache import InputLoader, pool_signature
from gpal.service.trainer.label_cache import CachedLabel, LabelCache
from gpal.service.trainer.live import LiveModel
from gpal.service.trainer.queueing import MIN_QUEUE, QUEUE_SECONDS, RESERVE, QueueState, refill
from gpal.service.trainer.reporting import averaging
from gpal.service.trainer.reporting.remaining import SAMPLE
from gpal.service.trainer.reporting.reports import Reports
from gpal.store import job, models, segments
from gpal.store.database import Database, Transaction
from gpal.store.schema import Project

RETRY_SECONDS = 10.0
#: A step that meets a change of the pool starts again, so many times before it gives up.
_ATTEMPTS = 3
#: Under load, the next step waits for this share of the queue's seconds: a batch is cheaper.
_PAUSE = 0.1
#: Unfinished segments whose slow inputs are computed before the reports' sample reaches them.
_AHEAD = 100
_NO_REPORTS = {"trained_on": 0, "fitted_on": 0, "refitting": False} | dict.fromkeys(
    ("error", "curves", "remaining", "team", "scores", "averages", "payoff")
)

log = logging.getLogger(__name__)


class ProjectTrainer:
    """Trains one project. With no `background`, a step does all in line and raises its errors.

    With one, a step never waits for an encoder or a parser: it uses the inputs that are ready.
    """

    def __init__(
        self,
        db: Database,
        project_id: int,
        fit: Optimiser = fit_hyperparameters,
        background: Executor | None = None,
    ):
        self._db, self._project_id, self._fit, self._background = db, project_id, fit, background
        self.stepped_at = time.monotonic()
        self._resting_until = 0.0
        # Encoding a pool takes minutes, in which it would keep a shared thread from other projects.
        self._own_thread = ThreadPoolExecutor(1)
        self._forget()

    def _forget(self) -> None:
        self._live: LiveModel | None = None
        self._project: Project | None = None  # as the last step found it
        #: An estimate of the memory that it holds.
        self.nbytes = 0
        self._forget_all_but_the_model()

    def _forget_all_but_the_model(self) -> None:
        self._labels, self._reports = LabelCache(), Reports(self._db, may_wait=not self._background)
        self._loader = InputLoader()
        self._can_report = True
        self._successor: Future[LiveModel] | None = None
        self._fit_error: str | None = None
        self._refit_at = 0.0
        self._refit_waits = False
        self._seen_revision = -1
        self._assigned = set[int]()  # the ids of the files, as the last step found them

    @property
    def is_loaded(self) -> bool:
        return bool(self._live or self._successor)

    @property
    def is_refitting(self) -> bool:
        return self._successor is not None

    def wants_step(self, revision: int | None, *, picks_only: bool = False) -> bool:
        """Return whether a step is due. `revision` is the project's, if its reports lag."""
        now = time.monotonic()
        if now < self._resting_until:
            return False
        if self._loader.has_result or (self._successor and self._successor.done()):
            return True
        if revision not in (None, self._seen_revision):
            return True
        if picks_only:
            return False
        if self._refit_waits or (self._fit_error and not self._successor and now >= self._refit_at):
            return True
        return revision is not None and self._can_report and self._reports.are_due

    def step(self, final: bool = False, *, picks_only: bool = False) -> None:
        """Learn new labels, refill the queue and report. `final` makes even resting reports.

        With `picks_only`, refits and reports are left for a later step.
        """
        self._attempt(partial(self._step, final=final, picks_only=picks_only, leaving=False))

    def park(self, *, picks_only: bool = False) -> None:
        """Store a queue that lasts until the project's next turn, and drop all from memory."""
        self._attempt(partial(self._step, final=True, picks_only=picks_only, leaving=True))
        self._forget()

    def _attempt(self, step: Callable[[], None]) -> None:
        self.stepped_at = time.monotonic()
        try:
            self._despite_changes(step)
        except Exception as error:
            if self._background is None:
                raise
            self._resting_until = time.monotonic() + RETRY_SECONDS
            self._forget()
            if not isinstance(error, UnavailableError | ConflictError):
                log.exception("Updating the model of project %d failed", self._project_id)
                self._report(error=f"The model could not be updated, and will try again: {error}")

    def _despite_changes(self, step: Callable[[], None]) -> None:
        """Take a step, afresh if it fails because rows went from under it."""
        for _ in range(_ATTEMPTS):
            try:
                return step()
            except (PoolChangedError, ConflictError):
                pass
            except Exception:
                if not (self._project and has_changed(self._db, self._project)):
                    raise
            self._forget()
        raise ConflictError("The project's files are being changed. Try again when that is done.")

    def _step(self, *, final: bool, picks_only: bool, leaving: bool) -> None:
        with self._db.read() as tx:
            project = tx.get(Project, self._project_id)
            if project is None:
                self._forget()
                return
            self._follow(tx, project)
            self._labels.update(tx, project)
            size = job.size(tx, project.id)
            self._assigned = set(segments.assigned_files(tx, project.id))
            state = QueueState.of(tx, project, RESERVE * leaving)
        if not (size or self._labels.done):  # its last file was removed
            self._forget()
            self._report(revision=project.revision, **_NO_REPORTS)
            return
        pool = pool_signature(project, size)
        self._live = self._live or self._resumed(project)
        if self._live is None:  # meanwhile, claims take random segments
            self._seen_revision = project.revision
            self._report(refitting=True, revision=-1)
            return
        live = self._live = self._renewed(self._live, project, pool, picks_only, leaving)
        training, self._can_report = self._ready(live, state, pool)
        live.learn(training)
        self._reports.notice(live, self._labels, project)
        refill(project, live, state, self._labels.done, compute=not self._loads_apart(live))
        self._seen_revision = project.revision
        if busy := not leaving and state.depth > 4 * MIN_QUEUE:
            self._resting_until = self.stepped_at + _PAUSE * QUEUE_SECONDS

        report: dict[str, object] = {
            "trained_on": len(training),
            "fitted_on": live.row.fitted_on,
            "refitting": self.is_refitting or self._refit_waits,
            "error": self._fit_error,
        }
        if self._can_report and not picks_only:
            report |= self._reports.refresh(live, self._labels, final=final, busy=busy)
        is_behind = self._reports.are_behind or not self._can_report
        report["revision"] = -1 if is_behind else project.revision
        self._report(**report)
        if project.auto_finish:
            finish_if_due(self._db, project.id)
        if "remaining" in report:
            record_forecast(self._db, project.id)
        self.nbytes = live.nbytes + self._reports.nbytes

    def _follow(self, tx: Transaction, project: Project) -> None:
        """Drop what an import, a removal or a merge of people may have made wrong.

        The model goes on picking if all the segments that it knows are as they were.
        """
        if self._project and self._project.pool_version != project.pool_version:
            self._forget_all_but_the_model()
            if not (self._live and self._live.cache.is_current(tx)):
                self._forget()
        self._project = project

    def _resumed(self, project: Project) -> LiveModel | None:
        """Return the model to start with, or None while its slow inputs are being computed."""
        if self._successor and self._successor.done():
            finished, self._successor = self._successor, None
            with suppress(CancelledError):
                return finished.result()
        if not self._successor:
            make = partial(refitting.resume, self._db, project, self._labels.training)
            if self._background is None or not _is_slow(project):
                return make()
            self._successor = self._own_thread.submit(_with_progress, self._db, project, make)
        return None

    def _ready(
        self, live: LiveModel, state: QueueState, pool: str
    ) -> tuple[Sequence[CachedLabel], bool]:
        """Return the labels that can be learned at once, and whether the reports can be made.

        The inputs that either lacks are requested. Labels are learned in order, so one that has to
        wait holds back those after it.
        """
        self._loader.collect()
        training = self._labels.training
        if not self._loads_apart(live):
            return training, True
        with self._db.read() as tx:
            if self._labels.targets:
                sample = unfinished = job.sample(tx, self._project_id, averaging.SAMPLE)
            else:
                unfinished = job.unfinished(tx, self._project_id, SAMPLE + _AHEAD)
                sample = unfinished[:SAMPLE]
        reported = [*label_cache.keys([*training, *self._labels.evaluation]), *sample]
        queued = [pick.segment_id for pick in state.queue]
        # A successor for a new pool is already encoding the new segments.
        if not self._successor or pool == live.cache.feature_set.pool:
            self._loader.request(live.cache, [*state.held, *queued, *reported, *unfinished])
        ready = list(takewhile(lambda label: label.key in live.cache, training))
        return ready, not live.cache.missing(reported)

    def _loads_apart(self, live: LiveModel) -> bool:
        """Return whether new inputs come from the loader, and not from the step's own thread."""
        return self._background is not None and live.cache.is_slow

    def _renewed(
        self, live: LiveModel, project: Project, pool: str, picks_only: bool, leaving: bool
    ) -> LiveModel:
        """Return the model to pick with: a finished refit, or `live`. Start a refit if due."""
        self._refit_waits = False
        if self._successor and self._successor.done():
            finished, self._successor = self._successor, None
            try:
                live, self._fit_error = finished.result(), None
            except CancelledError:
                log.info("Project %d changed before its model was ready", project.id)
            except Exception as error:
                log.exception("Refitting the model of project %d failed", project.id)
                self._fit_error = f"The last refit failed, so the model before it stays: {error}"
                self._refit_at = time.monotonic() + RETRY_SECONDS
        if self._successor or time.monotonic() < self._refit_at:
            return live
        training, new_pool = self._labels.training, pool != live.cache.feature_set.pool
        stale = refitting.is_stale(live, training)
        outdated = live.strategy != project.strategy or live.is_running_low(self._labels.done)
        outdated |= live.assigned != self._assigned
        if not (new_pool or stale or outdated):
            self._fit_error = None
            return live
        if leaving or (picks_only and not outdated):
            self._refit_waits = True
            return live
        make = partial(refitting.successor, live, project, training, self._fit, new_pool=new_pool)
        if self._background is None:
            return make()
        thread = self._own_thread if _is_slow(project) else self._background
        self._successor = thread.submit(_with_progress, self._db, project, make)
        return live

    def _report(self, **values: object) -> None:
        with self._db.write() as tx:
            models.save_report(tx, self._project_id, values)


def _is_slow(project: Project) -> bool:
    """Return whether the project's chosen model may need an encoder or a parser."""
    choice = model_of(project)
    return bool(choice.aligner or choice.text_kernels)


def _with_progress(
    db: Database, project: Project, make: Callable[[Progress], LiveModel]
) -> LiveModel:
    """Return `make`'s model, showing its progress. Cancel it if the project stops wanting it."""

    def progress(share: float, doing: str) -> None:
        with db.read() as tx:
            now = check_same_pool(tx, project)
        if model_of(now) != model_of(project):
            raise CancelledError
        save_progress(db, project.id, doing)

    try:
        return make(progress)
    except Exception as error:
        if has_changed(db, project):
            raise PoolChangedError from error
        raise
    finally:
        save_progress(db, project.id, None)
