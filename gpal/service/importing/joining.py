"""From files' rows to segments, each with all its MTs and labels. Imports and quotes share it."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from gpal.conditions import SCRATCH, condition_key
from gpal.formats import LabelRecord, MtRecord, ParsedFile, Record
from gpal.formats.packed import Packed, Spool, packed
from gpal.formats.tables.table import Few
from gpal.gp.arrays import Ints
from gpal.names import name_key
from gpal.normal_forms import canonical
from gpal.progress import Progress, silent
from gpal.service.files.labels import as_stored, summed
from gpal.service.importing import matching
from gpal.service.importing.matching import NONE, MatchKeys
from gpal.service.importing.mts import fits, merged, same_text
from gpal.service.projects.timing import tokens_of

_PROGRESS_EVERY = 50_000
_REPEATS = (
    "A segment has one time for each person, so where someone did a source again from another MT, "
    "it is a repeat: {}."
)


@dataclass(frozen=True)
class JoinedFile:
    """The segments of one file."""

    #: The file as it was read. An export holds several files, each with a `name` of its own.
    given: ParsedFile
    name: str
    segments: Sequence[Record]
    keys: MatchKeys
    #: The engines that it has MT by. None stands for an MT that names none.
    engines: list[str | None]
    #: Whether each segment has a label.
    is_timed: np.ndarray
    #: Whether it says which engine made an MT, or that a time was from scratch.
    has_conditions: bool
    warnings: list[str]
    #: By its name, the segment of each of a file's records: this file's, and those that joined it.
    rows: dict[str, Ints]
    #: The files of other engines that joined it.
    absorbed: tuple["JoinedFile", ...] = ()

    @property
    def is_export(self) -> bool:
        return self.given.records[0].origin is not None


def join(
    files: Sequence[ParsedFile],
    engine: str | None = None,
    known_engines: Iterable[str] = (),
    progress: Progress = silent,
) -> list[JoinedFile]:
    """Return the files' segments. A file of other engines' MT joins the earlier one that it is for.

    `engine` is that of the MTs that name none. Each engine keeps its known or first spelling.
    """
    found, names = list[JoinedFile](), {condition_key(name): name for name in known_engines}
    spelt = cache(lambda name: names.setdefault(condition_key(name), name))
    for file in files:
        for each in _joined(file, engine, spelt, progress):
            joins = _adds_ratings if file.task else _adds_engines
            at = next((at for at, one in enumerate(found) if joins(each, one)), None)
            if at is None:
                found.append(each)
            else:
                found[at] = _absorbed(found[at], each)
    return found


def _joined(
    file: ParsedFile, engine: str | None, spelt: Callable[[str], str], progress: Progress
) -> Iterator[JoinedFile]:
    """Yield the file's segments or, of an export, those of each file that it names."""
    group = None
    if file.task:  # a text to rate has no engine: it belongs to a condition
        group, engine = engine and spelt(engine), None

    def named(mt: MtRecord) -> MtRecord:
        name = mt.engine or engine
        return MtRecord(mt.text, name and spelt(name), tokens_of(mt, ""), mt.tree)

    def rows(name: str) -> Iterator[Record]:
        for number, row in enumerate(file.records):
            if number % _PROGRESS_EVERY == 0:
                progress(0.1 + 0.2 * number / len(file.records), f"Checking {file.name}")
            if row.origin is None or row.origin.file == name:
                mts = {mt: named(mt) for mt in row.mts}
                labels = tuple(
                    as_stored(label, file.name, row.place)._replace(
                        mt=label.mt and (mts.get(label.mt) or named(label.mt)),
                        compared=label.compared or bool(engine),
                    )
                    for label in row.labels
                )
                condition = row.condition and spelt(row.condition)
                yield row._replace(
                    mts=tuple(mts.values()), labels=labels, condition=condition or group
                )

    names = [file.name]
    if file.records[0].origin:
        names = list(dict.fromkeys(row.origin.file for row in file.records if row.origin))
    for name in names:
        grouping = _Grouping(packed(rows(name)), has_ids=file.has_ids, rated=bool(file.task))
        segments = grouping.segments()
        yield _described(file, name, segments, grouping.warnings(), {file.name: grouping.segment})


def _described(
    file: ParsedFile,
    name: str,
    segments: Sequence[Record],
    warnings: list[str],
    rows: dict[str, Ints],
) -> JoinedFile:
    engines: dict[str | None, None] = {}
    conditions: set[str | None] = set()
    is_timed = np.zeros(len(segments), bool)

    def noted() -> Iterator[Record]:
        for at, segment in enumerate(segments):
            for mt in segment.mts:
                engines[mt.engine] = None
            if segment.labels:
                is_timed[at] = True
                conditions.update(label.condition for label in segment.labels)
            yield segment

    keys = matching.keys_of(noted(), file)
    has_conditions = any([*engines, *conditions])
    return JoinedFile(
        file, name, segments, keys, [*engines], is_timed, has_conditions, warnings, rows
    )


class _Grouping:
    """Makes a segment of the rows with one id and source.

    With no ids, each engine's k-th row of a source belongs to its k-th segment. Texts to rate
    must have the same second text and condition too, and there a rater takes the engine's part.
    """

    def __init__(self, rows: Sequence[Record], *, has_ids: bool, rated: bool) -> None:
        def hashes(row: Record) -> tuple[int, int]:
            source = hash((has_ids and row.id, canonical(row.source), row.origin))
            if rated:
                texts = hash((source, canonical(row.mt), row.condition))
                return texts, hash((texts, name_key(row.translator or "")))
            engine = row.mts[0].engine if row.mts else SCRATCH if row.labels else None
            return source, hash((source, engine))

        self._rows, self._repeats, self._other_mts = rows, Few(), Few()
        source, by_engine = np.fromiter(map(hashes, rows), np.dtype((np.int64, 2)), len(rows)).T
        if not has_ids:
            source = source + matching.occurrences(by_engine)
        _, first, same = np.unique(source, return_index=True, return_inverse=True)
        #: Of each row: the first row of its segment, and that segment's place.
        self._first: Ints = first[same]
        self.segment: Ints = np.arange(len(rows))

    def segments(self) -> Sequence[Record]:
        later = np.flatnonzero(self._first != np.arange(len(self._first)))
        return packed(self._segments(later)) if len(later) else self._rows

    def warnings(self) -> list[str]:
        return [
            *self._repeats.warning(_REPEATS),
            *self._other_mts.warning(
                "Of two MTs with the same id, source and engine, the first is used: {}."
            ),
        ]

    def _segments(self, later: Ints) -> Iterator[Record]:
        # A segment's rows may lie far apart, so the later ones wait in a spool.
        waiting = Spool()
        for at, row in enumerate(self._rows):
            if self._first[at] != at:
                waiting.extend([pickle.dumps(row)])
        order = np.argsort(self._first[later], kind="stable")
        firsts, count = self._first[later][order], 0
        for at, row in enumerate(self._rows):
            if self._first[at] == at:
                others = order[slice(*np.searchsorted(firsts, [at, at + 1]))]
                self.segment[at] = self.segment[later[others]] = count
                for segment in self._combined([row, *(pickle.loads(waiting[n]) for n in others)]):
                    count += 1
                    yield segment

    def _combined(self, rows: Sequence[Record]) -> list[Record]:
        """Return the rows' segment, and its repeats."""
        segment = rows[0]
        for row in rows[1:]:
            mts = merged(segment.mts, row.mts)
            if row.mts and not row.labels and not any(same_text(row.mts[0], mt) for mt in mts):
                self._other_mts.add(row.place)
            described = segment if segment.mts or not row.mts else row
            segment = described._replace(
                id=segment.id,
                source=segment.source,
                mts=mts,
                labels=segment.labels + row.labels,
                **{
                    name: getattr(segment, name) or getattr(row, name)
                    for name in ("document", "note", "max_length")
                },
            )
        return _with_repeats(segment, self._repeats)


def _with_repeats(segment: Record, places: Few) -> list[Record]:
    """Return the segment with one label for each person, and a repeat for each of their others."""
    people, labels, repeats = set(), list[LabelRecord](), list[Record]()
    for person, label in summed(segment.labels):
        if person and person in people:
            places.add(segment.place)
            repeats.append(segment._replace(mts=(label.mt,) if label.mt else (), labels=(label,)))
        else:
            people.add(person)
            labels.append(label)
    return [segment._replace(labels=tuple(labels)), *repeats]


def _adds_engines(file: JoinedFile, earlier: JoinedFile) -> bool:
    if not file.engines or set(file.engines) & {None, *earlier.engines}:
        return False
    shared = np.isin(file.keys["source"], earlier.keys["source"]).sum()
    return not (file.is_export or earlier.is_export) and 2 * shared > len(file.keys)


def _adds_ratings(file: JoinedFile, earlier: JoinedFile) -> bool:
    """Return whether the earlier file has all its texts, as when each rater fills in a copy."""
    found = matching.pair_up(earlier.keys, file.keys, has_ids=False, in_context=True)
    return not (file.is_export or earlier.is_export) and bool((found != NONE).all())


def _absorbed(file: JoinedFile, other: JoinedFile) -> JoinedFile:
    """Return the file with the other's MTs and labels, and any segments that only the other has."""
    has_ids = file.given.has_ids and other.given.has_ids
    found = matching.pair_up(file.keys, other.keys, has_ids=has_ids)
    givers = matching.with_repeats(file.keys, other.keys, found)
    rest = np.flatnonzero(found == NONE)
    found[rest] = len(file.keys) + np.arange(len(rest))
    repeated, repeats = Few(), Packed[Record]()

    def rows() -> Iterator[Record]:
        for at, (segment, row) in enumerate(zip(file.segments, givers.tolist(), strict=True)):
            if row != NONE:
                giver = other.segments[row]
                given = [mt for mt in giver.mts if fits(mt, giver, segment.tags)]
                # Both files may list the same time from scratch.
                more = (x for x in giver.labels if found[row] == at and x not in segment.labels)
                mts = merged(segment.mts, given, names=False)
                segment = segment._replace(mts=mts, labels=(*segment.labels, *more))
            segment, *again = _with_repeats(segment, repeated) if segment.labels else [segment]
            for each in again:
                repeats.append(each)
            yield segment
        yield from (other.segments[row] for row in rest.tolist())
        yield from repeats

    segments = packed(rows())
    warnings = [*file.warnings, *other.given.warnings, *other.warnings, *repeated.warning(_REPEATS)]
    places = file.rows | {name: found[own] for name, own in other.rows.items()}
    joined = _described(file.given, file.name, segments, warnings, places)
    return replace(joined, absorbed=(*file.absorbed, other))
