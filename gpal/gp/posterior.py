"""The posterior (Rasmussen and Williams, Algorithm 2.1), exact or from a summary of labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gpal.errors import InputError
from gpal.gp import nystrom
from gpal.gp.arrays import Floats, Ints, column_squares
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Pairs
from gpal.gp.linalg import cholesky, invert, solve_lower
from gpal.gp.model import GP
from gpal.gp.nystrom import Summary
from gpal.gp.predictive import Predictive

BLOCK_ROWS = 2048  # predicted at a time, so that memory does not grow with the job


@dataclass(frozen=True, eq=False)
class Posterior:
    gp: GP
    inputs: Inputs  # a summary's inducing inputs, if any, and then those labelled exactly
    factor: Floats  # L, with L Lᵀ = K + noise; only its lower triangle is read
    whitened: Floats  # L⁻¹ (warp(labels) − mean)
    summary: Summary | None = None

    @property
    def size(self) -> int:
        """The number of labels."""
        return len(self.inputs) + self._saved_rows

    def sample(self) -> tuple[Inputs, Floats]:
        """Inputs and their residuals: all of them, or a uniform sample of the summarised."""
        if self.summary:
            return self.summary.sample.inputs, self.summary.sample.residuals
        return self.inputs, np.tril(self.factor[:, : len(self.inputs)]) @ self.whitened

    def leave_one_out(self) -> tuple[Floats, Floats]:
        """For each of `sample`, its error and variance when predicted from all other labels.

        On the warped scale, noise included (Rasmussen and Williams, Eq. 5.12).
        """
        if self.summary:  # a linear model of the inducing values, in which each has a leverage
            inputs, residuals, noise, _ = self.summary.sample
            seen = self.predict(inputs)
            stays = 2 - (seen.latent_variance + seen.noise).clip(noise) / noise
            errors = residuals + self.gp.prior_mean(inputs) - seen.latent_mean
            return errors / stays, noise / stays
        factor = np.tril(self.factor[:, : len(self.inputs)])
        alpha = solve_lower(factor, self.whitened, transposed=True)
        variance = 1 / invert(factor).diagonal()
        return alpha * variance, variance

    def project(self, inputs: Inputs) -> Floats:
        """L⁻¹ K(labelled, inputs), of shape (labels, inputs)."""
        return solve_lower(self.factor, self.gp.kernel(inputs, self.inputs).T)

    def predict(self, inputs: Inputs) -> Predictive:
        shift, explained = np.empty((2, len(inputs)))
        for start in range(0, len(inputs), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            projection = self.project(inputs.take(rows))
            shift[rows], explained[rows] = self.whitened @ projection, column_squares(projection)
        return self.gp.predictive(inputs, shift, explained)

    def predict_jointly(self, inputs: Inputs) -> tuple[Predictive, Floats]:
        """Return the marginals and the latent covariance matrix: for a few hundred inputs."""
        projection = self.project(inputs)
        marginals = self.gp.predictive(
            inputs, self.whitened.T @ projection, column_squares(projection)
        )
        return marginals, self.gp.kernel(inputs, inputs) - projection.T @ projection

    def predict_prefixes(self, inputs: Inputs, sizes: Sequence[int] | Ints) -> Predictive:
        """Predictions from the first k labels for each k in `sizes`, of shape (sizes, inputs).

        The leading rows of a Cholesky factor are the factor of the leading labels, so each label
        adds one term to the mean and one to the explained variance. A prefix includes any summary.
        """
        if self.summary and min(sizes, default=self.size) < self.summary.size:
            raise InputError(f"A prefix holds at least the {self.summary.size} summarised labels.")
        included = prefix_mask([size - self._saved_rows for size in sizes], len(self.inputs))
        projection = self.project(inputs)
        shift = (included * self.whitened) @ projection
        return self.gp.predictive(inputs, shift, included @ projection**2)

    @property
    def _saved_rows(self) -> int:
        return self.summary.size - len(self.summary.inducing) if self.summary else 0


def prefix_mask(sizes: Sequence[int] | Ints, labels: int) -> Floats:
    """Return a mask of shape (sizes, labels): one where a prefix includes a label."""
    if not all(0 <= size <= labels for size in sizes):
        raise InputError(f"A prefix holds between 0 and {labels} labels.")
    return (np.arange(labels) < np.asarray(sizes)[:, None]).astype(float)


def condition(gp: GP, inputs: Inputs, labels: ArrayLike, inducing: int | None = None) -> Posterior:
    """The posterior given any number of labels, none included.

    They are summarised if there are very many, or if a number of `inducing` inputs is given.
    """
    residuals = gp.residuals(inputs, labels)
    if inducing or len(inputs) > nystrom.EXACT_LABELS:
        summary = Summary.of(gp, inputs, residuals, inducing or nystrom.INDUCING_INPUTS)
        return Posterior(gp, summary.inducing, *summary.factorised(), summary)
    factor = cholesky(gp.label_covariance(Pairs(inputs, inputs)))
    return Posterior(gp, inputs, factor, solve_lower(factor, residuals))
