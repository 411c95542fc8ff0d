"""A timesheet as a workbook."""

from gpal.formats.tables.workbook.page import Value
from gpal.formats.tables.workbook.writing import write_sheets
from gpal.service.people.timesheets.results import TIME_HEADERS, Timesheet, WorkedSeconds

FLAGGED = (
    "Flagged time is editing that looks wrong, such as a very long time for a short sentence, or "
    "that a manager has excluded. It is in the total, and not under Editing."
)


def workbook(sheet: Timesheet) -> bytes:
    """Return the totals by person, the rows by period, and what they cover, in decimal hours."""
    hours = [f"{header} hours" for header in TIME_HEADERS]
    people = [[x.person, ", ".join(x.projects), *_hours(x)] for x in sheet.people]
    rows: list[list[Value]] = [
        [x.person, x.project, x.first, x.last, *_hours(x)] for x in sheet.rows
    ]
    about: list[list[Value]] = [
        ["From", sheet.first or "the first visit"],
        ["To", sheet.last or "the last visit"],
        ["Time zone", sheet.time_zone or "That of the computer that wrote this file"],
        ["Flagged", FLAGGED],
    ]
    everybody: list[Value] = ["Total", None, *_hours(sheet.total)]
    return write_sheets(
        {
            "By person": (["Person", "Projects", *hours], [*people, everybody]),
            f"By {sheet.period}": (["Person", "Project", "From", "To", *hours], rows),
            "About": (["Timesheet", ""], about),
        }
    )


def _hours(times: WorkedSeconds) -> list[Value]:
    return [seconds / 3600 for seconds in times.columns]
