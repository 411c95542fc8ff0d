from gpal.web import session
from gpal.web.views import frame
from gpal.web.views.editing.review import show_review
from gpal.web.views.references.questions import show_questions

project = frame.require_project()
if project.targets:
    frame.heading("Review", f"{project.name} · the raters' questions", frame.marks(project))
    show_questions(project)
elif session.open_screen() == "questions":
    frame.go("review", project.slug, tab="Questions")
else:
    show_review(project)
