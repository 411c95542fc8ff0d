"""Queries on claims and on the queue of picks."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, func, select, update
from sqlalchemy.orm import aliased, joinedload, selectinload

from gpal.store import projects
from gpal.store.database import Transaction
from gpal.store.schema import Claim, ClaimState, Json, Pick, Segment
from gpal.store.segments import UNASSIGNED, Id, not_assigned_away

LEASE_SECONDS = 300.0
_other = aliased(Claim)
TO_POST_EDIT = Claim.kind.in_(("edit", "overlap"))


def is_unexpired(expires_at: Any, now: Any) -> Any:
    """Return whether a lease still runs, for numbers or as SQL.

    One that ends too far ahead was made while the clock was wrong. Its editor, if open, renews it.
    """
    return (expires_at > now) & (expires_at <= now + 2 * LEASE_SECONDS)


def exist(tx: Transaction, project_id: int) -> bool:
    """Return whether anybody has been handed a segment of the project."""
    return bool(tx.scalar(select(select(Claim.id).filter_by(project_id=project_id).exists())))


def open_edits(tx: Transaction, project_id: int) -> list[Claim]:
    """Return the open claims to post-edit, oldest first, with their segments and people."""
    return [claim for claim in in_state(tx, project_id, "open") if claim.kind != "review"]


def in_state(tx: Transaction, project_id: int, state: ClaimState) -> Sequence[Claim]:
    """Return the claims in a state, oldest first, with their segments and people."""
    query = select(Claim).where(Claim.project_id == project_id, Claim.state == state)
    loaded = query.options(joinedload(Claim.segment), joinedload(Claim.person))
    return tx.scalars(loaded.order_by(Claim.version)).all()


def held_for_training(tx: Transaction, project_id: int) -> list[int]:
    """Return the training segments whose first label is being made, oldest first."""
    query = select(Segment.id).join(Claim).where(Claim.project_id == project_id)
    wanted = Claim.state == "open", Segment.state == "held", ~Segment.evaluation
    return list(tx.scalars(query.where(*wanted).order_by(Claim.version)))


def skipped(tx: Transaction, project_id: int) -> set[int]:
    """Return the segments that a translator has skipped."""
    wanted = Claim.project_id == project_id, Claim.state == "skipped", TO_POST_EDIT
    return set(tx.scalars(select(Claim.segment_id).where(*wanted)))


def skipped_by(tx: Transaction, person_id: int, *, review: bool, limit: int) -> Sequence[Segment]:
    """Return the segments that a person skipped and can take again, longest waiting first."""
    held = select(_other.id).where(_other.segment_id == Segment.id, _other.state == "open")
    query = (
        select(Segment).join(Claim).where(Claim.person_id == person_id, Claim.state == "skipped")
    )
    if review:
        query = query.where(Claim.kind == "review", Segment.review.is_(None), ~held.exists())
    else:
        query = query.where(Segment.state == "free", not_assigned_away(person_id))
    query = query.where(Segment.in_job).group_by(Segment.id).options(selectinload(Segment.mt))
    return tx.scalars(query.order_by(func.max(Claim.version)).limit(limit)).all()


def last_draft(
    tx: Transaction, segment_id: int, person_id: int, post_edit: str | None
) -> Json | None:
    """Return the person's last skipped draft among those that began from this finished text."""
    query = select(Claim.draft).filter_by(segment_id=segment_id, person_id=person_id)
    query = query.where(Claim.draft.is_not(None), Claim.post_edit == post_edit)
    return tx.scalar(query.order_by(Claim.version.desc()))


def open_on(tx: Transaction, segment_id: int) -> Claim | None:
    return tx.scalar(select(Claim).filter_by(segment_id=segment_id, state="open"))


def holders(tx: Transaction, project_id: int, now: float, *, review: bool) -> Sequence[int]:
    """Return the person of each unexpired open claim to review, or else to post-edit."""
    wanted = Claim.project_id == project_id, Claim.state == "open"
    kind = Claim.kind == "review" if review else TO_POST_EDIT
    return tx.scalars(
        select(Claim.person_id).where(*wanted, kind, is_unexpired(Claim.expires_at, now))
    ).all()


def extend_open(tx: Transaction, until: float) -> None:
    """Extend the open claims, skipping any that another server has locked, to avoid deadlock."""
    unlocked = select(Claim.id).where(Claim.state == "open").with_for_update(skip_locked=True)
    tx.execute(update(Claim).where(Claim.id.in_(unlocked)).values(expires_at=until))


def made_within(tx: Transaction, project_id: int, seconds: float) -> int:
    """Count the claims to post-edit of the last `seconds`."""
    is_recent = Claim.created_at.between(time.time() - seconds, time.time() + seconds)
    query = select(func.count()).where(Claim.project_id == project_id, is_recent, TO_POST_EDIT)
    return tx.scalar(query) or 0


def queued(project_id: Id, *conditions: ColumnElement[bool]) -> Select[Pick]:
    """Select the queue's picks whose segments are free, unassigned and meet the `conditions`.

    The segment is tested in a subquery. With a join, PostgreSQL may start from all free segments.
    """
    free = select(Segment.id).where(Segment.id == Pick.segment_id, Segment.state == "free")
    return (
        select(Pick)
        .options(joinedload(Pick.segment))
        .where(Pick.project_id == project_id, Pick.queued == True)  # noqa: E712 - for the index
        .where(free.where(UNASSIGNED, *conditions).correlate(Pick).scalar_subquery().is_not(None))
        .order_by(Pick.id)
    )


def queue(tx: Transaction, project_id: int, limit: int | None = None) -> Sequence[Pick]:
    return tx.scalars(queued(project_id).limit(limit)).all()


def drop_picks(tx: Transaction, project_id: int, keep: Sequence[int]) -> None:
    """Empty the queue, except for the picks `keep`. Claimed picks stay, as a record.

    A claim may be taking one, hence the project's lock. With none to drop, no claim need wait.
    """
    stale = Pick.project_id == project_id, Pick.queued == True, Pick.id.not_in(keep)  # noqa: E712
    if tx.scalar(select(Pick.id).where(*stale).limit(1)):
        projects.hold(tx, project_id)
        tx.execute(delete(Pick).where(*stale))
