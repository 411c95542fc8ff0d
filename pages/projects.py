from gpal.web import session
from gpal.web.views.projects.home import show_projects
from gpal.web.views.projects.welcome import show_welcome

if session.visitor().is_manager:
    show_projects()
else:
    show_welcome()
