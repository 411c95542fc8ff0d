"""Importing files, all or nothing, and previewing an import.

An existing project changes in one transaction. A new one is written out of sight, in many short
ones, and then shown.
"""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from gpal.conditions import checked_engine
from gpal.errors import GpalError, InputError, UnavailableError, UnconfirmedError, check_unchanged
from gpal.formats import ParsedFile
from gpal.progress import Progress, silent
from gpal.service import projects
from gpal.service.importing import evaluation, language_pair
from gpal.service.importing.inheriting import inherit
from gpal.service.importing.joining import join
from gpal.service.importing.labelling import LabelWriter
from gpal.service.importing.planning import SKIPPED, FilePlan, Planner
from gpal.service.importing.results import ImportOptions, ImportSummary
from gpal.service.importing.task import adopt_task, check_task
from gpal.service.importing.writing import Transactions, carry_out
from gpal.service.projects.tasks import check_post_editing
from gpal.service.references.instructions import checked_instructions
from gpal.store import segments
from gpal.store.database import Database, Transaction
from gpal.store.files import imports
from gpal.store.schema import HiddenProject, Project, Segment

#: A hidden project that nobody has written to for this many seconds is abandoned.
SILENCE_SECONDS = 300.0
_DELETED_AT_ONCE = 2000
#: The settings that an import gives a new project.
_SETTINGS = (
    "source_lang",
    "target_lang",
    "targets",
    "text_columns",
    "strategy",
    "instructions",
    "terms",
)


class Imported(ImportSummary, arbitrary_types_allowed=True):
    project: Project


def import_file(
    db: Database,
    name: str,
    *files: ParsedFile,
    progress: Progress = silent,
    replay_seed: int | None = None,
    **options: Any,
) -> Imported:
    """Store the files in the project of this name, which is made if needed.

    `options` are `ImportOptions`. With a `replay_seed`, the new project is a simulation.
    """
    work = _Import(db, name, files, ImportOptions(**options), progress)
    discard_abandoned(db)
    with db.read() as tx:
        before = work.target(tx)
        plans = work.plan(tx, before) if before else []
    if before is None and (done := _into_new(db, work, progress, replay_seed)):
        return done
    progress(0.5, "Storing the segments")  # the last chance to cancel
    with db.write() as tx:
        found = work.target(tx)
        project = projects.lock(tx, found.id) if found else projects.add(tx, name)
        if not before or (before.id, before.pool_version) != (project.id, project.pool_version):
            plans = work.plan(tx, project)  # another import or a removal came first
        summary = work.run(plans, project, lambda: nullcontext(tx), silent)
    return Imported(project=project, **dict(summary))


def preview(
    db: Database, name: str, *files: ParsedFile, progress: Progress = silent, **options: Any
) -> ImportSummary:
    """Return what `import_file` would do, or raise what it would, as if it were confirmed."""
    options["confirmed"] = True
    work = _Import(db, name, files, ImportOptions(**options), progress)
    with db.read() as tx:
        project = work.target(tx) or _unsaved(0, 0)
        plans = work.plan(tx, project)
        return work.run(plans, project, lambda: nullcontext(tx), progress, dry_run=True)


def discard_abandoned(db: Database) -> None:
    """Delete what killed imports have left out of sight."""
    with db.read() as tx:
        found = imports.hidden(tx)
    for hidden in found:
        if abs(time.time() - hidden.alive_at) >= SILENCE_SECONDS:
            _discard(db, hidden.id)


class _Import:
    """The files of an import, checked and joined. That is slow, and needs no lock."""

    def __init__(
        self,
        db: Database,
        name: str,
        files: Sequence[ParsedFile],
        options: ImportOptions,
        progress: Progress,
    ) -> None:
        self.name, self.given, self.options = name, files, options
        if twice := [name for name, count in Counter(f.name for f in files).items() if count > 1]:
            raise InputError(f"Two of the files are called {twice[0]}. Rename one.")
        if empty := [file.name for file in files if not file.records]:
            raise InputError(f"{empty[0]} has no segments.")
        if options.version_of is not None and len(files) > 1:
            raise InputError(f"Only one file can be the new version of {options.version_of}.")
        self.task = files[0].task if files else None
        if self.task and options.history:
            raise InputError("Past work is for post-editing. Import rated texts as they are.")
        self.like = projects.get_project(db, options.like) if options.like else None
        if self.like and self.task:
            raise InputError("A rating project has no memory, glossary or pricing terms to take.")
        if self.like:
            check_post_editing(self.like, "A memory or a glossary")
        self.instructions = options.instructions and checked_instructions(options.instructions)
        engine = None if options.engine is None else checked_engine(options.engine)
        with db.read() as tx:
            project = self.target(tx)
            known = imports.engines(tx, project.id) if project else []
        self.files = join(files, engine, known, progress)

    def target(self, tx: Transaction) -> Project | None:
        """Return the project to import into, or None for a new one."""
        if self.options.new or not (project := projects.find(tx, self.name)):
            projects.check_name_is_free(tx, projects.clean_name(self.name, "project"))
            return None
        if self.like:
            raise InputError(f"“{project.name}” exists, and only a new project copies another.")
        if project.simulated:
            raise InputError(f"“{project.name}” is a simulation. Import into another project.")
        if project.archived:
            raise InputError(f"“{project.name}” is archived. Restore it before importing.")
        return project

    def plan(self, tx: Transaction, project: Project) -> list[FilePlan]:
        """Return the files' plans. Raise if one removes most of a file, and is not confirmed."""
        check_task(tx, project, self.given)
        plans = list(map(Planner(tx, project.id, self.options).plan, self.files))
        asked = [each.changes.question for each in plans if each.changes]
        if any(asked) and not self.options.confirmed:
            raise UnconfirmedError(" ".join(["Nothing was imported.", *filter(None, asked)]))
        return plans

    def run(
        self,
        plans: Sequence[FilePlan],
        project: Project,
        transactions: Transactions,
        progress: Progress,
        *,
        read: Transactions | None = None,
        dry_run: bool = False,
    ) -> ImportSummary:
        """Carry the plans out, or only count. `read` is for long queries that need no lock."""
        options, before = self.options, (project.source_lang, project.target_lang)
        given = options.source_lang, options.target_lang
        pair, warnings = language_pair.joined(before, given, self.given)
        changes = [plan.changes for plan in plans if plan.changes]
        summary = ImportSummary(warnings=warnings, changes=changes, for_rating=bool(self.task))
        summary.imported = sum(each.new for each in changes)
        summary.skipped = sum(file.skipped for file in self.given)
        labels, has_changed = LabelWriter(project, self.task, dry_run=dry_run), pair != before
        with transactions() as tx:
            last_id = imports.last_id(tx, Segment)
        for plan in plans:
            file = plan.file
            skipped = sum(int((plan.ids[rows] == SKIPPED).sum()) for rows in file.rows.values())
            summary.skipped += skipped
            summary.unmatched += 0 if plan.changes else skipped
            summary.warnings += [*file.given.warnings, *file.warnings, *plan.warnings]
            has_changed |= carry_out(plan, labels, summary, transactions, progress)
            summary.warnings += plan.changes.warnings(file.name) if plan.changes else []
        summary.warnings = list(dict.fromkeys(summary.warnings))
        if dry_run:
            return summary
        check_unchanged(options.seen and options.seen.effect, summary.effect)
        project.source_lang, project.target_lang = pair
        if self.task:
            adopt_task(project, self.task)
        if self.instructions is not None:
            project.instructions = self.instructions
        project.pool_version += has_changed
        if summary.imported:
            with (read or transactions)() as tx:
                reserved = evaluation.additions(tx, project.id, project.seed, last_id)
            with transactions() as tx:
                rows = [{"row_id": id_, "evaluation": True} for id_ in reserved]
                segments.update_many(tx, Segment, rows)
        return summary


def _into_new(db: Database, work: _Import, progress: Progress, seed: int | None) -> Imported | None:
    """Write a new project out of sight, and show it. Return None if its name was taken by then."""
    with db.write() as tx:
        project = _unsaved(imports.add_hidden(tx, seed or 0).id, seed or 0)

    @contextmanager
    def write() -> Iterator[Transaction]:
        with db.write() as tx:
            hidden = tx.get(HiddenProject, project.id, with_for_update={"key_share": True})
            if hidden is None or not hidden.alive_at:
                raise UnavailableError("The import stood still for too long. Start it again.")
            hidden.alive_at = time.time()
            yield tx

    is_shown = False
    try:
        with db.read() as tx:
            plans = work.plan(tx, project)
        summary = work.run(plans, project, write, progress, read=db.read)
        if work.like:
            summary.warnings += inherit(db, project, work.like, write)
        progress(0.99, "Storing the segments")  # the last chance to cancel
        with write() as tx:
            if work.target(tx):
                return None
            added = projects.add(tx, work.name, seed=project.seed, simulated=seed is not None)
            shown = imports.reveal(tx, project.id, added)
            for name in _SETTINGS:
                if (value := getattr(project, name)) is not None:
                    setattr(shown, name, value)
        is_shown = True
        return Imported(project=shown, **dict(summary))
    finally:
        if not is_shown:
            with suppress(GpalError):  # a later import deletes what is left
                _discard(db, project.id)


def _discard(db: Database, hidden_id: int) -> None:
    """Delete a hidden project, in short transactions."""
    while True:
        with db.write() as tx:
            if (hidden := tx.get(HiddenProject, hidden_id, with_for_update=True)) is None:
                return
            hidden.alive_at = 0.0  # nobody may write to it, and anybody may finish deleting it
            if not imports.delete_segments(tx, hidden_id, _DELETED_AT_ONCE):
                tx.delete(hidden)


def _unsaved(id_: int, seed: int) -> Project:
    """Return a stand-in for a project that nobody can see yet."""
    return Project(id=id_, seed=seed, conditions={}, revision=1, pool_version=0)
