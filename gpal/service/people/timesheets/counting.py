"""Adding up people's visits by day."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date

from gpal.errors import NotFoundError
from gpal.names import name_key
from gpal.service.people import grants
from gpal.service.people.timesheets.periods import Periods
from gpal.service.people.timesheets.results import (
    KINDS,
    PeriodTimes,
    PersonTimes,
    Timesheet,
    WorkedSeconds,
    summed,
)
from gpal.service.projects import timing
from gpal.store import projects as stored
from gpal.store.database import Database, Transaction
from gpal.store.editing import visits
from gpal.store.schema import Link, Person, Project


def timesheet(
    db: Database, periods: Periods, project: Project | None = None, person: str | None = None
) -> Timesheet:
    """Return the hours in one project or in all, of everybody or of whoever has this name."""
    with db.read() as tx:
        ids = [project.id] if project else [each.id for each in stored.every(tx)]
        if person is None:
            people = [each for id_ in ids for each in stored.people(tx, id_)]
        else:
            people = [each for id_ in ids if (each := stored.person(tx, id_, person))]
            if not people:
                where = f"“{project.name}”" if project else "any project"
                raise NotFoundError(f"There is nobody called “{person}” in {where}.")
        return _timesheet(tx, periods, people)


def own_timesheet(db: Database, periods: Periods, links: Sequence[Link]) -> Timesheet:
    """Return the hours of the holder of a link, in these of its projects."""
    with db.read() as tx:
        found = (stored.person(tx, x.project_id, x.name) for x in links if x.project_id)
        return _timesheet(tx, periods, [person for person in found if person])


def _timesheet(tx: Transaction, periods: Periods, people: Sequence[Person]) -> Timesheet:
    same = grants.same_people(tx)
    groups: dict[frozenset[int], list[PeriodTimes]] = defaultdict(list)
    for project in stored.every(tx):
        names = {person.id: person.name for person in people if person.project_id == project.id}
        if project.simulated or not names:
            continue
        for (id_, first, last), times in _by_period(tx, project, names, periods).items():
            row = PeriodTimes(
                person=names[id_], project=project.name, first=first, last=last, **summed(times)
            )
            groups[same.get(id_, frozenset([id_]))].append(row)
    rows, totals = [], []
    for group in sorted(groups.values(), key=lambda group: name_key(group[0].person)):
        worked_in = list(dict.fromkeys(row.project for row in group))
        totals.append(PersonTimes(person=group[0].person, projects=worked_in, **summed(group)))
        rows += sorted(group, key=lambda row: row.first)
    return Timesheet(
        period=periods.period,
        first=periods.first,
        last=periods.last,
        time_zone=periods.time_zone,
        rows=rows,
        people=totals,
        total=WorkedSeconds(**summed(rows)),
    )


def _by_period(
    tx: Transaction, project: Project, people: Collection[int], periods: Periods
) -> dict[tuple[int, date, date], list[WorkedSeconds]]:
    """Return each person's days in each period.

    Only a day is rounded, so that days, weeks, months and totals all agree to the second.
    """
    days: dict[tuple[int, date], dict[str, float]] = defaultdict(lambda: dict.fromkeys(KINDS, 0.0))
    for person, moment, kind, seconds in _visits(tx, project, people, *periods.bounds):
        if person and (day := periods.day_of(moment)):
            days[person, day][kind] += seconds
    grouped = defaultdict(list)
    for (person, day), exact in sorted(days.items()):
        whole = {kind: round(seconds) for kind, seconds in exact.items()}
        grouped[person, *periods.around(day)].append(
            WorkedSeconds(**whole, total=sum(whole.values()))
        )
    return grouped


def _visits(
    tx: Transaction, project: Project, people: Collection[int], start: float, end: float
) -> Iterator[tuple[int | None, float, str, float]]:
    """Yield each visit's person, moment, kind of time, and seconds under the time rule."""
    for edit, label in visits.edits(tx, project.id, people, start, end):
        seconds = timing.counted_seconds(edit, label.segment, project, label.mt)
        kind = "editing" if timing.is_plausible(label.flag, label.verdict) else "flagged"
        yield label.person_id, edit.created_at, kind, seconds
    for person, moment, seconds in visits.reviews(tx, project.id, people, start, end):
        yield person, moment, "review", seconds
