from gpal.web import session
from gpal.web.views.exporting import show_export
from gpal.web.views.frame import require_project
from gpal.web.views.importing.page import show_import
from gpal.web.views.references.brief import show_brief

session.require_manager()
match session.open_screen():
    case "brief":
        show_brief(require_project())
    case "export":
        show_export(require_project())
    case _:
        show_import()
