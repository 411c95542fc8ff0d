"""How each project's job stands: the one result that pages, routes and commands show."""

import time
from datetime import datetime
from functools import partial

from gpal.errors import NotFoundError
from gpal.service import cache
from gpal.service.pricing.tracking.history import ForecastPoint, recorded
from gpal.service.pricing.tracking.results import Tracking
from gpal.service.pricing.tracking.scope import QuoteScope
from gpal.service.pricing.tracking.work import work_on
from gpal.store import labels, tracking
from gpal.store.database import Database, Transaction
from gpal.store.job import size
from gpal.store.schema import Json, Project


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
    quoted_later: set[int] = set()
    for sent in sent_quotes:
        work = work_on(tx, project.id, QuoteScope(**sent.scope), report)
        files = work.file_ids or set()
        replaced = bool(jobs and (files & quoted_later or not files))
        quote = judge(sent, work, now, replaced=replaced, archived=project.archived)
        is_made_up = synthetic or sent.quote["synthetic"]
        jobs.append(Tracking(**dict(work), synthetic=is_made_up, quote=quote))
        quoted_later |= files
    return jobs
