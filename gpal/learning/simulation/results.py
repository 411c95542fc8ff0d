"""A simulation's mean curves and verdicts. Pages load this module, so it needs no NumPy."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import BaseModel

TOTAL_ERROR = "total_error"


def judged_scores(*, timed: bool, classes: bool) -> tuple[str, ...]:
    """Return the scores that a verdict can judge, with the usual one first."""
    if classes:
        return ("accuracy",)
    return ("nlpd", "mae", "r") if timed else ("r", "mae", "nlpd")


class Finding(BaseModel, frozen=True):
    """A strategy against random picks, in labels or in hours. Only a saving or cost has figures."""

    #: "ahead" and "behind" mean that the curves differ, but the amount is within noise.
    outcome: Literal["saves", "costs", "ahead", "behind", "noise", "too-few", "untimed"]
    saved: float | None = None  # negative for a cost
    low: float | None = None  # the 90% interval of `saved`
    high: float | None = None
    random: float | None = None  # what random picks need for the same score


class StrategyVerdict(BaseModel, frozen=True):
    text: str
    labels: Finding
    hours: Finding


class TotalVerdict(BaseModel, frozen=True):
    """A strategy against random picks, by the error of the job's total."""

    text: str
    hours: Finding


class MeanCurve(BaseModel, frozen=True):
    """A score's mean over the repeats and its 90% band, at each step. None is undefined."""

    mean: list[float | None]
    low: list[float | None]
    high: list[float | None]


def last_defined(values: Sequence[float | None]) -> float | None:
    """Return the last value that is not None, if any."""
    return next((value for value in reversed(values) if value is not None), None)


class Series(BaseModel, frozen=True):
    """One model and strategy, over the repeats that all the model's strategies have finished."""

    model: str
    strategy: str
    repeats: int
    labels: list[int]  # the running total at each step
    hours: list[float] | None  # its mean cost, if the targets are times
    nlpd: MeanCurve | None = None
    mae: MeanCurve | None = None
    r: MeanCurve | None = None
    accuracy: MeanCurve | None = None  # for a target of class names, in place of the others
    total_error: MeanCurve | None = None  # defined at a thinned set of steps
    baseline: dict[str, list[float | None]]  # the constant model's; for the total, a flat rate's
    correlations: list[list[float]] | None = None  # between several targets
    #: Against `random`, if the model ran with it, by each score.
    verdicts: dict[str, StrategyVerdict] = {}
    total_verdict: TotalVerdict | None = None

    @property
    def scores(self) -> dict[str, MeanCurve]:
        return {name: value for name, value in self if isinstance(value, MeanCurve)}

    @property
    def final_scores(self) -> dict[str, float | None]:
        """Each mean score at the last step; the total's error at the last step that has one."""
        return {
            name: last_defined(curve.mean) if name == TOTAL_ERROR else curve.mean[-1]
            for name, curve in self.scores.items()
        }


def best(series: Iterable[Series]) -> Series | None:
    """Return the series with the lowest mean NLPD at its last label, if any has one.

    A tie in the three decimals that pages show goes to the lowest NLPD on the way there: with a
    budget of the whole pool, every strategy ends on the same labels.
    """

    def losses(each: Series) -> tuple[float, float]:
        nlpd = [x for x in each.scores["nlpd"].mean if x is not None]
        return round(nlpd[-1], 3), math.fsum(nlpd) / len(nlpd)

    scored = (each for each in series if each.nlpd and last_defined(each.nlpd.mean) is not None)
    return min(scored, key=losses, default=None)
