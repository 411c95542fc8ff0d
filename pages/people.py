from gpal.web import session
from gpal.web.views.frame import require_project
from gpal.web.views.people.links import show_people
from gpal.web.views.people.team import show_team
from gpal.web.views.people.timesheet import show_own_timesheet, show_timesheet

match session.open_screen():
    case "timesheet" if not session.visitor().is_manager and (own := session.current_project()):
        show_own_timesheet(own)
    case "timesheet":
        show_timesheet(require_project())
    case "team":
        show_team(require_project())
    case _:
        session.require_manager()
        show_people(session.current_project())
