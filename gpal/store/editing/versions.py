"""Queries on the versions of a segment's text: its post-edits and its reviews."""

from collections.abc import Sequence

from sqlalchemy import (
    ColumnElement,
    Integer,
    Text,
    bindparam,
    case,
    func,
    literal_column,
    or_,
    select,
    text,
    update,
)
from sqlalchemy.orm import aliased, contains_eager, joinedload

from gpal.normal_forms import CONTEXT, PLURAL_FORM, sense_of
from gpal.store.database import Transaction
from gpal.store.job import in_job
from gpal.store.schema import Claim, Label, Person, Replacement, Review, Segment


def is_done(segment: type[Segment] = Segment) -> ColumnElement[bool]:
    """Return the condition of the partial indexes, which a bound parameter would not match."""
    return segment.state == literal_column("'done'")


def is_kept(segment: type[Segment] = Segment) -> ColumnElement[bool]:
    """Return `in_job` in a form that no index serves, so that the index of repeats is used."""
    return segment.position + 0 >= 0


def note_with_sense(segment: type[Segment] = Segment) -> ColumnElement[str]:
    """Return a segment's note if it has a `sense_of`, or else "".

    Repeats share a text only if this is the same. SQL cannot portably cut the sense out.
    """
    starts = (func.substr(segment.note, 1, len(each)) == each for each in (PLURAL_FORM, CONTEXT))
    return case((or_(*starts), segment.note), else_="")


_version = aliased(Label)
#: The id of a segment's delivered label: the manager's choice, or else the first with a text.
DELIVERED = (
    select(_version.id)
    .where(_version.segment_id == Segment.id, _version.post_edit.is_not(None))
    .order_by(_version.chosen.desc(), _version.id)
    .limit(1)
    .correlate(Segment)
    .scalar_subquery()
)
#: The delivered text, in a query that joins a segment to its `DELIVERED` label.
TARGET = func.coalesce(Segment.reviewed_text, Label.post_edit)
#: The newest text in such a query, which is not delivered yet if it has `changed` since a review.
LATEST = case((Segment.changed, Label.post_edit), else_=TARGET)
#: Whether a segment's text may be offered for another: not while a reviewer has sent it back.
REUSABLE = Segment.review.is_distinct_from("returned")

_REPEATS = (
    Segment.project_id == bindparam("project", type_=Integer),
    Segment.source_hash == bindparam("hash"),
    note_with_sense() == bindparam("note", type_=Text),
    Segment.id != bindparam("segment", type_=Integer),
    is_done(),
    is_kept(),
)
#: With the parameters `repeats_of` a segment.
SUGGESTION = (
    select(TARGET)
    .select_from(Segment)
    .join(Label, Label.id == DELIVERED)
    .where(*_REPEATS, TARGET != "", REUSABLE)
    .order_by(Segment.reviewed_text.is_(None), Label.version.desc(), Label.id.desc())
    .limit(1)
)


def repeats_of(segment: Segment) -> dict[str, object]:
    ids = {"project": segment.project_id, "hash": segment.source_hash, "segment": segment.id}
    return {**ids, "note": segment.note if sense_of(segment.note) else ""}


def delivered(tx: Transaction, segment_id: int) -> Label | None:
    query = select(Label).select_from(Segment).join(Label, Label.id == DELIVERED)
    return tx.scalar(query.where(Segment.id == segment_id).options(joinedload(Label.person)))


def own(tx: Transaction, segment_id: int, person_id: int) -> Label | None:
    return tx.scalar(select(Label).filter_by(segment_id=segment_id, person_id=person_id))


def suggestion(tx: Transaction, segment: Segment) -> str | None:
    """Return the delivered text of a repeat in the job: a reviewed one, or else the latest."""
    return tx.scalar(SUGGESTION, repeats_of(segment))


def finished_repeats(tx: Transaction, segment: Segment) -> Sequence[Label]:
    """Return the delivered labels of a segment's repeats in the job, in reading order."""
    query = select(Label).select_from(Segment).join(Label, Label.id == DELIVERED).where(*_REPEATS)
    query = query.options(contains_eager(Label.segment)).order_by(Segment.position)
    return tx.scalars(query, repeats_of(segment)).all()


def next_to_review(tx: Transaction, project_id: int, person_id: int) -> Segment | None:
    """Return the first segment that awaits review, is free, and is not the person's own work."""
    skipped = (Claim.state == "skipped") & (Claim.kind == "review") & (Claim.person_id == person_id)
    bar = select(Claim.id).where(Claim.segment_id == Segment.id, (Claim.state == "open") | skipped)
    # As the partial index has it.
    awaits = is_done(), Segment.review.is_(None), text("NOT segments.history")
    query = select(Segment).join(Label, Label.id == DELIVERED).where(in_job(project_id), *awaits)
    query = query.where(Label.person_id.is_distinct_from(person_id), ~bar.exists())
    return tx.scalar(query.order_by(Segment.position).limit(1))


def reviews_of(tx: Transaction, segment_id: int) -> Sequence[Review]:
    """Return a segment's reviews, oldest first."""
    query = select(Review).where(Review.segment_id == segment_id).order_by(Review.id)
    return tx.scalars(query.options(joinedload(Review.person))).all()


def reviews_of_label(tx: Transaction, label: Label) -> list[Review]:
    """Return the reviews of one person's post-edit, oldest first."""
    return [r for r in reviews_of(tx, label.segment_id) if r.translator_id == label.person_id]


def has_review(tx: Transaction, claim_id: str, request_id: str) -> bool:
    query = select(Review.id).filter_by(claim_id=claim_id, request_id=request_id)
    return tx.scalar(query) is not None


def review_totals(tx: Transaction, project_id: int) -> dict[int, tuple[int, float]]:
    """Return how many segments each person has reviewed, and in how many seconds."""
    sums = func.count(Review.segment_id.distinct()), func.sum(Review.seconds)
    read = Review.project_id == project_id, Review.outcome != "replaced"
    query = select(Review.person_id, *sums).where(*read)
    rows = tx.execute(query.group_by(Review.person_id))
    return {person_id: (count, seconds) for person_id, count, seconds in rows}


def replacement(tx: Transaction, person_id: int, request_id: str) -> Replacement | None:
    return tx.scalar(select(Replacement).filter_by(person_id=person_id, request_id=request_id))


def unseen(tx: Transaction, translator_id: int, limit: int) -> Sequence[Review]:
    """Return the reviews that await a translator, those that send work back first.

    Nobody is asked for another version of a text that is not the one delivered.
    """
    is_delivered = select(Label.id).where(Label.id == DELIVERED, Label.person_id == translator_id)
    query = select(Review).join(Review.segment).where(Segment.in_job)
    query = query.where(Review.translator_id == translator_id, Review.seen == False)  # noqa: E712
    query = query.where((Review.outcome != "returned") | is_delivered.correlate(Segment).exists())
    query = query.order_by(Review.outcome != "returned", Segment.position, Review.id).limit(limit)
    loaded = query.options(contains_eager(Review.segment), joinedload(Review.person))
    return tx.scalars(loaded).all()


def note_shown(tx: Transaction, person_id: int, version: int) -> None:
    behind = Person.id == person_id, Person.feedback_shown < version
    tx.execute(update(Person).where(*behind).values(feedback_shown=version))


def mark_read(
    tx: Transaction, translator_id: int, segment_ids: Sequence[int], version: int
) -> None:
    """Mark a translator's corrections and comments as seen, up to a version."""
    theirs = Review.translator_id == translator_id, Review.segment_id.in_(segment_ids)
    read = Review.outcome != "returned", Review.version <= version
    tx.execute(update(Review).where(*theirs, *read).values(seen=True))


def mark_undone(tx: Transaction, undone: Replacement, segment_ids: Sequence[int]) -> None:
    """Take a replacement's changes to these segments off their translators' feedback."""
    made = Review.segment_id.in_(segment_ids), Review.outcome == "replaced"
    own = Review.person_id == undone.person_id, Review.request_id == undone.request_id
    tx.execute(update(Review).where(*made, *own).values(seen=True))
