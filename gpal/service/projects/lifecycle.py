"""Renaming, archiving and deleting projects."""

from typing import NamedTuple

from gpal.errors import InputError, check_unchanged
from gpal.normal_forms import canonical
from gpal.service import projects
from gpal.store import labels, segments
from gpal.store import projects as stored
from gpal.store.database import Database, Transaction
from gpal.store.files import removals
from gpal.store.schema import Project


class Contents(NamedTuple):
    """How much a project holds, which deleting it would destroy."""

    #: Those of the job, of past work, and the finished ones that have left their file.
    segments: int
    times: int
    reviews: int
    questions: int


def rename(db: Database, project: Project, name: str, seen: str | None = None) -> None:
    """Rename a project. Its slug stays, and so do its links and addresses."""
    name = projects.clean_name(name, "project")
    with db.write() as tx:
        project = projects.lock(tx, project.id)
        check_unchanged(seen, project.name, name)
        projects.check_name_is_free(tx, name, project)
        project.name = name


def set_archived(db: Database, project: Project, archived: bool) -> None:
    """Stop or resume all changes. Editors keep what they could not send until it is restored."""
    with db.write() as tx:
        projects.lock(tx, project.id, even_archived=True).archived = archived


def contents(db: Database, project: Project) -> Contents:
    with db.read() as tx:
        return _contents(tx, project)


def delete(db: Database, project: Project, confirmation: str, seen: Contents | None = None) -> None:
    """Delete a project with its files, edits, links and jobs. `confirmation` is its name."""
    with db.write() as tx:
        project = projects.lock(tx, project.id, even_archived=True)
        if canonical(confirmation) != project.name:
            raise InputError(f"Nothing was deleted. To confirm, type the name “{project.name}”.")
        check_unchanged(seen, _contents(tx, project))
        stored.delete_settings(tx, project.id)
        tx.delete(project)


def _contents(tx: Transaction, project: Project) -> Contents:
    files = [file.id for file in segments.files(tx, project.id)]
    return Contents(
        segments=segments.count(tx, project.id),
        times=sum(count for count, *_ in labels.totals(tx, project.id).values()),
        reviews=removals.reviews(tx, project.id, files),
        questions=removals.questions(tx, project.id, files),
    )
