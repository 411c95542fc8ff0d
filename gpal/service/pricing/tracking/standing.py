"""How each project's job stands: the one result that pages, routes and commands show."""

import time
from datetime import datetime
from functools import partial
from typing import NamedTuple

from gpal.errors import NotFoundError
from gpal.service import cache
from gpal.service.pricing.tracking.history import ForecastPoint, recorded
from gpal.service.pricing.tracking.results import Tracking
from gpal.service.pricing.tracking.scope import QuoteScope
from gpal.service.pricing.tracking.work import work_on
from gpal.store import labels, segments, tracking
from gpal.store.database import Database, Transaction
from gpal.store.job import size
from gpal.store.schema import Json, Project
from gpal.store.tracking import WorkSpan


class FileToQuote(NamedTuple):
    """A file's unfinished `segments`, those of them with no MT, and whether a sent quote has it."""

    name: str
    segments: int
    without_mt: int
    is_quoted: bool


def track(db: Database, project: Project) -> list[Tracking]:
    """Return the job of each sent quote, the latest first, or else the project's whole job."""
    for _, jobs in track_all(db, project.id):
        return jobs
    raise NotFoundError("The project does not exist any more.")


def track_all(db: Database, only: int | None = None) -> list[tuple[Project, list[Tracking]]]:
    """Return every project with what `track` gives. Only those that have changed are read again."""
    found = []
    hour = datetime.fromtimestamp(time.time()).replace(minute=0, second=0, microsecond=0)
    with db.read() as tx:
        for project, report in tracking.time_left(tx, only):
            key, version = (
                ("jobs", project.id, project.created_at),
                (project.revision, report, hour),
            )
            with cache.held(key, partial(_jobs, tx, project, report, hour), version) as jobs:
                found.append((project, jobs))
    return found


def files_to_quote(db: Database, project: Project) -> list[FileToQuote]:
    """Return the project's files that have unfinished segments."""
    standing = [job for job in track(db, project) if job.quote and job.quote.state == "open"]
    quoted = {id_ for job in standing for id_ in job.file_ids}
    with db.read() as tx:
        left, files = tracking.unfinished_by_file(tx, project.id), segments.files(tx, project.id)
        bare = tracking.without_mt_by_file(tx, project.id)
    return [
        FileToQuote(file.name, left[file.id].segments, bare[file.id], file.id in quoted)
        for file in files
        if file.id in left
    ]


def forecasts_of(db: Database, project: Project, job: Tracking) -> list[ForecastPoint]:
    """Return the forecasts for the first job that `track` gives, up to its present one."""
    with db.read() as tx:
        is_all = size(tx, project.id) == job.segments and not (job.not_imported or job.unquoted)
        points = recorded(tx, project.id, whole_job=is_all or not job.quote)
    at = job.last_finished_at or 0.0
    if job.is_finished:
        points = [point for point in points if point.at < at]
    if job.forecast and points and at > points[-1].at:
        points.append(ForecastPoint(at, job.spent.seconds, job.forecast))
    return points


def _jobs(tx: Transaction, project: Project, report: Json | None, now: datetime) -> list[Tracking]:
    synthetic = "synthetic" in labels.timings(tx, project.id)
    if not (sent_quotes := tracking.sent_quotes(tx, project.id)):
        return [
            Tracking(**dict(work_on(tx, project.id, None, report)), synthetic=synthetic, quote=None)
        ]
    from gpal.service.pricing.tracking.judging import judge  # loads the numerical libraries

    jobs: list[Tracking] = []
    requoted: dict[str, float] = {}  # by a file's name, when the next quote for it starts
    for sent in sent_quotes:
        scope = QuoteScope(**sent.scope)
        ended = {file.name: requoted[file.name] for file in scope.files if file.name in requoted}
        replaced = not _was_finished(tx, project, scope, ended)
        work = work_on(tx, project.id, scope, report, {} if replaced else ended)
        awaited = 0
        if sent.quote.get("expects_mt") and not (replaced or project.archived):
            bare = tracking.without_mt_by_file(tx, project.id)
            awaited = sum(bare[id_] for id_ in work.file_ids)
        quote = judge(sent, work, now, replaced=replaced, archived=project.archived)
        is_made_up = synthetic or sent.quote["synthetic"]
        jobs.append(Tracking(**dict(work), synthetic=is_made_up, quote=quote, awaiting_mt=awaited))
        requoted |= dict.fromkeys((file.name for file in scope.files), scope.since)
    return jobs


def _was_finished(
    tx: Transaction, project: Project, scope: QuoteScope, by: dict[str, float]
) -> bool:
    """Return whether the quoted work on some files was finished, each `by` its own moment."""
    if not by:
        return True
    ids = scope.locate(tx, project.id)
    until = {id_: moment for name, moment in by.items() for id_ in ids[name]}
    done = tracking.label_sums(tx, project.id, WorkSpan(list(until), scope.since, until))
    return done.segments >= sum(file.segments for file in scope.files if file.name in by)
