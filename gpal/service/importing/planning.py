"""Which of a project's files and segments an import's are. It changes nothing."""

import re
import sys
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import PurePath
from typing import Any

import numpy as np

from gpal.errors import InputError, NotFoundError
from gpal.formats import ParsedFile
from gpal.formats.documents.text.posts import page_of
from gpal.formats.tables.table import excerpt, first_few
from gpal.gp.arrays import Ints
from gpal.normal_forms import digest, folded
from gpal.service.importing import matching
from gpal.service.importing.joining import JoinedFile
from gpal.service.importing.matching import NONE
from gpal.service.importing.results import FileChanges, ImportOptions
from gpal.store import segments
from gpal.store.database import Transaction
from gpal.store.files import imports, pieces
from gpal.store.schema import File, Json

#: In place of a stored segment's id.
NEW, SKIPPED = 0, -1
#: Two files of one name are versions if they share this much of the shorter one's sources.
_SAME_FILE = 0.2
#: A file that has this share of its namesake's unnamed MT is a new version, which names it.
_SAME_MT = 0.8


@dataclass
class FilePlan:
    """What becomes of one file's segments."""

    file: JoinedFile
    #: For each of its segments: a stored one's id, `NEW` or `SKIPPED`.
    ids: Ints
    #: None if it adds no segments, and only gives its MT to the project's.
    changes: FileChanges | None = None
    #: The rows of `files` to add or change: its own, and those of files that only give their MT.
    files: list[File] = field(default_factory=list)
    is_history: bool = False
    #: Whether it is a file's new version, whose details and MTs replace the stored ones.
    is_update: bool = False
    #: If it sets a stored file's reading order: the ids in that order, `NEW` among them.
    order: Ints = field(default_factory=lambda: np.empty(0, int))
    removed: Sequence[int] = ()
    #: Stored repeats that only take a segment's MT, by that segment's place.
    repeats: dict[int, list[int]] = field(default_factory=dict)
    #: The highest number among the stored file's ids.
    last_number: int = 0
    #: The bytes to keep for the file, in place of any earlier ones.
    content: bytes | None = None
    #: The ids of other files' segments, which only take its ratings.
    borrowed: frozenset[int] = frozenset()
    warnings: list[str] = field(default_factory=list)

    @property
    def is_known(self) -> bool:
        return bool(self.changes and self.changes.known)

    @property
    def reorders(self) -> bool:
        changes = self.changes
        return bool(len(self.order) and changes and changes.new + changes.moved + changes.removed)


class _StoredSegments:
    """What identifies some stored segments, in arrays."""

    def __init__(self, rows: Iterable[Any] = (), like: ParsedFile | None = None) -> None:
        facts, self.engines, self.last_number = array("q"), list[str | None](), 0

        def noted() -> Iterator[Any]:
            for row in rows:
                facts.extend((row.row_id, row.in_job, row.history, row.is_done, bool(row.mt)))
                self.engines.append(row.engine and sys.intern(row.engine))
                if row.id.isdecimal() and len(row.id) < 10:
                    self.last_number = max(self.last_number, int(row.id))
                yield row

        self.keys = matching.keys_of(noted(), like)
        self.ids, *flags = np.reshape(facts, (-1, 5)).T
        self.in_job, self.history, self.done, self.has_mt = np.array(flags, bool)


class Planner:
    """Plans an import's files in turn. `project_id` is 0 for a project that is yet to be made."""

    def __init__(self, tx: Transaction, project_id: int, options: ImportOptions) -> None:
        self._tx, self._project_id, self._options = tx, project_id, options
        every = segments.files(tx, project_id, with_mt_files=True)
        self._files = [file for file in every if file.engines is None]
        self._mt_files = [file for file in every if file.engines is not None]
        self._names = {file.name for file in every}
        self._given_by: dict[str, str] = {}

    def plan(self, file: JoinedFile) -> FilePlan:
        if self._options.history and not file.is_timed.any():
            raise InputError(f"{file.name} has no times, so it is no history. It needs “seconds”.")
        plan = self._as_more_mt(file) or self._as_segments(file)
        for other in () if file.given.task else file.absorbed:
            plan.files.append(self._mt_file(other))
        for each in plan.files:
            each.project_id = self._project_id
        return plan

    def _as_segments(self, file: JoinedFile) -> FilePlan:
        history, name, given = self._options.history, file.name, file.given
        stored, old = self._earlier_version(file)
        for taken in {name, stored.name if stored else name}:
            if (other := self._given_by.setdefault(taken, given.name)) != given.name:
                raise InputError(f"{other} and {given.name} both hold {taken}. Import each alone.")
        ids = np.where(file.is_timed | (not history), NEW, SKIPPED)
        borrowed = ids[:0]
        # A record of past work may cover any part of a file, so it removes and moves nothing.
        is_update = bool(stored) and not (history or file.is_export or file.is_timed.all())
        if stored and stored.bilingual and not (file.is_export or given.is_document):
            is_update, order = False, self._reread(file, stored, old, ids)
        else:
            # Past work finishes no segment of the job, and is none.
            is_open = (~old.in_job | old.done) if history else ~old.history
            places, rows = np.flatnonzero(is_open | file.is_export), np.flatnonzero(ids == NEW)
            found = matching.pair_up(
                old.keys[places],
                file.keys[rows],
                has_ids=given.has_ids,
                in_context=bool(given.task) and not is_update,
            )
            ids[rows[found != NONE]] = old.ids[places[found[found != NONE]]]
            borrowed = self._borrow(file, stored, ids) if given.task else borrowed
            order = ids[~np.isin(ids, borrowed)] if is_update else ids[:0]
        kept = _places(old.ids, ids)
        returned = int((~old.in_job[kept]).sum()) * is_update
        removed = old.ids[old.in_job & ~np.isin(old.ids, ids) & is_update].tolist()
        changes = FileChanges(
            file=stored.name if stored else self._unused(name),
            known=stored is not None,
            new=int((ids == NEW).sum()) + returned,
            kept=len(kept) + len(borrowed) - returned,
            moved=matching.count_moved(kept[old.in_job[kept]].tolist()) if is_update else 0,
            removed=len(removed),
        )
        row = File(name=changes.file, bilingual=given.original is not None)
        if stored:
            row = File(id=stored.id)
        if is_update or not stored:
            row.layout = _layout(file)
            if given.is_document and self._options.include_approved:
                row.include_approved = True
            if changes.file != given.name:
                row.imported_as = given.name
        files = [row] if stored or changes.new else []
        plan = FilePlan(file, ids, changes, files, history, is_update, order, removed)
        if (is_update or not stored) and not file.is_export:
            plan.content = given.original or given.table_data or b""
        plan.last_number, plan.borrowed = old.last_number, frozenset(borrowed.tolist())
        may_be_twin = not (stored or given.task or file.is_timed.all())
        if may_be_twin and (twin := self._holder_of_most(file)):
            advice = "One cannot update the other, so both stay in the job until you remove one."
            if _can_update(file, twin):
                changes.resembles = twin.name
                advice = f"If it is a new version, import it as the version of {twin.name}."
            plan.warnings.append(
                f"Most of {name} is already in the project, in {twin.name}, and is added again. "
                f"{advice}"
            )
        return plan

    def _borrow(self, file: JoinedFile, stored: File | None, ids: Ints) -> Ints:
        """Pair new texts to rate with other files' in `ids`, if those have most, and return them.

        Such a file is a copy, or holds ratings that were made elsewhere.
        """
        own, rows = stored.id if stored else 0, np.flatnonzero(ids == NEW)
        listed = imports.to_match(self._tx, self._project_id, own, of_others=True)
        others = _StoredSegments(listed if len(rows) else (), file.given)
        has_ids = file.given.has_ids
        found = matching.pair_up(others.keys, file.keys[rows], has_ids=has_ids, in_context=True)
        if 2 * (found != NONE).sum() <= len(rows):
            return ids[:0]
        borrowed: Ints = others.ids[found[found != NONE]]
        ids[rows[found != NONE]] = borrowed
        return borrowed

    def _reread(self, file: JoinedFile, stored: File, old: _StoredSegments, ids: Ints) -> Ints:
        """Pair a CAT file's units by id alone in `ids`, and return its reading order.

        Its bytes are the same, so any difference is in how they were read. A stored unit that is
        skipped this time stays, behind the one that it followed.
        """
        rows = imports.to_match(self._tx, self._project_id, stored.id)
        by_key = {row.id: row.row_id for row in rows}
        for at, segment in enumerate(file.segments):
            if page_of(segment.id) in by_key:  # an earlier release stored its page whole
                ids[at] = SKIPPED
            elif ids[at] != SKIPPED:
                ids[at] = by_key.get(segment.id, NEW)
        if self._options.history:
            return ids[:0]
        listed, job = ids[~np.isin(ids, old.ids[~old.in_job])], old.ids[old.in_job]
        is_listed = np.isin(job, listed)
        after = np.zeros(len(job), int)
        after[is_listed] = _places(listed, job) + 1
        return np.insert(listed, np.maximum.accumulate(after)[~is_listed], job[~is_listed])

    def _earlier_version(self, file: JoinedFile) -> tuple[File | None, _StoredSegments]:
        name, original = file.name, file.given.original
        if (stated := self._options.version_of) is not None:
            found = self._stated_version(stated, file)
            return found, self._segments_of(found, file)
        namesake = next((each for each in self._files if each.name == name), None)
        is_fixed = namesake and not (file.is_export or _can_update(file, namesake))
        if namesake and is_fixed:
            if not namesake.bilingual:
                raise InputError(
                    f"The project has the segments of {name} from an exported table, without the "
                    "file itself. Import this file into a new project first, and then the table."
                )
            if pieces.original(self._tx, namesake) != original:
                raise InputError(
                    f"The project already has another file called {name}, which its post-edits go "
                    "back into. Rename this one, or import it into a new project."
                )
            return namesake, self._segments_of(namesake, file)
        alike = namesakes(self._files, name, file.given.name)
        alike = [each for each in alike if original is None or _can_update(file, each)]
        alike = [each for each in alike if not self._is_other_sheet(each, file.given)]
        versions = [(each, self._segments_of(each, file)) for each in alike]
        shares = [
            (matching.shared_share(old.keys, file.keys), f.name == name) for f, old in versions
        ]
        if shares and max(shares)[0] >= _SAME_FILE:
            return versions[shares.index(max(shares))]
        return None, _StoredSegments()

    def _is_other_sheet(self, stored: File, given: ParsedFile) -> bool:
        """Whether the two are different sheets of the very same workbook."""
        sheets = {(stored.layout or {}).get("sheet"), given.layout and given.layout.sheet} - {None}
        return len(sheets) == 2 and pieces.original(self._tx, stored) == given.table_data

    def _stated_version(self, stated: str, file: JoinedFile) -> File:
        found = next((each for each in self._files if folded(each.name) == folded(stated)), None)
        if found is None:
            names = ", ".join(each.name for each in self._files) or "none"
            raise NotFoundError(f"The project has no file “{stated}”. It has: {names}.")
        if not _can_update(file, found):
            raise InputError(
                f"{file.given.name} cannot be a new version of {found.name}: only a client's "
                "table updates a table, and a document one of its own type. Import it as a file of "
                "its own."
            )
        return found

    def _as_more_mt(self, file: JoinedFile) -> FilePlan | None:
        """Return the plan of a file that gives other engines' MT or times to stored segments."""
        options, name = self._options, file.name
        if options.history or options.version_of or file.is_export or not file.has_conditions:
            return None
        if not len((job := self._job).ids):
            return None
        found = matching.pair_up(job.keys, file.keys, has_ids=file.given.has_ids)
        is_matched = found != NONE
        if options.engine and not is_matched.any() and not set(file.engines) & set(job.engines):
            raise InputError(
                f"No source in {name} is in the project, so its MT has no segments to join. "
                "To add its rows as new segments, name no engine for the file."
            )
        if not is_matched.any() or not (
            self._stored_mt_file(file) or self._is_of_other_engines(file, found)
        ):
            return None
        plan = FilePlan(file, np.where(is_matched, job.ids[found], SKIPPED))
        plan.files.append(self._mt_file(file))
        givers = matching.with_repeats(job.keys, file.keys, found)
        givers[found[is_matched]] = NONE
        for place in np.flatnonzero(givers != NONE):
            plan.repeats.setdefault(int(givers[place]), []).append(int(job.ids[place]))
        plan.warnings.append(
            f"{name} adds no segments: it joins {is_matched.sum():,} of the project's."
        )
        if len(rest := np.flatnonzero(~is_matched)):
            first = (file.segments[at] for at in rest[:5].tolist())
            named = first_few([each.place or excerpt(each.id) for each in first], len(rest))
            plan.warnings.append(f"Rows of {name} that match no segment are left out: {named}.")
        return plan

    def _is_of_other_engines(self, file: JoinedFile, found: Ints) -> bool:
        job, rows = self._job, np.flatnonzero(found != NONE)
        places = found[rows]
        is_own = np.array([job.engines[at] in file.engines for at in places]) & job.has_mt[places]
        if namesakes(self._files, file.name):
            given = (file.segments[at] for at in rows.tolist())
            has_text = [
                job.engines[at] is None and job.keys["texts"][at] in matching.text_keys(segment)
                for at, segment in zip(places, given, strict=True)
            ]
            if (is_own | has_text | ~job.has_mt[places]).mean() >= _SAME_MT:
                return False
        # Unless the manager has said that it is another engine's, no time may be lost by a guess.
        is_safe = 2 * len(rows) > len(found) and not file.is_timed[found == NONE].any()
        return bool(is_own.mean() < 0.5 and (self._options.engine or is_safe))

    def _stored_mt_file(self, file: JoinedFile) -> File | None:
        named = (each for each in self._mt_files if file.name in (each.name, each.imported_as))
        return next((f for f in named if set(f.engines or ()) == set(_own_engines(file))), None)

    def _mt_file(self, file: JoinedFile) -> File:
        """Return the row of a file that only gives its MT."""
        if stored := self._stored_mt_file(file):
            return File(id=stored.id, layout=_layout(file))
        name = self._unused(file.name)
        given = None if name == file.name else file.name
        return File(name=name, imported_as=given, engines=_own_engines(file), layout=_layout(file))

    @cached_property
    def _job(self) -> _StoredSegments:
        return _StoredSegments(imports.to_match(self._tx, self._project_id))

    def _segments_of(self, stored: File, like: JoinedFile) -> _StoredSegments:
        rows = imports.to_match(self._tx, self._project_id, stored.id)
        return _StoredSegments(rows, like.given)

    def _holder_of_most(self, file: JoinedFile) -> File | None:
        """Return the stored file that has most of this one's sources, if one does."""
        if not self._files:
            return None
        rows = map(tuple, imports.files_of_sources(self._tx, self._project_id))
        known, holders = np.fromiter(rows, np.dtype((np.int64, 2))).T
        sources = np.fromiter((digest(segment.source) for segment in file.segments), np.int64)
        if 2 * np.isin(sources, known).sum() <= len(sources):
            return None
        ((holder, _),) = Counter(holders[np.isin(known, sources)].tolist()).most_common(1)
        return next(each for each in self._files if each.id == holder)

    def _unused(self, name: str) -> str:
        suffix = PurePath(name).suffix
        names = (f"{name.removesuffix(suffix)} ({n}){suffix}" for n in count(2))
        if name in self._names:
            name = next(each for each in names if each not in self._names)
        self._names.add(name)
        return name


def namesakes(files: Sequence[File], name: str, export: str = "") -> list[File]:
    """Return the files that one of this name may be a version of. `export` is one that holds it."""
    return [
        each
        for each in files
        if each.name in (name, export)
        or (not each.bilingual and folded(each.name) == folded(name))
        or (each.imported_as and name in (each.imported_as, _unnumbered(each.name)))
    ]


def _can_update(file: JoinedFile, stored: File) -> bool:
    if file.given.is_document:
        types = {PurePath(name).suffix.lower() for name in (file.name, stored.name)}
        return stored.bilingual and len(types) == 1
    return not (stored.bilingual or file.given.original is not None or file.is_export)


def _own_engines(file: JoinedFile) -> list[str]:
    joined = {engine for other in file.absorbed for engine in other.engines}
    return [engine for engine in file.engines if engine and engine not in joined]


def _layout(file: JoinedFile) -> Json | None:
    return file.given.layout._asdict() if file.given.layout and not file.is_export else None


def _places(among: Ints, ids: Ints) -> Ints:
    """Return the place in `among` of each of the ids that is there."""
    order = np.argsort(among)
    return order[np.searchsorted(among[order], ids[np.isin(ids, among)])]


def _unnumbered(name: str) -> str:
    return re.sub(r" \(\d+\)(?=(\.[^.]*)?$)", "", name)
