"""Storing a reviewer's visit: approving a post-edit, correcting it, or sending it back."""

from collections.abc import Collection

from gpal.errors import ConflictError, InputError
from gpal.service import projects
from gpal.service.editing import versions
from gpal.service.editing.versions import ReviewStatus
from gpal.service.editing.visits import Visit
from gpal.service.projects import timing
from gpal.store import projects as stored_projects
from gpal.store.database import Database, Transaction
from gpal.store.editing import versions as stored
from gpal.store.schema import Claim, Label, Outcome, Project, Review, is_id


def review(tx: Transaction, project: Project, claim: Claim, visit: Visit) -> None:
    """Review the delivered post-edit. The text of a segment that is sent back is only advice."""
    label = stored.delivered(tx, claim.segment_id)
    if label is None:
        raise ConflictError("This sentence has no post-edit to review.")
    versions.check_seen(tx, label, claim, visit)
    before, status = versions.latest(tx, label), versions.status(tx, label)
    if visit.send_back:
        if not visit.comment.strip():
            raise InputError("Say in a comment what the translator should change.")
        if label.person_id is None:
            raise InputError("This post-edit was imported with no translator to send it back to.")
        add_review(tx, project, label, claim.person_id, visit, "returned", claim.id)
        versions.set_status(label, status._replace(review="returned"))
    else:
        if status.review == "returned":
            versions.settle_send_backs(tx, label)
        outcome: Outcome = "approved" if visit.post_edit == before else "corrected"
        add_review(tx, project, label, claim.person_id, visit, outcome, claim.id)
        versions.set_status(label, ReviewStatus("approved", visit.post_edit))
    claim.post_edit = before if visit.send_back else visit.post_edit


def add_review(
    tx: Transaction,
    project: Project,
    label: Label,
    person_id: int,
    visit: Visit,
    outcome: Outcome,
    claim_id: str | None = None,
) -> None:
    """Record a visit to a label's newest text, for its translator to read."""
    comment = visit.comment.strip()
    review = Review(
        project_id=project.id,
        segment_id=label.segment_id,
        person_id=person_id,
        translator_id=label.person_id,
        claim_id=claim_id,
        request_id=visit.id,
        version=project.revision,
        outcome=outcome,
        before=versions.latest(tx, label),
        text=visit.post_edit,
        comment=comment,
        seen=outcome == "approved" and not comment,
        **visit.times(),
    )
    review.seconds = timing.review_seconds(review, label.segment, project)
    tx.add(review)


def mark_read(
    db: Database, project: Project, name: str, segments: Collection[int], version: int | None = None
) -> None:
    """Note that a translator has read these segments' corrections and comments.

    That is up to `version` or, by default, as far as their desk has listed them.
    """
    with db.write(project.id) as tx:
        now = projects.lock(tx, project.id).revision
        if person := stored_projects.person(tx, project.id, name):
            ids = list(filter(is_id, segments))
            read = person.feedback_shown if version is None else min(version, now)
            stored.mark_read(tx, person.id, ids, read)
