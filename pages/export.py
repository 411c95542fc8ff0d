from gpal.web.views.exporting import show_export
from gpal.web.views.frame import require_project

show_export(require_project())
