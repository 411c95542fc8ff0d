"""Kernels that depend only on the distance between feature vectors."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from gpal.gp.arrays import Floats, column_squares
from gpal.gp.inputs import Inputs
from gpal.gp.kernels.base import Kernel, Pairs
from gpal.gp.parameters import Gradient, Parameter

_BLOCK_ENTRIES = 2**16


@dataclass(frozen=True)
class Stationary(Kernel):
    """k = σ² profile(r²), where r = ‖(x − x′) / lengthscale‖ and profile(0) = 1."""

    column: str
    variance: Parameter
    lengthscale: Parameter  # a scalar, or one for each feature (ARD)

    @abstractmethod
    def profile(self, r2: Floats) -> tuple[Floats, Floats]:
        """The correlation at squared scaled distance `r2`, and its decay, −2 d/dr² of it."""

    def matrix(self, pairs: Pairs) -> Floats:
        matrix = self._scaled_distances(pairs)
        # A few rows at a time, so that temporaries stay in the processor's cache.
        step = max(1, _BLOCK_ENTRIES // len(pairs.b))
        for start in range(0, len(matrix), step):
            block = matrix[start : start + step]
            np.multiply(self.profile(block)[0], self.variance.value, out=block)
        return matrix

    def diagonal(self, inputs: Inputs) -> Floats:
        return np.full(len(inputs), self.variance.value)

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        r2 = self._scaled_distances(pairs)
        correlation, decay = self.profile(r2)
        yield self.variance, float(np.vdot(weights, correlation))

        decay *= weights
        if self.lengthscale.value.ndim == 0:
            stretch = np.vdot(decay, r2)
        else:  # Σ decay ∘ (a − b)² for each feature, with the square multiplied out
            a, b = self._scaled_features(pairs)
            stretch = decay.sum(axis=1) @ a**2 + decay.sum(axis=0) @ b**2
            stretch -= 2 * np.einsum("ij,ij->j", a, decay @ b)
        yield self.lengthscale, stretch * self.variance.value / self.lengthscale.value

    def _scaled_features(self, pairs: Pairs) -> tuple[Floats, Floats]:
        lengthscale = self.lengthscale.value
        return pairs.a[self.column] / lengthscale, pairs.b[self.column] / lengthscale

    def _scaled_distances(self, pairs: Pairs) -> Floats:
        """r², as a new array."""
        if self.lengthscale.value.ndim == 0:
            return pairs.compare(_squared_distances, self.column) * self.lengthscale.value**-2
        return _squared_distances(*self._scaled_features(pairs))


class SquaredExponential(Stationary):
    """exp(−r² / 2): infinitely differentiable sample functions."""

    def profile(self, r2: Floats) -> tuple[Floats, Floats]:
        correlation = np.exp(-0.5 * r2)
        return correlation, correlation.copy()


class Matern32(Stationary):
    """(1 + s) exp(−s), with s = √3 r: once differentiable sample functions."""

    def profile(self, r2: Floats) -> tuple[Floats, Floats]:
        s = np.sqrt(3 * r2)
        fall = np.exp(-s)
        return (1 + s) * fall, 3 * fall


class Matern52(Stationary):
    """(1 + s + s² / 3) exp(−s), with s = √5 r: twice differentiable sample functions."""

    def profile(self, r2: Floats) -> tuple[Floats, Floats]:
        # In place: allocating a temporary costs as much as the arithmetic that fills it.
        s = 5 * r2
        np.sqrt(s, out=s)
        fall = -s
        np.exp(fall, out=fall)
        s += 1
        s *= fall
        fall *= r2
        fall *= 5 / 3
        fall += s
        s *= 5 / 3
        return fall, s


def _squared_distances(a: Floats, b: Floats) -> Floats:
    squared: Floats = (-2.0 * a) @ b.T
    squared += column_squares(a.T)[:, None]
    squared += column_squares(b.T)
    np.maximum(squared, 0.0, out=squared)  # rounding can take equal rows below zero
    return squared
