"""Queries on claims and on the queue of picks."""

from collections.abc import Sequence

from sqlalchemy import Select, delete, func, select, update
from sqlalchemy.orm import contains_eager, joinedload

from gpal.store.database import Transaction
from gpal.store.schema import Claim, ClaimState, Pick, Segment
from gpal.store.segments import not_skipped_by


def by_request(tx: Transaction, person_id: int, request_id: str) -> Claim | None:
    return tx.scalar(
        select(Claim).where(Claim.person_id == person_id, Claim.request_id == request_id)
    )


def in_state(
    tx: Transaction, project_id: int, state: ClaimState, person_id: int | None = None
) -> Sequence[Claim]:
    """Oldest first, with their segments and people."""
    query = select(Claim).where(Claim.project_id == project_id, Claim.state == state)
    if person_id is not None:
        query = query.where(Claim.person_id == person_id)
    return tx.scalars(
        query.options(joinedload(Claim.segment), joinedload(Claim.person)).order_by(
            Claim.created_at
        )
    ).all()


def overdue(tx: Transaction, project_id: int, now: float) -> Sequence[Claim]:
    return tx.scalars(
        select(Claim).where(
            Claim.project_id == project_id, Claim.state == "open", Claim.expires_at <= now
        )
    ).all()


def extend_open(tx: Transaction, until: float) -> None:
    """One that another server is changing needs no help, and waiting for it could deadlock."""
    unlocked = select(Claim.id).where(Claim.state == "open").with_for_update(skip_locked=True)
    tx.execute(update(Claim).where(Claim.id.in_(unlocked)).values(expires_at=until))


def made_since(tx: Transaction, project_id: int, since: float) -> int:
    query = select(func.count()).where(Claim.project_id == project_id, Claim.created_at > since)
    return tx.scalar(query) or 0


def _queue(project_id: int) -> Select[Pick]:
    return (
        select(Pick)
        .join(Pick.segment)
        .options(contains_eager(Pick.segment))
        .where(Pick.project_id == project_id, Pick.queued == True)  # noqa: E712 - for the index
        .where(Segment.state == "free")
        .order_by(Pick.id)
    )


def queue(tx: Transaction, project_id: int) -> Sequence[Pick]:
    return tx.scalars(_queue(project_id)).all()


def next_pick(tx: Transaction, project_id: int, person_id: int) -> Pick | None:
    return tx.scalar(_queue(project_id).where(not_skipped_by(person_id)).limit(1))


def drop_picks(tx: Transaction, project_id: int, keep: Sequence[int] = ()) -> None:
    """Empties the queue but for the picks `keep`. Claimed picks stay, as a record."""
    tx.execute(
        delete(Pick)
        .where(Pick.project_id == project_id, Pick.queued == True)  # noqa: E712 - for the index
        .where(Pick.id.not_in(keep))
    )
