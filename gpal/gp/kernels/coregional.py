"""The covariance between tasks, for multi-task GPs (Beck, §4.4)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gpal.gp.arrays import Floats, Ints, column_squares
from gpal.gp.inputs import Inputs
from gpal.gp.kernels.base import Kernel, Pairs
from gpal.gp.parameters import Gradient, Parameter
from gpal.gp.tasks import NO_TASK, Tasks


@dataclass(frozen=True)
class Coregional(Kernel):
    """k = B[task, task′], with B = L Lᵀ + diag(α). Times a kernel on inputs, it is the ICM.

    A name that is not among `tasks` is a new task, independent of the others and with their mean
    variance. An input of `NO_TASK` has no variance, which leaves it the other terms of a sum.
    """

    tasks: Tasks
    loadings: Parameter  # L, of shape (tasks, rank); the rank may be zero
    own: Parameter  # α: a scalar, or one for each task

    def between(self, names: ArrayLike) -> Floats:
        """B, for any distinct names."""
        loadings, own = self._rows(np.asarray(names))
        return loadings @ loadings.T + np.diag(own)

    def matrix(self, pairs: Pairs) -> Floats:
        names, a, b = self._distinct(pairs)
        return self.between(names)[a].take(b, axis=1)

    def diagonal(self, inputs: Inputs) -> Floats:
        loadings, own = self._rows(inputs[self.tasks.column])
        return column_squares(loadings.T) + own

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        names, a, b = self._distinct(pairs)
        member = np.eye(len(names))
        totals = member[a].T @ weights @ member[b]  # the weight of each entry of B
        places = self.tasks.places(names.tolist())
        known = places < len(self.tasks)
        # Each task has an equal share in the variance of a new one.
        share = totals.diagonal()[~known & (names != NO_TASK)].sum() / len(self.tasks)

        by_loadings = 2 * share * self.loadings.value
        by_loadings[places[known]] += (totals + totals.T)[known] @ self._rows(names)[0]
        yield self.loadings, by_loadings
        by_own = np.full(len(self.tasks), share)
        by_own[places[known]] += totals.diagonal()[known]
        yield self.own, by_own if self.own.value.ndim else float(by_own.sum())

    def _rows(self, names: np.typing.NDArray[np.str_]) -> tuple[Floats, Floats]:
        """Each name's row of L, and its α."""
        loadings, own = self.loadings.value, np.broadcast_to(self.own.value, len(self.tasks))
        new = np.mean(column_squares(loadings.T) + own)
        places = self.tasks.places(names.tolist())
        padded = np.vstack([loadings, np.zeros(loadings.shape[1])])
        return padded[places], np.append(own, new)[places] * (names != NO_TASK)

    def _distinct(self, pairs: Pairs) -> tuple[np.typing.NDArray[np.str_], Ints, Ints]:
        """The names on either side, and the position among them of each row of each side."""
        a, b = pairs.a[self.tasks.column], pairs.b[self.tasks.column]
        names, index = np.unique(np.concatenate([a, b]), return_inverse=True)
        return names, index[: len(a)], index[len(a) :]


@dataclass(frozen=True)
class Offsets(Kernel):
    """k = σ² for inputs of the same name: an unknown offset for each. `NO_TASK` has none."""

    column: str
    variance: Parameter

    def matrix(self, pairs: Pairs) -> Floats:
        return self.variance.value * pairs.compare(_same_name, self.column)

    def diagonal(self, inputs: Inputs) -> Floats:
        return np.where(inputs[self.column] == NO_TASK, 0.0, self.variance.value)

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        yield self.variance, float(np.vdot(weights, pairs.compare(_same_name, self.column)))


def _same_name(a: np.typing.NDArray[np.str_], b: np.typing.NDArray[np.str_]) -> Floats:
    same = np.zeros((len(a), len(b)))
    for name in set(a.tolist()) - {NO_TASK}:
        same[a == name] = b == name
    return same
