from gpal.web.views.frame import require_project
from gpal.web.views.projects.dashboard import show_dashboard

show_dashboard(require_project())
