from gpal.web import session
from gpal.web.views.comparisons import show_comparison

session.require_manager()
show_comparison(session.current_project())
