"""All projects at a glance, and how their past quotes turned out."""

from collections.abc import Sequence

from pydantic import BaseModel

from gpal.service.pricing.tracking.results import Tracking
from gpal.service.pricing.tracking.standing import track_all
from gpal.store.database import Database


class TrackedProject(BaseModel, frozen=True):
    slug: str
    name: str
    simulated: bool
    archived: bool
    #: One for each sent quote, the latest first. With none, one for the whole job.
    jobs: list[Tracking]


class PastQuotes(BaseModel, frozen=True):
    """A summary of the `quotes` whose state is `finished`."""

    quotes: int
    #: How many ended inside their 90% interval, and how many took longer than was quoted.
    inside: int
    overrun: int
    #: Post-editing alone, summed over them.
    quoted_seconds: float
    spent_seconds: float


class Overview(BaseModel, frozen=True):
    projects: list[TrackedProject]
    past: PastQuotes
    #: Those of simulated projects or on synthetic times, which say nothing of a real team.
    past_simulated: PastQuotes


def overview(db: Database) -> Overview:
    projects = [TrackedProject(**vars(project), jobs=jobs) for project, jobs in track_all(db)]
    real: list[Tracking] = []
    simulated: list[Tracking] = []
    for project in projects:
        for job in project.jobs:
            (simulated if project.simulated or job.synthetic else real).append(job)
    return Overview(projects=projects, past=_summary(real), past_simulated=_summary(simulated))


def _summary(jobs: Sequence[Tracking]) -> PastQuotes:
    past = [(j.quote, j.spent.seconds) for j in jobs if j.quote and j.quote.state == "finished"]
    return PastQuotes(
        quotes=len(past),
        inside=sum(bool(quote.inside) for quote, _ in past),
        overrun=sum(spent > quote.editing_seconds for quote, spent in past),
        quoted_seconds=sum(quote.editing_seconds for quote, _ in past),
        spent_seconds=sum(spent for _, spent in past),
    )
