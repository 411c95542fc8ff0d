from gpal.web import session
from gpal.web.views.people.links import show_people

session.require_manager()
show_people(session.current_project())
