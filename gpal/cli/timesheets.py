"""The command that adds up people's hours."""

from datetime import datetime
from typing import Annotated, Any

from typer import Option

from gpal.cli import options as o
from gpal.cli.outputs import Output, output
from gpal.cli.terminal import report
from gpal.service import Database
from gpal.service.people import timesheets
from gpal.service.people.timesheets import Period, Periods, Timesheet, WorkedSeconds, clock
from gpal.service.people.timesheets.results import TIME_HEADERS
from gpal.service.people.timesheets.workbook import workbook


def _day(flag: str, which: str) -> Any:
    return Option(flag, formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=f"The {which} day.")


def timesheet(
    project: Annotated[
        str | None, Option(metavar="P", help="One project. By default, all of them.")
    ] = None,
    person: Annotated[str | None, Option(metavar="NAME", help="One person.")] = None,
    period: Annotated[Period, Option(help="A week starts on Monday.")] = "week",
    first: Annotated[datetime | None, _day("--from", "first")] = None,
    last: Annotated[datetime | None, _day("--to", "last")] = None,
    time_zone: Annotated[
        str | None, Option(metavar="ZONE", help="Such as Europe/Madrid. By default, the local one.")
    ] = None,
    out: Annotated[Output | None, output("XLSX", "Write a workbook too.", [".xlsx"])] = None,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Show people's editing, review and flagged time, by period."""
    periods = Periods(
        period, first.date() if first else None, last.date() if last else None, time_zone
    )
    database = Database(db, create=False)
    found = o.project_of(database, project) if project else None
    sheet = timesheets.timesheet(database, periods, found, person)
    if out:
        out.write(workbook(sheet))
    report(as_json, sheet.model_dump(mode="json"), *_lines(sheet))


def _lines(sheet: Timesheet) -> list[str]:
    if not sheet.rows:
        return ["No time was recorded in the editor on these days."]

    def line(days: str, times: WorkedSeconds, who: str) -> str:
        return f"{days:<22}{''.join(f'{clock(each):>11}' for each in times.columns)}  {who}"

    return [
        f"{'From':<12}{'To':<10}{''.join(f'{header:>11}' for header in TIME_HEADERS)}",
        *(line(f"{x.first}  {x.last}", x, f"{x.person} ({x.project})") for x in sheet.rows),
        "",
        *(line("Total", x, f"{x.person} ({', '.join(x.projects)})") for x in sheet.people),
        line("Total", sheet.total, "Everybody"),
    ]
