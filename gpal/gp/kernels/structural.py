"""What the kernels on strings and trees share: blocks, symmetry, threads and memory."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TypeAlias

import numpy as np

from gpal.extras import require
from gpal.gp.arrays import Floats, Ints
from gpal.gp.compositions import COMPOSITIONS
from gpal.gp.inputs import Inputs
from gpal.gp.kernels.base import Kernel, Pairs
from gpal.gp.parameters import Gradient, parameters
from gpal.gp.structures import Pack, WordVectors, pack, similarities

#: A loop of `gpal.gp.compiled`, wanting only its last arguments: weights, derive, values, columns.
Loop: TypeAlias = Callable[[Floats, bool, Floats, Ints], Floats]

_BLOCK_ROWS = 256  # bounds the table of similarities between two blocks' words
_DIAGONAL_ROWS = 32
_PAIRS_PER_THREAD = 1000


@dataclass(frozen=True)
class Structural(Kernel):
    """A sum over the fragments that two structures share, on a column of `Structure`s."""

    column: str
    composition: str = field(default="additive", kw_only=True)  # for senses of two words

    def __post_init__(self) -> None:
        _require_numba()

    @abstractmethod
    def loop(self, a: Pack, b: Pack, similarity: Floats) -> Loop:
        """The comparison of two packs, given the similarities of their senses."""

    @abstractmethod
    def slopes(self, totals: Floats) -> Gradient:
        """The gradient, from the sum of what the loops return."""

    def compare(
        self, a: Pack, b: Pack, similarity: Floats, weights: Floats, derive: bool
    ) -> tuple[Floats, Floats]:
        """Return k where the weights are not zero, and the sum of what the loops return."""
        from gpal.gp.compiled.nodes import THREADS

        values = np.zeros(weights.shape)
        run = partial(self.loop(a, b, similarity), weights, derive, values)
        threads = min(THREADS, 1 + int(np.count_nonzero(weights)) // _PAIRS_PER_THREAD)
        stripes = [np.arange(first, weights.shape[1], threads) for first in range(threads)]
        # Not numba's own threads, which abort the process if two callers use them at once.
        with ThreadPoolExecutor(threads) as pool:
            others = pool.map(run, stripes[1:])
            return values, sum(others, run(stripes[0]))

    def matrix(self, pairs: Pairs) -> Floats:
        return self.remembered(pairs, partial(self._matrix, pairs)).copy()

    def diagonal(self, inputs: Inputs) -> Floats:
        ones = np.ones(len(inputs))
        return self.remembered(inputs, lambda: self._along_diagonal(inputs, ones, False)[0]).copy()

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        if all(parameter.fixed for parameter in parameters(self).values()):
            return
        if pairs.a is not pairs.b:
            totals = self._in_blocks(pairs, weights, derive=True)[1]
        elif (below := np.tril(weights + weights.T, -1)).any():
            totals = self._in_blocks(pairs, below + np.diag(weights.diagonal()), derive=True)[1]
        else:
            totals = self._along_diagonal(pairs.a, weights.diagonal(), derive=True)[1]
        yield from self.slopes(sum(totals[1:], totals[0]))

    def _matrix(self, pairs: Pairs) -> Floats:
        shape = len(pairs.a), len(pairs.b)
        if pairs.a is not pairs.b:
            return self._in_blocks(pairs, np.broadcast_to(1.0, shape), derive=False)[0]
        lower = self._in_blocks(pairs, np.tri(*shape, dtype=bool), derive=False)[0]
        lower += np.tril(lower, -1).T
        return lower

    def _in_blocks(
        self, pairs: Pairs, weights: np.ndarray, derive: bool
    ) -> tuple[Floats, list[Floats]]:
        values, totals = np.zeros(weights.shape), list[Floats]()
        rights = list(self._packs(pairs.b, _BLOCK_ROWS))
        for rows, left in rights if pairs.a is pairs.b else self._packs(pairs.a, _BLOCK_ROWS):
            for columns, right in rights:
                if not totals or weights[rows, columns].any():
                    values[rows, columns], total = self._run(
                        left, right, weights[rows, columns], derive
                    )
                    totals.append(total)
        return values, totals

    def _along_diagonal(
        self, inputs: Inputs, weights: Floats, derive: bool
    ) -> tuple[Floats, list[Floats]]:
        values, totals = np.zeros(len(inputs)), []
        for rows, block in self._packs(inputs, _DIAGONAL_ROWS):
            square, total = self._run(block, block, np.diag(weights[rows]), derive)
            values[rows] = square.diagonal()
            totals.append(total)
        return values, totals

    def _packs(self, inputs: Inputs, size: int) -> Iterator[tuple[slice, tuple[Pack, WordVectors]]]:
        for start in range(0, len(inputs), size):
            rows = slice(start, start + size)
            yield rows, pack(inputs[self.column][rows], COMPOSITIONS[self.composition])

    def _run(
        self,
        a: tuple[Pack, WordVectors],
        b: tuple[Pack, WordVectors],
        weights: np.ndarray,
        derive: bool,
    ) -> tuple[Floats, Floats]:
        weights = np.array(weights, dtype=float, order="C")
        values, total = self.compare(a[0], b[0], similarities(a, b), weights, derive)
        if not np.isfinite(values).all():
            raise np.linalg.LinAlgError("A string or tree has too many fragments to count.")
        return values, total


@cache
def _require_numba() -> None:
    require("kernels", "A kernel on strings or trees")
