"""What each band of a job costs, as a share of the time that the model predicts for it as MT."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gpal.gp.arrays import Floats, Ints, RowIndex

#: With fewer times, a share stays as it was stated.
LEAST_TIMES = 10
#: The standard deviation of a team's true share, over the stated one.
STATED_SPREAD = 0.4
_PRIOR_TIMES = 5  # imagined ones, whose standard deviation equals their mean


@dataclass(frozen=True)
class Cost:
    """An uncertain factor on predicted seconds. It is the same for all of a band's segments."""

    share: float = 1.0
    variance: float = 0.0
    times: int = 0  # that it was learned from
    #: It was measured against a model that knows no level, whose error `variance` then includes.
    is_absolute: bool = False
    #: The part of `share` that only turns a source's tokens into those of the MT that it lacks.
    expansion: float = 1.0

    @classmethod
    def stated(cls, share: float) -> Self:
        return cls(share, (STATED_SPREAD * share) ** 2)

    @classmethod
    def from_log(cls, mean: float, error: float, times: int) -> Self:
        """Return the cost for an estimated log ratio and its standard error."""
        return cls(float(np.exp(mean)), float(np.exp(2 * mean) * np.expm1(error**2)), times)

    @property
    def against_mt(self) -> float:
        """The share of the time that the segments would take if they had an MT."""
        return self.share / self.expansion

    def expanded(self, expansion: float) -> Self:
        """Return the cost of segments that are predicted by their sources' tokens."""
        variance = self.variance * expansion**2
        return replace(self, share=self.share * expansion, variance=variance, expansion=expansion)

    def given(self, seconds: Floats, predicted: Floats, level_variance: float = 0.0) -> Self:
        """Return the cost once some segments that were `predicted` as MT have taken `seconds`.

        Their ratio of totals is shrunk to this share by its precision: Bühlmann's credibility.
        `level_variance` is the relative variance of predictions that rest on no labels.
        """
        if len(seconds) < LEAST_TIMES:
            return self
        total, squares = predicted.sum(), predicted @ predicted
        ratio, size = seconds.sum() / total, total**2 / squares  # Kish's effective sample size
        residuals = seconds - ratio * predicted
        spread = size * (residuals @ residuals) / squares + _PRIOR_TIMES * self.share**2
        error = spread / (size + _PRIOR_TIMES - 1) / size
        variance = self.variance + self.share**2 * level_variance
        trust = variance / (variance + error)
        share = self.share + trust * (ratio - self.share)
        learned = float(share), float(trust * error), len(seconds), level_variance > 0
        return type(self)(*learned, self.expansion)


@dataclass(frozen=True, eq=False)
class Costs:
    """The band of each of a job's rows, as a place in `by_band`. Bands' errors are independent."""

    bands: Ints
    by_band: Sequence[Cost]

    @classmethod
    def none(cls, size: int) -> Self:
        """Return the costs of rows that take just what the model predicts."""
        return cls(np.zeros(size, np.intp), [Cost()])

    @property
    def shares(self) -> Floats:
        """Each row's share."""
        return np.array([cost.share for cost in self.by_band])[self.bands]

    def take(self, rows: RowIndex) -> Self:
        return replace(self, bands=self.bands[rows])

    def totals(self, values: Floats | Ints) -> Floats:
        """Return the sum of the rows' values in each band."""
        return np.bincount(self.bands, values, len(self.by_band)).astype(float)

    def exposure(self, seconds: Floats) -> float:
        """Return the part of these rows' total that errs with the model."""
        follows = np.array([not cost.is_absolute for cost in self.by_band])
        return float(follows @ self.totals(seconds) / seconds.sum())

    def relative_variance(self, seconds: Floats) -> float:
        """Return the variance that the shares add to these rows' total, over its square."""
        relative = np.array([cost.variance / cost.share**2 for cost in self.by_band])
        return float(relative @ (self.totals(seconds) / seconds.sum()) ** 2)
