"""What the editor shows around the sentence."""

from dataclasses import dataclass

from gpal import languages
from gpal.service.editing import assignments, claims
from gpal.service.editing.assignments import Assignment, Feedback
from gpal.service.editing.choosing import is_reviewing
from gpal.service.projects.tasks import check_post_editing, targets_of
from gpal.store import job, labels, projects
from gpal.store.database import Database
from gpal.store.editing import claims as stored_claims
from gpal.store.editing import versions
from gpal.store.schema import Project, Role
from gpal.targets import Target

RECENT = 10
#: The most feedback that is listed, and the most skips that are counted.
LISTED = 100


@dataclass(frozen=True)
class EditorState:
    """A project's settings and progress, and one person's work in it."""

    project: str
    translator: str
    role: Role
    source_lang: str | None
    target_lang: str | None
    #: Its name, for those who have no MT to tell it by.
    target_language: str | None
    instructions: str
    idle_limit: float
    lease: float
    #: The segments that the person has post-edited or, at a review desk, reviewed.
    done: int
    seconds: float
    segments: int
    #: The segments that anybody has.
    finished: int
    #: Grows when segments are added or removed: a held one may be gone.
    job_version: int
    #: Their skips that they can go back to.
    skipped: int
    #: Finished segments, which they may open again.
    recent: list[Assignment]
    #: Segments that were sent back to them, then the corrections that they have not opened.
    feedback: list[Feedback]
    #: In a rating project: what is rated, and the headers of the texts.
    targets: list[Target]
    text_columns: list[str]


def editor_state(
    db: Database, project: Project, name: str, role: Role = "translator", *, review: bool = False
) -> EditorState:
    """Return the person's desk: for review if they are a reviewer, or a manager who asks."""
    if review := is_reviewing(role, review):
        check_post_editing(project, "A review")
    done, seconds, skipped, recent, feedback = 0, 0.0, 0, [], []
    with db.read() as tx:
        project, counts = tx.get(Project, project.id) or project, job.counts(tx, project.id)
        if person := projects.person(tx, project.id, name):
            skipped = len(stored_claims.skipped_by(tx, person.id, review=review, limit=LISTED))
        if person and review:
            done, seconds = versions.review_totals(tx, project.id).get(person.id, (0, 0.0))
        elif person:
            done, seconds, _ = labels.totals(tx, project.id, person.id).get(person.id, (0, 0.0, 0))
            recent = [
                assignments.reopened(tx, project, claim, label)
                for label in labels.latest(tx, project.id, RECENT, person_id=person.id)
                if (claim := labels.last_claim(tx, label.id))
            ]
            feedback = list(map(Feedback.of, versions.unseen(tx, person.id, LISTED)))
    shown = max((each.version for each in feedback), default=0)
    if person and shown > person.feedback_shown:
        with db.write(project.id) as tx:
            versions.note_shown(tx, person.id, shown)
    return EditorState(
        project=project.name,
        translator=name,
        role=role,
        source_lang=project.source_lang,
        target_lang=project.target_lang,
        target_language=project.target_lang and languages.name(project.target_lang),
        instructions=project.instructions,
        idle_limit=project.idle_limit,
        lease=claims.LEASE_SECONDS,
        done=done,
        seconds=seconds,
        segments=counts.segments,
        finished=counts.reviewed if review else counts.finished,
        job_version=project.pool_version,
        skipped=skipped,
        recent=recent,
        feedback=feedback,
        targets=targets_of(project),
        text_columns=project.text_columns,
    )
