"""A project's imported translation memories: written in batches, and shown only when whole."""

import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from pydantic import BaseModel, Field

from gpal.errors import GpalError, InputError, NotFoundError, check_unchanged
from gpal.formats import ParsedFile
from gpal.normal_forms import canonical
from gpal.progress import Progress, silent
from gpal.service import jobs, projects
from gpal.service.files import inputs
from gpal.service.files.request import FileRequest
from gpal.service.projects.tasks import check_post_editing
from gpal.service.references.memories.reading import read_memory
from gpal.store import schema
from gpal.store.database import Database, Transaction
from gpal.store.references import memory as stored
from gpal.store.schema import Project

#: The most entries in all the memories of one project.
MOST_ENTRIES = 500_000
BATCH_ROWS = 2000  # written or deleted in one transaction
#: An incomplete memory of this age was left by a process that died.
_ABANDONED_SECONDS = 86400


class ListedMemory(BaseModel):
    name: str
    entries: int
    #: What `remove` compares with `seen`. A file that replaces a memory gives it a new one.
    id: int = Field(default=0, exclude=True)


class ImportedMemories(BaseModel):
    """The memories that an import stored, and what the manager should check."""

    memories: list[ListedMemory]
    warnings: list[str]


class MemoryRequest(FileRequest, frozen=True):
    #: Its slug.
    project: str


IMPORT = jobs.JobKind("memory", MemoryRequest, ImportedMemories, gentle=True)


def list_memories(db: Database, project: Project) -> list[ListedMemory]:
    """Return the project's memories, oldest first."""
    check_post_editing(project, "A translation memory")
    with db.read() as tx:
        found = stored.memories(tx, project.id)
        return [ListedMemory(name=m.name, entries=stored.size(tx, m.id), id=m.id) for m in found]


def start_import(db: Database, project: Project, files: FileRequest) -> int:
    check_post_editing(project, "A translation memory")
    projects.check_not_archived(project)
    return IMPORT.start(db, MemoryRequest(**dict(files), project=project.slug), project.id)


def run_import(job: jobs.Running) -> ImportedMemories:
    asked = job.request(IMPORT)
    project = projects.get_project(job.db, asked.project)
    return import_memories(job.db, project, asked, job.progress)


def import_memories(
    db: Database, project: Project, request: FileRequest, progress: Progress = silent
) -> ImportedMemories:
    """Store each file as a memory, in place of any of its name: all of them, or none."""
    check_post_editing(project, "A translation memory")
    projects.check_not_archived(project)
    files: dict[str, ParsedFile] = {}
    for upload in request.files:
        if (name := canonical(upload.name)) in files:
            raise InputError(f"Two of the files are called {name}. Rename one.")
        progress(0.0, f"Reading {name}")
        files[name] = read_memory(project, request, upload)
        with db.read() as tx:
            _check_room(tx, project, files)
    begun: list[int] = []
    try:
        for name, file in files.items():
            with db.write(project.id) as tx:
                tx.add(memory := schema.Memory(project_id=project.id, name=name))
            begun.append(memory.id)
            _write(db, memory, file, progress)
        with db.write(project.id) as tx:
            _check_room(tx, projects.lock(tx, project.id), files)
            replaced = _withdraw(tx, project, list(files))
            for memory_id in begun:
                tx.get_one(schema.Memory, memory_id).complete = True
    except BaseException:
        _delete(db, begun)
        raise
    _delete(db, replaced)
    inputs.remember(db, project, request.files)
    return ImportedMemories(
        memories=[ListedMemory(name=name, entries=len(f.records)) for name, f in files.items()],
        warnings=[warning for file in files.values() for warning in file.warnings],
    )


def remove(db: Database, project: Project, name: str, seen: int | None = None) -> None:
    """Remove a memory, unless its id differs from `seen`."""
    check_post_editing(project, "A translation memory")
    with db.write(project.id) as tx:
        if not (removed := _withdraw(tx, projects.lock(tx, project.id), [canonical(name)])):
            raise NotFoundError(f"“{project.name}” has no memory called {name}.")
        check_unchanged(seen, removed[0])
    _delete(db, removed)


def _write(db: Database, memory: schema.Memory, file: ParsedFile, progress: Progress) -> None:
    pairs, written = ((record.source, record.mt) for record in file.records), 0
    while batch := list(islice(pairs, BATCH_ROWS)):
        progress(written / len(file.records), f"Storing {memory.name}")
        with db.write(memory.project_id) as tx:
            stored.add_entries(tx, memory.id, batch)
        written += len(batch)


def _check_room(tx: Transaction, project: Project, files: dict[str, ParsedFile]) -> None:
    staying = (each for each in stored.memories(tx, project.id) if each.name not in files)
    total = sum(stored.size(tx, each.id) for each in staying)
    total += sum(len(file.records) for file in files.values())
    if total > MOST_ENTRIES:
        raise InputError(
            f"The project's memories would have {total:,} entries; the limit is "
            f"{MOST_ENTRIES:,}. Remove a memory, or export a smaller part of this one."
        )


def _withdraw(tx: Transaction, project: Project, names: Sequence[str]) -> list[int]:
    """Hide the memories with these names, and return their ids."""
    found = [memory for memory in stored.memories(tx, project.id) if memory.name in names]
    for memory in found:
        memory.complete = False
    return [memory.id for memory in found]


def _delete(db: Database, ids: Sequence[int]) -> None:
    """Delete these incomplete memories and any abandoned ones. What fails is left for next time."""
    with suppress(GpalError):
        with db.read() as tx:
            abandoned = stored.abandoned(tx, time.time() - _ABANDONED_SECONDS)
        for memory_id in {*ids, *abandoned}:
            stays = True
            while stays:
                with db.write() as tx:
                    stays = stored.delete_some(tx, memory_id, BATCH_ROWS)
