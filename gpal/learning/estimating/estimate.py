"""A total's mean and variance, from each segment's own and from a sample's joint posterior."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gpal.gp.arrays import Floats
from gpal.learning.estimating.total import Total


@dataclass(frozen=True)
class Estimate:
    seconds: float
    own: float  # the segments' variances, summed
    shared: float  # what they have in common: uncertainty about the level and the function

    @classmethod
    def of(
        cls,
        mean: Floats,
        variance: Floats,
        tokens: Floats,
        pair_covariance: float,
        level_variance: float,
        job_tokens: float | None = None,
    ) -> Self:
        """Add up each segment's seconds, or those of a random sample of a job of `job_tokens`."""
        scale = 1.0 if job_tokens is None else max(job_tokens / tokens.sum(), 1.0)
        seconds = scale * mean.sum()
        pairs = seconds**2 - scale * mean @ mean
        residuals = mean - tokens * mean.sum() / tokens.sum()
        sampling = scale * (scale - 1) * residuals @ residuals  # that of a ratio estimator
        own = scale * variance.sum() + sampling
        shared = pairs * pair_covariance + level_variance * seconds**2
        return cls(float(seconds), float(own), float(max(shared, 0.0)))

    def total(self) -> Total:
        return Total.from_moments(self.seconds, self.own + self.shared)

    def share(self, share: float) -> Self:
        return type(self)(share * self.seconds, share * self.own, share**2 * self.shared)

    def after(self, seconds: float) -> Self:
        """Return the estimate once so much of the job is done, at random, and learned from.

        The part done is a sample of the job's rate, whose precision adds to the model's.
        """
        done = min(seconds / self.seconds, 1.0)
        shared = self.shared * self.own / (self.own + done * self.shared)
        return replace(self, own=(1 - done) * self.own, shared=(1 - done) ** 2 * shared)


def correlations(whole: Estimate, parts: Sequence[Estimate]) -> Floats:
    """Return the correlations between the logs of the `parts`, which add up to the `whole`.

    One factor is common to what each part shares within itself. Its weight is the one that gives
    their sum the whole's variance: near 1 for people of known pace, and less for newcomers.
    """
    seconds, own, shared = np.array([(p.seconds, p.own, p.shared) for p in parts]).T
    between = np.sqrt(shared).sum() ** 2 - shared.sum()
    weight = np.clip((whole.shared - shared.sum()) / between, 0, 1) if between > 0 else 0.0
    loadings = np.sqrt(np.log1p(shared / seconds**2) / np.log1p((own + shared) / seconds**2))
    matrix: Floats = weight * np.outer(loadings, loadings)
    np.fill_diagonal(matrix, 1.0)
    return matrix
