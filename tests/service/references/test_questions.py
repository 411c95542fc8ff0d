import pytest

from gpal.errors import ConflictError, InputError, NotFoundError
from gpal.service import projects
from gpal.service.editing import claims
from gpal.service.projects import lifecycle
from gpal.service.references import questions
from gpal.service.references.instructions import set_instructions
from tests.projects import make_project, post_edit


def unread(db, project, name="Ana"):
    return [each.answer for each in questions.unread_answers(db, project, name)]


def test_an_answer_reaches_the_asker_until_they_read_it_and_again_when_corrected(db):
    project = make_project(db, 3)
    claim = post_edit(db, project, post_edit="Fertig.")
    for _ in range(2):
        questions.ask(db, claim.claim, "once", " Du or Sie? ")
    (asked,) = questions.list_questions(db, project).questions
    assert (asked.text, asked.by, asked.target) == ("Du or Sie?", "Ana", "Fertig.")
    assert (questions.list_questions(db, project).open, unread(db, project)) == (1, [])
    questions.answer(db, project, asked.question, "Du.", "Mo")
    (first,) = questions.unread_answers(db, project, "Ana")
    assert (questions.list_questions(db, project).open, unread(db, project, "Ben")) == (0, [])
    questions.answer(db, project, asked.question, "Sie.", "Mo")
    questions.mark_read(db, project, "Ana", asked.question, first.answered_at)
    with pytest.raises(NotFoundError):
        questions.mark_read(db, project, "Ben", asked.question)
    assert unread(db, project) == ["Sie."]
    questions.mark_read(db, project, "Ana", asked.question)
    questions.answer(db, project, asked.question, "Sie.", "Mo")
    assert unread(db, project) == []
    (shown,) = questions.on_segment(db, project, claim.segment)
    assert (shown.answer, shown.answered_by, shown.target) == ("Sie.", "Mo", None)


def test_open_questions_come_first_and_stay_in_their_project(db):
    project, other = make_project(db, 3), make_project(db, 1)
    claim = claims.claim_next(db, project, "Ana")
    for text in "abc":
        questions.ask(db, claim.claim, text, text)
    first = questions.list_questions(db, project).questions[0]
    assert (first.target, first.finished) == (claim.mt, False)
    questions.answer(db, project, first.question, "Yes.", "Mo")
    found = questions.list_questions(db, project, offset=1)
    assert ([each.text for each in found.questions], found.total, found.open) == (["c", "a"], 3, 2)
    for wrong in (first.question, 2**70):
        with pytest.raises(NotFoundError):
            questions.answer(db, other, wrong, "No.", "Mo")
    with pytest.raises(InputError, match="question is empty"):
        questions.ask(db, claim.claim, "d", " \n")
    with pytest.raises(InputError, match="limit is 2,000"):
        questions.answer(db, project, first.question, "x" * 2001, "Mo")


def test_instructions_keep_their_lines_and_an_archived_project_refuses_them(db):
    project = make_project(db, 1)
    set_instructions(db, project, " Use *Sie*.\r\n\r\n  Keep <b>.\n")
    with pytest.raises(InputError, match="limit is 20,000"):
        set_instructions(db, project, "x" * 20_001)
    lifecycle.set_archived(db, project, True)
    with pytest.raises(ConflictError):
        set_instructions(db, project, "")
    assert projects.get_project(db, project.slug).instructions == "Use *Sie*.\n\n  Keep <b>."
