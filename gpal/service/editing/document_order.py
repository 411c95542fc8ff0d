"""Document order: each person works through a run of neighbouring segments."""

from gpal.store import job, segments
from gpal.store.database import Transaction
from gpal.store.editing import claims
from gpal.store.schema import Person, Project, Segment

#: A document of up to this many segments goes to one person whole.
RUN_LENGTH = 50


def next_in_run(tx: Transaction, project: Project, person: Person) -> Segment | None:
    """Return the next free segment of the person's run, starting a new run if needed.

    A run reserves nothing: it lapses when its owner holds no claim, and may be split at the end.
    """
    if own := segments.free_between(tx, project.id, person.id, person.run_start, person.run_end, 1):
        return own[0]
    rivals = {claim.person for claim in claims.open_edits(tx, project.id)} - {person}
    taken = sorted((rival.run_start, rival.run_end) for rival in rivals)
    size, start = job.size(tx, project.id), 0
    for taken_start, taken_end in [*taken, (size, size)]:
        if found := segments.free_between(tx, project.id, person.id, start, taken_start, 1):
            return _begin(tx, person, found[0], taken_start)
        start = max(start, taken_end)

    # All that is left lies in other people's runs: share the longest.
    left = {
        rival: segments.free_between(
            tx, project.id, person.id, rival.run_start, rival.run_end, RUN_LENGTH
        )
        for rival in sorted(rivals, key=lambda rival: rival.id)
    }
    rival = max(left, key=lambda rival: len(left[rival]), default=None)
    if rival is None or not left[rival]:
        return None
    first = left[rival][len(left[rival]) // 2]
    end, rival.run_end = rival.run_end, first.position
    return _begin(tx, person, first, end)


def _begin(tx: Transaction, person: Person, first: Segment, limit: int) -> Segment:
    ahead = range(first.position, min(limit, first.position + RUN_LENGTH))
    beyond = (
        other.position
        for other in segments.at_positions(tx, first.project_id, ahead)
        if (other.file_id, other.document) != (first.file_id, first.document)
    )
    person.run_start, person.run_end = first.position, next(beyond, ahead.stop)
    return first
