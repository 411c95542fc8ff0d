import openpyxl

from gpal.service.people.timesheets import Periods, timesheet
from tests.projects import make_project, post_edit


def test_the_text_the_json_and_the_workbook_show_one_result(gpal, db):
    post_edit(db, make_project(db, 2, "Job"), "Ana", 90.0)
    result = gpal("timesheet --project Job --period day --time-zone UTC --out hours.xlsx --json")
    assert result == timesheet(db, Periods("day", time_zone="UTC")).model_dump(mode="json")
    assert list(openpyxl.load_workbook("hours.xlsx").active.values)[-1][-1] == 0.025
    assert "0:01:30  Ana (Job)" in gpal("timesheet --person ana")
    assert "No time" in gpal("timesheet --from 2020-01-01 --to 2020-01-31")
    assert "must end in .xlsx" in gpal("timesheet --out hours.csv", fails=True)
