"""A page of the document: its segments in reading order, searched and filtered."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from gpal.checks import CHECKS, CheckWarning, switched_on
from gpal.errors import InputError
from gpal.service.checks.checker import Checker, project_warnings
from gpal.service.comparisons.blinding import Blinding
from gpal.service.document import index
from gpal.service.editing.choosing import is_reviewing
from gpal.service.projects.tasks import check_post_editing
from gpal.store import job, projects
from gpal.store.database import Database, Transaction
from gpal.store.editing import document as stored
from gpal.store.editing.document import DocumentEntry, DocumentReader, ListedState
from gpal.store.schema import Project, Role
from gpal.text.searching import TextRange, searchable, spans

MOST_DOCUMENTS = 2000
#: One request checks so many new texts, in about a second, and leaves the rest to the next.
MOST_CHECKED = 4000

SearchText = Annotated[str, Field(max_length=2000, pattern=r"^[^\x00]*$")]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Opening = Literal["edit", "correction", "review"]


class DocumentPart(BaseModel, frozen=True):
    """A part of the document. An empty filter lets everything through."""

    document: SearchText = ""
    person: SearchText = ""


class Search(DocumentPart, frozen=True):
    q: SearchText = ""
    #: Where to look for `q`; by default, in all three.
    field: index.Field | Literal[""] = ""
    #: Past work is no part of the document, so `history` lets nothing through.
    state: list[ListedState | Literal["history", ""]] = []
    #: The name of a check, or "any".
    warning: SearchText = ""
    offset: Count = 0
    limit: int = Field(default=50, ge=1, le=1000)
    #: In place of `offset`: put the segment of this number, or the next listed, in mid-page.
    around: Count | None = None
    #: A manager wants to review. A reviewer always does.
    review: bool = False


@dataclass(frozen=True)
class ListedSegment:
    segment: int
    #: Its place in the project, from 1, and the `id` that its file gives it.
    number: int
    id: str
    document: str | None
    source: str
    #: The MT that was edited. Empty after work from scratch, and where it is hidden.
    mt: str
    #: The newest text. It is also the `delivered` one, unless it was changed after a review.
    post_edit: str | None
    delivered: str | None
    state: ListedState
    #: Who translated it or, until then, who holds it.
    person: str | None
    warnings: list[CheckWarning]
    #: The kind of claim that the caller would get on it, if they can have one.
    opens: Opening | None
    #: Where `q` is in each text that has it, in code points.
    matches: dict[str, list[TextRange]]


@dataclass(frozen=True)
class DocumentPage:
    segments: list[ListedSegment]
    total: int
    offset: int
    #: The finished segments that the `warning` filter has yet to check. Ask again until it is 0.
    unchecked: int


@dataclass(frozen=True)
class Filters:
    """What a project's document can be filtered by."""

    documents: list[str]
    people: list[str]
    #: The title of each check that is switched on.
    warnings: dict[str, str]


def list_segments(
    db: Database, project: Project, name: str, role: Role, search: Search
) -> DocumentPage:
    check_post_editing(project, "The document view")
    if search.warning not in ("", "any", *CHECKS):
        known = ", ".join(CHECKS)
        raise InputError(f"warning: There is no check “{search.warning}”. Use any, {known}.")
    if searchable(search.q) or search.warning:
        with index.SearchIndex.opened(db, project.id) as (tx, found):
            return _page(tx, project, name, role, search, found)
    with db.read() as tx:
        return _page(tx, project, name, role, search, None)


def filters(db: Database, project: Project) -> Filters:
    check_post_editing(project, "The document view")
    with db.read() as tx:
        documents = stored.documents(tx, project.id, MOST_DOCUMENTS)
        people = [person.name for person in projects.people(tx, project.id)]
        checks = {name: CHECKS[name].title for name in switched_on(project.checks)}
    return Filters(list(filter(None, documents)), people, checks)


def reading_of(
    tx: Transaction, project: Project, name: str, scope: DocumentPart, states: Sequence[str] = ()
) -> DocumentReader:
    reader, person_id = projects.person(tx, project.id, name), None
    if scope.person:
        person = projects.person(tx, project.id, scope.person)
        person_id = person.id if person else -1  # a stranger has no segments
    return DocumentReader(
        project.id, reader.id if reader else None, states, person_id, scope.document
    )


def _page(
    tx: Transaction,
    project: Project,
    name: str,
    role: Role,
    search: Search,
    found: index.SearchIndex | None,
) -> DocumentPage:
    reading = reading_of(tx, project, name, search, [state for state in search.state if state])
    query, unchecked = searchable(search.q), 0
    position = (search.around or 0) - 1
    blinding = Blinding.of(tx, project, name, role)
    if found:
        hidden = blinding.hidden_segments(tx, project.id)
        if blinding.mt:
            hidden |= found.positions.keys() - found.finished
        hits = _hits(found, query, search.field or None, hidden)
        if search.warning:
            flagged, last = _flagged(tx, project.id, search.warning, blinding)
            unchecked = sum(found.positions[id_] > last for id_ in found.finished)
            hits = [id_ for id_ in hits if id_ in flagged and id_ not in hidden]
        if reading.is_filtered:
            hits = list(filter(reading.among(tx, hits).__contains__, hits))
        total = len(hits)
        offset = _offset(
            search, total, bisect_left(hits, position, key=found.positions.__getitem__)
        )
        ids: Sequence[int] = hits[offset : offset + search.limit]
    else:
        total = reading.count(tx) if reading.is_filtered else job.size(tx, project.id)
        before = reading.count(tx, position) if reading.is_filtered and position > 0 else position
        offset = _offset(search, total, before)
        ids = reading.ids(tx, offset, search.limit)
    entries = [blinding.applied(entry) for entry in reading.entries(tx, ids)]
    shown = [entry.id for entry in entries if entry.target is not None]
    checked = project_warnings(tx, project.id, shown, hidden=blinding.sources)
    warnings = {text.segment: each for text, each in checked}
    review = is_reviewing(role, search.review)
    is_closed = project.archived or project.simulated
    listed = [
        ListedSegment(
            segment=entry.id,
            number=entry.position + 1,
            id=entry.key,
            document=entry.document,
            source=entry.source,
            mt=entry.mt,
            post_edit=entry.latest,
            delivered=entry.target,
            state=entry.state,
            person=entry.person,
            warnings=warnings.get(entry.id, []),
            opens=None if is_closed else _opening(entry, reading.reader_id, role, review=review),
            matches=_matches(entry, query, search.field),
        )
        for entry in entries
    ]
    return DocumentPage(listed, total, offset, unchecked)


def _flagged(
    tx: Transaction, project_id: int, check: str, blinding: Blinding
) -> tuple[set[int], int]:
    """Return the segments with a warning from a check or "any", and the last position checked."""
    checker, flagged, last = Checker.of(tx, project_id), set[int](), -1
    enough = checker.runs + MOST_CHECKED
    for text, warnings in project_warnings(tx, project_id, hidden=blinding.sources):
        last = text.position
        if any(check in ("any", each.check) for each in warnings):
            flagged.add(text.segment)
        if checker.runs >= enough:
            break
    return flagged, last


def _hits(
    found: index.SearchIndex, query: str, field: index.Field | None, hidden: set[int]
) -> list[int]:
    """Return the segments that hold the query. Of the `hidden` ones, only the source counts."""
    hits = found.search(query, field)
    if not (query and hidden) or field == "source":
        return hits
    in_source = set() if field else set(found.search(query, "source"))
    return [id_ for id_ in hits if id_ in in_source or id_ not in hidden]


def _offset(search: Search, total: int, before: int) -> int:
    """Return where the page starts, given how many are listed `before` the segment in mid-page."""
    if search.around is None:
        return search.offset
    return max(0, min(before - search.limit // 2, total - search.limit))


def _opening(
    entry: DocumentEntry, reader_id: int | None, role: Role, *, review: bool
) -> Opening | None:
    """Return what `choosing.claim` would give the reader."""
    if entry.is_own and not review:
        return "correction"
    is_holder = entry.holder_id is not None and entry.holder_id == reader_id
    if is_holder and (entry.held_as == "review" or not review):
        return "review" if entry.held_as == "review" else "edit"
    if entry.state in ("free", "skipped"):
        return "edit" if not review and (entry.is_open or role == "manager") else None
    is_reviewable = entry.target is not None and entry.held_as in (None, "edit")
    return "review" if is_reviewable and role != "translator" else None


def _matches(entry: DocumentEntry, query: str, field: str) -> dict[str, list[TextRange]]:
    texts = [
        ("source", "source", entry.source),
        ("mt", "mt", entry.mt),
        ("post_edit", "post_edit", entry.latest),
        ("delivered", "post_edit", entry.target),
    ]
    found = {name: spans(text or "", query) for name, part, text in texts if field in ("", part)}
    return {name: each for name, each in found.items() if each}
