"""A claim as its holder sees it, with nothing of the model, the engine or why it was picked."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

from gpal.errors import ConflictError
from gpal.learning.picking.names import DOCUMENT_ORDER
from gpal.service.comparisons.blinding import Blinding, is_blind
from gpal.service.editing import versions
from gpal.service.editing.visits import VisitDraft
from gpal.store.database import Transaction
from gpal.store.editing import claims, prepared
from gpal.store.editing import versions as stored
from gpal.store.schema import Claim, Label, Outcome, Project, Review
from gpal.targets import Ratings

#: Neighbouring sentences shown on each side.
CONTEXT = 2


@dataclass(frozen=True)
class Feedback:
    """A review as others see it: the text `before` it, and the `text` that the reviewer left."""

    segment: int
    source: str
    outcome: Outcome
    by: str
    comment: str
    before: str
    text: str
    version: int

    @classmethod
    def of(cls, review: Review) -> Self:
        texts = review.comment, review.before, review.text, review.version
        segment = review.segment
        return cls(segment.id, segment.source, review.outcome, review.person.name, *texts)


@dataclass(frozen=True)
class Neighbour:
    """A segment near the open one, and its newest text if it is finished and may be seen."""

    segment: int
    post_edit: str | None


@dataclass(frozen=True)
class Assignment:
    """A claim, with all that is needed to work on its segment."""

    claim: str
    segment: int
    source: str
    #: Empty if the segment is to be, or was, translated from scratch.
    mt: str
    document: str | None
    before: list[str]
    after: list[str]
    #: In reading order and in a review, one for each source of `before` and of `after`.
    translations_before: list[Neighbour]
    translations_after: list[Neighbour]
    #: What each placeholder for an inline code stands for.
    tags: dict[str, str]
    #: Its place in the project, from 1.
    number: int
    note: str | None
    max_length: int | None
    #: The delivered text of a finished segment with the same source.
    suggestion: str | None
    kind: Literal["edit", "correction", "review"] = "edit"
    #: Where the project's work stood when this was read. An edit names it as what its person saw.
    version: int = 0
    #: The text to correct or review, who wrote it, and its last review.
    post_edit: str | None = None
    translator: str | None = None
    review: Feedback | None = None
    #: The reviews before that one which its translator has not read or answered.
    unread: list[Feedback] = field(default_factory=list)
    #: What the holder had written when they skipped it.
    draft: VisitDraft | None = None
    #: In a rating project: the one or two texts to rate, and the holder's own earlier ratings.
    texts: list[str] = field(default_factory=list)
    ratings: Ratings | None = None


def assignment(tx: Transaction, project: Project, claim: Claim) -> Assignment:
    """Return a claim to post-edit or rate a segment, with any values that its holder has given."""
    plain = _first_visit(tx, project, claim)
    own = stored.own(tx, plain.segment, claim.person_id) if project.targets else None
    if own and own.verdict != "excluded":
        plain = replace(plain, ratings=own.ratings)
    return _with_draft(tx, claim, plain)


def show_finished(tx: Transaction, project: Project, claim: Claim) -> Assignment:
    """Return a claim to review or correct a finished text, and record on it what it shows."""
    segment, person = claim.segment.id, claim.person_id
    is_review = claim.kind == "review"
    label = stored.delivered(tx, segment) if is_review else stored.own(tx, segment, person)
    if label is None:
        raise ConflictError("This sentence has no post-edit to work on.")
    shown = reopened(tx, project, claim, label)
    claim.post_edit, claim.version = shown.post_edit, shown.version
    if is_review:
        return _with_draft(tx, claim, shown)
    stored.mark_read(tx, person, [segment], shown.version)
    return shown


def reopened(tx: Transaction, project: Project, claim: Claim, label: Label) -> Assignment:
    """Return a claim with a label's newest text and its reviews, to review or correct."""
    reviews = stored.reviews_of_label(tx, label)
    return replace(
        _first_visit(tx, project, claim),
        kind="review" if claim.kind == "review" else "correction",
        version=project.revision,
        ratings=label.ratings,
        unread=[Feedback.of(review) for review in reviews[:-1] if not review.seen],
        mt=label.mt_text,
        post_edit=versions.latest(tx, label),
        translator=label.person_name,
        review=Feedback.of(reviews[-1]) if reviews else None,
    )


def suggestion(tx: Transaction, claim: Claim, repeat: str | None) -> str | None:
    """Return a finished repeat's text, unless the holder is to be timed on its source."""
    if not repeat or claim.kind == "overlap" or is_blind(tx, claim):
        return None
    return spaced_like(claim.mt_text or claim.segment.source, repeat)


def spaced_like(model: str, text: str) -> str:
    """Return the text with the spaces that stand round the model."""
    if not model.strip():
        return text
    return model.replace(model.strip(), text.strip(), 1)


def _with_draft(tx: Transaction, claim: Claim, plain: Assignment) -> Assignment:
    """Add the draft of the holder's last skip. Only a chosen segment can have been skipped."""
    if claim.picked_by != "chosen":
        return plain
    draft = claims.last_draft(tx, plain.segment, claim.person_id, plain.post_edit)
    return replace(plain, draft=VisitDraft(**draft)) if draft else plain


def _neighbours(tx: Transaction, claim: Claim, ids: list[int]) -> list[Neighbour]:
    """Return these segments with the texts that the document view shows the claim's holder."""
    texts = {
        near.id: text
        for near, text, by in prepared.finished_among(tx, ids)
        if by == claim.person_id
        or not Blinding.of_holder(tx, claim, near).hides_text(near.source_hash, by)
    }
    return [Neighbour(id_, texts.get(id_)) for id_ in ids]


def _first_visit(tx: Transaction, project: Project, claim: Claim) -> Assignment:
    segment = claim.segment
    # A text is rated by itself, and the rows round it may be other systems' versions of it.
    before, after, repeat = (
        ({}, {}, None) if project.targets else prepared.surroundings(tx, segment, CONTEXT)
    )
    # In any other order, sentences that come late would be timed with more help than early ones.
    is_in_order = (
        project.strategy == DOCUMENT_ORDER or claim.picked_by == "order" or claim.kind == "review"
    )
    near = _neighbours(tx, claim, [*before, *after]) if is_in_order else []
    return Assignment(
        claim=claim.id,
        segment=segment.id,
        source=segment.source,
        mt=claim.mt_text,
        document=segment.document,
        before=list(before.values()),
        after=list(after.values()),
        translations_before=near[: len(before)],
        translations_after=near[len(before) :],
        tags=segment.tags or {},
        number=segment.position + 1,
        note=segment.note,
        max_length=segment.max_length,
        suggestion=suggestion(tx, claim, repeat),
        version=claim.version,
        texts=[segment.source, claim.mt_text][: len(project.text_columns)],
    )
