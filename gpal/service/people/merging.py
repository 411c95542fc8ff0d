"""Making one person of two, for work that was recorded under several names."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from gpal.errors import InputError, NotFoundError, check_unchanged
from gpal.names import name_key
from gpal.service import projects
from gpal.service.projects import timing
from gpal.service.projects.repeats import mark_repeats
from gpal.store import labels, people, segments
from gpal.store import projects as stored
from gpal.store.database import Database, Transaction
from gpal.store.people import Place
from gpal.store.schema import Label, Person, Project


@dataclass(frozen=True)
class Merged:
    name: str
    into: str
    #: The labels that `name` had, and how many of them were summed with one of `into`.
    labels: int
    summed: int


def label_counts(db: Database, project: Project) -> dict[str, int]:
    """Return how many labels each of the project's people has, by name."""
    with db.read() as tx:
        counts = {person: count for person, (count, *_) in labels.totals(tx, project.id).items()}
        return {person.name: counts.get(person.id, 0) for person in stored.people(tx, project.id)}


def twins(db: Database, project: Project) -> list[list[str]]:
    """Return each group of names that differ only in case, spacing or form, oldest first."""
    with db.read() as tx:
        return [[person.name for person in group] for group in _twins(tx, project)]


def merge_twins(
    db: Database, project: Project, seen: list[list[str]] | None = None
) -> list[Merged]:
    """Merge each group of `twins` into its oldest."""
    with db.write() as tx:
        project = projects.lock(tx, project.id)
        groups = _twins(tx, project)
        check_unchanged(seen, [[person.name for person in group] for group in groups])
        return [_merge(tx, project, twin, first) for first, *others in groups for twin in others]


def merge(db: Database, project: Project, name: str, into: str, seen: int | None = None) -> Merged:
    """Give all the work of `name` to `into`. Links and files that say `name` then mean `into`."""
    with db.write() as tx:
        project = projects.lock(tx, project.id)
        person, kept = (_person(tx, project, each) for each in (name, into))
        if person is kept:
            raise InputError(f"“{name}” and “{into}” are one person already.")
        check_unchanged(seen, _label_count(tx, person))
        return _merge(tx, project, person, kept)


def _person(tx: Transaction, project: Project, name: str) -> Person:
    if person := stored.person(tx, project.id, name):
        return person
    raise NotFoundError(f"“{project.name}” has nobody called “{name}”.")


def _label_count(tx: Transaction, person: Person) -> int:
    return labels.totals(tx, person.project_id, person.id).get(person.id, (0,))[0]


def _twins(tx: Transaction, project: Project) -> list[list[Person]]:
    groups = defaultdict(list)
    for person in sorted(stored.people(tx, project.id), key=lambda person: person.id):
        groups[name_key(person.name)].append(person)
    return [group for group in groups.values() if len(group) > 1]


def _merge(tx: Transaction, project: Project, person: Person, into: Person) -> Merged:
    moved = _label_count(tx, person)
    orders = _interleave(people.places(tx, person), people.places(tx, into))
    segments.update_many(tx, Label, [{"row_id": id_, "order": at} for id_, at in orders.items()])
    pairs = people.shared_labels(tx, person, into)
    people.fold_labels(tx, dict(_sum(older, newer) for older, newer in pairs))

    into.claims_made += person.claims_made
    former = stored.former_names(tx, project.id) | {person.name: person.id}
    former = {name: into.id if id_ == person.id else id_ for name, id_ in former.items()}
    stored.set_former_names(tx, project.id, former)
    project.pool_version += 1  # the trainer reads all labels again
    merged = Merged(person.name, into.name, moved, len(pairs))
    people.fold_person(tx, person, into, project.revision)
    mark_repeats(tx, project)
    return merged


def _interleave(first: Sequence[Place], second: Sequence[Place]) -> dict[int, int]:
    """Return each label's place in one order of work made of two, by when they were stored.

    Each keeps its own sequence, and a segment that both did takes its earlier place. Orders with
    no place in common are left alone: they come from a file that counted both names as one.
    """
    if not {order for order, *_ in first} & {order for order, *_ in second}:
        return {}
    sides = ([(*place, side) for place in each] for side, each in enumerate((first, second)))
    reached, places, orders, repeats = [0, 0], dict[int, int](), dict[int, int](), 0
    for order, label_id, segment_id, side in heapq.merge(*sides, key=lambda entry: entry[1]):
        reached[side] = order
        repeats += segment_id in places
        orders[label_id] = places.setdefault(segment_id, sum(reached) - repeats)
    return orders


def _sum(older: Label, newer: Label) -> tuple[int, int]:
    """Make one of two labels on a segment their sum. Return the other's id, and its own.

    The row that stays is the one that delivery prefers, so the delivered text does not change.
    Of two ratings, the one that was given last stands, unless it alone is excluded.
    """
    both = older, newer
    kept, dropped = sorted(both, key=lambda label: (not label.chosen, label.post_edit is None))
    verdicts = {label.verdict for label in both if label.verdict or label.flag == "too-long"}
    counted = sorted((x for x in both if x.verdict != "excluded"), key=lambda x: x.version)
    if kept.ratings:
        given = counted or sorted(both, key=lambda label: label.version)
        kept.ratings = (given[0].ratings or {}) | (given[-1].ratings or {})
    kept.picked_by, kept.weight = older.picked_by, older.weight
    kept.started_from, kept.band = older.started_from, older.band
    kept.order = older.order or newer.order
    kept.updated_at = max(older.updated_at, newer.updated_at)
    kept.version = max(older.version, newer.version)
    if dropped.timing == "synthetic":
        kept.timing = "synthetic"
    kept.seconds = round(older.seconds + newer.seconds, 6)
    if kept.ratings:
        kept.verdict = None if counted else "excluded"
        return dropped.id, kept.id
    kept.flag = timing.flag_for(kept.seconds, timing.tokens_of(kept.mt, kept.segment.source))
    # The sum holds any excluded time, and any long one that the manager has yet to judge.
    # A sum over two conditions measures neither.
    if "excluded" in verdicts or len({label.mt_text for label in both}) > 1:
        kept.verdict = "excluded"
    else:
        kept.verdict = "restored" if kept.flag and verdicts == {"restored"} else None
    return dropped.id, kept.id
