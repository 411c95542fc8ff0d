"""Queries on what decides the bands of segments and labels."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import case, func, or_, select

from gpal.store.database import Transaction
from gpal.store.job import in_job
from gpal.store.schema import Label, Mt, Segment


def times_of_twins(tx: Transaction, project_id: int) -> Iterable[Any]:
    """Stream the labels on sources that are finished more than once, a source at a time."""
    twins = select(Segment.source_hash).filter_by(project_id=project_id, state="done")
    twins = twins.group_by(Segment.source_hash).having(func.count() > 1).correlate(None)
    mt = case((Label.person_id.is_(None), Mt.text))
    met = Label.person_id, Segment.source_hash, Label.condition, mt, Label.segment_id, Label.order
    query = select(Label.id, Label.band, *met).join(Label.segment).outerjoin(Label.mt)
    query = query.where(Label.project_id == project_id, Segment.source_hash.in_(twins))
    query = query.order_by(Segment.source_hash, Label.id)
    return tx.execute(query.execution_options(yield_per=5000))


def unusual(tx: Transaction, project_id: int) -> Sequence[Any]:
    """Return the unfinished segments that have no MT, or a match, or are repeats within the job.

    Each is its `id`, `file_id`, `tokens`, `has_mt`, `match`, `best_match` and `is_repeat`.
    """
    is_left = Segment.state != "done"
    place = func.row_number().over(
        partition_by=Segment.source_hash, order_by=(is_left, Segment.position)
    )
    facts = Mt.id.is_not(None).label("has_mt"), Segment.match, Segment.best_match
    query = select(
        Segment.id, Segment.file_id, Segment.tokens, *facts, (place > 1).label("is_repeat")
    )
    query = query.add_columns(is_left.label("is_left")).outerjoin(Segment.mt)
    every = query.where(in_job(project_id)).subquery().c
    is_matched = every.match.is_not(None) | every.best_match.is_not(None)
    wanted = every.is_left, or_(~every.has_mt, is_matched, every.is_repeat)
    return tx.execute(select(*every[:-1]).where(*wanted)).all()
