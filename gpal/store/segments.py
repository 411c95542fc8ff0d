"""Queries on a project's files and segments."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import (
    JSON,
    BindParameter,
    ColumnElement,
    FromClause,
    Select,
    Table,
    bindparam,
    func,
    insert,
    literal,
    literal_column,
    select,
    text,
    update,
)
from sqlalchemy.orm import QueryableAttribute, aliased, selectinload

from gpal.store.database import Transaction
from gpal.store.schema import Claim, File, Label, Mt, Person, Project, Row, Segment, SegmentState

Id = int | BindParameter[Any]

#: Ids in one IN (...), well under every database's limit on parameters.
_BATCH = 5000

_repeat, _skip = aliased(Segment), aliased(Claim)
#: The segments that the model picks from: those whose file is assigned to nobody.
UNASSIGNED = Segment.file_id.not_in(select(File.id).where(File.person_id.is_not(None)))


def batches(ids: Collection[int]) -> Iterator[list[int]]:
    ordered = sorted(ids)
    return (ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH))


def insert_many(tx: Transaction, table: type[Row], rows: Sequence[dict[str, Any]]) -> None:
    stored = table.metadata.tables[table.__tablename__]
    if rows and (given := _as_table(tx, stored, rows)) is not None:
        tx.execute(insert(stored).from_select([*rows[0]], select(*given.c[(*rows[0],)])))
    elif rows:
        tx.execute(insert(stored), rows)


def update_many(
    tx: Transaction, table: type[Row], rows: Sequence[dict[str, Any]], *where: ColumnElement[bool]
) -> None:
    """Set each row's columns, in the row whose id is its `row_id`. Loaded objects do not change."""
    stored, alike = table.metadata.tables[table.__tablename__], defaultdict(list)
    for row in rows:
        alike[tuple(row)].append(row)
    query = update(stored).where(*where)
    for names, some in alike.items():
        if (given := _as_table(tx, stored, ({"id": r["row_id"], **r} for r in some))) is None:
            tx.execute(query.where(stored.c.id == bindparam("row_id")), some)
        else:
            values = {name: given.c[name] for name in names if name != "row_id"}
            tx.execute(query.where(stored.c.id == given.c.id).values(values))


def _as_table(tx: Transaction, like: Table, rows: Iterable[dict[str, Any]]) -> FromClause | None:
    """Return the rows as one value on PostgreSQL, where a statement for each is far slower."""
    if tx.get_bind().dialect.name != "postgresql":
        return None
    given = func.json_populate_recordset(text(f"NULL::{like.name}"), literal([*rows], JSON))
    return given.table_valued(*like.c.keys())


def files(tx: Transaction, project_id: int, *, with_mt_files: bool = False) -> Sequence[File]:
    """Return the files that the segments came from and, if asked, those that only gave their MT."""
    query = select(File).where(File.project_id == project_id).order_by(File.id)
    return tx.scalars(query if with_mt_files else query.where(File.engines.is_(None))).all()


def of_project(project_id: int) -> ColumnElement[bool]:
    """Return the condition for a project's segments: the job, and finished ones outside it."""
    return (Segment.project_id == project_id) & (Segment.state != "withdrawn")


def count(tx: Transaction, project_id: int) -> int:
    return tx.scalar(select(func.count(Segment.id)).where(of_project(project_id))) or 0


def sample_sizes(tx: Transaction, project_id: int) -> tuple[int, int]:
    """Count the segments of the job and of past work, and those in the evaluation sample."""
    sizes = (
        func.count().filter(Segment.in_job | Segment.history),
        func.count().filter(Segment.evaluation),
    )
    size, reserved = tx.execute(select(*sizes).where(of_project(project_id))).one()
    return size, reserved


def have_features(tx: Transaction, project_id: int) -> bool:
    query = select(Segment.id).where(of_project(project_id), Segment.features.is_not(None))
    return tx.scalar(query.limit(1)) is not None


def have_trees(tx: Transaction, project_id: int) -> bool:
    """Return whether there are trees for both the source and the MT."""
    query = select(func.count(Segment.source_tree), func.count(Mt.tree)).outerjoin(Segment.mt)
    return all(tx.execute(query.where(of_project(project_id))).one())


def count_up_to(
    tx: Transaction,
    project_id: int,
    states: tuple[SegmentState, ...],
    limit: int,
    *,
    evaluation: bool | None = None,
    where: ColumnElement[bool] | None = None,
) -> int:
    found = select(Segment.id).where(Segment.project_id == project_id, Segment.state.in_(states))
    if where is not None:
        found = found.where(where)
    if evaluation is not None:
        found = found.where(Segment.evaluation == evaluation)
    return tx.scalar(select(func.count()).select_from(found.limit(limit).subquery())) or 0


def not_skipped_by(person_id: Id | QueryableAttribute[int | None]) -> ColumnElement[bool]:
    return ~(
        select(_skip.id)
        .where(_skip.segment_id == Segment.id, _skip.person_id == person_id)
        .where(_skip.state == "skipped")
        .correlate_except(_skip)
        .exists()
    )


def not_assigned_away(person_id: Id) -> ColumnElement[bool]:
    """Return the condition that a segment's file is no other person's, or that they skipped it."""
    others = File.person_id != person_id, not_skipped_by(File.person_id)
    return ~select(File.id).where(File.id == Segment.file_id, *others).correlate(Segment).exists()


def open_to(person_id: Id) -> ColumnElement[bool]:
    """Return the condition for handing a free segment to a person."""
    return not_skipped_by(person_id) & not_assigned_away(person_id)


def assigned_files(tx: Transaction, project_id: int) -> dict[int, str]:
    """Return the name of each assigned file's person, by the file's id."""
    query = select(File.id, Person.name).join(Person, Person.id == File.person_id)
    return dict(tx.execute(query.where(File.project_id == project_id)).all())


def is_open_to_choose(tx: Transaction, segment: Segment, person_id: int) -> bool:
    query = select(Segment.id).where(Segment.id == segment.id, not_assigned_away(person_id))
    return tx.scalar(query) is not None


def next_assigned(tx: Transaction, person: Person) -> Segment | None:
    """Return the first free segment of the person's own files that they have not skipped."""
    own = select(File.id).where(File.person_id == person.id)
    return tx.scalar(
        select(Segment)
        .where(Segment.project_id == person.project_id, Segment.state == "free")
        .where(Segment.file_id.in_(own), not_skipped_by(person.id))
        .order_by(Segment.position)
        .limit(1)
    )


def free_in_order(project_id: Id, evaluation: bool) -> Select[Segment]:
    return (
        select(Segment)
        .where(Segment.project_id == project_id, Segment.state == "free")
        .where(Segment.evaluation == evaluation)
        .order_by(Segment.shuffle)
    )


def has_done_source(person_id: Id) -> ColumnElement[bool]:
    """Return the condition that the person has a label on a segment or on a repeat of it."""
    theirs = select(Label.id).where(Label.segment_id == _repeat.id, Label.person_id == person_id)
    same = _repeat.project_id == Segment.project_id, _repeat.source_hash == Segment.source_hash
    done = _repeat.state == literal_column("'done'")
    return select(_repeat.id).where(*same, done, theirs.exists()).correlate(Segment).exists()


def next_overlap(tx: Transaction, project: Project, person_id: int) -> Segment | None:
    """Return a free segment of the overlap that this person has neither skipped nor done.

    A post-editor must not know its source either, since they would be faster on it.
    """
    rated = select(Label.id).where(Label.segment_id == Segment.id, Label.person_id == person_id)
    done = rated.exists() if project.targets else has_done_source(person_id)
    held = select(Claim.id).where(Claim.segment_id == Segment.id, Claim.state == "open")
    return tx.scalar(
        select(Segment)
        .where(Segment.project_id == project.id, Segment.overlap_left > 0)
        .where(~held.exists(), ~done, not_skipped_by(person_id))
        .limit(1)
    )


def cancel_overlap(tx: Transaction, project_id: int) -> None:
    waiting = (Segment.project_id == project_id, Segment.overlap_left > 0)
    tx.execute(update(Segment).where(*waiting).values(overlap_left=0))


def free_between(
    tx: Transaction, project_id: int, person_id: int, start: int, end: int, limit: int
) -> Sequence[Segment]:
    """Return free segments in reading order, from the position `start` and before `end`."""
    return tx.scalars(
        select(Segment)
        .where(Segment.project_id == project_id, Segment.state == "free")
        .where(Segment.position >= start, Segment.position < end, open_to(person_id))
        .order_by(Segment.position)
        .limit(limit)
    ).all()


def free_sample(tx: Transaction, project_id: int, limit: int, after: int = -1) -> list[Segment]:
    """Return free, unassigned training segments in the seeded order, wrapping round `after`."""
    free = free_in_order(project_id, evaluation=False).where(UNASSIGNED)
    found = list(tx.scalars(free.where(Segment.shuffle > after).limit(limit)))
    return found + list(tx.scalars(free.where(Segment.shuffle <= after).limit(limit - len(found))))


def evaluation_is_unfinished(tx: Transaction, project_id: int) -> bool:
    """Return whether an evaluation segment still waits for a label, or for a repeat."""
    repeats = select(Segment.id).where(
        Segment.project_id == project_id, Segment.overlap_left > 0, Segment.evaluation
    )
    waiting = count_up_to(tx, project_id, ("free", "held"), 1, evaluation=True)
    return bool(waiting or tx.scalar(repeats.limit(1)))


def mts_by_id(tx: Transaction, ids: Collection[int]) -> dict[int, Mt]:
    queries = (select(Mt).where(Mt.id.in_(batch)) for batch in batches(ids))
    return {mt.id: mt for query in queries for mt in tx.scalars(query)}


def by_id(tx: Transaction, ids: Collection[int], *, with_mts: bool = False) -> dict[int, Segment]:
    query = select(Segment).options(selectinload(Segment.mts)) if with_mts else select(Segment)
    return {
        segment.id: segment
        for batch in batches(ids)
        for segment in tx.scalars(query.where(Segment.id.in_(batch)))
    }


def at_positions(tx: Transaction, project_id: int, positions: Collection[int]) -> list[Segment]:
    owned = Segment.project_id == project_id
    query = select(Segment).where(owned).order_by(Segment.position)
    return [
        segment
        for batch in batches(positions)
        for segment in tx.scalars(query.where(Segment.position.in_(batch)))
    ]


def in_order(tx: Transaction, project_id: int) -> Iterator[Segment]:
    """Stream the segments in reading order, and then the finished ones outside the job."""
    for part in (Segment.in_job, ~Segment.in_job):
        query = select(Segment).where(of_project(project_id), part).order_by(Segment.position)
        query = query.options(selectinload(Segment.mts))
        yield from tx.scalars(query.execution_options(yield_per=_BATCH))
