"""The days that a timesheet covers, and how it groups them."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Literal
from zoneinfo import ZoneInfo

from gpal.errors import InputError

Period = Literal["day", "week", "month"]

_DAY = 86400
_EPOCH = date(1970, 1, 1)


@dataclass(frozen=True)
class Periods:
    """`first` and `last` are included; None sets no limit. No `time_zone` means this computer's."""

    period: Period = "week"
    first: date | None = None
    last: date | None = None
    time_zone: str | None = None

    def __post_init__(self) -> None:
        if self.first and self.last and self.first > self.last:
            raise InputError(f"The first day, {self.first}, is after the last, {self.last}.")
        _ = self._zone

    @property
    def bounds(self) -> tuple[float, float]:
        """Two moments between which all the days lie, in any time zone."""
        first, last = self.first or date.min, self.last or date.max
        return float(((first - _EPOCH).days - 1) * _DAY), float(((last - _EPOCH).days + 2) * _DAY)

    def day_of(self, moment: float) -> date | None:
        """Return the day of a moment, if it is covered."""
        day = datetime.fromtimestamp(moment, self._zone).date()
        return day if (self.first or day) <= day <= (self.last or day) else None

    def around(self, day: date) -> tuple[date, date]:
        """Return the first and last covered days of a day's period. A week starts on Monday."""
        first = last = day
        if self.period == "week":
            first = day - timedelta(day.weekday())
            last = first + timedelta(6)
        elif self.period == "month":
            first = day.replace(day=1)
            last = (first + timedelta(31)).replace(day=1) - timedelta(1)
        return max(first, self.first or first), min(last, self.last or last)

    @cached_property
    def _zone(self) -> ZoneInfo | None:
        try:
            return None if self.time_zone is None else ZoneInfo(self.time_zone)
        except (KeyError, ValueError, OSError):
            raise InputError(
                f"There is no time zone “{self.time_zone}”. Write it like Europe/Madrid or UTC."
            ) from None
