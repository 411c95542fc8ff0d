"""People's hours by period."""

from gpal.service.people.timesheets.counting import own_timesheet, timesheet
from gpal.service.people.timesheets.periods import Period, Periods
from gpal.service.people.timesheets.results import Timesheet, WorkedSeconds, clock

__all__ = ["Period", "Periods", "Timesheet", "WorkedSeconds", "clock", "own_timesheet", "timesheet"]
