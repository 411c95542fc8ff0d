"""Kernels on pairs of sentences, made from a kernel on one (Basili's slides)."""

from dataclasses import dataclass

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.kernels.base import Kernel, Pairs
from gpal.gp.parameters import Gradient

_BLOCK_ROWS = 32


@dataclass(frozen=True)
class _OnPairs(Kernel):
    kernel: Kernel  # reads the column `first`
    first: str
    second: str

    def _sides(self, inputs: Inputs) -> tuple[Inputs, Inputs]:
        """The first and the second sentences, each in the column that the kernel reads."""
        key = self.first, self.second
        if key not in inputs.memo:
            inputs.memo[key] = tuple(Inputs({self.first: inputs[c]}, inputs.keys) for c in key)
        sides: tuple[Inputs, Inputs] = inputs.memo[key]
        return sides

    def _within(self, inputs: Inputs) -> Floats:
        """k(first, second) for each row."""
        blocks = self._blocks(inputs)
        return self.remembered(
            inputs,
            lambda: np.concatenate([[], *(self.kernel.matrix(b).diagonal() for b in blocks)]),
        )

    def _blocks(self, inputs: Inputs) -> list[Pairs]:
        """Small squares along the diagonal of firsts against seconds."""
        key = self.first, self.second, _BLOCK_ROWS
        if key not in inputs.memo:
            first, second = self._sides(inputs)
            spans = [slice(row, row + _BLOCK_ROWS) for row in range(0, len(inputs), _BLOCK_ROWS)]
            inputs.memo[key] = [Pairs(first.take(rows), second.take(rows)) for rows in spans]
        blocks: list[Pairs] = inputs.memo[key]
        return blocks


class BetweenPairs(_OnPairs):
    """k(x₁, x₁′) k(x₂, x₂′) + k(x₁, x₂′) k(x₂, x₁′): alike pairs, in either order.

    The slides take the larger of the two terms, which is not positive semi-definite.
    """

    def matrix(self, pairs: Pairs) -> Floats:
        k = [self.kernel.matrix(crossing) for crossing in self._crossings(pairs)]
        return k[0] * k[3] + k[1] * k[2]

    def diagonal(self, inputs: Inputs) -> Floats:
        first, second = map(self.kernel.diagonal, self._sides(inputs))
        return first * second + self._within(inputs) ** 2

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        crossings = self._crossings(pairs)
        for crossing, partner in zip(crossings, reversed(crossings), strict=True):
            yield from self.kernel.gradient(crossing, weights * self.kernel.matrix(partner))

    def _crossings(self, pairs: Pairs) -> list[Pairs]:
        key = self.first, self.second
        if key not in pairs.memo:
            sides = self._sides(pairs.a), self._sides(pairs.b)
            pairs.memo[key] = [Pairs(a, b) for a in sides[0] for b in sides[1]]
        crossings: list[Pairs] = pairs.memo[key]
        return crossings


class WithinPairs(_OnPairs):
    """k(x₁, x₂) k(x₁′, x₂′): a linear model of how alike a pair's two sentences are."""

    def matrix(self, pairs: Pairs) -> Floats:
        return np.outer(self._within(pairs.a), self._within(pairs.b))

    def diagonal(self, inputs: Inputs) -> Floats:
        return self._within(inputs) ** 2

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        for inputs, by_row in (
            (pairs.a, weights @ self._within(pairs.b)),
            (pairs.b, self._within(pairs.a) @ weights),
        ):
            for number, block in enumerate(self._blocks(inputs)):
                own = by_row[number * _BLOCK_ROWS :][:_BLOCK_ROWS]
                yield from self.kernel.gradient(block, np.diag(own))
