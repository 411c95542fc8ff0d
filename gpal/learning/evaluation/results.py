"""The results of a cross-validation. Pages load this module, so it needs only NumPy."""

from collections.abc import Mapping, Sequence
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel

_LISTED = 12

#: By metric: `nlpd`, `mae`, `r` and `coverage80`, or `accuracy` for classes. None is undefined.
MetricValues: TypeAlias = Mapping[str, float | None]


class FoldScores(BaseModel, frozen=True):
    """Means over folds and their standard errors, without the folds where a score is undefined."""

    mean: MetricValues
    error: MetricValues
    folds: dict[str, list[float | None]]

    @classmethod
    def of(cls, folds: Sequence[MetricValues]) -> Self:
        each = {metric: [fold[metric] for fold in folds] for metric in folds[0]}
        mean = {metric: defined_mean(scores) for metric, scores in each.items()}
        return cls(mean=mean, error={m: _error(scores) for m, scores in each.items()}, folds=each)


class IntervalCoverage(BaseModel, frozen=True):
    levels: Sequence[float]  # of central intervals
    coverage: Sequence[float]  # the share of rates inside each


class HeldOutPredictions(BaseModel, frozen=True):
    """Each row's rate, predicted out of fold, in the pool's order."""

    fold: list[str]
    actual: list[float]
    median: list[float]
    mean: list[float]
    low: list[float]  # the 80% interval
    high: list[float]
    rates: list[list[float]]  # the quantiles at `EvaluationReport.probabilities`
    density: list[list[float]]  # at those rates


class Importance(BaseModel, frozen=True):
    name: str
    importance: float  # the rise in held-out NLPD when the feature takes another sentence's value
    error: float  # its standard error


class WarpCurve(BaseModel, frozen=True):
    rates: list[float]
    warped: list[float]


class EvaluationReport(BaseModel, frozen=True):
    """A cross-validation on times, with its diagnostics. Rates are in seconds per token."""

    folds: int
    model: FoldScores
    baseline: FoldScores
    calibration: IntervalCoverage
    probabilities: Sequence[float]
    rows: HeldOutPredictions
    features: list[Importance]  # most important first
    #: These three are those of a model fitted to all usable rows.
    warp: WarpCurve
    hyperparameters: dict[str, float | list[float] | list[list[float]]]
    log_marginal_likelihood: float | None = None


def hyperparameter_rows(
    values: Mapping[str, ArrayLike], log_marginal_likelihood: float | None
) -> list[tuple[str, str]]:
    """Return each name with its value as text. A long array is given by its range."""

    def text(numbers: NDArray[np.float64]) -> str:
        if numbers.size > _LISTED:
            return f"{numbers.size} values from {numbers.min():.3g} to {numbers.max():.3g}"
        return ", ".join(f"{number:.3g}" for number in numbers)

    rows = [(name, text(np.ravel(value))) for name, value in values.items()]
    if log_marginal_likelihood is not None:
        rows.insert(0, ("log marginal likelihood", f"{log_marginal_likelihood:.1f}"))
    return rows


def defined_mean(scores: Sequence[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return float(np.mean(known)) if known else None


def _error(scores: Sequence[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return float(np.std(known, ddof=1) / len(known) ** 0.5) if len(known) > 1 else None
