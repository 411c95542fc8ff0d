import io

import openpyxl

from gpal.service import people
from gpal.service.people.timesheets import Periods, timesheet
from tests.projects import make_project, post_edit


def test_a_manager_gets_everybodys_hours_and_others_only_their_own(server):
    one, two, three = (make_project(server.db, 3) for _ in range(3))
    token = server.invite("Ana", one).token
    people.invite(server.db, "Ana", two, same_as=one)
    for project, name, seconds in ((one, "Ana", 9), (two, "Ana", 18), (one, "Ben", 36)):
        post_edit(server.db, project, name, float(seconds))
    post_edit(server.db, three, "Ana", 72.0)

    with (
        server.client(server.invite("Mo", role="manager").token) as manager,
        server.client(token) as ana,
    ):
        query = {"project": one.slug, "period": "month", "time_zone": "Asia/Tokyo"}
        wanted = timesheet(server.db, Periods("month", time_zone="Asia/Tokyo"), one)
        assert manager.get("/timesheet", params=query).json() == wanted.model_dump(mode="json")
        assert wanted.total.total == 45
        assert ana.get("/timesheet").json()["total"]["total"] == 27
        assert ana.get("/timesheet", params=query).json()["total"]["total"] == 9
        book = openpyxl.load_workbook(io.BytesIO(ana.get("/timesheet?format=xlsx").content))
        assert [(row[0], row[-1]) for row in book.active.values][1:] == [
            ("Ana", 27 / 3600),
            ("Total", 27 / 3600),
        ]
        for refused in ("person=Ben", f"project={three.slug}", "project=none"):
            assert ana.get(f"/timesheet?{refused}").status_code == 403
        for wrong in ("from=x", "period=year", "time_zone=x", "from=2026-02-01&to=2026-01-01"):
            assert manager.get(f"/timesheet?{wrong}").status_code == 400
        assert manager.get(f"/timesheet?to=2020-01-01&project={one.slug}").json()["rows"] == []
