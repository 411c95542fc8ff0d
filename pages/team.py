from gpal.web.views.frame import require_project
from gpal.web.views.people.team import show_team

show_team(require_project())
