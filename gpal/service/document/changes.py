"""Storing previewed changes to many segments at once, and undoing them."""

from dataclasses import dataclass
from typing import NamedTuple

from pydantic import BaseModel, Field

from gpal.errors import ConflictError, InputError, NotFoundError
from gpal.service import projects
from gpal.service.document.listing import Count
from gpal.service.editing import claims, edits, reviewing, versions
from gpal.service.editing.versions import ReviewStatus
from gpal.service.editing.visits import PostEdit, RequestId, Visit
from gpal.service.projects.tasks import check_post_editing
from gpal.store.database import Database, Transaction
from gpal.store.editing import document
from gpal.store.editing import versions as stored
from gpal.store.schema import Label, Project, Replacement, Role

#: The most changes in one preview or write, which keeps the transaction short.
MOST_CHANGES = 200


class Change(BaseModel, frozen=True):
    """A segment's text as it was previewed, and as it is to be."""

    segment: Count
    previous: PostEdit
    post_edit: PostEdit


class ChangeRequest(BaseModel, frozen=True, coerce_numbers_to_str=True):
    id: RequestId
    changes: list[Change] = Field(min_length=1, max_length=MOST_CHANGES)


@dataclass(frozen=True)
class Replaced:
    changed: int
    #: Of those, the ones whose reviewer's text is delivered until a reviewer approves the change.
    undelivered: int


class Restored(BaseModel, frozen=True):
    segment: int
    number: int
    source: str
    post_edit: str


class Undone(BaseModel, frozen=True):
    restored: list[Restored] = []
    #: The numbers of the sentences that were left alone, as they were edited or reviewed since.
    changed_since: list[int] = []


class _State(NamedTuple):
    """A segment's delivered label, with that label's post-edit, newest text and review."""

    label: int
    post_edit: str | None
    text: str
    status: ReviewStatus


def apply(
    db: Database, project: Project, name: str, role: Role, request: ChangeRequest
) -> Replaced:
    """Store all the changes or none, once. They take no time, and each then awaits review."""
    check_post_editing(project, "A replacement")
    ids = {change.segment for change in request.changes}
    if len(ids) < len(request.changes):
        raise InputError("changes: A segment is listed twice.")
    claims.check_not_simulated(project)
    with db.write(project.id) as tx:
        project = projects.lock(tx, project.id)
        person_id = projects.member(tx, project, name).id
        if not (made := stored.replacement(tx, person_id, request.id)):
            made = Replacement(person_id=person_id, request_id=request.id, changes=[])
            labels = document.delivered_labels(tx, ids)
            with tx.no_autoflush:  # no change reads another's rows, so they are written together
                for change in request.changes:
                    segment = versions.segment_in(tx, project, change.segment)
                    label = _changeable(tx, labels.get(segment.id), change, person_id, role)
                    before = _state(tx, label)
                    _write(tx, project, label, made, change.post_edit)
                    states = {"before": before, "after": _state(tx, label)}
                    made.changes.append({"segment": segment.id, **states})
            tx.add(made)
        if made.undone:
            raise ConflictError("This replacement was undone. Make it again under a new id.")
        after = [_stored_state(*change["after"]) for change in made.changes]
    return Replaced(len(after), sum(s.status.reviewed_text not in (None, s.text) for s in after))


def undo(db: Database, project: Project, name: str, role: Role, request_id: str) -> Undone:
    """Restore the text and review of each segment that is as the person's replacement left it."""
    check_post_editing(project, "A replacement")
    with db.write(project.id) as tx:
        project = projects.lock(tx, project.id)
        made = stored.replacement(tx, projects.member(tx, project, name).id, request_id)
        if made is None:
            raise NotFoundError(f"You have made no replacement with the id “{request_id}”.")
        if made.undone:
            return Undone(**made.undone)
        result, changed = Undone(), {change["after"][0] for change in made.changes}
        labels = document.delivered_labels(tx, [change["segment"] for change in made.changes])
        if role == "translator" and any(
            label.person_id != made.person_id and label.id in changed for label in labels.values()
        ):
            message = "It changed other people's work, so only a reviewer can undo it."
            raise ConflictError(message, reason="finished")
        with tx.no_autoflush:
            for change in made.changes:
                label = labels.get(change["segment"])
                if label is None or (segment := label.segment).left_file:
                    continue
                number, before = segment.position + 1, _stored_state(*change["before"])
                if _state(tx, label) != _stored_state(*change["after"]):
                    result.changed_since.append(number)
                    continue
                _write(tx, project, label, made, before.text)
                label.post_edit = before.post_edit
                versions.set_status(label, before.status)
                texts = {"source": segment.source, "post_edit": before.text}
                result.restored.append(Restored(segment=segment.id, number=number, **texts))
        stored.mark_undone(tx, made, [each.segment for each in result.restored])
        made.undone = result.model_dump()
    return result


def _write(tx: Transaction, project: Project, label: Label, made: Replacement, text: str) -> None:
    """Give a label a new text: as an edit of one's own work, or else in the reviewer's place."""
    visit = Visit(id=made.request_id, post_edit=text, seconds=0.0)
    if label.person_id == made.person_id:
        edits.add_edit(tx, project, label, visit, "replacement")
    else:
        reviewing.add_review(tx, project, label, made.person_id, visit, "replaced")
        versions.set_status(label, ReviewStatus(reviewed_text=text))


def _state(tx: Transaction, label: Label) -> _State:
    text = versions.latest(tx, label) or ""
    return _State(label.id, label.post_edit, text, versions.status(tx, label))


def _stored_state(label: int, post_edit: str | None, text: str, status: ReviewStatus) -> _State:
    """Return a state from its JSON, in which tuples are lists."""
    return _State(label, post_edit, text, ReviewStatus(*status))


def _changeable(
    tx: Transaction, label: Label | None, change: Change, person_id: int, role: Role
) -> Label:
    """Return the delivered label, if the person may change it and it is as they saw it."""
    if label is None:
        raise ConflictError(f"Segment {change.segment} is not finished, so nothing was replaced.")
    segment = label.segment
    place = f"Sentence {segment.position + 1}"
    if role == "translator" and label.person_id != person_id:
        message = f"{place} is somebody else's work, so nothing was replaced."
        raise ConflictError(message, reason="finished", segment=segment.id)
    latest = versions.latest(tx, label)
    if latest != change.previous or segment.review == "returned":
        what = "was sent back" if latest == change.previous else "has changed since the preview"
        message = f"{place} {what}, so nothing was replaced."
        raise ConflictError(message, reason="newer", segment=segment.id)
    return label
