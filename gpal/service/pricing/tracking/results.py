"""How a job stands against its quote."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from gpal.service.pricing.amounts import Amount
from gpal.service.pricing.tracking.work import JobStanding
from gpal.service.time_estimate import TimeEstimate

Risk = Literal["overrun", "deadline"]
#: Only a quote that is `finished` is judged. One is `incomparable` if the segments with a time are
#: not as many as were quoted, and `hindsight` if it was computed after they were all finished.
QuoteState = Literal["open", "finished", "replaced", "incomparable", "hindsight"]


class TrackedQuote(BaseModel, frozen=True):
    """A sent quote's frozen figures, and the chances that the job now has against them."""

    id: int
    name: str
    sent_at: float
    segments: int
    #: As the client got them, with the allowance.
    hours: Amount
    price: Amount | None
    currency: str | None
    allowance: float
    deadline: date | None
    #: The part of `hours` that is for post-editing. The time spent is held against it.
    editing_seconds: float
    predicted: TimeEstimate
    state: QuoteState
    overrun_chance: float
    deadline_chance: float | None  # of meeting it
    #: Whether the time spent is within the predicted 90% interval, if the state is `finished`.
    inside: bool | None
    warnings: list[Risk]


class Tracking(JobStanding, frozen=True):
    """A job, and its sent `quote` if it has one."""

    synthetic: bool
    quote: TrackedQuote | None
    #: Unfinished segments that were quoted as post-editing, and have no MT yet.
    awaiting_mt: int = 0
