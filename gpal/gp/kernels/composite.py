"""Kernels made of other kernels."""

from dataclasses import dataclass
from math import prod

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.kernels.base import Kernel, Pairs
from gpal.gp.parameters import Gradient


@dataclass(frozen=True)
class Sum(Kernel):
    terms: tuple[Kernel, ...]

    def matrix(self, pairs: Pairs) -> Floats:
        total = self.terms[0].matrix(pairs)
        for term in self.terms[1:]:
            total += term.matrix(pairs)
        return total

    def diagonal(self, inputs: Inputs) -> Floats:
        return sum((term.diagonal(inputs) for term in self.terms), np.zeros(len(inputs)))

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        for term in self.terms:
            yield from term.gradient(pairs, weights)


@dataclass(frozen=True)
class Product(Kernel):
    factors: tuple[Kernel, ...]

    def matrix(self, pairs: Pairs) -> Floats:
        total = self.factors[0].matrix(pairs)
        for factor in self.factors[1:]:
            total *= factor.matrix(pairs)
        return total

    def diagonal(self, inputs: Inputs) -> Floats:
        diagonals = (factor.diagonal(inputs) for factor in self.factors)
        return prod(diagonals, start=np.ones(len(inputs)))

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        # The others are multiplied, not the factor divided out: it may hold zeros.
        matrices = [factor.matrix(pairs) for factor in self.factors]
        for position, factor in enumerate(self.factors):
            others = matrices[:position] + matrices[position + 1 :]
            yield from factor.gradient(pairs, prod(others, start=weights))


@dataclass(frozen=True)
class Normalised(Kernel):
    """k(x, x′) / √(k(x, x) k(x′, x′)). An input with no variance, an empty text say, keeps none."""

    kernel: Kernel

    def matrix(self, pairs: Pairs) -> Floats:
        matrix = self.kernel.matrix(pairs)
        matrix *= self._scales(pairs.a)[:, None]
        matrix *= self._scales(pairs.b)
        return matrix

    def diagonal(self, inputs: Inputs) -> Floats:
        return (self.kernel.diagonal(inputs) > 0).astype(float)

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        left, right = self._scales(pairs.a), self._scales(pairs.b)
        scaled = weights * np.outer(left, right)
        yield from self.kernel.gradient(pairs, scaled)

        scaled *= self.kernel.matrix(pairs)
        for inputs, by_diagonal in (
            (pairs.a, -0.5 * left**2 * scaled.sum(axis=1)),
            (pairs.b, -0.5 * right**2 * scaled.sum(axis=0)),
        ):
            yield from self.kernel.gradient(Pairs(inputs, inputs), np.diag(by_diagonal))

    def _scales(self, inputs: Inputs) -> Floats:
        diagonal = self.kernel.diagonal(inputs)
        return 1 / np.sqrt(np.where(diagonal > 0, diagonal, np.inf))
