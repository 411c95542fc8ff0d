from gpal.web.views.frame import require_project
from gpal.web.views.review import show_review

show_review(require_project())
