"""A segment's versions: which one is delivered, and which one a person goes on from.

Every claim, edit and review has a `version`, which orders a project's work. A claim records the
text and the version that it showed, and `check_seen` refuses a visit that missed something newer.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gpal.errors import ConflictError, NotFoundError
from gpal.service.comparisons.blinding import Blinding
from gpal.service.editing.visits import Visit
from gpal.service.projects.tasks import check_post_editing
from gpal.store import labels
from gpal.store.database import Database, Transaction
from gpal.store.editing import versions as stored
from gpal.store.schema import Claim, Label, Outcome, Project, ReviewState, Role, Segment, is_id


@dataclass(frozen=True)
class TextVersion:
    """One edit's or review's text."""

    text: str
    by: str | None
    kind: Literal["edited", "imported"] | Outcome
    comment: str
    #: None for a colleague's, unless the reader is a manager.
    at: float | None


class ReviewStatus(NamedTuple):
    """Where one label's review stands. The delivered label's is in its segment's columns."""

    review: ReviewState | None = None
    reviewed_text: str | None = None
    changed: bool = False


def status(tx: Transaction, label: Label) -> ReviewStatus:
    if label.shelved:
        return ReviewStatus(**label.shelved)
    segment = label.segment
    found = ReviewStatus(segment.review, segment.reviewed_text, segment.changed)
    return found if any(found) and stored.delivered(tx, segment.id) is label else ReviewStatus()


def set_status(label: Label, new: ReviewStatus) -> None:
    """Set the status of a label that is delivered, or was."""
    if label.shelved:
        label.shelved = new._asdict()
    else:
        label.segment.review, label.segment.reviewed_text, label.segment.changed = new


def delivered(found: Sequence[Label]) -> Label | None:
    """Return the label to deliver: the manager's choice, or else the first with a text."""
    with_text = [label for label in found if label.post_edit is not None]
    return next((label for label in with_text if label.chosen), next(iter(with_text), None))


def target(segment: Segment, label: Label | None) -> str | None:
    """Return the delivered text, given the delivered label: the reviewer's if there is one."""
    if segment.reviewed_text is not None:
        return segment.reviewed_text
    return label.post_edit if label else None


def latest(tx: Transaction, label: Label) -> str | None:
    """Return the newest text of a label: its reviewer's, unless its person has changed it since."""
    _, reviewed_text, changed = status(tx, label)
    return label.post_edit if changed or reviewed_text is None else reviewed_text


def check_seen(tx: Transaction, label: Label, claim: Claim, visit: Visit) -> None:
    """Refuse a visit that would overwrite a text, or settle a send-back, that its person missed."""
    if label.ratings:
        _check_ratings_seen(label, claim, visit)
        return
    previous = visit.previous if "previous" in visit.model_fields_set else claim.post_edit
    version = claim.version if visit.version is None else visit.version
    current = latest(tx, label)
    missed = [
        review
        for review in stored.reviews_of_label(tx, label)
        if review.outcome == "returned" and review.version > version and review.claim_id != claim.id
    ]
    if missed:
        message = " ".join(
            f"{each.person.name} has sent this sentence back in the meantime: “{each.comment}”"
            for each in missed
        )
        raise ConflictError(message, reason="newer", post_edit=current, version=missed[-1].version)
    if current not in (None, previous, visit.post_edit):
        message = "A newer version of this sentence was saved while you had it open."
        raise ConflictError(message, reason="newer", post_edit=current)


def _check_ratings_seen(label: Label, claim: Claim, visit: Visit) -> None:
    if "previous" in visit.model_fields_set:
        is_seen = visit.previous == label.ratings
    else:
        version = claim.version if visit.version is None else visit.version
        is_seen = label.version <= version or label.edits[-1].claim_id == claim.id
    if not is_seen and visit.ratings != label.ratings:
        message = "A newer rating of this text was saved while you had it open."
        raise ConflictError(message, reason="newer", ratings=label.ratings, version=label.version)


def settle_send_backs(tx: Transaction, label: Label) -> None:
    """Take a label's send-backs off its translator's feedback: they are answered or overruled."""
    for review in stored.reviews_of_label(tx, label):
        if review.outcome == "returned":
            review.seen = True


def segment_in(
    tx: Transaction, project: Project, segment_id: int, *, or_past: bool = False
) -> Segment:
    """Return a segment of the job or, if asked, of past work."""
    segment = tx.get(Segment, segment_id) if is_id(segment_id) else None
    if (
        segment is None
        or segment.project_id != project.id
        or not (segment.in_job or (or_past and segment.history))
    ):
        raise NotFoundError(f"“{project.name}” has no segment {segment_id}.")
    return segment


def history(
    db: Database, project: Project, segment_id: int, name: str = "", role: Role = "manager"
) -> list[TextVersion]:
    """Return every version of a segment's text that the reader may see, oldest first."""
    check_post_editing(project, "A history of translations")
    with db.read() as tx:
        segment = segment_in(tx, project, segment_id, or_past=role == "manager")
        blinding = Blinding.of(tx, project, name, role, segment)
        edits = [
            (
                edit.version,
                TextVersion(
                    edit.post_edit,
                    label.person_name,
                    "imported" if edit.claim_id is None and edit.started_from == "mt" else "edited",
                    "",
                    blinding.shown_time(edit.created_at, label.person_id),
                ),
            )
            for label in labels.of_segment(tx, project.id, segment_id)
            for edit in label.edits
            if edit.post_edit is not None
            and not blinding.hides_text(segment.source_hash, label.person_id)
        ]
        reviews = [
            (
                each.version,
                TextVersion(
                    each.text,
                    each.person.name,
                    each.outcome,
                    blinding.shown_comment(each),
                    blinding.shown_time(each.created_at, each.person_id),
                ),
            )
            for each in stored.reviews_of(tx, segment_id)
            if not blinding.hides_review(segment.source_hash, each)
        ]
    return [version for _, version in sorted(edits + reviews, key=lambda pair: pair[0])]
