"""Turning what went wrong into a status and `{"error": message}`."""

from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from gpal.errors import ConflictError, GpalError, InputError, NotFoundError, UnavailableError
from gpal.web.api.access import signed_in

_STATUSES = {InputError: 400, NotFoundError: 404, ConflictError: 409, UnavailableError: 503}


class Error(BaseModel):
    error: str


def failure(status: int, message: str, **details: object) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"error": message, **details}, status, headers)


def no_route(request: Request, _: Exception | None = None) -> Response:
    return failure(404, f"There is no route {request.method} {request.url.path}.")


def _invalid(request: Request, error: RequestValidationError) -> Response:
    signed_in(request)  # a 401 comes first, and an editing route has not checked yet
    first = error.errors()[0]
    if isinstance(cause := first.get("ctx", {}).get("error"), GpalError):
        return failure(400, str(cause))
    place = ".".join(map(str, first["loc"][1:])) or "The request's body"
    return failure(400, f"{place}: {first['msg']}.")


def explained(_: Request, error: GpalError) -> Response:
    statuses = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
    details = error.details if isinstance(error, ConflictError) else {}
    return failure(next(statuses, 500), str(error), **details)


HANDLERS: dict[Any, Any] = {
    404: no_route,
    405: no_route,
    RequestValidationError: _invalid,
    GpalError: explained,
    HTTPException: lambda _, error: failure(error.status_code, error.detail),
    ClientDisconnect: lambda *_: failure(400, "The request was cut short."),
    Exception: lambda *_: failure(500, "Something went wrong in gpal itself. See its log."),
}
