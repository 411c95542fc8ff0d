"""Queries that imports and removals run."""

import secrets
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any

from sqlalchemy import Table, case, delete, func, select, update

from gpal.store import job
from gpal.store.database import Transaction
from gpal.store.schema import (
    Claim,
    HiddenProject,
    Json,
    Label,
    Mt,
    Person,
    Pick,
    Project,
    Row,
    Segment,
)
from gpal.store.segments import batches, insert_many, update_many

#: The first position outside the job, far from all those within it.
_OUTSIDE = -(2**31) + 1000
_UNTRACKED = {"synchronize_session": False}


def add_hidden(tx: Transaction, seed: int) -> HiddenProject:
    name = f"hidden {secrets.token_hex(8)}"
    tx.add(hidden := HiddenProject(slug=name, name=name, seed=seed, alive_at=time.time()))
    tx.flush()
    return hidden


def hidden(tx: Transaction) -> Sequence[HiddenProject]:
    return tx.scalars(select(HiddenProject)).all()


def reveal(tx: Transaction, hidden_id: int, project: Project) -> Project:
    """Put a hidden project in the place of one that was just added and is empty."""
    values = {name: getattr(project, name) for name in ("slug", "name", "kind", "simulated")}
    tx.delete(project)
    tx.flush()
    tx.expunge_all()
    update_many(tx, Project, [{"row_id": hidden_id, "alive_at": None, "revision": 1, **values}])
    return tx.get_one(Project, hidden_id)


def delete_segments(tx: Transaction, project_id: int, limit: int) -> int:
    """Delete some of a project's segments, and return how many."""
    ids = tx.scalars(select(Segment.id).where(Segment.project_id == project_id).limit(limit)).all()
    _run(tx, delete(Segment).where(Segment.id.in_(ids)))
    return len(ids)


def to_match(
    tx: Transaction, project_id: int, file_id: int | None = None, *, of_others: bool = False
) -> Iterator[Any]:
    """Stream what identifies each segment of one file, of the others, or else of the job, in order.

    Those outside the job come last. `id` is the file's, as in a record, and `row_id` the row's.
    """
    query = select(
        *(Segment.id.label("row_id"), Segment.key.label("id"), Segment.in_job.label("in_job")),
        *(Segment.history, Segment.source, Segment.document, Segment.note, Segment.condition),
        Mt.engine,
        *((Segment.state == "done").label("is_done"), func.coalesce(Mt.text, "").label("mt")),
    ).outerjoin(Segment.mt)
    query = query.where(Segment.project_id == project_id)
    own = Segment.in_job if file_id is None else Segment.file_id == file_id
    query = query.where(Segment.in_job & ~own if of_others else own)
    query = query.order_by(~Segment.in_job, Segment.position)
    yield from tx.connection().execute(query.execution_options(yield_per=2000))


def files_of_sources(tx: Transaction, project_id: int) -> Iterator[Any]:
    """Stream the source's hash and the file's id of each segment of the job."""
    query = select(Segment.source_hash, Segment.file_id).filter_by(project_id=project_id)
    yield from tx.execute(query.where(Segment.in_job).execution_options(yield_per=5000))


def engines(tx: Transaction, project_id: int, *, from_rank: int = 0) -> list[str]:
    """Return the named engines of the project's MTs."""
    query = select(Mt.engine).join(Segment).where(Segment.project_id == project_id)
    query = query.where(Mt.rank >= from_rank, Mt.engine.is_not(None)).distinct()
    return sorted(filter(None, tx.scalars(query)))


def rows_by_id(tx: Transaction, ids: Collection[int]) -> dict[int, Any]:
    rows = tx.execute(select(_table(Segment)).where(Segment.id.in_(ids)))
    return {row.id: row for row in rows}


def mts_by_segment(tx: Transaction, ids: Collection[int]) -> dict[int, list[Any]]:
    """Return these segments' MTs in their order, and then those that were replaced.

    A row begins with the fields of an `MtRecord`.
    """
    query = select(*_table(Mt).c["text", "engine", "tokens", "tree", "id", "rank", "segment_id"])
    found = defaultdict(list)
    for row in tx.execute(query.where(Mt.segment_id.in_(ids)).order_by(Mt.rank.nulls_last())):
        found[row[-1]].append(row)
    return found


def insert_segments(tx: Transaction, project_id: int, rows: Sequence[Json]) -> list[int]:
    """Add segments, and return their ids."""
    query = select(Segment.project_id, Segment.position, Segment.id)
    query = query.where(Segment.id > last_id(tx, Segment))
    insert_many(tx, Segment, rows)
    ids = {position: id_ for owner, position, id_ in tx.execute(query) if owner == project_id}
    return [ids[row["position"]] for row in rows]


def unrank_mts(tx: Transaction, segment_ids: Collection[int], kept: Collection[int]) -> None:
    """Delete these segments' MTs. Those that are `kept`, or that someone was given, lose rank."""
    own = Mt.segment_id.in_(segment_ids)
    unused = (~select(user.id).where(user.mt_id == Mt.id).exists() for user in (Claim, Label))
    _run(tx, delete(Mt).where(own, Mt.id.not_in(kept), *unused))
    _run(tx, update(Mt).where(own).values(rank=None))


def count_worked_on(tx: Transaction, ids: Collection[int]) -> int:
    query = select(func.count()).where(Segment.state.in_(("held", "done")))
    return sum(tx.scalar(query.where(Segment.id.in_(batch))) or 0 for batch in batches(ids))


def reorder(
    tx: Transaction, project_id: int, file_id: int, order: Sequence[int], removed: Sequence[int]
) -> int:
    """Give a file's segments this order, and return its first position. An id of 0 leaves a gap."""
    own = Segment.file_id == file_id, Segment.in_job
    first = tx.scalar(select(func.min(Segment.position)).where(*own))
    start = job.size(tx, project_id) if first is None else first
    _withdraw(tx, project_id, removed)
    renumber(tx, project_id, file_id, start, len(order))
    rows = ({"row_id": id_, "position": start + at} for at, id_ in enumerate(order) if id_)
    while some := list(islice(rows, 5000)):
        update_many(tx, Segment, some)
    _run(tx, update(Segment).where(*own, Segment.state == "withdrawn").values(state="free"))
    return start


def outside_job(tx: Transaction, file_id: int) -> Sequence[int]:
    """Return the ids of a file's segments that are no part of the job."""
    return tx.scalars(select(Segment.id).where(Segment.file_id == file_id, ~Segment.in_job)).all()


def next_outside(tx: Transaction, project_id: int) -> int:
    """Return the first free position outside the job."""
    outside = Segment.project_id == project_id, ~Segment.in_job
    return (tx.scalar(select(func.max(Segment.position)).where(*outside)) or _OUTSIDE) + 1


def renumber(
    tx: Transaction, project_id: int, without_file: int = 0, gap_at: int = 0, gap: int = 0
) -> None:
    """Number the job's segments from 0, leaving a gap for those of one file."""
    number = func.row_number().over(order_by=Segment.position) - 1
    wanted = Segment.project_id == project_id, Segment.in_job, Segment.file_id != without_file
    order = select(Segment.id, number.label("number")).where(*wanted).subquery()
    position = order.c.number + case((order.c.number >= gap_at, gap), else_=0)
    moved = update(Segment).where(Segment.id == order.c.id, Segment.position != position)
    _run(tx, moved.values(position=position))
    # Runs of positions mean nothing in the new order.
    _run(tx, update(Person).where(Person.project_id == project_id).values(run_start=0, run_end=0))


def _withdraw(tx: Transaction, project_id: int, ids: Sequence[int]) -> None:
    """Take segments out of the job, and out of everybody's hands."""
    first = next_outside(tx, project_id)
    update_many(tx, Segment, [{"row_id": id_, "position": first + n} for n, id_ in enumerate(ids)])
    is_labelled = select(Label.id).where(Label.segment_id == Segment.id).exists()
    state = case((is_labelled, "done"), else_="withdrawn")
    for batch in batches(ids):
        _run(tx, update(Segment).where(Segment.id.in_(batch)).values(state=state, overlap_left=0))
        _run(tx, delete(Pick).where(Pick.segment_id.in_(batch), Pick.queued))
        held = update(Claim).where(Claim.segment_id.in_(batch), Claim.state == "open")
        _run(tx, held.values(state="released"))


def last_id(tx: Transaction, table: type[Segment | Label]) -> int:
    return tx.scalar(select(func.max(table.id))) or 0


def shift_orders(
    tx: Transaction, project_id: int, person_id: int | None, after: int, by: int
) -> None:
    """Move a person's labels, from the one after this id, later in their order of work."""
    own = Label.project_id == project_id, Label.person_id == person_id, Label.id > after
    _run(tx, update(Label).where(*own).values(order=Label.order + by))


def new_sources(tx: Transaction, project_id: int, after: int) -> Iterator[Any]:
    """Stream the hash, text and count of the sources that no segment up to this id has."""
    query = select(Segment.source_hash, func.min(Segment.source), func.count())
    query = query.where(Segment.project_id == project_id).group_by(Segment.source_hash)
    query = query.having(func.min(Segment.id) > after)
    yield from tx.execute(query.execution_options(yield_per=5000))


def evaluation_sources(tx: Transaction, project_id: int) -> set[int]:
    query = select(Segment.source_hash).filter_by(project_id=project_id, evaluation=True)
    return set(tx.scalars(query))


def with_sources(
    tx: Transaction, project_id: int, hashes: Collection[int], after: int
) -> list[int]:
    """Return the segments after this id that have one of the sources."""
    query = select(Segment.id).where(Segment.project_id == project_id, Segment.id > after)
    return list(tx.scalars(query.where(Segment.source_hash.in_(hashes))))


def _table(table: type[Row]) -> Table:
    return Row.metadata.tables[table.__tablename__]


def _run(tx: Transaction, statement: Any) -> None:
    tx.execute(statement, execution_options=_UNTRACKED)
