"""Queries for exports: a project's segments with every version of them, a batch at a time."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import joinedload, selectinload

from gpal.store import segments
from gpal.store.database import Transaction
from gpal.store.schema import Label, Mt, Person, Review, Segment
from gpal.store.segments import of_project

_BATCH = 2000


class ReviewSummary(NamedTuple):
    """A segment's last reviewer and comment, and the seconds of all its reviews."""

    reviewer: str
    comment: str
    seconds: float


def review_summaries(tx: Transaction, project_id: int) -> dict[int, ReviewSummary]:
    """Return the summary of each reviewed segment, by its id."""
    query = select(Review.segment_id, Person.name, Review.comment, Review.seconds)
    query = query.join(Review.person).where(Review.project_id == project_id)
    found: dict[int, ReviewSummary] = {}
    for id_, name, comment, seconds in tx.execute(query.order_by(Review.id)):
        earlier = found[id_].seconds if id_ in found else 0.0
        found[id_] = ReviewSummary(name, comment, round(earlier + seconds, 6))
    return found


def by_segment(
    tx: Transaction, project_id: int, *, with_edits: bool = False
) -> Iterator[tuple[Segment, list[Label]]]:
    """Stream the segments in reading order, each with its labels, the first one made first."""
    ordered = segments.in_order(tx, project_id)
    labels = select(Label).order_by(Label.id).options(joinedload(Label.person))
    if with_edits:
        labels = labels.options(selectinload(Label.edits))
    while batch := list(islice(ordered, _BATCH)):
        found = defaultdict(list)
        for label in tx.scalars(labels.where(Label.segment_id.in_([s.id for s in batch]))):
            found[label.segment_id].append(label)
        yield from ((segment, found[segment.id]) for segment in batch)


def feature_names(tx: Transaction, project_id: int) -> list[str]:
    """Return the names of the segments' own features, in the order of their first use."""
    query = (
        select(Segment.features)
        .where(of_project(project_id), Segment.features.is_not(None))
        .order_by(Segment.position)
        .execution_options(yield_per=_BATCH)
    )
    return list({name: None for features in tx.scalars(query) for name in features or ()})


def filled_columns(tx: Transaction, project_id: int, *names: str) -> list[str]:
    """Return those of these columns of the segments in which some segment has a value."""
    counts = select(*(func.count(getattr(Segment, name)) for name in names))
    found = tx.execute(counts.where(of_project(project_id))).one()
    return [name for name, count in zip(names, found, strict=True) if count]


def has_mt_trees(tx: Transaction, project_id: int) -> bool:
    query = select(Mt.id).join(Segment).where(of_project(project_id), Mt.tree.is_not(None))
    return tx.scalar(query.limit(1)) is not None


def on_other_mts(tx: Transaction, project_id: int) -> bool:
    """Return whether any label began with something other than its segment's first MT."""
    query = select(Label.id).outerjoin(Label.mt).where(Mt.rank.is_distinct_from(0))
    return tx.scalar(query.where(Label.project_id == project_id).limit(1)) is not None
