"""A project's live learning curves, as the trainer stores them and the manager reads them."""

from typing import Any, Literal

from pydantic import BaseModel

#: Of a time, or of a rating on a scale.
METRICS = ("nlpd", "mae", "r")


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
    #: Of a target with classes, which has none of the others.
    accuracy: MetricBand = MetricBand()


class Curves(_ByName, frozen=True):
    """Each list has an entry for each point. `evaluated` labels score them all."""

    labels: list[int] = []
    seconds: list[float] = []
    evaluated: int = 0
    model: Scores = Scores()
    baseline: Scores = Scores()
    #: The paired difference, positive where the model is better. A constant has no r to lead.
    lead: Scores = Scores()
    #: How the model's last NLPD, or accuracy, compares with the baseline's.
    verdict: Literal["better", "worse", "level"] | None = None

    def last(self, metric: str, of: str = "model") -> float | None:
        """Return the last point of a curve of the `model` or the `baseline`."""
        values: list[float | None] = self[of][metric].value
        return values[-1] if values else None


class RatingScores(BaseModel, frozen=True):
    """How well a rating project's model predicts, and what it has learned."""

    #: By target. One is missing until the evaluation sample has a value for it.
    curves: dict[str, Curves] = {}
    #: The targets that are scales, and the correlations between them.
    scales: list[str] = []
    correlations: list[list[float]] = []
    #: For each rater and scale, how far above a typical rater they are.
    offsets: dict[str, dict[str, float]] = {}
