from gpal.web.views.frame import require_project
from gpal.web.views.references.questions import show_questions

show_questions(require_project())
