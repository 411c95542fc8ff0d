"""The routes of a translator's work."""

from dataclasses import asdict

from pydantic import BaseModel, Field
from starlette.responses import JSONResponse, Response

from gpal.service import claims, edits
from gpal.web.endpoints import Call, endpoint


class ClaimRequest(BaseModel, coerce_numbers_to_str=True):
    id: edits.RequestId | None = None


class SkipRequest(BaseModel):
    reason: str = Field(default="", max_length=2000, pattern=r"^[^\x00]*$")


def desk(call: Call) -> Response:
    return JSONResponse(asdict(edits.desk(call.db, *call.workplace())))


def claim(call: Call) -> Response:
    project, name = call.workplace()
    result = claims.claim_next(call.db, project, name, call.body(ClaimRequest).id)
    if isinstance(result, str):
        return Response(status_code=204, headers={"Gpal-Reason": result})
    return JSONResponse(asdict(result))


def submit(call: Call) -> Response:
    edits.submit(call.db, call.own_claim(), call.body(edits.Visit))
    return JSONResponse({})


def renew(call: Call) -> Response:
    claims.renew(call.db, call.own_claim())
    return JSONResponse({})


def release(call: Call) -> Response:
    claims.release(call.db, call.own_claim())
    return JSONResponse({})


def skip(call: Call) -> Response:
    claims.skip(call.db, call.own_claim(), call.body(SkipRequest).reason)
    return JSONResponse({})


ROUTES = [
    endpoint("GET", "/projects/{project}/desk", desk),
    endpoint("POST", "/projects/{project}/claims", claim),
    endpoint("POST", "/claims/{claim}/edits", submit),
    endpoint("POST", "/claims/{claim}/renew", renew),
    endpoint("POST", "/claims/{claim}/release", release),
    endpoint("POST", "/claims/{claim}/skip", skip),
]
