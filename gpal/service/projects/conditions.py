"""A project's conditions: the engines whose MT it holds, and translating from scratch."""

import math
from collections.abc import Mapping

from gpal.conditions import SCRATCH, UNNAMED, condition_key
from gpal.errors import ConflictError, InputError, check_unchanged
from gpal.service.projects.finding import lock
from gpal.service.projects.tasks import check_post_editing
from gpal.store.database import Database
from gpal.store.editing import conditions as stored
from gpal.store.schema import Mt, Project, Segment


def mt_under(segment: Segment, condition: str | None) -> Mt | None:
    """Return the MT that a condition gives the translator: none for scratch."""
    if condition in (None, SCRATCH):
        return None if condition else segment.mt
    return next((mt for mt in segment.mts if (mt.engine or UNNAMED) == condition), segment.mt)


def conditions_of(segment: Segment) -> list[str]:
    """Return the conditions that a segment can be given. A memory match or no MT gives none."""
    engines = [mt.engine or UNNAMED for mt in segment.mts]
    return [*engines, SCRATCH] if engines and not segment.match else []


def available(db: Database, project: Project) -> dict[str, int]:
    """Return how many of the job's segments have each condition: engines first, then scratch."""
    check_post_editing(project, "A comparison of hours")
    with db.read() as tx:
        by_engine, with_any = stored.count_engines(tx, project.id)
    counts = sorted((engine or UNNAMED, count) for engine, count in by_engine.items())
    return dict(counts) | ({SCRATCH: with_any} if with_any else {})


def set_shares(
    db: Database, project: Project, shares: Mapping[str, float], seen: object = None
) -> None:
    """Set how new claims are split among conditions, in any unit. With none, the comparison ends.

    Claims that were already made keep their conditions.
    """
    checked = checked_shares(db, project, shares)
    with db.write() as tx:
        project = lock(tx, project.id)
        check_unchanged(seen, project.conditions, checked)
        project.conditions = checked


def checked_shares(db: Database, project: Project, shares: Mapping[str, float]) -> dict[str, float]:
    """Return the shares above 0 as fractions, under the project's spelling of each name."""
    check_post_editing(project, "A comparison of hours")
    if shares and project.simulated:
        raise ConflictError(f"“{project.name}” is a simulation: it has no work to split.")
    known = {condition_key(name): name for name in available(db, project)} if shares else {}
    wanted: dict[str, float] = {}
    for spelling, share in shares.items():
        if (name := known.get(condition_key(spelling))) is None:
            choice = f"Choose from: {', '.join(known.values())}." if known else "Import MT first."
            raise InputError(f"“{project.name}” has no condition “{spelling}”. {choice}")
        if name in wanted:
            raise InputError(f"The condition “{name}” is given twice.")
        if not 0 <= share < math.inf:
            raise InputError(f"The share of “{name}” must be a number from 0 up, not {share:g}.")
        wanted[name] = share
    total = sum(wanted.values())
    if wanted and not 0 < total < math.inf:
        raise InputError(f"The shares add up to {total:g}, so they split nothing.")
    return {name: share / total for name, share in wanted.items() if share / total}


def in_words(shares: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {100 * share:.3g}%" for name, share in shares.items())
