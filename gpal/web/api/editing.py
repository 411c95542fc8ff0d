"""The routes of a translator's and a reviewer's work."""

from fastapi import Response
from pydantic import BaseModel, Field

from gpal.service.editing import choosing, claims, edits, reviewing, versions
from gpal.service.editing.assignments import Assignment
from gpal.service.editing.desk import LISTED, EditorState, editor_state
from gpal.service.editing.visits import Remark, RequestId, Visit, VisitDraft
from gpal.web.api.access import Slug, Translator, translators_router
from gpal.web.api.bodies import JsonBody
from gpal.web.runtime import database

router = translators_router()


class ClaimRequest(BaseModel, frozen=True, coerce_numbers_to_str=True):
    id: RequestId | None = None
    #: In place of the next segment: this one, or the caller's oldest skip.
    segment: int | None = None
    skipped: bool = False
    #: A manager wants to review. A reviewer always does.
    review: bool = False


class RenewRequest(BaseModel, frozen=True):
    seconds: float = Field(default=claims.LEASE_SECONDS, gt=0, le=claims.LEASE_SECONDS)


class SkipRequest(BaseModel, frozen=True):
    reason: Remark = ""
    draft: VisitDraft | None = None


class Done(BaseModel):
    """It is on disk."""


class VersionList(BaseModel):
    versions: list[versions.TextVersion]


_NEXT, _FULL_LEASE, _NO_REASON = ClaimRequest(), RenewRequest(), SkipRequest()


@router.get("/projects/{project}/desk")
def desk(caller: Translator, slug: Slug, review: bool = False) -> EditorState:
    """The caller's progress, last sentences and feedback."""
    return editor_state(database(), *caller.workplace(slug), review=review)


@router.post(
    "/projects/{project}/claims",
    response_model=Assignment,
    responses={204: {"description": "Nothing is free. The header Gpal-Reason says why."}},
)
def claim(
    caller: Translator, slug: Slug, body: JsonBody[ClaimRequest] = _NEXT
) -> Assignment | Response:
    """Reserve the next segment, or a chosen one, to post-edit, correct or review it."""
    wanted = body.model_dump(exclude={"id"})
    result = choosing.claim(database(), *caller.workplace(slug), body.id, **wanted)
    if isinstance(result, str):
        return Response(status_code=204, headers={"Gpal-Reason": result})
    if result.kind == "review":  # an `id` that is sent again may name one from a former role
        caller.own(result.claim)
    return result


@router.post("/claims/{claim}/edits", response_model_exclude_defaults=True)
def submit(caller: Translator, claim: str, visit: JsonBody[Visit]) -> edits.Receipt:
    """Store one visit to a segment. The same id again changes nothing."""
    return edits.submit(database(), claim, visit, project_id=caller.project_of(claim))


@router.post("/claims/{claim}/renew", response_model_exclude_defaults=True)
def renew(
    caller: Translator, claim: str, body: JsonBody[RenewRequest] = _FULL_LEASE
) -> claims.Renewal:
    """Keep a claim for another lease."""
    return claims.renew(database(), caller.own(claim), body.seconds)


@router.post("/claims/{claim}/release")
def release(caller: Translator, claim: str) -> Done:
    """Hand a segment back."""
    claims.release(database(), caller.own(claim))
    return Done()


@router.post("/claims/{claim}/skip")
def skip(caller: Translator, claim: str, body: JsonBody[SkipRequest] = _NO_REASON) -> Done:
    """Pass a segment to other people, and keep the draft."""
    claims.skip(database(), caller.own(claim), body.reason, body.draft)
    return Done()


@router.get("/projects/{project}/segments/{segment}/versions")
def list_versions(caller: Translator, slug: Slug, segment: int) -> VersionList:
    """Every version of a segment's text, oldest first."""
    project, name, role = caller.workplace(slug)
    return VersionList(versions=versions.history(database(), project, segment, name, role))


class ReadRequest(BaseModel, frozen=True):
    segments: list[int] = Field(max_length=LISTED)
    #: The highest `version` in the feedback that was read. Later feedback stays unread.
    version: int | None = Field(default=None, ge=0)


@router.post("/projects/{project}/feedback/read")
def read_feedback(caller: Translator, slug: Slug, body: JsonBody[ReadRequest]) -> Done:
    """Take these segments off the caller's feedback. One that was sent back stays."""
    project, name, _ = caller.workplace(slug)
    reviewing.mark_read(database(), project, name, body.segments, body.version)
    return Done()
