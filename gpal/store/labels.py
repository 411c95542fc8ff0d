"""Queries on labels and their edits."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, Text, case, cast, func, insert, select, update
from sqlalchemy.orm import contains_eager, joinedload, selectinload

from gpal.store.database import Transaction
from gpal.store.schema import (
    Claim,
    Edit,
    Json,
    Label,
    Mt,
    Person,
    Pick,
    Review,
    Segment,
    Timed,
    Timing,
)
from gpal.store.segments import batches, insert_many, update_many

#: The last place that one person's labels take up. A label with no order takes a place too.
LAST_ORDER = case((func.max(Label.order) > func.count(), func.max(Label.order)), else_=func.count())


def _with_text(project_id: int) -> Select[Label]:
    return (
        select(Label)
        .join(Label.segment)
        .options(contains_eager(Label.segment), joinedload(Label.person))
        .where(Label.project_id == project_id)
    )


#: A flag for a manager to judge. A repeat or a match needs no rate, so only its length is in doubt.
IS_FLAGGED = (Label.flag == "too-long") | (Label.flag.is_not(None) & (Label.started_from == "mt"))


def changed_since(tx: Transaction, project_id: int, revision: int) -> Sequence[Label]:
    query = _with_text(project_id).where(Label.revision > revision)
    return sorted(tx.scalars(query), key=lambda label: label.id)


def with_gaps(tx: Transaction, project_id: int, after: int = -1) -> Iterable[Label]:
    """Stream the labels that the time rule bears on and that changed `after` that revision."""
    query = _with_text(project_id).options(selectinload(Label.edits))
    query = query.where(Label.revision > after, Label.edits.any(_has_gaps(Edit)))
    return tx.scalars(query.execution_options(yield_per=500))


def reviews_with_gaps(tx: Transaction, project_id: int, after: int = 0) -> Iterable[Review]:
    """Stream the reviews that the time rule bears on, from the one `after` that id."""
    query = select(Review).where(Review.project_id == project_id, Review.id > after)
    query = query.where(_has_gaps(Review)).options(joinedload(Review.segment))
    return tx.scalars(query.execution_options(yield_per=500))


def set_times(tx: Transaction, times: Sequence[Json], revision: int, unchanged_since: int) -> None:
    """Give labels new `seconds` and flags, except those that have changed since that revision."""
    rows = [row | {"revision": revision} for row in times]
    update_many(tx, Label, rows, Label.revision <= unchanged_since)


def _has_gaps(visit: type[Timed]) -> ColumnElement[bool]:
    return cast(visit.gaps, Text) != "[]"


def latest(tx: Transaction, project_id: int, limit: int, *, person_id: int) -> Sequence[Label]:
    """Return a person's labels in the job, last changed first."""
    query = _with_text(project_id).where(Label.person_id == person_id, Segment.in_job)
    return tx.scalars(query.order_by(Label.version.desc(), Label.id).limit(limit)).all()


def of_segment(tx: Transaction, project_id: int, segment_id: int) -> Sequence[Label]:
    query = _with_text(project_id).where(Label.segment_id == segment_id)
    return tx.scalars(query.order_by(Label.id)).all()


def last_claim(tx: Transaction, label_id: int) -> Claim | None:
    return tx.scalar(
        select(Claim).join(Edit).where(Edit.label_id == label_id).order_by(Edit.id.desc()).limit(1)
    )


def orders(tx: Transaction, project_id: int, person_id: int | None) -> Iterable[int]:
    """Stream the order, or 0, of each of a person's labels, or of the unnamed ones."""
    own = Label.project_id == project_id, Label.person_id == person_id
    query = select(func.coalesce(Label.order, 0)).where(*own)
    return tx.scalars(query.execution_options(yield_per=5000))


def to_compare(
    tx: Transaction, segment_ids: Sequence[int]
) -> Sequence[tuple[int, str | None, float, str | None, Json | None]]:
    """Return the segment, person, seconds, post-edit and ratings of these segments' labels."""
    query = select(Label.segment_id, Person.name, Label.seconds, Label.post_edit, Label.ratings)
    return tx.execute(query.outerjoin(Label.person).where(Label.segment_id.in_(segment_ids))).all()


def of_shared_sources(tx: Transaction, project_id: int) -> Iterable[Any]:
    """Stream the labels that are not excluded, oldest first, of the sources that have several.

    Each is its segment, its person's name, its ratings, and the source's hash, MT and condition.
    """
    own = Label.project_id == project_id, Label.verdict.is_distinct_from("excluded")
    shared = select(Segment.source_hash).join(Label).where(*own).group_by(Segment.source_hash)
    shared = shared.having(func.count() > 1).correlate(None)
    text = Segment.source_hash, Mt.text, Segment.condition
    query = select(Segment.id, Person.name, Label.ratings, *text).select_from(Label)
    query = query.join(Label.segment).outerjoin(Segment.mt).outerjoin(Label.person)
    query = query.where(*own, Segment.source_hash.in_(shared)).order_by(Label.id)
    return tx.execute(query.execution_options(yield_per=5000))


def ratings_in_job(tx: Transaction, segment_ids: Collection[int]) -> Iterable[Any]:
    """Yield the segment, ratings and verdict of each label on those of these that are in a job."""
    query = select(Label.segment_id, Label.ratings, Label.verdict).join(Label.segment)
    for batch in batches(segment_ids):
        yield from tx.execute(query.where(Label.segment_id.in_(batch), Segment.in_job))


def set_excluded(tx: Transaction, person_id: int, excluded: bool, revision: int) -> Sequence[int]:
    """Exclude or restore a person's labels, and return the segments of those that changed."""
    verdict = "excluded" if excluded else None
    query = update(Label).where(
        Label.person_id == person_id, Label.verdict.is_distinct_from(verdict)
    )
    query = query.values(verdict=verdict, revision=revision)
    return tx.scalars(query.returning(Label.segment_id)).all()


def excluded_by_person(tx: Transaction, project_id: int) -> dict[str, tuple[int, int]]:
    """Return how many of each person's labels are not excluded, and how many are, by name."""
    query = select(Person.name, func.count(), func.count().filter(Label.verdict == "excluded"))
    query = query.join(Label.person).where(Label.project_id == project_id).group_by(Person.name)
    return {
        name: (every - out, out) for name, every, out in tx.execute(query.order_by(Person.name))
    }


def probabilities(tx: Transaction, project_id: int) -> dict[str | None, float | None]:
    """Return the probability of each claim's pick, by the claim's id, where it has one."""
    query = select(Claim.id, Pick.probability).join(Pick, Pick.id == Claim.pick_id)
    wanted = Pick.project_id == project_id, Pick.probability.is_not(None)
    return dict(tx.execute(query.where(*wanted)).all())


def totals(
    tx: Transaction, project_id: int, only: int | None = None
) -> dict[int | None, tuple[int, float, float]]:
    """Return each person's label count, seconds and last edit time, or `only` one person's."""
    rows = tx.execute(
        select(Label.person_id, func.count(), func.sum(Label.seconds), func.max(Label.updated_at))
        .where(Label.person_id == only if only else Label.project_id == project_id)
        .group_by(Label.person_id)
    )
    return {person_id: (count, seconds, last) for person_id, count, seconds, last in rows}


def left_out(tx: Transaction, project_id: int) -> tuple[int, int]:
    """Count the flagged labels that have no verdict yet, and the excluded ones."""
    flagged, excluded = tx.execute(
        select(
            func.count().filter(IS_FLAGGED, Label.verdict.is_(None)),
            func.count().filter(Label.verdict == "excluded"),
        ).where(Label.project_id == project_id)
    ).one()
    return flagged, excluded


def timings(tx: Transaction, project_id: int) -> set[Timing]:
    return set(tx.scalars(select(Label.timing).where(Label.project_id == project_id).distinct()))


def conditions(tx: Transaction, project_id: int) -> set[str | None]:
    """Return the labels' conditions, with None if any label has none."""
    query = select(Label.condition).where(Label.project_id == project_id)
    return set(tx.scalars(query.distinct()))


def insert_timed(tx: Transaction, labels: Sequence[Json]) -> None:
    """Add imported labels, each with the one edit that it sums."""
    if not labels:
        return
    table = Label.metadata.tables[Label.__tablename__]
    columns = table.c["id", "post_edit", "ratings", "seconds"]
    added = tx.execute(insert(table).returning(*columns), labels)
    names = "label_id", "post_edit", "ratings", "active"
    edits = [dict(zip(names, row, strict=True)) for row in added]
    insert_many(tx, Edit, edits)
