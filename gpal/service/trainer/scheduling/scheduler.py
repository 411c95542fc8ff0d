"""Which projects are in the trainer's memory, and whose turn is next.

Picks come first: while a project with a short queue waits for room, the others neither refit nor
report. Projects that only lag in those come back in the order in which they began to wait.
"""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field

from gpal.service.trainer.project import ProjectTrainer
from gpal.service.trainer.queueing import Demand
from gpal.service.trainer.scheduling import memory
from gpal.store.database import Database

#: Bytes for the models in memory. One more project comes in while there is any room left.
BUDGET = 200 * 2**20
#: So many projects stay in memory whatever their size, since large ones are the slowest to load.
ALWAYS_ROOM_FOR = 2
#: A project that people keep changing makes way after so long, for one that only lags.
TURN_SECONDS = 20.0
#: Refits and reports wait no longer than this for other projects' queues.
LONGEST_HURRY = 300.0
#: A project or a fit worker that has been idle for this long gives its memory back.
QUIET_SECONDS = 900.0


@dataclass(eq=False)
class _Seat:
    """A project's trainer, and its state in the scheduler."""

    trainer: ProjectTrainer
    #: The last revision that was seen, when that was, and the demand at it if it has been read.
    revision: int | None = None
    changed_at: float = 0.0
    demand: Demand | None = None
    #: When it last entered or left memory.
    moved_at: float = field(default_factory=time.monotonic)
    is_in: bool = False
    task: Future[None] | None = None
    is_moving: bool = False  # its task brings it in, or takes it out


class ProjectScheduler:
    """Steps each project in a thread of its own, so that a large one delays no other."""

    def __init__(
        self, db: Database, trainer_of: Callable[[int], ProjectTrainer], steppers: Executor
    ) -> None:
        self._db, self._trainer_of, self._steppers = db, trainer_of, steppers
        self._seats: dict[int, _Seat] = {}
        self._calm_at = time.monotonic()

    def advance(self, behind: Mapping[int, int]) -> None:
        """Start whatever is due. `behind` has the revision of each project whose reports lag."""
        self._update(behind)
        now, waiting = time.monotonic(), self._waiting(behind)
        demand = waiting[0][1] if waiting else None
        if demand and self._admits(demand):
            seat = waiting.pop(0)[0]
            self._move(seat, seat.trainer.step, picks_only=demand.is_short)
        hurried = self._hurries(waiting)
        if leaving := self._leaving(behind, waiting[0][1] if waiting else None):
            self._move(leaving, _park, leaving.trainer, picks_only=hurried)
        for project_id, seat in self._seats.items():
            if seat.task or not seat.is_in:
                continue
            if seat.trainer.wants_step(behind.get(project_id), picks_only=hurried):
                seat.task = self._steppers.submit(seat.trainer.step, picks_only=hurried)
            elif project_id not in behind and now - seat.trainer.stepped_at > QUIET_SECONDS:
                self._move(seat, _park, seat.trainer, picks_only=hurried)

    def _update(self, behind: Mapping[int, int]) -> None:
        for project_id in sorted(behind.keys() - self._seats.keys()):
            self._seats[project_id] = _Seat(self._trainer_of(project_id))
        for project_id, seat in list(self._seats.items()):
            if seat.revision != (revision := behind.get(project_id, seat.revision)):
                seat.revision, seat.changed_at, seat.demand = revision, time.monotonic(), None
            if seat.task and seat.task.done():
                seat.task, seat.is_moving = None, False
                if seat.is_in != seat.trainer.is_loaded:
                    seat.is_in, seat.moved_at, seat.demand = not seat.is_in, time.monotonic(), None
            if not (seat.task or seat.is_in or project_id in behind):
                del self._seats[project_id]

    def _waiting(self, behind: Mapping[int, int]) -> list[tuple[_Seat, Demand]]:
        """Return the projects that want to come in, the most urgent first."""
        waiting = []
        for project_id, seat in self._seats.items():
            if not (seat.is_in or seat.task) and seat.trainer.wants_step(behind.get(project_id)):
                if seat.demand is None:
                    with self._db.read() as tx:
                        seat.demand = Demand.of(tx, project_id)
                waiting.append((seat, seat.demand))
        return sorted(waiting, key=lambda each: (*_urgency(each[1]), each[0].moved_at))

    def _hurries(self, waiting: list[tuple[_Seat, Demand]]) -> bool:
        if not any(demand.is_short for _, demand in waiting):
            self._calm_at = time.monotonic()
            return False
        return time.monotonic() - self._calm_at < LONGEST_HURRY

    def _admits(self, demand: Demand) -> bool:
        """Projects load one at a time, except that people who are claiming need not wait."""
        loading = sum(seat.is_moving and not seat.is_in for seat in self._seats.values())
        if loading > (demand.is_short and demand.is_claimed):
            return False
        # A refit can take minutes, which a short queue does not have.
        is_stuck = not loading and all(seat.trainer.is_refitting for seat in self._holding())
        return not self._is_full() or (demand.is_short and is_stuck)

    def _leaving(self, behind: Mapping[int, int], demand: Demand | None) -> _Seat | None:
        """Return the project that must make room, if any: the longest unchanged that can go."""
        holding = self._holding()
        if not self._is_full() or any(seat.is_moving for seat in holding):
            return None
        is_over = self._is_full(without=max(holding, key=lambda seat: seat.moved_at))
        if not (demand or is_over):
            return None
        at_once = is_over or (demand and demand.is_short)
        able = [
            seat
            for project_id, seat in self._seats.items()
            if seat in holding and not (seat.task or seat.trainer.is_refitting)
            if at_once
            or project_id not in behind
            or time.monotonic() - seat.moved_at > TURN_SECONDS
        ]
        return min(able, key=lambda seat: seat.changed_at, default=None)

    def _holding(self) -> list[_Seat]:
        return [seat for seat in self._seats.values() if seat.is_in and seat.trainer.nbytes]

    def _is_full(self, without: _Seat | None = None) -> bool:
        sizes = [seat.trainer.nbytes for seat in self._holding() if seat is not without]
        return len(sizes) >= ALWAYS_ROOM_FOR and sum(sizes) >= BUDGET

    def _move(
        self, seat: _Seat, task: Callable[..., None], *arguments: object, picks_only: bool
    ) -> None:
        seat.task = self._steppers.submit(task, *arguments, picks_only=picks_only)
        seat.is_moving = True


def _urgency(demand: Demand) -> tuple[bool, bool, int]:
    if not demand.is_short:
        return True, True, 0
    return False, not demand.is_claimed, demand.queued


def _park(trainer: ProjectTrainer, *, picks_only: bool) -> None:
    trainer.park(picks_only=picks_only)
    memory.give_back()
