"""What every JSON route shares: sign-in, the request's body, and errors as statuses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gpal.errors import ConflictError, GpalError, InputError, NotFoundError, UnavailableError
from gpal.service import Database, Project, claims, projects
from gpal.service.people import Visitor
from gpal.web.runtime import database
from gpal.web.signin import person_key, visitor_of

MAX_BODY = 1_000_000

Body = TypeVar("Body", bound=BaseModel)


class RefusedError(GpalError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Call:
    """A request from someone who is signed in."""

    db: Database
    request: Request
    visitor: Visitor
    content: bytes

    def body(self, shape: type[Body]) -> Body:
        try:
            return shape.model_validate_json(self.content.strip() or b"{}")
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"])) or "The request's body"
            raise InputError(f"{place}: {first['msg']}.") from error

    def workplace(self) -> tuple[Project, str]:
        """The project in the path, and the name under which the caller post-edits in it."""
        try:
            project = projects.get_project(self.db, self.request.path_params["project"])
        except NotFoundError:
            if self.visitor.is_manager:
                raise
            raise RefusedError(
                *_NOT_YOURS
            ) from None  # which projects exist is the managers' business
        name = self.visitor.name_in(project.id)
        if name is None:
            raise RefusedError(*_NOT_YOURS)
        if self.request.headers.get("gpal-person") not in (None, person_key(project, name)):
            raise RefusedError(*_SOMEONE_ELSE)
        return project, name

    def own_claim(self) -> str:
        """The claim in the path, which only its holder may touch."""
        claim_id: str = self.request.path_params["claim"]
        holder = claims.holder(self.db, claim_id)
        if self.visitor.name_in(holder.project_id) != holder.name:
            # An editor keeps its outbox on a 401, and sends it when its owner is back.
            from_editor = "gpal-person" in self.request.headers
            raise RefusedError(*(_SOMEONE_ELSE if from_editor else _NOT_YOURS))
        return claim_id


_NOT_YOURS = (403, "Your link does not open this.")
_SOMEONE_ELSE = (401, "This browser is not signed in as you any more. Open your link again.")
_STATUSES = {InputError: 400, NotFoundError: 404, ConflictError: 409, UnavailableError: 503}


def endpoint(method: str, path: str, handler: Callable[[Call], Response]) -> Route:
    async def respond(request: Request) -> Response:
        try:
            visitor = await run_in_threadpool(visitor_of, request)
            if not visitor.links:
                raise RefusedError(
                    401,
                    "You are not signed in, or your link was revoked. Ask your manager for one.",
                )
            call = Call(database(), request, visitor, await _content(request))
            response = await run_in_threadpool(handler, call)
        except GpalError as error:
            response = failure(_status(error), str(error))
        except ClientDisconnect:
            response = failure(400, "The request was cut short.")
        response.headers["Cache-Control"] = "no-store"
        return response

    return Route(f"/api/v1{path}", respond, methods=[method])


def failure(status: int, message: str) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"error": message}, status, headers)


def _status(error: GpalError) -> int:
    if isinstance(error, RefusedError):
        return error.status
    return next(status for kind, status in _STATUSES.items() if isinstance(error, kind))


async def _content(request: Request) -> bytes:
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > MAX_BODY:
            raise RefusedError(413, f"The request is over the limit of {MAX_BODY:,} bytes.")
    return bytes(content)
