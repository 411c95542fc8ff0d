"""The route that adds up people's hours."""

from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from gpal.service.people import timesheets
from gpal.service.people.timesheets import Period, Periods, Timesheet
from gpal.service.people.timesheets.workbook import workbook
from gpal.web.api.access import Translator, long_request, signed_in
from gpal.web.runtime import database

router = APIRouter(tags=["translators"])

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class TimesheetOptions(BaseModel, extra="forbid"):
    project: str | None = None
    person: str | None = Field(None, pattern=r"^[^\x00]*$")
    period: Period = "week"
    first: date | None = Field(None, alias="from")
    last: date | None = Field(None, alias="to")
    time_zone: str = "UTC"
    format: Literal["json", "xlsx"] = "json"


@router.get("/timesheet", response_model=Timesheet, responses={200: {"content": {_XLSX: {}}}})
def timesheet(
    request: Request, caller: Translator, options: Annotated[TimesheetOptions, Query()]
) -> Timesheet | Response:
    """Everybody's hours for a manager, and for anybody else their own."""
    visitor = signed_in(request)
    periods = Periods(options.period, options.first, options.last, options.time_zone)
    project = None if options.project is None else caller.workplace(options.project).project
    if options.person is not None and not visitor.is_manager:
        raise HTTPException(403, "Only a manager can choose whose hours to see.")
    with long_request():
        if visitor.is_manager:
            sheet = timesheets.timesheet(database(), periods, project, options.person)
        else:
            link = visitor.link_in(project.id) if project else None
            links = [link] if link else visitor.own_links()
            sheet = timesheets.own_timesheet(database(), periods, links)
        if options.format == "json":
            return sheet
        headers = {"Content-Disposition": 'attachment; filename="timesheet.xlsx"'}
        return Response(workbook(sheet), headers=headers, media_type=_XLSX)
