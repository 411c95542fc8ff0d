from gpal.web import session
from gpal.web.views.editing.review import show_review
from gpal.web.views.frame import require_project
from gpal.web.views.references.questions import show_questions

project = require_project()
if session.open_screen() == "questions":
    show_questions(project)
else:
    show_review(project)
