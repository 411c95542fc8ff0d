"""How deep a project's queue should be, and refilling it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from gpal.learning.picking.names import reads_labels
from gpal.service.editing.claims import LEASE_SECONDS, random_picks_left, uses_queue
from gpal.service.trainer.changes import check_same_pool
from gpal.service.trainer.live import LiveModel
from gpal.store import segments
from gpal.store.database import Transaction
from gpal.store.editing import claims
from gpal.store.schema import Pick, Project

MIN_QUEUE = 10
#: Beyond that, the queue holds about this many seconds' worth of claims.
QUEUE_SECONDS = 10.0
#: A queue that is drawn again for every label is so many times shorter.
_SHORTER = 3
#: Further picks for a project that leaves memory. Under half as many, it must come back soon.
RESERVE = 80


@dataclass(frozen=True)
class QueueState:
    """The queue, and what decides how to refill it, read in one transaction."""

    held: list[int]
    queue: list[Pick]
    skipped: set[int]
    depth: int
    #: The picks of the random start that are still to be claimed.
    random_left: int

    @classmethod
    def of(cls, tx: Transaction, project: Project, reserve: int = 0) -> Self:
        if not uses_queue(project):
            return cls([], list(claims.queue(tx, project.id)), set(), 0, 0)
        held = claims.held_for_training(tx, project.id)
        recent = claims.made_within(tx, project.id, QUEUE_SECONDS)
        depth = MIN_QUEUE + min(recent, MIN_QUEUE + 4 * len(held))
        return cls(
            held=held,
            queue=list(claims.queue(tx, project.id)),
            skipped=claims.skipped(tx, project.id),
            depth=depth // (_SHORTER if reads_labels(project.strategy) else 1) + reserve,
            random_left=random_picks_left(tx, project),
        )


@dataclass(frozen=True)
class Demand:
    """The queue of a project that is not in memory, which decides how soon it is loaded."""

    #: Its queue is low, and there are segments to add to it.
    is_short: bool = False
    is_claimed: bool = False
    queued: int = 0

    @classmethod
    def of(cls, tx: Transaction, project_id: int) -> Self:
        project = tx.get(Project, project_id)
        if project is None or project.archived or not uses_queue(project):
            return cls()
        queue, skipped = claims.queue(tx, project_id), claims.skipped(tx, project_id)
        queued = sum(p.segment_id not in skipped and p.strategy == project.strategy for p in queue)
        free = segments.count_up_to(
            tx, project_id, ("free",), len(queue) + 1, evaluation=False, where=segments.UNASSIGNED
        )
        return cls(
            is_short=queued < RESERVE // 2 and free > len(queue),
            is_claimed=claims.made_within(tx, project_id, LEASE_SECONDS) > 0,
            queued=queued,
        )


def refill(
    project: Project, live: LiveModel, state: QueueState, done: Collection[int], *, compute: bool
) -> None:
    """Bring the queue to its depth with `live`'s picks, and drop those that are out of date.

    Without `compute`, pending segments whose inputs are not ready do not condition the picks.
    """
    kept = [pick for pick in state.queue if state.depth and live.stands_by(pick)]
    early = live.premature([pick.segment_id for pick in kept], [*done, *state.held])
    kept = [pick for pick in kept if pick.segment_id not in early]
    pending = state.held + [pick.segment_id for pick in kept]
    random = live.in_random_order([*done, *pending]) if state.random_left else []
    drawn = sum(pick.picked_by == "random" for pick in kept)
    new = [
        Pick(
            project_id=project.id,
            segment_id=segment,
            model_id=live.row.id,
            picked_by="random",
            strategy=live.strategy,
            last_label_id=0,
            pending=[],
        )
        for segment in random[: max(0, state.random_left - drawn)]
    ]
    # A skipped segment may wait long for another person, so it fills no place in the queue.
    while (count := state.depth - sum(p.segment_id not in state.skipped for p in kept + new)) > 0:
        taken = pending + [p.segment_id for p in new]
        if not compute:  # what has no inputs is no candidate, so is not picked
            taken = [segment for segment in taken if segment in live.cache]
        picks = live.pick(count, taken, done)
        if not picks:
            break
        new += picks
    if new or len(kept) < len(state.queue):
        with live.cache.db.write() as tx:
            check_same_pool(tx, project)
            claims.drop_picks(tx, project.id, keep=[pick.id for pick in kept])
            tx.add_all(new)
