"""The routes that keep sent quotes, and the overview of all projects."""

from typing import Annotated

from fastapi import Path
from pydantic import BaseModel, Field

from gpal.service.estimating import quotes
from gpal.service.pricing.saved import saved_terms
from gpal.service.pricing.tracking import sending
from gpal.service.pricing.tracking.overview import Overview, overview
from gpal.service.pricing.tracking.results import Tracking
from gpal.service.pricing.tracking.standing import track
from gpal.web.api.access import Managed, managers_router
from gpal.web.api.bodies import JsonBody
from gpal.web.runtime import database

router = managers_router()

_MAX_ID = 2**31 - 1


class QuoteToMark(BaseModel, extra="forbid"):
    quote: int = Field(ge=1, le=_MAX_ID, description="The `id` of a saved quote.")


@router.post("/projects/{project}/sent-quotes")
def mark_sent(project: Managed, body: JsonBody[QuoteToMark]) -> Tracking:
    """Keep a saved quote, on its own terms, as the one that was sent. Again, it changes nothing."""
    db = database()
    job = quotes.QUOTE.get(db, body.quote)
    sending.mark_sent(db, job.id, saved_terms(db, job.id), project)
    return track(db, project)[0]


@router.delete("/projects/{project}/sent-quotes/{sent}", status_code=204)
def withdraw_quote(project: Managed, sent: Annotated[int, Path(ge=1, le=_MAX_ID)]) -> None:
    """Withdraw a sent quote. Any that it replaced stands again."""
    sending.withdraw(database(), project, sent)


@router.get("/overview")
def get_overview() -> Overview:
    """Every project's progress, forecast and sent quotes, and how past quotes turned out."""
    return overview(database())
