"""The project's rule for which pauses count in a time."""

from gpal.errors import InputError, check_unchanged
from gpal.service import projects
from gpal.service.projects import timing
from gpal.store import labels, segments
from gpal.store.database import Database, Transaction
from gpal.store.references.memory import marks
from gpal.store.schema import Json, Project, Review

IDLE_LIMITS = (10.0, 3600.0)


def set_time_rule(
    db: Database, project: Project, idle_limit: float, count_away: bool, seen: object = None
) -> None:
    """Set the rule, and recount every recorded time under it.

    The counting is done first, with no lock. What people store meanwhile is counted under it.
    """
    low, high = IDLE_LIMITS
    if not low <= idle_limit <= high:
        raise InputError(f"The limit must be from {low:g} to {high:g} s, not {idle_limit:g}.")
    rule = Project(id=project.id, idle_limit=idle_limit, count_away=count_away)
    with db.read() as tx:
        *_, revision, last_review = marks(tx, project.id) or (0, 0, 0)
        label_times, review_times = _label_times(tx, rule), _review_times(tx, rule)
    with db.write() as tx:
        project = projects.lock(tx, project.id)
        check_unchanged(seen, (project.idle_limit, project.count_away), (idle_limit, count_away))
        project.idle_limit, project.count_away = idle_limit, count_away
        later = _label_times(tx, rule, after=revision)
        labels.set_times(tx, label_times, project.revision, unchanged_since=revision)
        labels.set_times(tx, later, project.revision, unchanged_since=project.revision)
        segments.update_many(tx, Review, review_times + _review_times(tx, rule, last_review))


def _label_times(tx: Transaction, rule: Project, after: int = -1) -> list[Json]:
    """Return the new seconds and flag of each label that the rule changes."""
    return [
        {"row_id": label.id, "seconds": time[0], "flag": time[1]}
        for label in labels.with_gaps(tx, rule.id, after)
        if (time := timing.time_of(label, rule)) != (label.seconds, label.flag)
    ]


def _review_times(tx: Transaction, rule: Project, after: int = 0) -> list[Json]:
    return [
        {"row_id": review.id, "seconds": timing.review_seconds(review, review.segment, rule)}
        for review in labels.reviews_with_gaps(tx, rule.id, after)
    ]
