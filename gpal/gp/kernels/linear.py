"""Kernels of linear models: an intercept and slopes."""

from dataclasses import dataclass

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.kernels.base import Kernel, Pairs
from gpal.gp.linalg import inner_products
from gpal.gp.parameters import Gradient, Parameter


@dataclass(frozen=True)
class Bias(Kernel):
    """k = σ²: an unknown level that all inputs share."""

    variance: Parameter

    def matrix(self, pairs: Pairs) -> Floats:
        return np.full((len(pairs.a), len(pairs.b)), self.variance.value)

    def diagonal(self, inputs: Inputs) -> Floats:
        return np.full(len(inputs), self.variance.value)

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        yield self.variance, float(weights.sum())


@dataclass(frozen=True)
class Linear(Kernel):
    """k = σ² x·x′, on a dense or sparse column. On rows of unit length it is the cosine."""

    column: str
    variance: Parameter

    def matrix(self, pairs: Pairs) -> Floats:
        return self.variance.value * pairs.compare(inner_products, self.column)

    def diagonal(self, inputs: Inputs) -> Floats:
        squares: Floats = (inputs[self.column] ** 2).sum(axis=1)
        return self.variance.value * squares

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        yield self.variance, float(np.vdot(weights, pairs.compare(inner_products, self.column)))
