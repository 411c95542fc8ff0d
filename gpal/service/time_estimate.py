"""An uncertain length of time, as quotes and the dashboard give it."""

from pydantic import BaseModel


class TimeEstimate(BaseModel, frozen=True):
    """The expected `seconds`, and their 90% interval from `low` to `high`."""

    seconds: float
    low: float
    high: float
