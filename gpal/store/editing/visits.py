"""The visits that people made in a project's editor.

Only these have a claim: imported times and replacements have none.
"""

from collections.abc import Collection, Iterable

from sqlalchemy import select
from sqlalchemy.orm import contains_eager, defer

from gpal.store.database import Transaction
from gpal.store.schema import Edit, Label, Review, Segment

_BATCH = 2000


def edits(
    tx: Transaction, project_id: int, people: Collection[int], start: float, end: float
) -> Iterable[tuple[Edit, Label]]:
    """Stream these people's edits between two moments, each with its label and segment."""
    query = (
        select(Edit, Label)
        .join(Label, Label.id == Edit.label_id)
        .join(Label.segment)
        .options(
            defer(Edit.post_edit),
            defer(Label.post_edit),
            contains_eager(Label.segment).defer(Segment.features).defer(Segment.tags),
        )
        .where(Label.project_id == project_id, Label.person_id.in_(people))
        .where(Edit.claim_id.is_not(None), Edit.created_at.between(start, end))
    )
    return tx.execute(query.execution_options(yield_per=_BATCH))


def reviews(
    tx: Transaction, project_id: int, people: Collection[int], start: float, end: float
) -> Iterable[tuple[int, float, float]]:
    """Stream the person, moment and seconds of these people's reviews between two moments."""
    query = select(Review.person_id, Review.created_at, Review.seconds).where(
        Review.project_id == project_id,
        Review.person_id.in_(people),
        Review.claim_id.is_not(None),
        Review.created_at.between(start, end),
    )
    return tx.execute(query.execution_options(yield_per=_BATCH))
