"""Kernels that depend only on the distance between feature vectors."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gpal.gp.arrays import Floats, column_squares
from gpal.gp.inputs import Inputs
from gpal.gp.kernels.base import Kernel, Pairs
from gpal.gp.parameters import Gradient, Parameter

_BLOCK_ENTRIES = 2**15


@dataclass(frozen=True)
class Stationary(Kernel):
    """k = σ² profile(r²), where r = ‖x − x′‖ / lengthscale and profile(0) = 1."""

    column: str
    variance: Parameter
    lengthscale: Parameter

    @abstractmethod
    def profile(self, r2: Floats) -> Floats:
        """The correlation at squared scaled distance `r2`."""

    @abstractmethod
    def slope(self, r2: Floats) -> Floats:
        """d profile / d r²."""

    def matrix(self, pairs: Pairs) -> Floats:
        matrix = np.empty((len(pairs.a), len(pairs.b)))
        for rows, r2 in self._blocks(pairs):
            matrix[rows] = self.variance.value * self.profile(r2)
        return matrix

    def diagonal(self, inputs: Inputs) -> Floats:
        return np.full(len(inputs), self.variance.value)

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        height = stretch = 0.0
        for rows, r2 in self._blocks(pairs):
            height += float(np.vdot(weights[rows], self.profile(r2)))
            stretch += float(np.vdot(weights[rows], self.slope(r2) * r2))
        yield self.variance, height
        yield self.lengthscale, -2 * stretch * self.variance.value / self.lengthscale.value

    def _blocks(self, pairs: Pairs) -> Iterator[tuple[slice, Floats]]:
        """r², a few rows at a time, so that temporaries stay in the processor's cache."""
        squared = pairs.compare(_squared_distances, self.column)
        step = max(1, _BLOCK_ENTRIES // len(pairs.b))
        for start in range(0, len(squared), step):
            rows = slice(start, start + step)
            yield rows, squared[rows] / self.lengthscale.value**2


class Matern52(Stationary):
    """Matérn with ν = 5/2: twice differentiable sample functions."""

    def profile(self, r2: Floats) -> Floats:
        s = np.sqrt(5 * r2)
        correlation: Floats = (1 + s + 5 / 3 * r2) * np.exp(-s)
        return correlation

    def slope(self, r2: Floats) -> Floats:
        s = np.sqrt(5 * r2)
        slope: Floats = -5 / 6 * (1 + s) * np.exp(-s)
        return slope


def _squared_distances(a: Floats, b: Floats) -> Floats:
    squared: Floats = (-2.0 * a) @ b.T
    squared += column_squares(a.T)[:, None]
    squared += column_squares(b.T)
    np.maximum(squared, 0.0, out=squared)  # rounding can take equal rows below zero
    return squared
