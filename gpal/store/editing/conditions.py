"""Queries on the conditions that segments have, and that people were given."""

from collections.abc import Collection, Iterator
from itertools import product
from typing import NamedTuple

from sqlalchemy import Integer, bindparam, case, func, or_, select, union
from sqlalchemy.orm import aliased

from gpal.store.database import Transaction
from gpal.store.editing.claims import TO_POST_EDIT
from gpal.store.editing.versions import DELIVERED, is_done, is_kept
from gpal.store.job import in_job
from gpal.store.schema import Claim, Label, Mt, Project, Segment
from gpal.store.segments import batches, has_done_source

_mt = aliased(Mt)
_own_mt = select(_mt.text).where(_mt.segment_id == Segment.id, _mt.rank == 0).correlate(Segment)
_edited_mt = select(_mt.text).where(_mt.id == Label.mt_id).correlate(Label)
#: In a query that joins a segment to a label: the MT that was edited or, with none, the segment's.
EDITED_MT = func.coalesce(
    case((Label.id.is_(None), _own_mt.scalar_subquery()), else_=_edited_mt.scalar_subquery()), ""
)

# Every claim of a comparison runs these, and building one takes longer than running it.
_PROJECT, _PERSON = bindparam("project", type_=Integer), bindparam("person", type_=Integer)
_SAME_SOURCE = Segment.source_hash == bindparam("hash")
_CLAIMED_UNDER = (
    select(Claim.condition)
    .join(Segment)
    .where(_SAME_SOURCE, Claim.person_id == _PERSON, TO_POST_EDIT)
    .order_by(Claim.version)
)
_DONE_UNDER = (
    select(Label.condition)
    .join(Segment)
    .where(_SAME_SOURCE, Segment.project_id == _PROJECT, is_done())
    .where(Label.person_id == _PERSON)
    .order_by(Label.id)
)
_DRAWN = (
    select(func.count(Segment.source_hash.distinct()))
    .join_from(Claim, Segment)
    .where(Claim.person_id == _PERSON, Claim.condition.is_not(None), TO_POST_EDIT)
    .where(func.length(Segment.source, type_=Integer).between(bindparam("min"), bindparam("max")))
)
_IS_KNOWN = has_done_source(_PERSON)
_HAS_DONE = select(_IS_KNOWN).select_from(Segment).where(Segment.id == bindparam("segment"))
_IS_WAITING = (Segment.overlap_left > 0) & ~_IS_KNOWN
_repeat = aliased(Segment)
_HAS_REUSABLE = (
    select(_repeat.id)
    .where(_repeat.project_id == Segment.project_id, _repeat.source_hash == Segment.source_hash)
    .where(is_done(_repeat), is_kept(_repeat), _repeat.review.is_distinct_from("returned"))
    .exists()
)
_IS_SENT_BACK = is_done() & (Segment.review == "returned") & ~_HAS_REUSABLE & ~_IS_KNOWN
_SOURCES = select(Segment.source_hash).where(Segment.project_id == _PROJECT)
#: By whether there is a comparison, and whether it is about one source.
_WAITING = {
    (compared, only): union(
        *(
            _SOURCES.where(reason, *[_SAME_SOURCE, is_done()] * only)
            for reason in [_IS_WAITING] + [_IS_SENT_BACK] * compared
        )
    )
    for compared, only in product((False, True), repeat=2)
}
_TRIALS = (
    select(Segment.source_hash, Claim.condition, Claim.kind == "overlap", _IS_KNOWN)
    .join_from(Claim, Segment)
    .where(Claim.project_id == _PROJECT, Claim.person_id == _PERSON, TO_POST_EDIT)
    .where(or_(Claim.kind == "overlap", Claim.condition.is_not(None)))
    .where(Claim.state.in_(("open", "expired", "skipped")))
    .where(or_(Claim.state == "open", Segment.state != "done", _IS_WAITING))
)


class Trial(NamedTuple):
    """A claim whose time is compared with others: an overlap, or one under a condition."""

    source: int
    condition: str | None
    is_overlap: bool
    #: Its holder has finished another segment with this source.
    is_known: bool


def count_engines(tx: Transaction, project_id: int) -> tuple[dict[str | None, int], int]:
    """Count the job's segments that are no memory match: with each engine's MT, and with any."""
    query = select(Mt.engine, func.count(), func.count().filter(Mt.rank == 0)).join(Segment)
    query = query.where(in_job(project_id), Mt.rank >= 0)
    rows = tx.execute(query.where(func.coalesce(Segment.match, 0) == 0).group_by(Mt.engine)).all()
    return {engine: count for engine, count, _ in rows}, sum(first for *_, first in rows)


def given_before(tx: Transaction, person_id: int, segment: Segment) -> list[str | None]:
    """Return the conditions under which a person has had a segment's source, oldest first.

    An imported label has no claim, so labels are looked at too.
    """
    values = {"person": person_id, "hash": segment.source_hash, "project": segment.project_id}
    return [*tx.scalars(_CLAIMED_UNDER, values), *tx.scalars(_DONE_UNDER, values)]


def count_drawn(tx: Transaction, person_id: int, lengths: range) -> int:
    """Count the sources of these lengths, in characters, that a person has a condition for."""
    return tx.scalar(_DRAWN, {"person": person_id, "min": lengths[0], "max": lengths[-1]}) or 0


def last_claim(tx: Transaction, person_id: int, segment_id: int) -> Claim | None:
    query = select(Claim).filter_by(segment_id=segment_id, person_id=person_id)
    return tx.scalar(query.order_by(Claim.version.desc()).limit(1))


def has_done(tx: Transaction, person_id: int, segment: Segment) -> bool:
    """Return whether a person has finished any segment with this one's source."""
    return bool(tx.scalar(_HAS_DONE, {"person": person_id, "segment": segment.id}))


def unfinished_trials(tx: Transaction, project_id: int, person_id: int) -> list[Trial]:
    """Return the trials that a person holds, or left and may take up again."""
    rows = tx.execute(_TRIALS, {"project": project_id, "person": person_id})
    return list(map(Trial._make, rows))


def waiting_sources(
    tx: Transaction, project: Project, person_id: int, only: Segment | None = None
) -> set[int]:
    """Return the finished sources that a person may yet be timed on afresh.

    They wait for more people, for the overlap. Or, in a comparison, all their texts were sent
    back, so that a repeat has no suggestion and draws a condition.
    """
    values = {"project": project.id, "person": person_id, "hash": only and only.source_hash}
    return set(tx.scalars(_WAITING[bool(project.conditions), bool(only)], values))


def delivered_by(
    tx: Transaction, project_id: int, hashes: Collection[int]
) -> Iterator[tuple[int, int, int | None]]:
    """Stream the id, source hash and translator of the finished segments with these sources."""
    query = select(Segment.id, Segment.source_hash, Label.person_id).select_from(Segment)
    query = query.join(Label, Label.id == DELIVERED).where(Segment.project_id == project_id)
    for batch in batches(hashes):
        yield from tx.execute(query.where(Segment.source_hash.in_(batch), is_done()))
