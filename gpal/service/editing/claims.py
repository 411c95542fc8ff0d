"""Handing segments out. A claim is a lease on one segment for one person."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple

from gpal.errors import ConflictError, NotFoundError
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.learning.picking.names import DOCUMENT_ORDER, RANDOM
from gpal.service import projects
from gpal.service.comparisons import allocation
from gpal.service.editing import assignments, versions
from gpal.service.editing.assignments import Assignment
from gpal.service.editing.document_order import next_in_run
from gpal.service.editing.visits import VisitDraft
from gpal.service.projects.conditions import mt_under
from gpal.service.projects.seeding import draw
from gpal.store import job, segments
from gpal.store.backends.flushing import flush_at_once
from gpal.store.database import Database, Transaction
from gpal.store.editing import claims as stored
from gpal.store.editing import prepared
from gpal.store.editing import versions as stored_versions
from gpal.store.schema import Claim, ClaimKind, Person, Pick, PickedBy, Project, Segment
from gpal.targets import Ratings

LEASE_SECONDS = stored.LEASE_SECONDS
MAX_OPEN_CLAIMS = 8
#: Training segments that are drawn at random before the model starts to choose.
RANDOM_START = FIRST_FIT
#: One claim in this many comes from the evaluation sample.
EVALUATION_EVERY = 4

#: A review is `waiting` for other people to finish segments.
NothingFree = Literal["finished", "reserved", "skipped", "waiting", "empty"]


class Handout(NamedTuple):
    """A segment to hand out."""

    segment: Segment
    picked_by: PickedBy
    kind: ClaimKind = "edit"
    pick: Pick | None = None


#: Returns what a person asked for, or a claim that they hold on it.
Chooser = Callable[[Transaction, Project, Person], Handout | Claim | NothingFree]


@dataclass(frozen=True)
class Renewal:
    """What has become of a claim's segment since it was handed out."""

    suggestion: str | None = None
    #: The holder's latest text, if they have finished it, perhaps on another device.
    post_edit: str | None = None
    ratings: Ratings | None = None


def claim_next(
    db: Database, project: Project, name: str, request_id: str | None = None
) -> Assignment | NothingFree:
    """Claim a person's next segment, or say why there is none."""
    check_not_simulated(project)
    return hand_out(db, project, name, request_id)


def check_not_simulated(project: Project) -> None:
    if project.simulated:
        raise ConflictError(f"“{project.name}” is a simulation: nobody can work in it.")


def hand_out(
    db: Database,
    project: Project,
    name: str,
    request_id: str | None = None,
    choose: Chooser | None = None,
) -> Assignment | NothingFree:
    """Claim what `choose` returns, or else as the project's strategy picks."""
    with db.write(project.id) as tx:
        project = projects.lock(tx, project.id)
        claim = _reserve(tx, project, name, request_id, choose)
        if isinstance(claim, str):
            return claim
        if claim.kind in ("review", "correction"):
            return assignments.show_finished(tx, project, claim)
        flush_at_once(tx)
    with db.glance() as tx:  # nobody need wait for this
        return assignments.assignment(tx, project, claim)


def _reserve(
    tx: Transaction, project: Project, name: str, request_id: str | None, choose: Chooser | None
) -> Claim | NothingFree:
    now = time.time()
    while not (state := prepared.before_claim(tx, project.id, name, request_id, now, RANDOM_START)):
        name = projects.member(tx, project, name).name
    person, known, started, has_files = state
    for claim in known:
        if claim.state == "open" and not stored.is_unexpired(claim.expires_at, now):
            claim.end("expired")
    own = [claim for claim in known if claim.person_id == person.id]
    for again in (claim for claim in own if request_id and claim.request_id == request_id):
        if _extend(tx, again) or again.state != "expired":
            return again
        again.request_id = None  # it ran out and went to someone else: the id gets a new one
    held = [claim for claim in own if claim.state == "open"]
    choice: Handout | Claim | NothingFree
    if choose:
        choice = choose(tx, project, person)
    elif len(held) >= MAX_OPEN_CLAIMS:
        choice = next((claim for claim in held if claim.kind != "review"), held[0])
    elif has_files and (segment := segments.next_assigned(tx, person)):
        choice = Handout(segment, "order")
    else:
        choice = _pick(tx, project, person, started) or _why_nothing(tx, project, person)
    if isinstance(choice, Claim):
        _extend(tx, choice)
    if not isinstance(choice, Handout):
        return choice
    if len(held) >= MAX_OPEN_CLAIMS and choice.kind != "correction":
        held[0].end("expired")
    return _open(tx, project, person, choice, request_id)


def _open(
    tx: Transaction, project: Project, person: Person, choice: Handout, request_id: str | None
) -> Claim:
    segment, picked_by, kind, pick = choice
    condition = None
    # A skipped draft, which only a choice brings back, keeps its condition after the comparison.
    if kind in ("edit", "overlap") and (project.conditions or picked_by == "chosen"):
        condition = allocation.allocate(tx, project, person, segment)
    claim = Claim(
        id=secrets.token_hex(12),
        project_id=person.project_id,
        segment=segment,
        person_id=person.id,
        request_id=request_id,
        picked_by=picked_by,
        kind=kind,
        version=project.revision,
        condition=condition,
        mt=mt_under(segment, condition),
        state="done" if kind == "correction" else "open",
        pick_id=pick.id if pick else None,
        expires_at=time.time() + LEASE_SECONDS,
    )
    tx.add(claim)
    if kind == "edit":
        segment.state = "held"
    if kind != "review" and picked_by != "chosen":
        person.claims_made += 1
    if pick:
        pick.queued = False
    return claim


def holder(db: Database, claim_id: str) -> prepared.Holder:
    with db.glance() as tx:
        found = prepared.holder(tx, claim_id)
    if found is None:
        raise NotFoundError("There is no such claim.")
    return found


def renew(db: Database, claim_id: str, seconds: float = LEASE_SECONDS) -> Renewal:
    """Set the lease, or take it up again if it ran out and nobody else has the segment.

    A closing tab asks for a few `seconds`, which is enough for a reload to renew it in full.
    """
    with locked(db, claim_id) as (tx, _):
        claim = prepared.with_segment(tx, claim_id)
        kept = claim.state == "done" or _extend(tx, claim, seconds)
        if not kept and claim.state == "open":  # a late edit has finished the segment
            claim.end("released")
    with db.glance() as tx:
        own = stored_versions.own(tx, claim.segment_id, claim.person_id)
        if own and claim.kind != "review" and claim.segment.state == "done":
            return Renewal(post_edit=versions.latest(tx, own), ratings=own.ratings)
        if not kept:
            _explain_loss(tx, claim)
        repeat = stored_versions.suggestion(tx, claim.segment)
        return Renewal(suggestion=assignments.suggestion(tx, claim, repeat))


def _explain_loss(tx: Transaction, claim: Claim) -> None:
    """Raise what became of a lost claim's segment, unless its person holds it under another."""
    if not claim.segment.in_job:
        raise ConflictError("This sentence has been removed from the job.", reason="removed")
    rival = stored.open_on(tx, claim.segment_id)
    if claim.kind == "edit" and claim.segment.state == "done":
        message = "Somebody else has finished this sentence, and their version is delivered."
        raise ConflictError(message, reason="finished")
    if claim.kind == "review" and _is_reviewed_since(tx, claim):
        raise ConflictError("This sentence has been reviewed in the meantime.", reason="reviewed")
    if rival is None:
        raise ConflictError("This sentence is not reserved for you any more.", reason="ended")
    if rival.person_id != claim.person_id:
        raise ConflictError("Somebody else has this sentence open too.", reason="taken")


def release(db: Database, claim_id: str) -> None:
    with locked(db, claim_id) as (tx, _):
        claim = prepared.with_segment(tx, claim_id)
        if claim.state == "open":
            claim.end("released")


def skip(db: Database, claim_id: str, reason: str = "", draft: VisitDraft | None = None) -> None:
    """Pass the segment to other people. It comes back to this one only if they ask for it."""
    with locked(db, claim_id) as (tx, project):
        draft = draft and draft.checked(project, partial=True)
        claim = prepared.with_segment(tx, claim_id)
        if claim.state not in ("done", "skipped"):
            claim.end("skipped")
            claim.skip_reason, claim.draft = reason.strip(), draft.model_dump() if draft else None


def extend_all(db: Database) -> None:
    """Extend every open lease at a server's start: none could be renewed while it was down."""
    with db.write() as tx:
        stored.extend_open(tx, time.time() + LEASE_SECONDS)


@contextmanager
def locked(
    db: Database, claim_id: str, project_id: int | None = None
) -> Iterator[tuple[Transaction, Project]]:
    """Open a write transaction that holds the lock of the claim's project."""
    project_id = project_id or holder(db, claim_id).project_id
    with db.write(project_id) as tx:
        yield tx, projects.lock(tx, project_id)


def uses_queue(project: Project) -> bool:
    """Return whether the strategy needs the trainer. The two baselines work without it."""
    return project.strategy not in (RANDOM, DOCUMENT_ORDER)


def random_picks_left(tx: Transaction, project: Project) -> int:
    return RANDOM_START - prepared.training_started(tx, project.id, RANDOM_START)


def _extend(tx: Transaction, claim: Claim, seconds: float = LEASE_SECONDS) -> bool:
    """Set the lease. Return False if the segment is neither theirs nor free to be so."""
    segment = claim.segment
    if not segment.in_job:
        return False
    if (claim.state, segment.state) == ("expired", "free"):
        claim.state, segment.state = "open", "held"
    elif (claim.state, claim.kind) == ("expired", "review") and _is_still_to_review(tx, claim):
        claim.state = "open"
    if claim.state != "open" or (claim.kind == "edit" and segment.state != "held"):
        return False
    claim.expires_at = time.time() + seconds
    return True


def _is_still_to_review(tx: Transaction, claim: Claim) -> bool:
    return not stored.open_on(tx, claim.segment_id) and not _is_reviewed_since(tx, claim)


def _is_reviewed_since(tx: Transaction, claim: Claim) -> bool:
    reviews = stored_versions.reviews_of(tx, claim.segment_id)
    return any(review.version > claim.version for review in reviews)


def _pick(tx: Transaction, project: Project, person: Person, started: int) -> Handout | None:
    """Return the person's next segment, given how many training segments have been `started`."""
    in_order = project.strategy == DOCUMENT_ORDER
    if in_order and (segment := next_in_run(tx, project, person)):
        return Handout(segment, "order")
    # The overlap is a random share. In document order it waits, so that no run is broken.
    if project.overlap_share and (segment := segments.next_overlap(tx, project, person.id)):
        return Handout(segment, "evaluation" if segment.evaluation else "random", "overlap")
    if in_order:
        return None
    # The evaluation sentence has a random place in each block of a person's claims, so that
    # everybody gives their share and nobody can tell which one it is.
    block, place = divmod(person.claims_made, EVALUATION_EVERY)
    due = place == draw(project.seed, "turn", person.name, block) % EVALUATION_EVERY
    at_random = not uses_queue(project) or started < RANDOM_START
    for evaluation in (due, not due):
        pick = None if evaluation else prepared.next_pick(tx, person)
        if pick and not (at_random and pick.picked_by != "random"):
            return Handout(pick.segment, pick.picked_by, pick=pick)
        if segment := prepared.random_free(tx, person, evaluation=evaluation):
            if evaluation:
                return Handout(segment, "evaluation")
            return Handout(segment, "random" if at_random else "fallback")
    return None


def _why_nothing(tx: Transaction, project: Project, person: Person) -> NothingFree:
    """Waiting editors ask often, under the project's lock, so the job is not counted."""
    if segments.count_up_to(tx, project.id, ("held",), 1):
        return "reserved"
    if segments.count_up_to(
        tx, project.id, ("free",), 1, where=segments.not_assigned_away(person.id)
    ):
        return "skipped"
    if segments.count_up_to(tx, project.id, ("free",), 1):  # in other people's files
        return "reserved"
    return "finished" if job.size(tx, project.id) else "empty"
