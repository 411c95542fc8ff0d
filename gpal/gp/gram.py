"""A fit's covariance matrix and its gradient, a tile at a time.

Kernels see only the tiles on and below the diagonal. That halves their work, keeps their
temporaries in the processor's cache, and leaves one n × n array for the whole fit.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.kernels.base import Kernel, Pairs, PairwiseFunction
from gpal.gp.parameters import Gradient

_TILE_SIDE = 160


class Gram:
    """A set of inputs paired with itself, for one kernel after another."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        count = -(-len(inputs) // _TILE_SIDE)
        edges = np.linspace(0, len(inputs), count + 1).astype(int)
        bands = [(slice(*span), inputs.take(slice(*span))) for span in pairwise(edges)]
        places = [(rows, columns) for i, rows in enumerate(bands) for columns in bands[: i + 1]]
        comparisons = _Comparisons(inputs, [(rows[0], columns[0]) for rows, columns in places])
        self._tiles = [
            (rows, columns, _Tile(a, b, partial(comparisons.tile, number)))
            for number, ((rows, a), (columns, b)) in enumerate(places)
        ]
        self._matrix = np.zeros((len(inputs), len(inputs)))
        # On the diagonal of tiles: the share of a pair of entries that each entry stands for.
        self._shares = np.tri(_TILE_SIDE) - np.eye(_TILE_SIDE) / 2

    def lower(self, kernel: Kernel) -> Floats:
        """An array whose lower triangle is K's. The next call overwrites it."""
        for rows, columns, pairs in self._tiles:
            self._matrix[rows, columns] = kernel.matrix(pairs)
        return self._matrix

    def gradient(self, kernel: Kernel, alpha: Floats, inverse: Floats) -> Gradient:
        """Σ ½ (α αᵀ − inverse) ∘ ∂K/∂θ, from the lower triangle of a symmetric `inverse`."""
        for rows, columns, pairs in self._tiles:
            weights = np.dot(alpha[rows, None], alpha[None, columns])
            weights -= inverse[rows, columns]
            if rows == columns:
                weights *= self._shares[: len(weights), : len(weights)]
            yield from kernel.gradient(pairs, weights)


class _Comparisons:
    """Whatever does not depend on hyperparameters (distances, inner products), computed once."""

    def __init__(self, inputs: Inputs, places: list[tuple[slice, slice]]) -> None:
        self._whole, self._places = Pairs(inputs, inputs), places
        self._tiles: dict[tuple[PairwiseFunction, str], list[Floats]] = {}

    def tile(self, number: int, function: PairwiseFunction, column: str) -> Floats:
        if (function, column) not in self._tiles:
            whole = self._whole.compare(function, column)  # sparse products are slow in pieces
            self._tiles[function, column] = [whole[place].copy() for place in self._places]
        return self._tiles[function, column][number]


class _Tile(Pairs):
    def __init__(
        self, a: Inputs, b: Inputs, look_up: Callable[[PairwiseFunction, str], Floats]
    ) -> None:
        super().__init__(a, b)
        self._look_up = look_up

    def compare(self, function: PairwiseFunction, column: str) -> Floats:
        return self._look_up(function, column)
