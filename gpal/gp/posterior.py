"""The exact posterior (Rasmussen and Williams, Algorithm 2.1)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gpal.errors import InputError
from gpal.gp.arrays import Floats, Ints, column_squares
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Pairs
from gpal.gp.linalg import cholesky, solve_lower
from gpal.gp.model import GP
from gpal.gp.predictive import Predictive

_BLOCK_ROWS = 2048  # predicted at a time, so that memory does not grow with the job


@dataclass(frozen=True, eq=False)
class Posterior:
    gp: GP
    inputs: Inputs
    factor: Floats  # L, with L Lᵀ = K + noise; only its lower triangle is read
    whitened: Floats  # L⁻¹ (warp(labels) − mean)

    def project(self, inputs: Inputs) -> Floats:
        """L⁻¹ K(labelled, inputs), of shape (labels, inputs)."""
        return solve_lower(self.factor, self.gp.kernel(inputs, self.inputs).T)

    def predict(self, inputs: Inputs) -> Predictive:
        shift, explained = np.empty((2, len(inputs)))
        for start in range(0, len(inputs), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            projection = self.project(inputs.take(rows))
            shift[rows], explained[rows] = self.whitened @ projection, column_squares(projection)
        return self.gp.predictive(inputs, shift, explained)

    def predict_prefixes(self, inputs: Inputs, sizes: Sequence[int] | Ints) -> Predictive:
        """Predictions from the first k labels for each k in `sizes`, of shape (sizes, inputs).

        The leading rows of a Cholesky factor are the factor of the leading labels, so each label
        adds one term to the mean and one to the explained variance.
        """
        included = prefix_mask(sizes, len(self.inputs))
        projection = self.project(inputs)
        shift = (included * self.whitened) @ projection
        return self.gp.predictive(inputs, shift, included @ projection**2)


def prefix_mask(sizes: Sequence[int] | Ints, labels: int) -> Floats:
    """Of shape (sizes, labels): one where a prefix includes a label, else zero."""
    if not all(0 <= size <= labels for size in sizes):
        raise InputError(f"A prefix holds between 0 and {labels} labels.")
    return (np.arange(labels) < np.asarray(sizes)[:, None]).astype(float)


def condition(gp: GP, inputs: Inputs, labels: ArrayLike) -> Posterior:
    """The posterior given any number of labels, none included."""
    residuals = gp.residuals(inputs, labels)
    factor = cholesky(gp.label_covariance(Pairs(inputs, inputs)))
    return Posterior(gp, inputs, factor, solve_lower(factor, residuals))
