"""Computes the manager's reports, in the time that picking leaves free."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from pydantic import BaseModel

from gpal.learning.estimating import payoff
from gpal.learning.evaluation.speeds import summarise
from gpal.service.estimating.stated_shares import StatedShares
from gpal.service.projects.payoff import Payoff
from gpal.service.trainer import label_cache
from gpal.service.trainer.label_cache import LabelCache
from gpal.service.trainer.live import LiveModel
from gpal.service.trainer.reporting.averaging import pool_averages
from gpal.service.trainer.reporting.matching import Matcher
from gpal.service.trainer.reporting.remaining import remaining_time
from gpal.service.trainer.reporting.scoring import Scorer
from gpal.store import segments
from gpal.store.database import Database
from gpal.store.references import memory
from gpal.store.schema import Json, Project

#: The least rest between two reports while many people are claiming.
_BUSY_SECONDS = 5.0

#: Picking waits so long for the memory's search, which then goes on beside it.
_MATCHING_SECONDS = 0.1

#: The labels between two forecasts of what more would add.
_PAYOFF_STEP = 20

#: Reports, by the column of `Training` that stores each.
_Columns = dict[str, BaseModel | None]


@dataclass
class _Report:
    """A report, which rests `rest` times as long as it took, from `least` to `most` seconds."""

    #: Gives None if it has to be tried again.
    make: Callable[[LiveModel, LabelCache], _Columns | None]
    rest: float
    least: float
    most: float
    made_for: object = None
    next_at: float = 0.0


class Reports:
    def __init__(self, db: Database, *, may_wait: bool) -> None:
        self._db, self._scorer = db, Scorer(db)
        self._matcher = Matcher(db, None if may_wait else _MATCHING_SECONDS)
        self._state: object = None
        self._payoff_for: object = None
        self._reports = [_Report(self._curves, 4, 0.2, 1.2), _Report(self._remaining, 10, 3, 60)]

    @property
    def are_behind(self) -> bool:
        return any(report.made_for != self._state for report in self._reports)

    @property
    def are_due(self) -> bool:
        now = time.monotonic()
        return any(r.made_for != self._state and now >= r.next_at for r in self._reports)

    @property
    def nbytes(self) -> int:
        return self._scorer.nbytes

    def notice(self, live: LiveModel, labels: LabelCache, project: Project) -> None:
        """Take note of what the reports should reflect, and let the picks follow a new memory."""
        with self._db.read() as tx:
            self._memories = [each.id for each in memory.memories(tx, project.id)]
            assigned = segments.assigned_files(tx, project.id)
        if self._memories != self._matcher.searched:
            self._matcher.has_caught_up(project, live, self._memories)
        self._project, shares = project, (StatedShares.of(project), project.conditions)
        self._state = live.row.id, labels.changed_at, shares, self._memories, assigned

    def refresh(self, live: LiveModel, labels: LabelCache, *, final: bool, busy: bool) -> Json:
        """Return new values for columns of `Training`. `final` makes resting reports too."""
        made: _Columns = {}
        for report in self._reports:
            started = time.monotonic()
            if report.made_for != self._state and (final or started >= report.next_at):
                columns = report.make(live, labels)
                rest = min(report.least + report.rest * (time.monotonic() - started), report.most)
                rest = max(rest, _BUSY_SECONDS) if busy else rest
                report.next_at = time.monotonic() + rest
                if columns is not None:
                    made, report.made_for = made | columns, self._state
                if not final:
                    break  # what is made reaches the page before the next is begun
        return {column: value and value.model_dump(mode="json") for column, value in made.items()}

    def _curves(self, live: LiveModel, labels: LabelCache) -> _Columns:
        if labels.targets:
            return {"scores": self._scorer.rating_scores(live, labels)}
        return {
            "curves": self._scorer.curves(live, labels),
            "team": summarise(live.learner.posterior, label_cache.translators(labels.training)),
        }

    def _remaining(self, live: LiveModel, labels: LabelCache) -> _Columns | None:
        """Return what the unlabelled segments come to: the pool's averages, or the time left."""
        if labels.targets:
            made: _Columns = {"averages": pool_averages(self._db, self._project, live, labels)}
        elif self._matcher.has_caught_up(self._project, live, self._memories):
            made = {"remaining": remaining_time(self._db, self._project, live, labels)}
        else:
            return None
        return made | self._payoff(live, labels)

    def _payoff(self, live: LiveModel, labels: LabelCache) -> _Columns:
        """Return what more labels would add. It changes slowly, so it is not made for each one."""
        pool = live.unlabelled(labels.done, payoff.SAMPLE)
        state = live.row.id, len(labels.training) // _PAYOFF_STEP, len(pool) // _PAYOFF_STEP
        if state == self._payoff_for:
            return {}
        self._payoff_for = state
        inputs = label_cache.inputs(labels.evaluation, live.cache)
        evaluation = inputs, label_cache.values(labels.evaluation, labels.targets)
        found = payoff.forecast(live.learner, pool, evaluation, live.row.fitted_on)
        return {"payoff": found and Payoff(**found._asdict())}
