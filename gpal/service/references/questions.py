"""Questions about a segment. The asker carries on, and the manager's answer reaches them later."""

import time
from dataclasses import dataclass, replace

from gpal.errors import InputError, NotFoundError, check_unchanged
from gpal.formats.decoding import storable
from gpal.service import projects
from gpal.service.comparisons.blinding import Blinding
from gpal.service.editing import claims, versions
from gpal.store import projects as stored_projects
from gpal.store import schema
from gpal.store.database import Database, Transaction
from gpal.store.editing import prepared
from gpal.store.references import questions as stored
from gpal.store.schema import Project, Role, is_id

#: The most characters in a question or an answer.
MAX_LENGTH = 2000
#: The most questions that an editor is given at once.
LISTED = 100


@dataclass(frozen=True)
class ShownQuestion:
    """A question with its answer, if it has one, and its segment."""

    question: int
    text: str
    by: str
    #: None for a colleague's, unless the reader is a manager.
    at: float | None
    answer: str | None
    answered_by: str | None
    answered_at: float | None
    segment: int
    #: The segment's place in the project, from 1. None if it has left its file.
    number: int | None
    source: str
    #: The delivered text, or the MT of an unfinished segment. Only managers are given it.
    target: str | None
    finished: bool


@dataclass(frozen=True)
class QuestionList:
    """A page of a project's questions, and how many it has."""

    questions: list[ShownQuestion]
    total: int
    open: int


def ask(db: Database, claim_id: str, request_id: str, text: str) -> None:
    """Store a question on a claim's segment once, whatever has become of the claim."""
    text = _checked(text, "question")
    with claims.locked(db, claim_id) as (tx, project):
        claim = prepared.with_segment(tx, claim_id)
        about = {"segment_id": claim.segment_id, "person_id": claim.person_id}
        if not stored.is_stored(tx, claim.segment_id, claim.person_id, request_id):
            tx.add(
                schema.Question(project_id=project.id, request_id=request_id, text=text, **about)
            )


def answer(
    db: Database, project: Project, question_id: int, text: str, by: str, seen: str | None = None
) -> None:
    """Answer a question, or correct the answer. Its asker is told of each new text."""
    text = _checked(text, "answer")
    with db.write(project.id) as tx:
        question = _question_in(tx, projects.lock(tx, project.id), question_id)
        check_unchanged(seen, question.answer or "", text)
        if text != question.answer:
            question.answer, question.answered_by = text, by
            question.answered_at, question.seen = time.time(), False


def mark_read(
    db: Database, project: Project, name: str, question_id: int, answered_at: float | None = None
) -> None:
    """Record that the asker has read the answer, unless it has changed since `answered_at`."""
    with db.write(project.id) as tx:
        question = _question_in(tx, projects.lock(tx, project.id), question_id)
        person = stored_projects.person(tx, project.id, name)
        if person is None or person.id != question.person_id:
            raise NotFoundError(f"You asked no question {question_id}.")
        if answered_at in (None, question.answered_at):
            question.seen = True


def list_questions(
    db: Database, project: Project, offset: int = 0, limit: int = LISTED
) -> QuestionList:
    """Return the open questions, oldest first, and then the others, last answered first."""
    with db.read() as tx:
        return QuestionList(
            _shown(stored.page(tx, project.id, offset, limit), with_target=True),
            total=stored.count(tx, project.id),
            open=stored.count(tx, project.id, only_open=True),
        )


def on_segment(
    db: Database, project: Project, segment_id: int, name: str = "", role: Role = "translator"
) -> list[ShownQuestion]:
    """Return the questions on a segment, oldest first.

    They may quote its translation, so other people's are hidden for as long as that is.
    """
    with db.read() as tx:
        segment = versions.segment_in(tx, project, segment_id)
        found = sorted(stored.on_segment(tx, segment.id, LISTED), key=lambda pair: pair[0].id)
        if not found:
            return []
        blinding = Blinding.of(tx, project, name, role, segment)
        return [
            replace(shown, at=blinding.shown_time(each.created_at, each.person_id))
            for (each, _), shown in zip(found, _shown(found), strict=True)
            if not (shown.finished and blinding.hides_text(segment.source_hash, each.person_id))
        ]


def unread_answers(db: Database, project: Project, name: str) -> list[ShownQuestion]:
    """Return the person's questions whose answers they have yet to read."""
    with db.glance() as tx:
        person = stored_projects.person(tx, project.id, name)
        return _shown(stored.unread(tx, person.id, LISTED)) if person else []


def _shown(found: stored.Found, *, with_target: bool = False) -> list[ShownQuestion]:
    return [
        ShownQuestion(
            question=each.id,
            text=each.text,
            by=each.person.name,
            at=each.created_at,
            answer=each.answer,
            answered_by=each.answered_by,
            answered_at=each.answered_at,
            segment=each.segment_id,
            number=each.segment.position + 1 if each.segment.in_job else None,
            source=each.segment.source,
            target=(each.segment.mt_text if text is None else text) if with_target else None,
            finished=text is not None,
        )
        for each, text in found
    ]


def _question_in(tx: Transaction, project: Project, question_id: int) -> schema.Question:
    question = tx.get(schema.Question, question_id) if is_id(question_id) else None
    if question is None or question.project_id != project.id:
        raise NotFoundError(f"“{project.name}” has no question {question_id}.")
    return question


def _checked(text: str, what: str) -> str:
    if not (text := storable(text).strip()):
        raise InputError(f"The {what} is empty.")
    if len(text) > MAX_LENGTH:
        raise InputError(f"The {what} has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
    return text
