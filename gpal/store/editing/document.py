"""Queries that read a project as a document: its segments in order, with their states and texts."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Select, and_, case, func, literal_column, select
from sqlalchemy.orm import aliased, contains_eager, selectinload

from gpal.store.database import Transaction
from gpal.store.editing.claims import is_unexpired
from gpal.store.editing.conditions import EDITED_MT
from gpal.store.editing.versions import DELIVERED, LATEST, TARGET, is_done
from gpal.store.job import WORK_STATE, WorkState, in_job
from gpal.store.schema import Claim, ClaimKind, Json, Label, Person, Segment
from gpal.store.segments import batches, not_assigned_away, not_skipped_by

#: A `skipped` segment is free, and the reader skipped it.
ListedState = WorkState | Literal["skipped"]

_BATCH = 2000
_own, _lease = aliased(Label), aliased(Claim)


class DocumentEntry(NamedTuple):
    """A segment as one reader finds it."""

    id: int
    position: int
    key: str
    document: str | None
    source: str
    source_hash: int
    tags: Json | None
    max_length: int | None
    state: ListedState
    #: The delivered text, and the newest.
    target: str | None
    latest: str | None
    #: Whose post-edit is delivered or, until there is one, who holds the segment.
    person_id: int | None
    person: str | None
    holder_id: int | None
    held_as: ClaimKind | None
    #: A reviewer's text is delivered in place of the post-edit.
    has_reviewed_text: bool
    #: The reader has a label on it, delivered or not.
    is_own: bool
    #: Its file is assigned to nobody else, or that person has skipped it.
    is_open: bool
    #: The MT that the delivered text was made from or, until there is one, the segment's own.
    mt: str


@dataclass(frozen=True)
class DocumentReader:
    """A project's segments for one reader, narrowed by whichever filters are set."""

    project_id: int
    reader_id: int | None = None
    states: Collection[str] = ()
    person_id: int | None = None
    document: str | None = None

    @property
    def is_filtered(self) -> bool:
        return bool(self.states or self.person_id or self.document)

    def count(self, tx: Transaction, before: int | None = None) -> int:
        """Count the segments, or those `before` a position."""
        query = self._select(func.count())
        return tx.scalar(query if before is None else query.where(Segment.position < before)) or 0

    def ids(self, tx: Transaction, offset: int = 0, limit: int | None = None) -> Sequence[int]:
        """Return a page of ids in reading order."""
        query = self._select(Segment.id).order_by(Segment.position).limit(limit)
        if self.is_filtered:
            return tx.scalars(query.offset(offset)).all()
        return tx.scalars(query.where(Segment.position >= offset)).all()  # they have no gaps

    def among(self, tx: Transaction, ids: Collection[int]) -> set[int]:
        """Return those of the segments that pass the filters."""
        if len(ids) > _BATCH:
            return set(self.ids(tx)).intersection(ids)
        return set(tx.scalars(self._select(Segment.id, among=ids)))

    def entries(self, tx: Transaction, ids: Collection[int]) -> list[DocumentEntry]:
        """Return up to a few thousand segments, in reading order."""
        own = select(_own.id).where(_own.segment_id == Segment.id, _own.person_id == self.reader_id)
        name = select(Person.name).where(Person.id == self._person).scalar_subquery()
        query = self._select(
            *(Segment.id, Segment.position),
            *(getattr(Segment, field) for field in DocumentEntry._fields[2:8]),
            *(self._state, TARGET, LATEST, self._person, name, _lease.person_id, _lease.kind),
            Segment.reviewed_text.is_not(None),
            own.where(_own.person_id.is_not(None)).exists(),
            not_assigned_away(self.reader_id or 0),
            EDITED_MT,
            among=ids,
        )
        found = map(DocumentEntry._make, tx.execute(query))
        return sorted(found, key=lambda entry: entry.position)

    @property
    def _state(self) -> ColumnElement[Any]:
        return case(
            (is_done(), WORK_STATE),
            (_lease.id.is_not(None), "held"),
            (not_skipped_by(self.reader_id or 0), "free"),
            else_="skipped",
        )

    @property
    def _person(self) -> ColumnElement[Any]:
        return case((is_done(), Label.person_id), else_=_lease.person_id)

    def _select(self, *columns: Any, among: Collection[int] | None = None) -> Select[Any]:
        query = select(*columns).select_from(Segment)
        if self.states or self.person_id or among is not None:
            live = (
                _lease.state == literal_column("'open'"),
                is_unexpired(_lease.expires_at, time.time()),
            )
            query = query.outerjoin(Label, Label.id == DELIVERED)
            query = query.outerjoin(_lease, and_(_lease.segment_id == Segment.id, *live))
        if among is None:
            query = query.where(in_job(self.project_id))
        else:  # with the project's condition, SQLite would read its whole index
            query = query.where(Segment.id.in_(among))
        if self.states:
            query = query.where(self._state.in_(self.states))
        if self.person_id:
            query = query.where(self._person == self.person_id)
        if self.document:
            query = query.where(Segment.document == self.document)
        return query


def documents(tx: Transaction, project_id: int, limit: int) -> Sequence[str | None]:
    """Return the documents' names in reading order."""
    query = select(Segment.document).where(in_job(project_id))
    query = query.where(Segment.document.is_not(None)).group_by(Segment.document)
    return tx.scalars(query.order_by(func.min(Segment.position)).limit(limit)).all()


def texts(tx: Transaction, project_id: int, ids: Collection[int] | None = None) -> Iterator[Any]:
    """Stream id, position, source, delivered and newest text, MT: of these, or of all in order."""
    query = select(Segment.id, Segment.position, Segment.source, TARGET, LATEST, EDITED_MT)
    query = query.select_from(Segment).outerjoin(Label, Label.id == DELIVERED)
    if ids is None:
        query = query.where(in_job(project_id)).order_by(Segment.position)
        yield from tx.execute(query.execution_options(yield_per=_BATCH))
    for batch in batches(ids or ()):
        yield from tx.execute(query.where(Segment.id.in_(batch)))


def delivered_labels(tx: Transaction, ids: Collection[int]) -> dict[int, Label]:
    """Return the segments' delivered labels, with their edits, by segment."""
    query = select(Label).select_from(Segment).join(Label, Label.id == DELIVERED)
    query = query.options(contains_eager(Label.segment), selectinload(Label.edits))
    return {label.segment_id: label for label in tx.scalars(query.where(Segment.id.in_(ids)))}
