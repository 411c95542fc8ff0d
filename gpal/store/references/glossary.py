"""Queries on a project's glossary."""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, func, select

from gpal.glossary import GlossaryEntry
from gpal.store.database import Transaction
from gpal.store.schema import Term
from gpal.store.segments import batches


def terms(tx: Transaction, project_id: int) -> Sequence[GlossaryEntry]:
    """Return the terms in the order in which they were added."""
    query = select(Term.source, Term.target, Term.forbidden, Term.note, Term.id)
    rows = tx.execute(query.where(Term.project_id == project_id).order_by(Term.id))
    return [GlossaryEntry(*row) for row in rows]


def version(tx: Transaction, project_id: int) -> tuple[int, int]:
    """Return a value that changes with the glossary: rows never change, and ids are not reused."""
    query = select(func.count(), func.max(Term.id)).where(Term.project_id == project_id)
    count, last = tx.execute(query).one()
    return count, last or 0


def remove(tx: Transaction, project_id: int, ids: Collection[int]) -> None:
    for batch in batches(ids):
        tx.execute(delete(Term).where(Term.project_id == project_id, Term.id.in_(batch)))


def clear(tx: Transaction, project_id: int) -> None:
    tx.execute(delete(Term).where(Term.project_id == project_id))
