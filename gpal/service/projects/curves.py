"""A project's live learning curves, as the trainer stores them and the manager reads them."""

from typing import Any, Literal

from pydantic import BaseModel


class _ByName(BaseModel, frozen=True):
    def __getitem__(self, field: str) -> Any:
        """Return a field that is chosen at run time, as in `curves[of][metric]`."""
        return getattr(self, field)


class MetricBand(_ByName, frozen=True):
    """A metric and its 90% interval at each point. Null where it is undefined."""

    value: list[float | None] = []
    low: list[float | None] = []
    high: list[float | None] = []


class Scores(_ByName, frozen=True):
    nlpd: MetricBand = MetricBand()
    mae: MetricBand = MetricBand()
    r: MetricBand = MetricBand()


class Curves(_ByName, frozen=True):
    """Each list has an entry for each point. `evaluated` labels score them all."""

    labels: list[int] = []
    seconds: list[float] = []
    evaluated: int = 0
    model: Scores = Scores()
    baseline: Scores = Scores()
    #: The paired difference, positive where the model is better. A constant has no r to lead.
    lead: Scores = Scores()
    #: How the model's last NLPD compares with the baseline's.
    verdict: Literal["better", "worse", "level"] | None = None
