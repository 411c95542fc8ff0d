"""The routes of translation memory, instructions and questions."""

from typing import Annotated

from fastapi import Query, Request
from pydantic import BaseModel

from gpal.service.editing.visits import RequestId
from gpal.service.files.request import FileRequest, chosen_columns
from gpal.service.references import instructions, matches, memories, questions
from gpal.web.api.access import (
    Managed,
    Slug,
    Translator,
    long_request,
    managers_router,
    translators_router,
    workplace,
)
from gpal.web.api.bodies import Files, JsonBody, takes_files
from gpal.web.api.editing import Done
from gpal.web.api.files import Encoding
from gpal.web.runtime import database

router, managers = translators_router(), managers_router()
Variant = Annotated[str | None, Query(description="In place of the project's variant.")]


class MatchList(BaseModel):
    matches: list[matches.Match]


class Questions(BaseModel):
    questions: list[questions.ShownQuestion]


class Memories(BaseModel):
    memories: list[memories.ListedMemory]


class Instructions(BaseModel):
    instructions: str


class Asking(BaseModel, coerce_numbers_to_str=True):
    id: RequestId
    text: str


class Answer(BaseModel):
    answer: str


class AnswerRead(BaseModel, frozen=True):
    #: Of the answer that was read. A later correction then stays unread.
    answered_at: float | None = None


_ANY_ANSWER = AnswerRead()


@router.get("/claims/{claim}/matches")
def near_matches(caller: Translator, claim: str) -> MatchList:
    """Near matches for the claim's segment, best first."""
    return MatchList(matches=matches.near_matches(database(), caller.own(claim)))


@router.get("/projects/{project}/concordance")
def concordance(caller: Translator, slug: Slug, q: str = "") -> matches.Concordance:
    """The finished segments and memory entries that hold a phrase, in source or target."""
    project, name, role = caller.workplace(slug)
    return matches.concordance(database(), project, name, q, role)


@router.post("/claims/{claim}/questions")
def ask(caller: Translator, claim: str, body: JsonBody[Asking]) -> Done:
    """Ask the manager about the claim's segment. The same id again changes nothing."""
    questions.ask(database(), caller.own(claim), body.id, body.text)
    return Done()


@router.get("/projects/{project}/segments/{segment}/questions")
def segment_questions(caller: Translator, slug: Slug, segment: int) -> Questions:
    """Everybody's questions on a segment, with their answers."""
    project, name, role = caller.workplace(slug)
    return Questions(questions=questions.on_segment(database(), project, segment, name, role))


@router.get("/projects/{project}/answers")
def unread_answers(caller: Translator, slug: Slug) -> Questions:
    """The caller's questions whose answers they have yet to read."""
    project, name, _ = caller.workplace(slug)
    return Questions(questions=questions.unread_answers(database(), project, name))


@router.post("/projects/{project}/questions/{question}/read")
def read_answer(
    caller: Translator, slug: Slug, question: int, body: JsonBody[AnswerRead] = _ANY_ANSWER
) -> Done:
    """Say that the caller has read the answer to their question."""
    project, name, _ = caller.workplace(slug)
    questions.mark_read(database(), project, name, question, body.answered_at)
    return Done()


@managers.get("/projects/{project}/questions")
def list_questions(
    project: Managed,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = questions.LISTED,
) -> questions.QuestionList:
    """A page of the project's questions, the open ones first."""
    return questions.list_questions(database(), project, offset, limit)


@managers.post("/projects/{project}/questions/{question}/answer")
def answer(request: Request, slug: Slug, question: int, body: JsonBody[Answer]) -> Done:
    """Answer a question, or correct the answer."""
    project, name, _ = workplace(request, slug)
    questions.answer(database(), project, question, body.answer, name)
    return Done()


@managers.put("/projects/{project}/instructions")
def set_instructions(project: Managed, body: JsonBody[Instructions]) -> Instructions:
    """Replace the project's instructions, which every desk gives."""
    stored = instructions.set_instructions(database(), project, body.instructions)
    return Instructions(instructions=stored)


@managers.get("/projects/{project}/memories")
def list_memories(project: Managed) -> Memories:
    """List the imported translation memories, oldest first."""
    return Memories(memories=memories.list_memories(database(), project))


@managers.post("/projects/{project}/memories", openapi_extra=takes_files(required=True))
def import_memories(
    project: Managed,
    files: Files,
    encoding: Encoding = None,
    source_lang: Variant = None,
    target_lang: Variant = None,
    sheet: Annotated[str | None, Query(description="Of a workbook. By default, found.")] = None,
    column: Annotated[
        list[str] | None, Query(description="source=HEADER or target=HEADER. Repeatable.")
    ] = None,
) -> memories.ImportedMemories:
    """Import TMX files or bilingual tables, all or none. Each replaces a memory of its name."""
    db = database()
    with long_request():
        columns = chosen_columns(column or (), "column")
        request = FileRequest(files=files, encoding=encoding, sheet=sheet, columns=columns)
        request = request.or_languages(source_lang, target_lang)
        job_id = memories.start_import(db, project, request)
        return memories.IMPORT.wait(db, job_id)


@managers.delete("/projects/{project}/memories")
def remove_memory(project: Managed, name: str) -> Done:
    """Remove the memory of that name."""
    with long_request():
        memories.remove(database(), project, name)
    return Done()
