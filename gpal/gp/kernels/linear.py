"""Kernels of linear models: an intercept, slopes and interactions."""

from dataclasses import dataclass

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.kernels.base import Kernel, Pairs
from gpal.gp.linalg import indexed_products, inner_products
from gpal.gp.parameters import Gradient, Parameter

_INDEXED_ROWS = 64  # more are quicker all at once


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
        if self.column in pairs.b.by_column and len(pairs.a) <= _INDEXED_ROWS:
            index = pairs.b.by_column[self.column]
            return self.variance.value * indexed_products(pairs.a[self.column], index)
        return self.variance.value * pairs.compare(inner_products, self.column)

    def diagonal(self, inputs: Inputs) -> Floats:
        squares: Floats = (inputs[self.column] ** 2).sum(axis=1)
        return self.variance.value * squares

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        yield self.variance, float(np.vdot(weights, pairs.compare(inner_products, self.column)))


@dataclass(frozen=True)
class Polynomial(Kernel):
    """k = (σ² x·x′ + offset)^degree: a linear model of the products of features."""

    column: str
    variance: Parameter
    offset: Parameter
    degree: int = 2

    def matrix(self, pairs: Pairs) -> Floats:
        return (self._linear.matrix(pairs) + self.offset.value) ** self.degree

    def diagonal(self, inputs: Inputs) -> Floats:
        return (self._linear.diagonal(inputs) + self.offset.value) ** self.degree

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        base = self._linear.matrix(pairs) + self.offset.value
        chained = self.degree * weights * base ** (self.degree - 1)
        yield from self._linear.gradient(pairs, chained)
        yield self.offset, float(chained.sum())

    @property
    def _linear(self) -> Linear:
        return Linear(self.column, self.variance)
