"""The work that is done on a job, and the forecast of its total."""

from collections.abc import Mapping

from pydantic import BaseModel, Field

from gpal.learning.models.catalogue import FIRST_FIT
from gpal.service.pricing.tracking.scope import QuoteScope
from gpal.service.time_estimate import TimeEstimate
from gpal.store import tracking
from gpal.store.database import Transaction
from gpal.store.schema import Json
from gpal.store.tracking import WorkSpan


class Spent(BaseModel, frozen=True):
    """The `seconds` of post-editing, each segment once, as a quote predicts them."""

    seconds: float
    flagged: float  # the part of them that awaits the manager's verdict
    #: These three are apart from `seconds`.
    excluded: float
    overlap: float
    review: float


class JobStanding(BaseModel, frozen=True):
    """A job as it stands: the segments of a sent quote or, with none, a project's whole job."""

    #: Those in files that are yet to be imported count as unfinished.
    segments: int
    finished: int
    last_finished_at: float | None
    spent: Spent
    #: The time spent, plus the time left.
    forecast: TimeEstimate | None
    #: The time left is a share of the quote, since the model knows too little of the job.
    follows_quote: bool
    #: Quoted files that the project lacks, and its unfinished segments that are not quoted.
    not_imported: list[str]
    unquoted: int
    remaining: TimeEstimate | None = Field(None, exclude=True)
    #: Finished segments whose time was excluded, or was missing from their file.
    untimed: int = Field(0, exclude=True)
    #: The files whose unfinished segments are in the job.
    file_ids: set[int] = Field(set(), exclude=True)
    #: The share of the unfinished work that is assigned to each person.
    assigned: dict[str, float] = Field({}, exclude=True)

    @property
    def is_finished(self) -> bool:
        return 0 < self.finished == self.segments


def work_on(
    tx: Transaction,
    project_id: int,
    scope: QuoteScope | None,
    report: Json | None,
    ended: Mapping[str, float] = {},
) -> JobStanding:
    """Return the work within a scope. `report` is the trainer's, of the project's remaining time.

    The job's part of that is its share of the unfinished tokens, at each file's cost. A file that
    has `ended` at some moment belongs to a later quote from then on.
    """
    span, missing = WorkSpan(), []
    if scope:
        ids = scope.locate(tx, project_id)
        until = {id_: moment for name, moment in ended.items() for id_ in ids[name]}
        span = WorkSpan({id_ for own in ids.values() for id_ in own}, scope.since, until)
        missing = [file for file in scope.files if not ids[file.name]]
    done = tracking.label_sums(tx, project_id, span)
    unfinished = tracking.unfinished_by_file(tx, project_id)
    file_ids = set(unfinished if span.file_ids is None else span.file_ids) - set(span.until)
    own = {id_: size.tokens for id_, size in unfinished.items() if id_ in file_ids}
    left, tokens = sum(unfinished[id_].segments for id_ in own), sum(own.values())
    to_come = sum(file.segments for file in missing)

    # A quote knows the team and pace that were planned, so it stands until there is news.
    follows_quote = bool(scope and left + to_come and not (report and done.segments >= FIRST_FIT))
    parts: list[tuple[float, TimeEstimate]] = []
    if scope:
        absent = to_come / sum(file.segments for file in scope.files)
        undone = follows_quote * tokens / max(tokens + done.tokens, 1)
        parts.append((absent + (1 - absent) * undone, scope.predicted))
    if report and tokens and not follows_quote:
        costs = report.get("file_costs", {})
        sizes = {id_: size.tokens * costs.get(str(id_), 1) for id_, size in unfinished.items()}
        part = sum(sizes[id_] for id_ in sizes if id_ in file_ids)
        parts.append((part / sum(sizes.values()), TimeEstimate(**report)))
    remaining = _sum(*parts) if parts or (done.segments and not left) else None
    return JobStanding(
        segments=done.segments + left + to_come,
        finished=done.segments,
        untimed=done.untimed,
        last_finished_at=done.last_at or None,
        spent=Spent(**done._asdict(), review=tracking.review_seconds(tx, project_id, span)),
        remaining=remaining,
        forecast=remaining and _sum((1, remaining), start=done.seconds),
        follows_quote=follows_quote,
        file_ids=file_ids,
        assigned=tracking.assigned_parts(tx, project_id, own),
        not_imported=[file.name for file in missing],
        unquoted=sum(size.segments for size in unfinished.values()) - left,
    )


def _sum(*parts: tuple[float, TimeEstimate], start: float = 0.0) -> TimeEstimate:
    """Add up shares of spans. Their bounds add too, since they err together, by the team's pace."""
    return TimeEstimate(
        **{
            name: start + sum(share * getattr(span, name) for share, span in parts)
            for name in TimeEstimate.model_fields
        }
    )
