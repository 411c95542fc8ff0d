"""Listing a project's imports, and removing one with all the work on it."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from gpal.errors import InputError, NotFoundError, UnconfirmedError, check_unchanged
from gpal.service import projects
from gpal.service.importing.mts import MtChanges, current
from gpal.store import job, segments
from gpal.store.database import Database, Transaction
from gpal.store.files import imports, removals
from gpal.store.schema import File, Project


class ImportedFile(BaseModel):
    name: str
    #: The name that it was imported under, if that is another.
    imported_as: str | None
    imported_at: float
    segments: int
    finished: int
    #: Of a file that only gave its MT to other files' segments.
    engines: list[str] | None = None
    assigned_to: str | None = None


class Removal(BaseModel):
    """What removing an import deletes."""

    files: list[str]
    segments: int
    finished: int
    #: How many post-edits each person has made of it in gpal.
    post_edits: dict[str, int]
    #: The segments that people have open.
    claimed: int
    #: The segments that were reviewed in gpal, and the questions that people asked.
    reviews: int = 0
    questions: int = 0
    #: Other engines' MTs that segments lose. A time that was taken on one keeps it.
    mts: int = 0
    #: Whether the `post_edits` are ratings.
    for_rating: bool = Field(default=False, exclude=True)

    @property
    def warning(self) -> str | None:
        """What people would lose, in words. If there is any, the removal must be confirmed."""
        lost = [f"{count:,} by {name}" for name, count in self.post_edits.items()]
        work = "ratings" if self.for_rating else "post-edits and times"
        parts = [f"their {work} ({', '.join(lost)})"] if lost else []
        parts += [f"their reviews ({self.reviews:,})"] if self.reviews else []
        parts += [f"their questions ({self.questions:,})"] if self.questions else []
        parts += [f"segments that they have open ({self.claimed:,})"] if self.claimed else []
        if not parts:
            return None
        names = ", ".join(self.files)
        return f"People have worked on {names}. Removing it deletes {' and '.join(parts)}."


def list_imports(db: Database, project: Project) -> list[ImportedFile]:
    """Return the project's files, oldest first."""
    with db.read() as tx:
        return _described(tx, project, segments.files(tx, project.id, with_mt_files=True))


def preview_removal(db: Database, project: Project, name: str) -> Removal:
    """Return what `remove` would delete."""
    with db.read() as tx:
        return _removal(tx, project, _named(tx, project, name))


def remove(
    db: Database,
    project: Project,
    name: str,
    *,
    confirmed: bool = False,
    seen: Removal | None = None,
) -> Removal:
    """Delete a file, or all those that an export of this name brought, with their segments.

    Work that people did on them goes too, but only if that is `confirmed`. A file that only gave
    its MT takes its engines' MTs with it, and no work. Nothing goes if `preview_removal` would give
    anything but `seen`.
    """
    with db.write() as tx:
        project = projects.lock(tx, project.id, even_archived=True)
        if project.archived:
            raise InputError(f"“{project.name}” is archived. Restore it before removing a file.")
        files = _named(tx, project, name)
        removal = _removal(tx, project, files)
        check_unchanged(seen, removal)
        if removal.warning and not confirmed:
            raise UnconfirmedError(f"Nothing was removed. {removal.warning}")
        for ids in segments.batches(set(_losing_mt(tx, project, files))):
            changes, mts = MtChanges(), imports.mts_by_segment(tx, ids)
            for id_, segment in imports.rows_by_id(tx, ids).items():
                kept = [mt for mt in current(mts[id_]) if mt.engine not in _engines(files)]
                changes.give(segment, mts[id_], kept)
            changes.store(tx)
        removals.delete_files(tx, project.id, [file.id for file in files])
        imports.renumber(tx, project.id)
        project.pool_version += 1
    return removal


def _engines(files: Sequence[File]) -> set[str]:
    return {name for file in files for name in file.engines or ()}


def _losing_mt(tx: Transaction, project: Project, files: Sequence[File]) -> list[int]:
    """Return the segment of each MT that goes with the files, but for their own segments."""
    return removals.with_engines(tx, project.id, _engines(files), [file.id for file in files])


def _named(tx: Transaction, project: Project, name: str) -> list[File]:
    """Return the files of this name, and those that cannot stay without them."""
    every = segments.files(tx, project.id, with_mt_files=True)
    found = [file for file in every if file.name == name]
    if found := found or [file for file in every if file.imported_as == name]:
        others = [file for file in every if file not in found]
        if all(file.engines is not None for file in others):  # no segment is left
            return found + others
        return found + [file for file in others if _engines([file]) & _engines(found)]
    names = ", ".join(file.name for file in every) or "none"
    raise NotFoundError(f"“{project.name}” has no file “{name}”. It has: {names}.")


def _described(tx: Transaction, project: Project, files: Sequence[File]) -> list[ImportedFile]:
    counts, assigned = job.counts_by_file(tx, project.id), segments.assigned_files(tx, project.id)
    return [
        ImportedFile(
            name=file.name,
            imported_as=file.imported_as,
            imported_at=file.created_at,
            segments=counts[file.id].segments,
            finished=counts[file.id].finished,
            engines=file.engines,
            assigned_to=assigned.get(file.id),
        )
        for file in files
    ]


def _removal(tx: Transaction, project: Project, files: Sequence[File]) -> Removal:
    ids, described = [file.id for file in files], _described(tx, project, files)
    return Removal(
        files=[file.name for file in files],
        segments=sum(file.segments for file in described),
        finished=sum(file.finished for file in described),
        post_edits=removals.post_edits(tx, project.id, ids),
        claimed=removals.open_claims(tx, project.id, ids),
        reviews=removals.reviews(tx, project.id, ids),
        questions=removals.questions(tx, project.id, ids),
        mts=len(_losing_mt(tx, project, files)),
        for_rating=bool(project.targets),
    )
