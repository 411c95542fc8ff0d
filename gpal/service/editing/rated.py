"""Which ratings count, and so which texts are rated: those with a value for every target."""

from collections import defaultdict
from collections.abc import Collection

from gpal.errors import InputError, NotFoundError
from gpal.service import projects
from gpal.store import labels, segments
from gpal.store import projects as stored_projects
from gpal.store.database import Database, Transaction
from gpal.store.editing import claims
from gpal.store.schema import Json, Project, Segment


def set_excluded(db: Database, project: Project, name: str, excluded: bool) -> int:
    """Exclude or restore all that a rater has rated so far, and return how many ratings changed."""
    with db.write() as tx:
        project = projects.lock(tx, project.id)
        if not project.targets:
            raise InputError(f"“{project.name}” has no raters.")
        if not (person := stored_projects.person(tx, project.id, name)):
            raise NotFoundError(f"“{project.name}” has nobody called “{name}”.")
        changed = labels.set_excluded(tx, person.id, excluded, project.revision)
        update_states(tx, project.id, len(project.targets), changed)
    return len(changed)


def excluded_counts(db: Database, project: Project) -> dict[str, tuple[int, int]]:
    """Return how many of each rater's ratings count, and how many are excluded."""
    with db.read() as tx:
        return labels.excluded_by_person(tx, project.id)


def update_states(tx: Transaction, project_id: int, targets: int, ids: Collection[int]) -> None:
    """Mark as done each of these labelled texts that is rated, and hand out the others again."""
    known = defaultdict[int, set[str]](set)
    for id_, ratings, verdict in labels.ratings_in_job(tx, ids):
        known[id_].update(() if verdict == "excluded" else ratings)
    held = {claim.segment_id for claim in claims.open_edits(tx, project_id)}
    done: list[Json] = []
    again: list[Json] = []
    for id_, names in known.items():
        if len(names) == targets:
            done.append({"row_id": id_, "state": "done"})
        else:
            state = "held" if id_ in held else "free"
            again.append({"row_id": id_, "state": state, "overlap_left": 0})
    segments.update_many(tx, Segment, done)
    segments.update_many(tx, Segment, again)
