"""The queries that every claim and edit runs, prepared once.

Building one takes longer than running it, so they take named parameters.
"""

from typing import NamedTuple, TypeVar

from sqlalchemy import Double, Integer, Text, and_, bindparam, func, or_, select
from sqlalchemy.orm import aliased, contains_eager, joinedload, lazyload

from gpal.errors import NotFoundError
from gpal.store.database import Transaction
from gpal.store.editing.claims import is_unexpired, queued
from gpal.store.editing.versions import (
    DELIVERED,
    LATEST,
    SUGGESTION,
    is_done,
    is_kept,
    note_with_sense,
    repeats_of,
)
from gpal.store.labels import LAST_ORDER
from gpal.store.schema import Claim, ClaimKind, Edit, File, Label, Person, Pick, Segment
from gpal.store.segments import free_in_order, not_skipped_by, open_to

T = TypeVar("T")

_PROJECT, _PERSON = bindparam("project", type_=Integer), bindparam("person", type_=Integer)
_CLAIM = bindparam("claim", type_=Text)

_HOLDER = select(Person.project_id, Person.name, Claim.kind).join(Claim).where(Claim.id == _CLAIM)
_WITH_SEGMENT = select(Claim).where(Claim.id == _CLAIM).options(joinedload(Claim.segment))
_NEXT_PICK = queued(_PROJECT, not_skipped_by(_PERSON)).limit(1)
_RANDOM_FREE = {
    evaluation: free_in_order(_PROJECT, evaluation).where(open_to(_PERSON)).limit(1)
    for evaluation in (False, True)
}
_TRAINING_STARTED = select(func.count()).select_from(
    select(Segment.id)
    .where(Segment.project_id == _PROJECT, Segment.state.in_(("held", "done")))
    .where(Segment.evaluation == False)  # noqa: E712 - for the index
    .limit(bindparam("most", type_=Integer))
    .subquery()
)
_ASKER = Person.project_id == _PROJECT, Person.name == bindparam("name", type_=Text)
# As a subquery, not a join, the id leads to the claims' indexes.
_OWN = Claim.person_id == select(Person.id).where(*_ASKER).correlate(None).scalar_subquery()
_OPEN = Claim.project_id == _PROJECT, Claim.state == "open"
_TO_CHECK = or_(
    and_(_OWN, Claim.request_id == bindparam("id", type_=Text)),
    and_(*_OPEN, or_(_OWN, ~is_unexpired(Claim.expires_at, bindparam("now", type_=Double)))),
)
_HAS_FILES = select(File.id).where(File.person_id == Person.id).correlate(Person).exists()
_BEFORE_CLAIM = (
    select(Person, Claim, _TRAINING_STARTED.scalar_subquery(), _HAS_FILES)
    .outerjoin(Claim, _TO_CHECK)
    .where(*_ASKER)
    .order_by(Claim.version)
)
_NEIGHBOURS = (
    select(Segment.id, Segment.position, Segment.file_id, Segment.document, Segment.source)
    .add_columns(SUGGESTION.correlate(None).scalar_subquery().label("repeat"))
    .where(Segment.project_id == _PROJECT)
    .where(Segment.position.between(bindparam("first"), bindparam("last")))
    .order_by(Segment.position)
)
_FINISHED = (
    select(Segment, LATEST, Label.person_id)
    .join(Label, Label.id == DELIVERED)
    .where(Segment.id.in_(bindparam("ids", expanding=True)), is_done())
    .options(lazyload(Segment.mt))
)
_LAST_ORDER = (
    select(LAST_ORDER).where(Label.person_id == Claim.person_id).correlate(Claim).scalar_subquery()
)
_repeat, _label, _edit = aliased(Segment), aliased(Label), aliased(Edit)
_REPEATS_LABELS = (
    select(_label.id)
    .select_from(_repeat)
    .join(_label, _label.segment_id == _repeat.id)
    .where(_repeat.source_hash == Segment.source_hash, _repeat.project_id == Segment.project_id)
    .where(is_done(_repeat))
    .correlate(Claim, Segment)
)
_WAS_SUGGESTED = (
    _REPEATS_LABELS.join(_edit, _edit.label_id == _label.id)
    .where(_repeat.id != Segment.id, is_kept(_repeat))
    .where(note_with_sense(_repeat) == note_with_sense())
    .where(_edit.post_edit != "", _edit.version <= Claim.version)
    .exists()
)
_KNOWS_SOURCE = _REPEATS_LABELS.where(_label.person_id == Claim.person_id).exists()
_EDIT_STATE = (
    select(
        Claim,
        Label,
        Pick.weight,
        _LAST_ORDER,
        select(Edit.id).where(Edit.claim_id == _CLAIM, Edit.request_id == bindparam("id")).exists(),
        _WAS_SUGGESTED,
        _KNOWS_SOURCE,
    )
    .join(Claim.segment)
    .outerjoin(Pick, Pick.id == Claim.pick_id)
    .outerjoin(
        Label, and_(Label.segment_id == Claim.segment_id, Label.person_id == Claim.person_id)
    )
    .where(Claim.id == _CLAIM)
    # PostgreSQL takes longer to plan a join than to run it, and an edit seldom needs these.
    .options(contains_eager(Claim.segment).lazyload(Segment.mt), lazyload(Label.mt))
)


class Holder(NamedTuple):
    project_id: int
    name: str
    kind: ClaimKind


class BeforeClaim(NamedTuple):
    """What a new claim depends on."""

    person: Person
    #: The person's open claims, any made before by this request, and all overdue; oldest first.
    claims: list[Claim]
    #: As `training_started` counts.
    started: int
    #: Whether any file is assigned to the person.
    has_files: bool


class EditState(NamedTuple):
    """What storing an edit depends on."""

    claim: Claim
    #: The holder's label of the segment, from an earlier visit.
    label: Label | None
    pick_weight: float | None
    #: The last place in the holder's order of work.
    last_order: int
    #: Whether this request was stored before.
    is_stored: bool
    #: Whether a repeat of the segment was finished when the claim was made.
    was_suggested: bool
    #: Whether the holder has finished a segment with this source.
    knows_source: bool


def holder(tx: Transaction, claim_id: str) -> Holder | None:
    row = tx.execute(_HOLDER, {"claim": claim_id}).first()
    return Holder(*row) if row else None


def with_segment(tx: Transaction, claim_id: str) -> Claim:
    return _found(tx.scalars(_WITH_SEGMENT, {"claim": claim_id}).one_or_none())


def before_claim(
    tx: Transaction, project_id: int, name: str, request_id: str | None, now: float, most: int
) -> BeforeClaim | None:
    """Return None if the project has nobody of exactly that name."""
    values = {"project": project_id, "name": name, "id": request_id, "now": now, "most": most}
    if not (rows := tx.execute(_BEFORE_CLAIM, values).all()):
        return None
    person, _, started, has_files = rows[0]
    return BeforeClaim(person, [claim for _, claim, *_ in rows if claim], started, has_files)


def next_pick(tx: Transaction, person: Person) -> Pick | None:
    return tx.scalar(_NEXT_PICK, {"project": person.project_id, "person": person.id})


def random_free(tx: Transaction, person: Person, *, evaluation: bool) -> Segment | None:
    return tx.scalar(_RANDOM_FREE[evaluation], {"project": person.project_id, "person": person.id})


def training_started(tx: Transaction, project_id: int, most: int) -> int:
    """Count the training segments that are held or done, up to `most`."""
    return tx.scalar(_TRAINING_STARTED, {"project": project_id, "most": most}) or 0


def surroundings(
    tx: Transaction, segment: Segment, reach: int
) -> tuple[dict[int, str], dict[int, str], str | None]:
    """Return the sources before it and after it in its document, by id, and its `SUGGESTION`."""
    span = {"first": segment.position - reach, "last": segment.position + reach}
    rows = tx.execute(_NEIGHBOURS, repeats_of(segment) | span).all()
    near = [
        row for row in rows if (row.file_id, row.document) == (segment.file_id, segment.document)
    ]
    before = {row.id: row.source for row in near if row.position < segment.position}
    after = {row.id: row.source for row in near if row.position > segment.position}
    return before, after, rows[0].repeat if rows else None


def finished_among(tx: Transaction, ids: list[int]) -> list[tuple[Segment, str, int | None]]:
    """Return the finished ones of a few segments, each with its newest text and its translator."""
    return [(near, text, by) for near, text, by in tx.execute(_FINISHED, {"ids": ids})]


def edit_state(tx: Transaction, claim_id: str, request_id: str) -> EditState:
    found = tx.execute(_EDIT_STATE, {"claim": claim_id, "id": request_id}).one_or_none()
    return EditState(*_found(found))


def _found(row: T | None) -> T:
    """Return a claim's row. Its file may have been removed while the request waited its turn."""
    if row is None:
        raise NotFoundError("There is no such claim.")
    return row
