"""The segments that a quote is for."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from gpal.errors import InputError
from gpal.formats import ParsedFile, Record
from gpal.formats.packed import packed
from gpal.gp.arrays import Floats, Ints
from gpal.learning.estimating.shares import TeamShares, shares_of
from gpal.learning.sentences import ANYONE, Sentences
from gpal.normal_forms import digest
from gpal.progress import Progress
from gpal.service.estimating.datasets import AnyMt, AnySegment, sentences_from
from gpal.service.estimating.forecast import mt_by
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.files.copies import without_copies
from gpal.service.importing import joining
from gpal.service.projects import clean_name
from gpal.service.projects.bands import MT, NO_MT, band_of
from gpal.service.references.matches import best_matches
from gpal.service.wording import count
from gpal.store import bands, job, segments, tracking
from gpal.store.database import Database
from gpal.store.schema import Project
from gpal.text.tokens import count_words


@dataclass(frozen=True)
class JobToQuote:
    """A job's segments. No time of theirs is ever used."""

    name: str
    segments: Sequence[AnySegment]
    files: list[str]
    bands: Ints
    #: For each input row: its segment or, if it has none, the name of its file.
    rows: Sequence[int | str]
    #: For each input row that has a segment, the translator whom it names.
    named: list[str]
    #: For each of `named`, the row's own place in that person's work, or NaN. A quote ignores it.
    orders: Floats
    #: Whose MT the segments have, where there is a choice.
    engine: str | None = None
    languages: set[tuple[str | None, str | None]] = field(default_factory=set)
    #: The share of its tokens that is assigned to each person.
    assigned: Mapping[str, float] = field(default_factory=dict)
    skipped: int = 0
    repeats: int = 0
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of_request(cls, request: QuoteRequest) -> Self:
        """Return the segments of the request's files. A file that is given twice counts once."""
        if not request.banded:
            return cls._of_files(request.read(), join=False)._to_predict()
        files, warnings = without_copies(request)
        found = cls._of_files([*map(_only_work, files.read())], join=True)
        return replace(found, warnings=[*warnings, *found.warnings])

    @classmethod
    def of_project(
        cls, request: QuoteRequest, db: Database, project: Project, progress: Progress
    ) -> Self:
        """Return the request's files or else the project's rest, with the project's matches."""
        if request.files:
            found = cls.of_request(request)
        else:
            found = cls.rest_of(db, project, request.project_files)
        if not request.banded:
            return found if request.files else found._to_predict()
        rows, matched = np.flatnonzero(np.isin(found.bands, [MT, NO_MT])), found.bands.copy()
        sources = (found.segments[row].source for row in rows.tolist())
        best = best_matches(db, project, sources, lambda share, doing: progress(share / 10, doing))
        for row, percent in zip(rows, best, strict=True):
            matched[row] = band_of(matched[row] == MT, None, percent, False)
        return replace(found, bands=matched)

    @cached_property
    def mts(self) -> list[AnyMt]:
        return [mt_by(self.engine, segment) for segment in self.segments]

    @cached_property
    def sentences(self) -> Sentences:
        return sentences_from(self.segments, self.mts)

    @cached_property
    def words(self) -> Ints:
        return np.array([round(count_words(segment.source)) for segment in self.segments])

    @cached_property
    def ids(self) -> list[str]:
        return [each.id if isinstance(each, Record) else each.key for each in self.segments]

    @property
    def filled(self) -> Ints:
        """The segment of each input row that has one."""
        return np.array([row for row in self.rows if isinstance(row, int)], dtype=np.intp)

    def named_shares(self) -> TeamShares:
        """Return the people whom the job names, by their tokens, or none if a row names nobody."""
        if not all(self.named):
            return {}
        return shares_of(self.named, self.sentences.tokens[self.filled])

    def language(self, side: int, default: str | None) -> str | None:
        """Return the source (0) or target (1) language, or None if the files differ in it."""
        tags = {pair[side] for pair in self.languages} - {None} or {default}
        return tags.pop() if len(tags) == 1 else None

    @classmethod
    def _of_files(cls, given: Sequence[ParsedFile], *, join: bool) -> Self:
        """Return the files' segments, as an import would make them or else a segment to a row."""
        files = _named_apart(given)
        records, names, places = list[Record](), list[str](), dict[str, Ints]()
        if join:
            parts = [(each.name, each.segments, each.rows) for each in joining.join(files)]
        else:
            parts = [
                (f.name, [*map(_as_edited, f.records)], {f.name: np.arange(len(f.records))})
                for f in files
            ]
        for name, found, rows_by_file in parts:
            places |= {file: own + len(records) for file, own in rows_by_file.items()}
            records += found
            names += [name] * len(found)
        rows: list[int | str] = []
        for file in files:
            own, skipped = iter(places[file.name].tolist()), set(file.skipped_rows)
            size = len(file.records) + len(skipped)
            rows += [file.name if row in skipped else next(own) for row in range(size)]
        who = [(row.translator, row.order) for file in files for row in file.records]
        notes = []
        if copies := len(who) - len(records):
            notes.append(f"Further rows of the same segment are not counted again: {copies:,}.")
        own_names, first = set(names), dict[int, int]()
        is_repeat = [first.setdefault(digest(r.source), n) != n for n, r in enumerate(records)]
        facts = zip(records, is_repeat, strict=True)
        return cls(
            _name_of([file.name for file in files]),
            records,
            names,
            np.array([band_of(bool(r.mts), r.match, None, again) for r, again in facts]),
            rows,
            [clean_name(name, "translator") if name else ANYONE for name, _ in who],
            np.array([order for _, order in who], dtype=float),
            languages={(file.source_lang, file.target_lang) for file in files},
            skipped=sum(file.skipped for file in files if file.name in own_names),
            notes=notes,
            warnings=[warning for file in files for warning in file.warnings],
        )

    @classmethod
    def rest_of(cls, db: Database, project: Project, only: Collection[str] = ()) -> Self:
        """Return the unfinished segments of the project's job, or of `only` these files."""
        left, owed, tokens = [], 0, Counter[int]()
        with db.read() as tx:
            names = {file.id: file.name for file in segments.files(tx, project.id)}
            unusual = {
                row.id: band_of(row.has_mt, row.match, None, row.is_repeat)
                for row in bands.unusual(tx, project.id)
            }
            for segment, state in job.segments(tx, project.id):
                if only and names[segment.file_id] not in only:
                    continue
                owed += segment.overlap_left
                if state in ("free", "held"):
                    left.append(segment)
                    tokens[segment.file_id] += segment.tokens
            assigned = tracking.assigned_parts(tx, project.id, tokens)
        if not left:
            what = ", ".join(only) or f"“{project.name}”"
            raise InputError(f"Every segment of {what} is finished. Quote a new file.")
        files = [names[segment.file_id] for segment in left]
        repeats = owed + round(len(left) * project.overlap_share * (project.overlap_people - 1))
        note = f"Each segment counts once, so the overlap adds {count(repeats, 'more post-edit')}."
        return cls(
            _name_of(set(files)) if only else f"The rest of {project.name}",
            left,
            files,
            np.array([unusual.get(segment.id, MT) for segment in left]),
            range(len(left)),
            [ANYONE] * len(left),
            np.full(len(left), np.nan),
            assigned=assigned,
            repeats=repeats,
            notes=[note] if repeats else [],
        )

    def _to_predict(self) -> Self:
        """Return a job of one segment to a row, with those that have an MT all taken as new."""
        kept = [place for place, segment in enumerate(self.segments) if segment.mts]
        if not kept:
            raise InputError(f"{self.name} has no MT to predict the editing of. Quote it instead.")
        places = {old: new for new, old in enumerate(kept)}
        lacking = len(self.segments) - len(kept)
        note = f"Rows with no MT have no times here, though a quote prices them: {lacking:,}."
        return replace(
            self,
            segments=[self.segments[place] for place in kept],
            files=[self.files[place] for place in kept],
            bands=np.full(len(kept), MT),
            rows=[r if isinstance(r, str) else places.get(r, self.files[r]) for r in self.rows],
            named=[self.named[place] for place in kept],
            orders=self.orders[kept],
            notes=[note] if lacking else [],
        )


def _name_of(files: Collection[str]) -> str:
    return next(iter(files)) if len(files) == 1 else f"{len(files):,} files"


def _only_work(file: ParsedFile) -> ParsedFile:
    """Return a file without its approved segments or, of an export, the rows outside its job."""
    settled, left_out = 0, set[int]()
    for at, row in enumerate(file.records):
        settled += row.is_settled
        if row.is_settled or (row.origin and (row.origin.history or row.origin.left_file)):
            left_out.add(at)
    if not left_out:
        return file
    what = "past work or rows that have left their file"
    if settled:
        what = "approved segments, which are priced only if you include them"
    if len(left_out) == len(file.records):
        raise InputError(f"{file.name} has only {what}.")
    places = np.delete(np.arange(len(file.records) + len(file.skipped_rows)), [*file.skipped_rows])
    return replace(
        file,
        records=packed(row for at, row in enumerate(file.records) if at not in left_out),
        skipped=file.skipped + settled,
        skipped_rows=[*file.skipped_rows, *places[sorted(left_out)].tolist()],
        warnings=[*file.warnings, f"{file.name} has {what}. Left out: {len(left_out):,}."],
    )


def _named_apart(files: Sequence[ParsedFile]) -> list[ParsedFile]:
    """Return the files with names of their own. An export becomes one file, in its rows' order."""
    seen, found = Counter[str](), []
    for file in files:
        name = file.name
        while seen[name]:
            seen[file.name] += 1
            name = f"{file.name} ({seen[file.name]})"
        seen[name] = 1
        records = file.records
        if records[0].origin:
            records = packed(
                row._replace(origin=row.origin and row.origin._replace(file=name))
                for row in records
            )
        found.append(replace(file, name=name, records=records))
    return found


def _as_edited(row: Record) -> Record:
    """Return a row with the MT that its time was of, if it has one."""
    return row._replace(mts=(mt,)) if row.labels and (mt := row.labels[0].mt) else row
