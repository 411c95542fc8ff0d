from gpal.web import session
from gpal.web.views.comparisons import show_comparison
from gpal.web.views.lab.evaluate import show_model
from gpal.web.views.lab.simulate import show_simulate

session.require_manager()
match session.open_screen():
    case "model":
        show_model()
    case "compare":
        show_comparison(session.current_project())
    case _:
        show_simulate()
