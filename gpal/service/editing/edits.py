"""Storing a visit, and telling its person what became of it."""

import time
from dataclasses import dataclass

from gpal.errors import InputError
from gpal.normal_forms import canonical
from gpal.service.comparisons.blinding import is_blind
from gpal.service.editing import claims, reviewing, versions
from gpal.service.editing.visits import Visit
from gpal.service.projects import timing
from gpal.service.projects.bands import MT, band_of_time
from gpal.service.projects.seeding import draw
from gpal.store.backends.flushing import flush_at_once
from gpal.store.database import Database, Transaction
from gpal.store.editing import prepared
from gpal.store.editing import versions as stored
from gpal.store.schema import Claim, Edit, Label, Project, Start, Timing, default_weight


@dataclass(frozen=True)
class Receipt:
    """A visit is on disk. If its text is not the one to be delivered, `notice` says why."""

    delivered: bool = True
    notice: str | None = None
    #: The person's finished repeats of the sentence that have another text.
    repeats: int = 0


def submit(
    db: Database,
    claim_id: str,
    visit: Visit,
    origin: Timing = "measured",
    *,
    project_id: int | None = None,
) -> Receipt:
    """Store a visit once. Work that was done is kept, whatever became of its claim."""
    with claims.locked(db, claim_id, project_id) as (tx, project):
        state = prepared.edit_state(tx, claim_id, visit.id)
        claim, visit = state.claim, visit.checked(project)
        if state.was_suggested and is_blind(tx, claim):
            state = state._replace(was_suggested=False)
        is_first = claim.segment.state != "done" and not state.was_suggested
        if claim.kind != "review" and visit.send_back:
            raise InputError("Only a claim to review a sentence can send it back.")
        if claim.kind == "review":
            if not stored.has_review(tx, claim.id, visit.id):
                reviewing.review(tx, project, claim, visit)
        elif not state.is_stored:
            if label := state.label:
                if "done" in (claim.state, claim.segment.state):
                    versions.check_seen(tx, label, claim, visit)
                else:  # they have rated afresh a text on which their rating was partial or excluded
                    label.verdict, label.picked_by = None, claim.picked_by
                    label.weight = _weight(state)
                add_edit(tx, project, label, visit, "post-edit", claim.id)
                if label.verdict != "excluded":
                    claim.segment.state = "done"
            else:
                label = _new_label(project, state, visit, origin)
                add_edit(tx, project, label, visit, label.started_from, claim.id)
            claim.post_edit = None if visit.ratings else visit.post_edit
        claim.state = "done"
        in_job = claim.segment.in_job
        flush_at_once(tx)
    if not in_job:
        notice = "This sentence was removed from the job. Your work is kept, but is not delivered."
        if visit.ratings:
            notice = "This text was removed from the project. Your rating is kept."
        return Receipt(delivered=False, notice=notice)
    if visit.ratings or (is_first and visit.started_from != "repeat"):
        return Receipt()
    with db.glance() as tx:
        return _receipt(tx, prepared.with_segment(tx, claim_id), visit.post_edit)


def add_edit(
    tx: Transaction,
    project: Project,
    label: Label,
    visit: Visit,
    started_from: Start,
    claim_id: str | None = None,
) -> None:
    """Add a visit to a label. A reviewed segment that it changes awaits review again."""
    if label.id and any(status := versions.status(tx, label)):
        if status.review == "returned":
            versions.settle_send_backs(tx, label)
        if status.review == "returned" or visit.post_edit != versions.latest(tx, label):
            changed = status.reviewed_text is not None
            versions.set_status(label, status._replace(review=None, changed=changed))
    label.post_edit, label.ratings = None if visit.ratings else visit.post_edit, visit.ratings
    label.version, label.updated_at = project.revision, time.time()
    work = {name: getattr(label, name) for name in ("post_edit", "ratings", "version")}
    work |= visit.times()
    label.edits.append(
        Edit(claim_id=claim_id, request_id=visit.id, started_from=started_from, **work)
    )
    timing.recount(label, project)
    tx.add(label)


def stale_repeats(tx: Transaction, claim: Claim, text: str) -> list[Label]:
    """Return the finished repeats that read otherwise, among those that the holder may change."""
    return [
        label
        for label in stored.finished_repeats(tx, claim.segment)
        if (claim.kind == "review" or label.person_id == claim.person_id)
        and canonical(versions.latest(tx, label) or "") != canonical(text)
    ]


def _new_label(project: Project, state: prepared.EditState, visit: Visit, origin: Timing) -> Label:
    claim, segment = state.claim, state.claim.segment
    # A replay's times began with the MT, and were not taken in its order.
    measured = origin == "measured"
    suggested = measured and state.was_suggested and claim.kind == "edit"
    started_from = visit.started_from or ("repeat" if suggested else "mt")
    is_repeat = measured and state.knows_source
    if segment.state == "done":
        segment.overlap_left = max(0, segment.overlap_left - 1)
    elif claim.picked_by == "chosen":  # it belongs to no random sample
        segment.evaluation = False
    elif started_from == "mt" and segment.in_job and _is_in_overlap(project, segment.position):
        segment.overlap_left = project.overlap_people - 1
    segment.state = "done"
    band = band_of_time(bool(claim.mt), segment.match, segment.best_match, is_repeat, started_from)
    return Label(
        project_id=project.id,
        segment=segment,
        person_id=claim.person_id,
        picked_by=claim.picked_by,
        weight=_weight(state),
        order=state.last_order + 1 if measured else None,
        timing=origin,
        started_from=started_from,
        mt=claim.mt,
        band=MT if visit.ratings else band,
        condition=claim.condition,
    )


def _weight(state: prepared.EditState) -> float:
    return default_weight(state.claim.picked_by) if state.pick_weight is None else state.pick_weight


def _is_in_overlap(project: Project, position: int) -> bool:
    return draw(project.seed, "overlap", position) < project.overlap_share * 2**63


def _receipt(tx: Transaction, claim: Claim, text: str) -> Receipt:
    segment, label = claim.segment, stored.delivered(tx, claim.segment_id)
    if label is None or claim.kind == "overlap" or segment.review == "returned":
        return Receipt()
    if claim.kind != "review" and label.person_id != claim.person_id:
        who = label.person_name or "somebody else"
        notice = f"Your text and time are kept, but the version by {who} is the one delivered."
        return Receipt(delivered=False, notice=notice)
    if claim.kind != "review" and segment.reviewed_text not in (None, text):
        notice = "The reviewed text is delivered until a reviewer approves your change."
        return Receipt(delivered=False, notice=notice)
    return Receipt(repeats=len(stale_repeats(tx, claim, text)))
