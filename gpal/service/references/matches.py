"""Near matches and the concordance, from a project's finished work and its memories."""

import time
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import regex
from rapidfuzz import fuzz

from gpal.errors import InputError
from gpal.normal_forms import canonical
from gpal.progress import Progress, silent
from gpal.service.comparisons.blinding import Blinding
from gpal.service.editing import claims
from gpal.service.indexing import ProjectIndex
from gpal.service.projects.tasks import check_post_editing
from gpal.service.references.index import MatchIndex
from gpal.store.database import Database, Transaction
from gpal.store.editing import prepared
from gpal.store.references import memory as stored
from gpal.store.schema import Project, Role
from gpal.text.searching import TextRange, searchable, spans

MATCHES, RESULTS = 5, 30
MAX_QUERY = 500
#: Of each index, the most matches and the most occurrences among which the best are chosen.
_WEIGHED, _SCANNED = 20, 2000
#: Progress is reported once in this many sources.
_REPORTED = 1000
#: While an index is built, other requests have the interpreter for this long between batches.
_PAUSE = 0.004


@dataclass(frozen=True)
class PastTranslation:
    """A source and its target, from the named `memory` or else from a finished `segment`."""

    source: str
    target: str
    memory: str | None
    segment: int | None
    #: The segment's place in the project, unless it has left its file, and its translator.
    number: int | None
    by: str | None


@dataclass(frozen=True)
class Match(PastTranslation):
    percent: int


@dataclass(frozen=True)
class Occurrence(PastTranslation):
    """A translation that holds a phrase, and where: each start and end, in code points."""

    source_spans: list[TextRange]
    target_spans: list[TextRange]


@dataclass(frozen=True)
class Concordance:
    results: list[Occurrence]
    #: Whether other translations hold the phrase too.
    more: bool


class _Hit(NamedTuple):
    #: None for the project's own work.
    memory: str | None
    key: int
    percent: int = 0


class MemoryIndexes(ProjectIndex):
    """The indexes of one project's finished work, and of its memories."""

    #: The editor asks again, and meanwhile the request gives its thread back.
    patience = 1.0

    def __init__(self) -> None:
        self._work = MatchIndex()
        #: By name and time of import, newest first. A memory never changes.
        self._memories: dict[tuple[str, float], MatchIndex] = {}

    def __sizeof__(self) -> int:
        return sum(index.bytes for _, index in self.named())

    def named(self) -> list[tuple[str | None, MatchIndex]]:
        """Return each index after its memory's name. The project's own work has none."""
        return [(None, self._work), *((name, each) for (name, _), each in self._memories.items())]

    def _read(self, tx: Transaction, project_id: int, changed: set[int] | None) -> None:
        work = MatchIndex() if changed is None else self._work
        self._work = _filled(work, stored.finished(tx, project_id, changed))
        ids = {(each.name, each.created_at): each.id for each in stored.memories(tx, project_id)}
        self._memories = {
            key: self._memories.get(key) or _filled(MatchIndex(), stored.entries(tx, ids[key]))
            for key in reversed(ids)
        }


def near_matches(db: Database, claim_id: str) -> list[Match]:
    """Return the best matches for a claim's segment, other than itself and hidden texts."""
    hits: list[_Hit] = []
    with MemoryIndexes.opened(db, claims.holder(db, claim_id).project_id) as (tx, indexes):
        claim = prepared.with_segment(tx, claim_id)
        check_post_editing(tx.get_one(Project, claim.project_id), "A translation memory")
        segment, hidden = claim.segment, Blinding.of_holder(tx, claim).sources
        for memory, index in indexes.named():
            near = index.near(segment.source, () if memory else hidden)
            others = (_Hit(memory, k, p) for p, k in near if memory or k != segment.id)
            hits += islice(_unlike(others, index), _WEIGHED)
        found = _translations(tx, hits)
    source = canonical(segment.source)
    best = sorted(
        (Match(**vars(each), percent=hit.percent) for each, hit in found),
        key=lambda each: (each.percent, fuzz.ratio(source, canonical(each.source))),
        reverse=True,
    )
    return best[:MATCHES]


def best_matches(
    db: Database, project: Project, sources: Iterable[str], progress: Progress = silent
) -> list[int | None]:
    """Return each source's best match in percent, or None if it has none of 70% or more."""
    sources = list(sources)
    best: dict[str, int | None] = dict.fromkeys(sources)
    with MemoryIndexes.opened(db, project.id) as (_, indexes):
        filled = [index for _, index in indexes.named() if index.bytes]
    # This may take minutes, so it holds no lock: `best` is safe while an index grows.
    for done, source in enumerate(best if filled else ()):
        if done % _REPORTED == 0:
            progress(done / len(best), "Matching against the memory")
        best[source] = max(filter(None, (index.best(source) for index in filled)), default=None)
    return [best[source] for source in sources]


def concordance(
    db: Database, project: Project, name: str, query: str, role: Role = "translator"
) -> Concordance:
    """Return the translations that hold a phrase on either side, in any case.

    Whole words come first, then the project's own work, then short sentences.
    """
    check_post_editing(project, "A translation memory")
    if len(query) > MAX_QUERY:
        raise InputError(f"The search has {len(query):,} characters; the limit is {MAX_QUERY}.")
    if not (sought := searchable(query)):
        return Concordance([], more=False)
    hits: dict[str, _Hit] = {}
    whole = regex.compile(rf"(?<!\w){regex.escape(sought)}(?!\w)")
    with MemoryIndexes.opened(db, project.id) as (tx, indexes):
        hidden = Blinding.of(tx, project, name, role).sources
        for memory, index in indexes.named():
            for text, key in islice(index.containing(sought, () if memory else hidden), _SCANNED):
                hits.setdefault(text, _Hit(memory, key))
        best = sorted(hits, key=lambda t: (not whole.search(t), bool(hits[t].memory), len(t)))
        found = _translations(tx, [hits[text] for text in best[:RESULTS]])
    results = [
        Occurrence(
            **vars(each),
            source_spans=spans(each.source, sought),
            target_spans=spans(each.target, sought),
        )
        for each, _ in found
    ]
    return Concordance(results, more=len(hits) > RESULTS)


def _filled(index: MatchIndex, batches: Iterator[Sequence[stored.SourceAndTarget]]) -> MatchIndex:
    for number, batch in enumerate(batches):
        if number:
            time.sleep(_PAUSE)
        for entry in batch:
            index.put(*entry)
    return index


def _unlike(hits: Iterable[_Hit], index: MatchIndex) -> Iterator[_Hit]:
    """Yield the first of each group of entries that read alike, so that repeats fill no list."""
    seen: set[Hashable] = set()
    for hit in hits:
        if (text := index.text(hit.key)) not in seen:
            seen.add(text)
            yield hit


def _translations(tx: Transaction, hits: list[_Hit]) -> Iterable[tuple[PastTranslation, _Hit]]:
    """Return the hits' texts as written, in order, and each pair of texts once."""
    entries = stored.entries_with(tx, [hit.key for hit in hits if hit.memory])
    segments = stored.finished_with(tx, [hit.key for hit in hits if not hit.memory])
    imported, finished = {row[0]: row for row in entries}, {row[0]: row for row in segments}
    found: dict[tuple[str, str], tuple[PastTranslation, _Hit]] = {}
    for hit in hits:
        if hit.memory:
            _, source, target = imported[hit.key]
            each = PastTranslation(source, target, hit.memory, None, None, None)
        else:
            _, source, target, position, by = finished[hit.key]
            number = position + 1 if position >= 0 else None
            each = PastTranslation(source, target, None, hit.key, number, by)
        found.setdefault((canonical(source), canonical(target)), (each, hit))
    return found.values()
