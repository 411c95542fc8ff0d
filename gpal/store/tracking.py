"""Queries on sent quotes, forecasts, and the work that they are held against."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, case, func, select
from sqlalchemy.orm import aliased

from gpal.store.database import Transaction
from gpal.store.job import in_job, is_unfinished
from gpal.store.schema import (
    Edit,
    File,
    Forecast,
    Json,
    Label,
    Project,
    Review,
    Segment,
    SentQuote,
    Training,
)
from gpal.store.segments import assigned_files

_other = aliased(Label)
#: False for the labels of the overlap.
_IS_FIRST = ~(
    select(_other.id).where(_other.segment_id == Label.segment_id, _other.id < Label.id).exists()
)
#: When a label's first edit was stored. Corrections do not move it.
_MADE_AT = select(func.min(Edit.created_at)).where(Edit.label_id == Label.id).scalar_subquery()


class Size(NamedTuple):
    segments: int
    tokens: int


class WorkSpan(NamedTuple):
    """The work on some files, or on all, after a moment and, for some files, `until` another."""

    file_ids: Collection[int] | None = None
    since: float = 0.0
    until: Mapping[int, float] = {}

    def holds(self, at: Any) -> ColumnElement[bool]:
        """Return the condition for the segments' work, which was done at the moment `at`."""
        conditions = [~Segment.history]
        if self.file_ids is not None:
            conditions.append(Segment.file_id.in_(self.file_ids))
        if self.since:
            conditions.append(at > self.since)
        if self.until:
            conditions.append(at <= case(dict(self.until), value=Segment.file_id, else_=at))
        return and_(*conditions)


class LabelSums(NamedTuple):
    """Sums over the labels of some segments. All but `overlap` are of each one's first label."""

    segments: int
    tokens: int
    untimed: int
    seconds: float
    flagged: float
    excluded: float
    overlap: float
    last_at: float


def sent_quotes(tx: Transaction, project_id: int) -> Sequence[SentQuote]:
    """Return the project's sent quotes, the latest first."""
    query = select(SentQuote).where(SentQuote.project_id == project_id)
    return tx.scalars(query.order_by(SentQuote.id.desc())).all()


def scopes(tx: Transaction, project_id: int) -> dict[int, Json]:
    """Return the scope of each of the project's sent quotes by its id, the latest first."""
    query = select(SentQuote.id, SentQuote.scope).where(SentQuote.project_id == project_id)
    return dict(tx.execute(query.order_by(SentQuote.id.desc())).all())


def time_left(tx: Transaction, only: int | None = None) -> list[tuple[Project, Json | None]]:
    """Return every project, or `only` one, with the trainer's report of its remaining time."""
    query = select(Project, Training.remaining).outerjoin(Training).order_by(Project.id)
    rows = tx.execute(query if only is None else query.where(Project.id == only))
    return [(project, remaining) for project, remaining in rows]


def forecasts(
    tx: Transaction, project_id: int, sent_quote_ids: Collection[int | None]
) -> Sequence[Forecast]:
    """Return the forecasts made under these quotes, oldest first. None stands for no quote."""
    under = func.coalesce(Forecast.sent_quote_id, 0).in_([id_ or 0 for id_ in sent_quote_ids])
    query = select(Forecast).where(Forecast.project_id == project_id, under)
    return tx.scalars(query.order_by(Forecast.id)).all()


def files_with_work(tx: Transaction, project_id: int, since: float) -> Sequence[File]:
    """Return the files with a segment that is unfinished, or was finished after `since`."""
    own = select(Segment.id).where(Segment.file_id == File.id, ~Segment.history)
    has_work = (
        own.where(Segment.state.in_(("free", "held"))).exists()
        | own.join(Label).where(_IS_FIRST, since < _MADE_AT).exists()
    )
    return tx.scalars(select(File).where(File.project_id == project_id, has_work)).all()


def source_hashes(tx: Transaction, project_id: int, file_name: str) -> set[int]:
    """Return the hashes of the sources that a file has in the job."""
    query = select(Segment.source_hash).join(File)
    return set(tx.scalars(query.where(in_job(project_id), File.name == file_name)))


def finished_since(tx: Transaction, project_id: int, since: float) -> list[tuple[str, str, float]]:
    """Return the file's name, the key and the moment of each segment finished later, in order."""
    query = select(File.name, Segment.key, _MADE_AT).select_from(Label).join(Segment).join(File)
    rows = tx.execute(
        query.where(Label.project_id == project_id, _IS_FIRST, since < _MADE_AT).order_by(_MADE_AT)
    )
    return [(name, key, at) for name, key, at in rows]


def unfinished_by_file(tx: Transaction, project_id: int) -> dict[int, Size]:
    query = select(Segment.file_id, func.count(), func.sum(Segment.tokens))
    query = query.where(is_unfinished(project_id))
    return {file_id: Size(*size) for file_id, *size in tx.execute(query.group_by(Segment.file_id))}


def assigned_parts(
    tx: Transaction, project_id: int, sizes: Mapping[int, float]
) -> dict[str, float]:
    """Return the share of some work that is assigned to each person, given its size by file."""
    parts, whole = dict[str, float](), sum(sizes.values())
    for file_id, name in assigned_files(tx, project_id).items():
        if size := sizes.get(file_id):
            parts[name] = parts.get(name, 0) + size / whole
    return parts


def without_mt_by_file(tx: Transaction, project_id: int) -> Counter[int]:
    """Count each file's unfinished segments that have no MT."""
    query = select(Segment.file_id, func.count()).where(is_unfinished(project_id))
    return Counter(dict(tx.execute(query.where(~Segment.mt.has()).group_by(Segment.file_id)).all()))


def label_sums(tx: Transaction, project_id: int, span: WorkSpan) -> LabelSums:
    """Sum the labels that were made within a span. History is left out."""
    columns = Label.seconds, Label.flag, Label.verdict, Label.timing, Segment.tokens
    # A later version of a file takes no segment out of a span that has ended.
    kept = (Segment.position >= 0) | Segment.file_id.in_(span.until)
    derived = kept.label("kept"), _IS_FIRST.label("first"), _MADE_AT.label("at")
    labels = (
        select(*columns, *derived)
        .join(Segment)
        .where(Label.project_id == project_id, span.holds(_MADE_AT))
    )
    # Materialised, or each sum would run the subqueries again.
    each = labels.cte().prefix_with("MATERIALIZED").c
    excluded = each.verdict.is_not_distinct_from("excluded")
    untimed = excluded | ((each.timing == "imported") & (each.seconds == 0))
    sums = (
        func.count().filter(each.first, each.kept),
        func.sum(each.tokens).filter(each.first, each.kept),
        func.count().filter(each.first, each.kept, untimed),
        func.sum(each.seconds).filter(each.first, ~excluded),
        func.sum(each.seconds).filter(each.first, each.flag.is_not(None), each.verdict.is_(None)),
        func.sum(each.seconds).filter(each.first, excluded),
        func.sum(each.seconds).filter(~each.first),
        func.max(each.at).filter(each.first),
    )
    return LabelSums(*(n or 0 for n in tx.execute(select(*sums)).one()))


def review_seconds(tx: Transaction, project_id: int, span: WorkSpan) -> float:
    query = select(func.sum(Review.seconds)).join(Segment)
    wanted = Review.project_id == project_id, span.holds(Review.created_at)
    return tx.scalar(query.where(*wanted)) or 0.0
