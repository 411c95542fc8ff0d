"""How far a project's job is on its way to delivery."""

import math
import time
from collections import Counter
from dataclasses import dataclass

from gpal.store import projects
from gpal.store.database import Transaction
from gpal.store.editing import claims, versions
from gpal.store.job import JobCounts
from gpal.store.references import questions


@dataclass(frozen=True)
class ReviewerStatus:
    name: str
    segments: int
    seconds: float
    #: Open claims to review.
    holding: int


@dataclass(frozen=True)
class DeliveryProgress:
    """The job's counts as commands and routes give them, with the state of its review."""

    segments: int
    #: Those with a text to deliver. Each of them is in one of the next three counts.
    post_edited: int
    sent_back: int
    awaiting_review: int
    reviewed: int
    #: Those that were imported with a time and no post-edit.
    only_timed: int
    open_questions: int
    review_seconds: float
    reviewers: list[ReviewerStatus]


def delivery_progress(tx: Transaction, project_id: int, counts: JobCounts) -> DeliveryProgress:
    reviewers = _reviewers(tx, project_id)
    return DeliveryProgress(
        segments=counts.segments,
        post_edited=counts.with_text,
        sent_back=counts.returned,
        awaiting_review=counts.translated,
        reviewed=counts.reviewed,
        only_timed=counts.timed,
        open_questions=questions.count(tx, project_id, only_open=True),
        review_seconds=math.fsum(reviewer.seconds for reviewer in reviewers),
        reviewers=reviewers,
    )


def _reviewers(tx: Transaction, project_id: int) -> list[ReviewerStatus]:
    """Return those who have a reviewer's link, have reviewed, or are doing so."""
    totals = versions.review_totals(tx, project_id)
    holding = Counter(claims.holders(tx, project_id, time.time(), review=True))
    known = {*totals, *holding, *projects.invited(tx, project_id, "reviewer")}
    return [
        ReviewerStatus(person.name, *totals.get(person.id, (0, 0.0)), holding[person.id])
        for person in projects.people(tx, project_id)
        if person.id in known
    ]
