"""Claims that people ask for: a segment of their choice, one that they skipped, or a review."""

from functools import partial

from gpal.errors import ConflictError
from gpal.service.editing import claims, versions
from gpal.service.editing.assignments import Assignment
from gpal.service.editing.claims import Handout, NothingFree
from gpal.service.projects.tasks import check_post_editing
from gpal.store import job, segments
from gpal.store.database import Database, Transaction
from gpal.store.editing import claims as stored_claims
from gpal.store.editing import versions as stored
from gpal.store.schema import Claim, Person, Project, Role, Segment


def is_reviewing(role: Role, asked: bool) -> bool:
    """Return whether a person reviews: a reviewer always does, and a manager who has `asked`."""
    return role == "reviewer" or (asked and role == "manager")


def claim(
    db: Database,
    project: Project,
    name: str,
    role: Role = "translator",
    request_id: str | None = None,
    *,
    segment: int | None = None,
    review: bool = False,
    skipped: bool = False,
) -> Assignment | NothingFree:
    """Claim the given segment, the person's oldest skip, or else their next.

    A manager who chooses another's finished work reviews it.
    """
    if review := is_reviewing(role, review):
        check_post_editing(project, "A review")
    choose: claims.Chooser
    if segment is not None:
        choose = partial(_chosen, segment_id=segment, review=review, role=role)
    elif skipped:
        choose = partial(_skipped, review=review)
    elif review:
        choose = _next_review
    else:
        return claims.claim_next(db, project, name, request_id)
    claims.check_not_simulated(project)
    return claims.hand_out(db, project, name, request_id, choose)


def _chosen(
    tx: Transaction, project: Project, person: Person, *, segment_id: int, review: bool, role: Role
) -> Handout | Claim:
    segment = versions.segment_in(tx, project, segment_id)
    if not review and stored.own(tx, segment.id, person.id):
        return Handout(segment, "chosen", "correction")
    held = stored_claims.open_on(tx, segment.id)
    if held and held.person_id == person.id and (held.kind == "review" or not review):
        return held
    if segment.state != "done" and review:
        raise ConflictError("This sentence is not finished, so there is nothing to review yet.")
    if segment.state == "done" and project.targets:
        raise ConflictError("Somebody else has rated this text.", reason="finished")
    if segment.state == "done":
        _check_reviewable(tx, segment, role)
    elif role != "manager" and not segments.is_open_to_choose(tx, segment, person.id):
        name = segments.assigned_files(tx, project.id)[segment.file_id]
        raise ConflictError(f"This sentence's file is assigned to {name}.", reason="taken")
    # The holder of a lapsed race has nothing left to hold.
    if held and held.kind == "edit" and segment.state == "done":
        held.end("released")
        tx.flush()
    elif held:
        raise ConflictError(f"{held.person.name} has this sentence open.", reason="taken")
    return Handout(segment, "chosen", "review" if segment.state == "done" else "edit")


def _check_reviewable(tx: Transaction, segment: Segment, role: Role) -> None:
    label = stored.delivered(tx, segment.id)
    if label is None:
        raise ConflictError("This sentence was imported as finished, with no text to work on.")
    if role == "translator":
        who = label.person_name or "Somebody else"
        message = f"{who} finished this sentence. Only they or a reviewer can change it."
        raise ConflictError(message, reason="finished")


def _skipped(
    tx: Transaction, project: Project, person: Person, *, review: bool
) -> Handout | NothingFree:
    for segment in stored_claims.skipped_by(tx, person.id, review=review, limit=1):
        return Handout(segment, "chosen", "review" if review else "edit")
    return "finished"


def _next_review(tx: Transaction, project: Project, person: Person) -> Handout | NothingFree:
    if segment := stored.next_to_review(tx, project.id, person.id):
        return Handout(segment, "order", "review")
    if stored_claims.skipped_by(tx, person.id, review=True, limit=1):
        return "skipped"
    counts = job.counts(tx, project.id)
    if counts.unfinished or counts.returned or counts.translated:
        return "waiting"
    return "finished" if counts.reviewed else "empty"
