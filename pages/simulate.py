from gpal.web import session
from gpal.web.views.simulate import show_simulate

session.require_manager()
show_simulate()
