"""Changing many finished segments at once: the preview of the changes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from gpal.errors import InputError
from gpal.service.comparisons.blinding import Blinding, is_blind
from gpal.service.document.changes import MOST_CHANGES
from gpal.service.document.index import SearchIndex
from gpal.service.document.listing import Count, DocumentPart, SearchText, reading_of
from gpal.service.editing import claims, edits, versions
from gpal.service.editing.assignments import spaced_like
from gpal.service.editing.visits import MAX_POST_EDIT
from gpal.service.projects.tasks import check_post_editing
from gpal.store.database import Database, Transaction
from gpal.store.editing import prepared
from gpal.store.editing import versions as stored_versions
from gpal.store.editing.document import DocumentEntry, DocumentReader
from gpal.store.schema import Project, Role
from gpal.tags import tag_problems
from gpal.text.searching import Phrase, searchable

#: About the most characters in one preview, which keeps the request to apply it within its limit.
_MOST_CHARACTERS = 150_000
_BATCH = 500


class ReplaceRequest(DocumentPart, frozen=True):
    find: SearchText = Field(min_length=1)
    replacement: SearchText = ""
    match_case: bool = False
    whole_word: bool = False
    #: Start after the segment of this number.
    after: Count = 0


@dataclass(frozen=True)
class Proposal:
    """A change in a preview. Its `kind` is review in another person's work. It approves nothing."""

    segment: int
    number: int
    source: str
    previous: str
    post_edit: str
    person: str | None
    kind: Literal["correction", "review"]
    #: If not, a reviewer's text is delivered until a reviewer approves this one.
    delivered: bool
    #: Why it must be done by hand, in the editor. It is then not to be applied.
    obstacle: str | None


@dataclass(frozen=True)
class ChangePreview:
    changes: list[Proposal]
    #: There are others after the last of these.
    more: bool


def preview(
    db: Database, project: Project, name: str, role: Role, wanted: ReplaceRequest
) -> ChangePreview:
    """Return what a replacement would change: for a translator, only in their own post-edits."""
    check_post_editing(project, "A replacement")
    if {"⟦", "⟧"} & set(wanted.find + wanted.replacement):
        raise InputError("Tags cannot be replaced. Leave ⟦ and ⟧ out of both texts.")
    phrase = Phrase(
        wanted.find,
        match_case=wanted.match_case,
        whole_word=wanted.whole_word,
        language=project.target_lang,
    )
    with SearchIndex.opened(db, project.id) as (tx, found):
        scope = (
            DocumentPart(document=wanted.document, person=name) if role == "translator" else wanted
        )
        reading = reading_of(tx, project, name, scope, ("translated", "returned", "reviewed"))
        hits = found.search(searchable(wanted.find), "post_edit")
        hidden = Blinding.of(tx, project, name, role).hidden_segments(tx, project.id)
        hits = [id_ for id_ in hits if found.positions[id_] >= wanted.after and id_ not in hidden]
        return _first(
            _proposal(entry, text, reading.reader_id)
            for entry in _entries(tx, reading, hits)
            if (before := entry.latest or "")
            != (text := phrase.replace(before, wanted.replacement))
            or phrase.is_interrupted(before)
        )


def preview_repeats(db: Database, claim_id: str, after: int = 0) -> ChangePreview:
    """Return the changes that give a finished claim's text to the repeats its holder may change."""
    project_id = claims.holder(db, claim_id).project_id
    with db.read() as tx:
        check_post_editing(tx.get_one(Project, project_id), "A replacement")
        claim = prepared.with_segment(tx, claim_id)
        label = stored_versions.delivered(tx, claim.segment_id)
        text = versions.latest(tx, label) if label else None
        if text is None or is_blind(tx, claim):
            return ChangePreview([], more=False)
        stale = edits.stale_repeats(tx, claim, text)
        ids = [label.segment_id for label in stale if label.segment.position >= after]
        return _first(
            _proposal(entry, spaced_like(entry.mt, text), claim.person_id)
            for entry in _entries(tx, DocumentReader(project_id), ids)
        )


def _entries(tx: Transaction, reading: DocumentReader, ids: list[int]) -> Iterator[DocumentEntry]:
    for start in range(0, len(ids), _BATCH):
        yield from reading.entries(tx, ids[start : start + _BATCH])


def _proposal(entry: DocumentEntry, text: str, person_id: int | None) -> Proposal:
    before = entry.latest or ""
    obstacle = _obstacle(entry, before, text)
    is_own = person_id is not None and entry.person_id == person_id
    return Proposal(
        segment=entry.id,
        number=entry.position + 1,
        source=entry.source,
        previous=before,
        post_edit=before if obstacle else text,
        person=entry.person,
        kind="correction" if is_own else "review",
        delivered=not (is_own and entry.has_reviewed_text) or text == entry.target,
        obstacle=obstacle,
    )


def _obstacle(entry: DocumentEntry, before: str, text: str) -> str | None:
    if entry.state == "returned":  # a new text would pass for the answer to the reviewer
        return "It was sent back with a comment."
    if text == before:
        return "A tag or a line break stands inside the phrase."
    if len(text) > MAX_POST_EDIT:
        return f"It would have more than {MAX_POST_EDIT:,} characters."
    old, new = (tag_problems(entry.source, entry.mt, each, entry.tags) for each in (before, text))
    return next((f"Tags: {problem}." for problem in new if problem not in old), None)


def _first(proposals: Iterable[Proposal]) -> ChangePreview:
    changes: list[Proposal] = []
    characters = 0
    for proposal in proposals:
        characters += len(proposal.previous) + len(proposal.post_edit)
        if changes and (len(changes) == MOST_CHANGES or characters > _MOST_CHARACTERS):
            return ChangePreview(changes, more=True)
        changes.append(proposal)
    return ChangePreview(changes, more=False)
