from gpal.web.views.frame import require_project
from gpal.web.views.references.brief import show_brief

show_brief(require_project())
