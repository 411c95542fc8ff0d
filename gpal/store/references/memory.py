"""Queries on translations that can be reused: imported memories, and finished segments."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Select, case, delete, func, insert, select, union

from gpal.store.database import Transaction
from gpal.store.editing.versions import DELIVERED, REUSABLE, TARGET
from gpal.store.schema import Label, Memory, MemoryEntry, Person, Project, Review, Segment
from gpal.store.segments import batches

_BATCH = 500
_ENTRIES = select(MemoryEntry.id, MemoryEntry.source, MemoryEntry.target)

#: The id of an entry or a segment, its source and its target.
SourceAndTarget = tuple[int, str, str]


class Marks(NamedTuple):
    """How far a project has got: whatever changes its finished work raises one of these."""

    created_at: float
    pool_version: int
    revision: int
    last_review: int

    def follows(self, earlier: "Marks") -> bool:
        """Whether the segments are the same: no import, removal or restore has come between."""
        return self[:2] == earlier[:2] and self.revision >= earlier.revision


def memories(tx: Transaction, project_id: int) -> Sequence[Memory]:
    """Return the project's complete memories, oldest first."""
    query = select(Memory).where(Memory.project_id == project_id, Memory.complete)
    return tx.scalars(query.order_by(Memory.id)).all()


def abandoned(tx: Transaction, before: float) -> Sequence[int]:
    """Return the ids of the incomplete memories that were begun before that moment."""
    return tx.scalars(select(Memory.id).where(~Memory.complete, Memory.created_at < before)).all()


def size(tx: Transaction, memory_id: int) -> int:
    return tx.scalar(select(func.count()).where(MemoryEntry.memory_id == memory_id)) or 0


def add_entries(tx: Transaction, memory_id: int, pairs: Sequence[tuple[str, str]]) -> None:
    rows = [{"memory_id": memory_id, "source": one, "target": other} for one, other in pairs]
    tx.execute(insert(MemoryEntry), rows)


def delete_some(tx: Transaction, memory_id: int, limit: int) -> bool:
    """Delete some of a memory's entries, or the memory if it has none. Return whether it stays."""
    some = select(MemoryEntry.id).where(MemoryEntry.memory_id == memory_id).limit(limit)
    if ids := tx.scalars(some).all():
        tx.connection().execute(delete(MemoryEntry).where(MemoryEntry.id.in_(ids)))
    else:
        tx.execute(delete(Memory).where(Memory.id == memory_id))
    return bool(ids)


def entries(tx: Transaction, memory_id: int) -> Iterator[Sequence[SourceAndTarget]]:
    """Yield a memory's entries, a batch at a time."""
    return _batches(tx, _ENTRIES.where(MemoryEntry.memory_id == memory_id).order_by(MemoryEntry.id))


def entries_with(tx: Transaction, ids: Collection[int]) -> Sequence[SourceAndTarget]:
    return tx.execute(_ENTRIES.where(MemoryEntry.id.in_(ids))).all()


def marks(tx: Transaction, project_id: int) -> Marks | None:
    last = select(func.coalesce(func.max(Review.id), 0)).where(Review.project_id == project_id)
    columns = Project.created_at, Project.pool_version, Project.revision, last.scalar_subquery()
    row = tx.execute(select(*columns).where(Project.id == project_id)).first()
    return Marks(*row) if row else None


def changed_since(tx: Transaction, project_id: int, since: Marks) -> set[int]:
    """Return the segments that have a later change to a label, or a later review."""
    edited = Label.project_id == project_id, Label.revision > since.revision
    reviewed = Review.project_id == project_id, Review.id > since.last_review
    both = union(
        select(Label.segment_id).where(*edited), select(Review.segment_id).where(*reviewed)
    )
    return set(tx.scalars(both))


def finished(
    tx: Transaction, project_id: int, ids: Collection[int] | None
) -> Iterator[Sequence[SourceAndTarget]]:
    """Yield the segments that have a delivered text, a batch at a time: all, or of these `ids`."""
    if ids is None:
        return _batches(tx, _finished().where(Segment.project_id == project_id))
    return (tx.execute(_finished().where(Segment.id.in_(batch))).all() for batch in batches(ids))


def finished_in_job(tx: Transaction, project_id: int) -> Iterator[Sequence[SourceAndTarget]]:
    """Yield the same without past work, and without the segments that have left their file."""
    return _batches(tx, _finished().where(Segment.project_id == project_id, Segment.in_job))


def finished_with(
    tx: Transaction, ids: Collection[int]
) -> Sequence[tuple[int, str, str, int, str | None]]:
    """Return these segments as pairs, each followed by its position and its translator's name."""
    query = _finished().add_columns(Segment.position, Person.name).where(Segment.id.in_(ids))
    return tx.execute(query.outerjoin(Person, Person.id == Label.person_id)).all()


def _finished() -> Select[int, str, str]:
    """A text that may not be reused is given as empty, which takes it out of an index."""
    target = case((REUSABLE, TARGET), else_="")
    query = select(Segment.id, Segment.source, target).select_from(Segment)
    return query.join(Label, Label.id == DELIVERED)


def _batches(tx: Transaction, query: Select[int, str, str]) -> Iterator[Sequence[SourceAndTarget]]:
    return tx.execute(query.execution_options(yield_per=_BATCH)).partitions()
