from gpal.web import session
from gpal.web.views.projects.welcome import show_projects, show_welcome

if session.visitor().is_manager:
    show_projects()
else:
    show_welcome()
