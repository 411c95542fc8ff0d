"""Queries for the checks: the texts to check, and the warnings that people have dismissed."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Select, delete, func, select

from gpal.normal_forms import sense_of
from gpal.store.database import Transaction
from gpal.store.editing.conditions import EDITED_MT
from gpal.store.editing.versions import DELIVERED, TARGET, is_done
from gpal.store.schema import Claim, Dismissal, Label, Segment
from gpal.store.segments import batches

_BATCH = 2000

#: A source's hash and its sense. Segments with the same should be translated alike.
Meaning = tuple[int, str]


class TargetText(NamedTuple):
    """A segment with a text to check."""

    segment: int
    position: int
    #: The `id` that its file gives it.
    key: str
    file_id: int
    source: str
    source_hash: int
    tags: Mapping[str, Any] | None
    max_length: int | None
    note: str | None
    target: str
    #: The MT that the text was made from.
    mt: str

    @property
    def meaning(self) -> Meaning:
        return self.source_hash, sense_of(self.note)

    @classmethod
    def of(cls, segment: Segment, target: str, mt: str) -> "TargetText":
        return cls._make([*(getattr(segment, name) for name in _OWN), target, mt])


#: The fields that are a segment's own columns.
_OWN = "id", *TargetText._fields[1:-2]


def delivered(
    tx: Transaction, project_id: int, ids: Collection[int] | None = None
) -> Iterable[TargetText]:
    """Stream the delivered texts in reading order: all, or those of up to a few thousand `ids`."""
    query = _with_text(*(getattr(Segment, name) for name in _OWN), TARGET, EDITED_MT)
    wanted = Segment.project_id == project_id if ids is None else Segment.id.in_(ids)
    query = query.where(wanted, Segment.in_job)
    rows = tx.execute(query.order_by(Segment.position).execution_options(yield_per=_BATCH))
    return map(TargetText._make, rows)


def repeats(
    tx: Transaction, project_id: int, hashes: Collection[int] | None = None
) -> list[tuple[int, Meaning, str]]:
    """Return the position, meaning and delivered text of segments, in reading order.

    They are those with these `hashes`, or else all that have a finished repeat.
    """
    finished = Segment.project_id == project_id, is_done()
    repeated = select(Segment.source_hash).where(*finished).correlate(None)
    repeated = repeated.group_by(Segment.source_hash).having(func.count() > 1)
    query = _with_text(Segment.position, Segment.source_hash, Segment.note, TARGET).where(*finished)
    wanted = map(Segment.source_hash.in_, [repeated] if hashes is None else batches(hashes))
    rows = (row for each in wanted for row in tx.execute(query.where(each)))
    # Given `in_job` as a condition, SQLite might read the whole index of positions.
    return sorted(
        (at, (source, sense_of(note)), text) for at, source, note, text in rows if at >= 0
    )


def _with_text(*columns: Any) -> Select[*tuple[Any, ...]]:
    return select(*columns).select_from(Segment).join(Label, Label.id == DELIVERED)


def dismissals(
    tx: Transaction, project_id: int, segment_id: int | None = None
) -> frozenset[tuple[int, str]]:
    """Return the segment and the key of each dismissed warning, in a project or in one segment."""
    query = select(Dismissal.segment_id, Dismissal.warning)
    only = Dismissal.segment_id == segment_id if segment_id else Dismissal.project_id == project_id
    return frozenset((segment, key) for segment, key in tx.execute(query.where(only)))


def restore(tx: Transaction, segment_id: int, key: str) -> None:
    tx.execute(delete(Dismissal).filter_by(segment_id=segment_id, warning=key))


def has_worked_on(tx: Transaction, segment_id: int, person_id: int) -> bool:
    """Whether a person has ever claimed a segment, or has an imported post-edit of it."""
    theirs = {"segment_id": segment_id, "person_id": person_id}
    return any(tx.scalar(select(table.id).filter_by(**theirs).limit(1)) for table in (Claim, Label))
