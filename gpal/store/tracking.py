"""Queries on sent quotes, forecasts, and the work that they are held against."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import aliased

from gpal.store.database import Transaction
from gpal.store.job import is_unfinished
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
from gpal.store.segments import batches, of_project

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


def project_of_sent(tx: Transaction, quoted_at: float) -> int | None:
    """Return the id of the project in which the quote of that moment was last marked as sent."""
    same = func.abs(SentQuote.scope["quoted_at"].as_float() - quoted_at) < 1e-4
    query = select(SentQuote.project_id).where(same).order_by(SentQuote.id.desc())
    return tx.scalar(query.limit(1))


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


def holders(
    tx: Transaction, project_id: int, source_hashes: Collection[int]
) -> dict[tuple[int, str], set[int]]:
    """Return which of these sources each file holds, by its id and name. History holds none."""
    query = select(File.id, File.name, Segment.source_hash).join(Segment)
    query = query.where(of_project(project_id), ~Segment.history)
    found = defaultdict(set)
    for batch in batches(source_hashes):
        wanted = query.where(Segment.source_hash.in_(batch)).distinct()
        for file_id, name, source_hash in tx.execute(wanted):
            found[file_id, name].add(source_hash)
    return found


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


def label_sums(
    tx: Transaction, project_id: int, file_ids: Collection[int] | None, since: float
) -> LabelSums:
    """Sum the labels made after `since` in these files, or in all. History is left out."""
    columns = Label.seconds, Label.flag, Label.verdict, Label.timing, Segment.tokens
    derived = (Segment.in_job).label("kept"), _IS_FIRST.label("first"), _MADE_AT.label("at")
    labels = (
        select(*columns, *derived)
        .join(Segment)
        .where(Label.project_id == project_id, ~Segment.history)
    )
    if file_ids is not None:
        labels = labels.where(Segment.file_id.in_(file_ids))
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
    return LabelSums(*(n or 0 for n in tx.execute(select(*sums).where(each.at > since)).one()))


def review_seconds(
    tx: Transaction, project_id: int, file_ids: Collection[int] | None, since: float
) -> float:
    query = select(func.sum(Review.seconds)).join(Segment)
    query = query.where(Review.project_id == project_id, Review.created_at > since)
    if file_ids is not None:
        query = query.where(Segment.file_id.in_(file_ids))
    return tx.scalar(query.where(~Segment.history)) or 0.0
