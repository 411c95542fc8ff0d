"""Queries that remove files, and that count the work that would go with them."""

import time
from collections.abc import Collection, Sequence

from sqlalchemy import delete, func, select

from gpal.store.database import Transaction
from gpal.store.editing.claims import is_unexpired
from gpal.store.schema import Claim, Edit, File, Mt, Person, Question, Review, Segment, Training

_HAS_EDIT = select(Edit.id).where(Edit.claim_id == Claim.id).exists()


def post_edits(tx: Transaction, project_id: int, file_ids: Sequence[int]) -> dict[str, int]:
    """Count the segments of these files that each person has post-edited in gpal, by name."""
    rows = tx.execute(
        select(Person.name, func.count(Claim.segment_id.distinct()))
        .select_from(Claim)
        .join(Claim.segment)
        .join(Claim.person)
        .where(Claim.project_id == project_id, Claim.state == "done")
        .where(_HAS_EDIT)
        .where(Segment.file_id.in_(file_ids))
        .group_by(Person.name)
        .order_by(Person.name)
    )
    return dict(rows.all())


def reviews(tx: Transaction, project_id: int, file_ids: Sequence[int]) -> int:
    """Count the segments of these files that were reviewed in gpal."""
    query = select(func.count(Review.segment_id.distinct())).join(Review.segment)
    made_here = Review.project_id == project_id, Review.request_id.is_not(None)
    return tx.scalar(query.where(*made_here, Segment.file_id.in_(file_ids))) or 0


def questions(tx: Transaction, project_id: int, file_ids: Sequence[int]) -> int:
    query = select(func.count(Question.id)).join(Question.segment)
    wanted = Question.project_id == project_id, Segment.file_id.in_(file_ids)
    return tx.scalar(query.where(*wanted)) or 0


def open_claims(tx: Transaction, project_id: int, file_ids: Sequence[int]) -> int:
    query = select(func.count(Claim.id)).join(Claim.segment).where(Segment.file_id.in_(file_ids))
    held = Claim.project_id == project_id, Claim.state == "open"
    return tx.scalar(query.where(*held, is_unexpired(Claim.expires_at, time.time()))) or 0


def with_engines(
    tx: Transaction, project_id: int, names: Collection[str], without_files: Collection[int]
) -> list[int]:
    """Return the segment of each MT by these engines."""
    query = select(Mt.segment_id).join(Segment).where(Mt.rank >= 0, Mt.engine.in_(names))
    wanted = Segment.project_id == project_id, Segment.file_id.not_in(without_files)
    return list(tx.scalars(query.where(*wanted))) if names else []


def delete_files(tx: Transaction, project_id: int, file_ids: Collection[int]) -> None:
    """Delete files with all that is theirs, and the trainer's reports, which rest on them."""
    tx.execute(delete(File).where(File.id.in_(file_ids)))
    tx.execute(delete(Training).where(Training.project_id == project_id))
