"""The manager's list of questions, where each is answered."""

import streamlit as st

from gpal.service import Project
from gpal.service.projects.tasks import task_words
from gpal.service.references import questions
from gpal.service.references.questions import ShownQuestion
from gpal.service.wording import count, moment
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain
from gpal.web.views.paging import Paging


def show_questions(project: Project) -> None:
    paging = Paging(f"questions {project.id}", 20)
    found = questions.list_questions(database(), project, limit=paging.limit)
    _show_count(project, found.total)
    for question in [*found.questions, *_begun_further_down(project, found)]:
        with st.container(border=True, key=f"question-{question.question}"):
            _show_question(project, question)
    paging.offer_more(found.total)


def _begun_further_down(project: Project, found: questions.QuestionList) -> list[ShownQuestion]:
    """Return the questions with a draft that other people's answers have moved off the page."""
    begun = {name for name, draft in drafts.every().items() if draft.is_touched}
    if not begun - {_draft_name(question) for question in found.questions}:
        return []
    rest = questions.list_questions(database(), project, len(found.questions), found.total)
    return [question for question in rest.questions if _draft_name(question) in begun]


def _draft_name(question: ShownQuestion) -> str:
    return f"answer {question.question}"


@frame.live(10.0)
def _show_count(project: Project, known: int) -> None:
    """New questions are only announced, since a list that moves would disturb an answer."""
    found = questions.list_questions(database(), project, limit=0)
    with st.container(horizontal=True, vertical_alignment="center"):
        if found.total:
            plain.text(f"{found.open:,} open, {found.total - found.open:,} answered.", "muted")
        else:
            plain.text("Nobody has asked anything. In the editor, Shift+F2 asks.", "muted")
        if found.total > known and st.button(f"Show {count(found.total - known, 'new question')}"):
            st.rerun()


def _show_question(project: Project, question: ShownQuestion) -> None:
    assert question.at is not None  # a manager is told
    noun = task_words(project).text
    place = (
        f"{noun.capitalize()} {question.number:,}" if question.number else "No longer in its file"
    )
    with st.container(gap="xxsmall"):
        plain.text(f"{place} · {question.by} · {moment(question.at)}", "muted")
        plain.text(question.text, "strong")
    target = "Current text" if question.finished else "MT (not finished)"
    headers = project.text_columns or ["Source", target]
    plain.table(f"The {noun}", headers, [(question.source, question.target or "")[: len(headers)]])
    if question.answer is None:
        _offer_answer(project, question, "Send the answer")
        return
    with st.container(gap="xxsmall"):
        when = moment(question.answered_at or question.at)
        plain.text(f"Answered by {question.answered_by} · {when}", "muted")
        plain.text(question.answer)
    draft = drafts.every().get(_draft_name(question))
    with st.expander("Correct the answer", expanded=bool(draft and draft.is_touched)):
        _offer_answer(project, question, "Send the correction")


def _offer_answer(project: Project, question: ShownQuestion, label: str) -> None:
    stored = question.answer or ""
    newer = f"{question.answered_by} has answered:\n{stored}"
    with drafts.form(_draft_name(question), stored, newer) as draft:
        text = st.text_area(
            "Answer", stored, height=80, key=f"text {draft.key}", disabled=project.archived
        )
        # A key that is the same before and after an answer, so that a late click is heard.
        if st.form_submit_button(label, key=f"send {question.question}", disabled=project.archived):
            by = session.visitor().name_in(project.id) or ""
            questions.answer(database(), project, question.question, text, by, draft.seen)
            draft.done(f"The answer is on its way to {question.by}.")
