"""What is in a project's job, and in what state. Every count, page, export and quote asks here.

Past work and rows that have left their file are no part of the job.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Select, case, func, select
from sqlalchemy.orm import aliased, selectinload

from gpal.store.database import Transaction
from gpal.store.schema import Label, Mt, Segment
from gpal.store.segments import batches

#: A `timed` segment was imported as finished, with a time and no text. A `translated` one has a
#: text that awaits review, and a `returned` one a text that a reviewer sent back.
WorkState = Literal["free", "held", "timed", "translated", "returned", "reviewed"]

_written = aliased(Label)
_HAS_TEXT = (
    select(_written.id)
    .where(_written.segment_id == Segment.id, _written.post_edit.is_not(None))
    .correlate(Segment)
    .exists()
)
#: The `WorkState` of a segment of the job.
WORK_STATE = case(
    (Segment.state != "done", Segment.state),
    (Segment.review == "approved", "reviewed"),
    (Segment.review == "returned", "returned"),
    (_HAS_TEXT, "translated"),
    else_="timed",
)


@dataclass(frozen=True)
class JobCounts:
    """How many segments are in each `WorkState`."""

    free: int = 0
    held: int = 0
    timed: int = 0
    translated: int = 0
    returned: int = 0
    reviewed: int = 0

    @property
    def with_text(self) -> int:
        return self.translated + self.returned + self.reviewed

    @property
    def finished(self) -> int:
        return self.with_text + self.timed

    @property
    def unfinished(self) -> int:
        return self.free + self.held

    @property
    def segments(self) -> int:
        return self.finished + self.unfinished


def in_job(project_id: int) -> ColumnElement[bool]:
    """Return the condition for the segments of a project's job."""
    return (Segment.project_id == project_id) & Segment.in_job


def is_unfinished(project_id: int) -> ColumnElement[bool]:
    """Return the condition for the job's segments that are free or held."""
    return (Segment.project_id == project_id) & Segment.state.in_(("free", "held"))


def size(tx: Transaction, project_id: int) -> int:
    """Return how many segments the job has. Positions have no gaps, so none is counted."""
    last = tx.scalar(select(func.max(Segment.position)).where(in_job(project_id)))
    return 0 if last is None else last + 1


def counts(tx: Transaction, project_id: int) -> JobCounts:
    """Count the job's segments, without reading the free ones, which may be a million."""
    each = _states(project_id).where(Segment.state.in_(("held", "done"))).subquery()
    begun = dict(tx.execute(select(each.c.state, func.count()).group_by(each.c.state)).all())
    return JobCounts(free=size(tx, project_id) - sum(begun.values()), **begun)


def counts_by_file(tx: Transaction, project_id: int) -> dict[int, JobCounts]:
    """Count each file's segments in the job. A file that has none there gets zeros."""
    each = _states(project_id).add_columns(Segment.file_id).subquery()
    found: dict[int, Counter[str]] = defaultdict(Counter)
    query = select(each.c.state, each.c.file_id, func.count()).group_by(*each.c)
    for state, file_id, count in tx.execute(query):
        found[file_id][state] = count
    return defaultdict(JobCounts, {id_: JobCounts(**states) for id_, states in found.items()})


def segments(tx: Transaction, project_id: int) -> Iterator[tuple[Segment, WorkState]]:
    """Stream the job's segments in reading order, each with its MTs and its state."""
    query = select(Segment, WORK_STATE).where(in_job(project_id)).order_by(Segment.position)
    query = query.options(selectinload(Segment.mts)).execution_options(yield_per=2000)
    return iter(tx.execute(query))


def unfinished(tx: Transaction, project_id: int, limit: int) -> list[int]:
    """Return the ids of `limit` random unfinished segments."""
    query = select(Segment.id).where(is_unfinished(project_id)).order_by(Segment.shuffle)
    return list(tx.scalars(query.limit(limit)))


def sample(tx: Transaction, project_id: int, limit: int) -> list[int]:
    """Return the ids of `limit` random segments of the job, finished or not."""
    query = select(Segment.id).where(in_job(project_id)).order_by(Segment.shuffle)
    return list(tx.scalars(query.limit(limit)))


def group_sizes(tx: Transaction, project_id: int, column: str) -> dict[str, int]:
    """Count the job's segments in each `document`, or in each `condition`, in reading order."""
    group = getattr(Segment, column)
    query = select(group, func.count()).where(in_job(project_id), group.is_not(None))
    return dict(tx.execute(query.group_by(group).order_by(func.min(Segment.position))).all())


def column_of(tx: Transaction, ids: Collection[int], column: str) -> dict[int, Any]:
    """Return a column, such as `document`, of each of these segments that is in a job."""
    query = select(Segment.id, getattr(Segment, column)).where(Segment.in_job)
    rows = (tx.execute(query.where(Segment.id.in_(batch))) for batch in batches(ids))
    return {id_: value for batch in rows for id_, value in batch}


def mt_texts(tx: Transaction, ids: Collection[int]) -> dict[int, str]:
    """Return the first MT of each of these segments that has one."""
    query = select(Mt.segment_id, Mt.text).where(Mt.rank == 0)
    rows = (tx.execute(query.where(Mt.segment_id.in_(batch))) for batch in batches(ids))
    return {id_: text for batch in rows for id_, text in batch}


def _states(project_id: int) -> Select[WorkState]:
    return select(WORK_STATE.label("state")).where(in_job(project_id))
