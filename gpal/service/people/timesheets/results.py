"""A timesheet, as the page, the route, the command and the workbook show it."""

from collections.abc import Sequence
from datetime import date

from pydantic import BaseModel

from gpal.service.people.timesheets.periods import Period

KINDS = "editing", "review", "flagged"
TIME_HEADERS = "Editing", "Review", "Flagged", "Total"


class WorkedSeconds(BaseModel, frozen=True):
    """Whole seconds. Flagged time is editing that is flagged or excluded; `total` includes it."""

    editing: int
    review: int
    flagged: int
    total: int

    @property
    def columns(self) -> tuple[int, ...]:
        """The seconds under `TIME_HEADERS`."""
        return self.editing, self.review, self.flagged, self.total


class PeriodTimes(WorkedSeconds, frozen=True):
    """One person's time in one project, from the day `first` to the day `last`."""

    person: str
    project: str
    first: date
    last: date


class PersonTimes(WorkedSeconds, frozen=True):
    """One person's time in all the periods. Their `projects` tell namesakes apart."""

    person: str
    projects: list[str]


class Timesheet(BaseModel, frozen=True):
    period: Period
    first: date | None
    last: date | None
    #: Null for that of the computer that ran the command.
    time_zone: str | None
    rows: list[PeriodTimes]
    people: list[PersonTimes]
    total: WorkedSeconds


def summed(parts: Sequence[WorkedSeconds]) -> dict[str, int]:
    return {
        field: sum(getattr(part, field) for part in parts) for field in WorkedSeconds.model_fields
    }


def clock(seconds: int) -> str:
    """Return hours, minutes and seconds, which add up exactly, as rounded hours would not."""
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
