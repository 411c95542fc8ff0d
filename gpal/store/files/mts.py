"""Queries for filling in MT."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import aliased

from gpal.store.database import Transaction
from gpal.store.job import in_job, is_unfinished
from gpal.store.schema import Mt, Segment


def count_unfinished(tx: Transaction, project_id: int) -> tuple[int, int]:
    """Count the unfinished segments that have no MT, and those that have one."""
    query = select(func.count(), func.count(Mt.id)).select_from(Segment).outerjoin(Segment.mt)
    every, with_mt = tx.execute(query.where(is_unfinished(project_id))).one()
    return every - with_mt, with_mt


def job_with_engine(tx: Transaction, project_id: int, engine: str) -> Iterator[Any]:
    """Stream the job in reading order.

    Beside a segment's columns are `has_mt`, its `first_engine`, and `own`, the engine's text.
    """
    own = aliased(Mt)
    query = select(
        *(Segment.id, Segment.file_id, Segment.source, Segment.tags, Segment.note, Segment.match),
        *(Segment.state, Mt.id.is_not(None).label("has_mt"), Mt.engine.label("first_engine")),
        own.text.label("own"),
    ).outerjoin(Segment.mt)
    is_own = (own.segment_id == Segment.id) & (own.rank >= 0) & (own.engine == engine)
    query = query.outerjoin(own, is_own).where(in_job(project_id)).order_by(Segment.position)
    yield from tx.execute(query.execution_options(yield_per=2000))
