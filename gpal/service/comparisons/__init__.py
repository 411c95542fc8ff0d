"""Saved comparisons of conditions, as the page and the route use them. They fit nothing here."""

from collections.abc import Collection

from gpal.conditions import SCRATCH, UNNAMED
from gpal.errors import InputError
from gpal.service import jobs
from gpal.service.comparisons.results import Comparison
from gpal.service.files.request import FileRequest
from gpal.service.projects.tasks import check_post_editing
from gpal.store import labels
from gpal.store.database import Database
from gpal.store.schema import Project


class ComparisonRequest(FileRequest, frozen=True):
    """A comparison of the files' times or, with no files, of the project's."""

    baseline: str
    #: The slug of the project that a saved comparison belongs to.
    project: str | None = None


COMPARISON = jobs.JobKind("comparison", ComparisonRequest, Comparison)


def start_comparison(
    db: Database, project: Project | None, files: FileRequest, baseline: str
) -> int:
    if project:
        check_post_editing(project, "A comparison of hours")
    if not (project or files.files):
        raise InputError("Give a table of times to compare.")
    slug = project.slug if project else None
    request = ComparisonRequest(**dict(files), baseline=baseline, project=slug)
    return COMPARISON.start(db, request, project.id if project else None)


def timed_in_project(db: Database, project: Project) -> list[str]:
    """Return the conditions that have labels, scratch first."""
    with db.read() as tx:
        return _named(labels.conditions(tx, project.id))


def timed_in_files(request: FileRequest) -> list[str]:
    """Return the conditions that have times, scratch first."""
    records = (each for file in request.read() for each in file.records)
    return _named({label.condition for record in records for label in record.labels})


def has_engines(conditions: Collection[str | None]) -> bool:
    """Return whether an engine is named. If none is, times with no condition are of `UNNAMED`."""
    return bool(set(conditions) - {None, SCRATCH})


def _named(conditions: set[str | None]) -> list[str]:
    names = {name or UNNAMED for name in conditions if name or not has_engines(conditions)}
    return sorted(names, key=lambda name: (name != SCRATCH, name))
