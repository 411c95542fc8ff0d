from gpal.web import session
from gpal.web.views.frame import require_project
from gpal.web.views.people.timesheet import show_own_timesheet, show_timesheet

if not session.visitor().is_manager and (project := session.current_project()):
    show_own_timesheet(project)
else:
    show_timesheet(require_project())
