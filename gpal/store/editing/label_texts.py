"""What a search of a project's labels looks through."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import func, or_, select

from gpal.store.database import Transaction
from gpal.store.editing.conditions import EDITED_MT
from gpal.store.labels import IS_FLAGGED
from gpal.store.schema import Label, Person, Segment


class LabelText(NamedTuple):
    id: int
    segment: int
    key: str
    source: str
    post_edit: str | None
    translator: str | None
    mt: str


def latest(
    tx: Transaction, project_id: int, *, flagged: bool = False, with_versions: bool = False
) -> Iterator[LabelText]:
    """Stream the labels, last changed first.

    `flagged` keeps the times with a flag or a verdict, and `with_versions` the labels
    of segments that have several post-edits.
    """
    is_own = Label.project_id == project_id
    texts = Segment.key, Segment.source, Label.post_edit, Person.name, EDITED_MT
    query = select(Label.id, Segment.id, *texts).join(Label.segment).outerjoin(Label.person)
    query = query.where(is_own).order_by(Label.version.desc(), Label.id)
    if flagged:
        query = query.where(or_(IS_FLAGGED, Label.verdict.is_not(None)))
    if with_versions:
        several = (
            select(Label.segment_id)
            .where(is_own, Label.post_edit.is_not(None))
            .group_by(Label.segment_id)
            .having(func.count() > 1)
        )
        query = query.where(Label.segment_id.in_(several.correlate(None)))
    with tx.execute(query.execution_options(yield_per=1000)) as rows:
        yield from map(LabelText._make, rows)
