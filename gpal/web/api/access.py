"""Who may call a route, and how many slow requests may run at once."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from inspect import iscoroutinefunction
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Depends, HTTPException, Path, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer

from gpal.errors import NotFoundError, UnavailableError
from gpal.service import Project, Role, people, projects
from gpal.service.editing import claims
from gpal.service.people import Visitor
from gpal.web.runtime import database
from gpal.web.signin import person_key, visitor_of

_SIGNED_OUT = (
    401,
    "You are not signed in, or your link was revoked, or its project was deleted. "
    "Open your link again, or ask your manager for a new one.",
)
_NOT_YOURS = (403, "Your link does not open this.")
_SOMEONE_ELSE = (401, "This browser is not signed in as you any more. Open your link again.")
_LONG_REQUESTS = threading.BoundedSemaphore(4)

#: Names the token in the OpenAPI description. It is optional, since a cookie also signs in.
_TOKEN = Depends(HTTPBearer(scheme_name="token", auto_error=False))
Slug = Annotated[str, Path(alias="project")]


def signed_in(request: Request) -> Visitor:
    visitor = visitor_of(request)
    if not visitor.links:
        raise HTTPException(*_SIGNED_OUT)
    return visitor


def _manager(request: Request) -> None:
    if not signed_in(request).is_manager:
        raise HTTPException(*_NOT_YOURS)


def managers_router() -> APIRouter:
    """Return a router that lets in only managers, and does so before it takes in any upload."""
    return APIRouter(tags=["managers"], dependencies=[_TOKEN, Depends(_manager)])


def _project(slug: Slug) -> Project:
    return projects.get_project(database(), slug)


#: The project in the address of a route of `managers_router`.
Managed = Annotated[Project, Depends(_project)]


class Workplace(NamedTuple):
    """A project, and the name and role under which the caller works in it."""

    project: Project
    name: str
    role: Role


def workplace(request: Request, slug: str) -> Workplace:
    visitor = signed_in(request)
    try:
        project = projects.get_project(database(), slug)
    except NotFoundError:
        if visitor.is_manager:
            raise
        raise HTTPException(*_NOT_YOURS) from None  # only managers may learn which exist
    link = visitor.link_in(project.id)
    if link is None:
        raise HTTPException(*_NOT_YOURS)
    if request.headers.get("gpal-person") not in (None, person_key(project, link.name)):
        raise HTTPException(*_SOMEONE_ELSE)
    return Workplace(project, link.name, link.role)


@dataclass(frozen=True)
class _Translator:
    """The caller of an editing route. Each method signs them in, and refuses what is not theirs.

    The handler calls it, so that the sign-in and the work share one trip to a thread.
    """

    request: Request

    def workplace(self, slug: str) -> Workplace:
        return workplace(self.request, slug)

    def own(self, claim: str) -> str:
        """Return the claim, if the caller holds it."""
        self.project_of(claim)
        return claim

    def project_of(self, claim: str) -> int:
        """Return the id of a claim's project, if the caller holds the claim."""
        visitor = signed_in(self.request)
        holder = claims.holder(database(), claim)
        link = visitor.link_in(holder.project_id)
        name = link.name if link else None
        if name and name != holder.name:
            name = people.works_as(database(), holder.project_id, name)
        if name != holder.name:
            # An editor keeps its outbox on a 401, and sends it when its owner is back.
            from_editor = "gpal-person" in self.request.headers
            raise HTTPException(*(_SOMEONE_ELSE if from_editor else _NOT_YOURS))
        if link and link.role == "translator" and holder.kind == "review":  # from a former role
            raise HTTPException(*_NOT_YOURS)
        return holder.project_id


async def _translator(request: Request, _: Annotated[object, _TOKEN]) -> _Translator:
    return _Translator(request)


Translator = Annotated[_Translator, Depends(_translator)]


class _OneTripRoute(APIRoute):
    """Runs its handler in a thread. FastAPI would make a second trip there, to check the reply."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        @wraps(endpoint)
        async def run(**arguments: Any) -> Any:
            return await run_in_threadpool(endpoint, **arguments)

        super().__init__(path, endpoint if iscoroutinefunction(endpoint) else run, **options)


def translators_router() -> APIRouter:
    """Return a router for the editor's quick requests, whose handlers take a `Translator`."""
    return APIRouter(tags=["translators"], route_class=_OneTripRoute)


@contextmanager
def long_request() -> Iterator[None]:
    """Take one of a few places for slow work, which holds a thread that translators need too."""
    if not _LONG_REQUESTS.acquire(blocking=False):
        raise UnavailableError("Several imports, quotes or exports are under way. Try again soon.")
    try:
        yield
    finally:
        _LONG_REQUESTS.release()
