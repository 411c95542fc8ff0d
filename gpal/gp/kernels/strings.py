"""The string kernel (Beck, §3.2)."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.kernels.structural import Loop, Structural
from gpal.gp.parameters import Gradient, Parameter
from gpal.gp.structures import Pack


@dataclass(frozen=True)
class Subsequence(Structural):
    """k = Σ_l orders[l] match^2l Σ gap^(symbols skipped) ∏ (how well each two symbols match).

    The inner sum is over the pairs of subsequences of length l, one from each string.
    """

    gap: Parameter
    match: Parameter
    orders: Parameter  # a weight for each length, from one up

    def loop(self, a: Pack, b: Pack, similarity: Floats) -> Loop:
        from gpal.gp.compiled import nodes, strings

        keys, gap = nodes.numbered(a.labels, b.labels), float(self.gap.value)
        return partial(
            strings.compare, a, b, similarity, keys, gap, self.orders.value * self._matches
        )

    def slopes(self, totals: Floats) -> Gradient:
        by_order, by_gap = totals * self._matches
        yield self.orders, by_order
        yield self.gap, float(self.orders.value @ by_gap)
        yield self.match, float(self.orders.value @ (self._powers * by_order) / self.match.value)

    @property
    def _powers(self) -> Floats:
        return 2 * np.arange(1, self.orders.value.size + 1, dtype=np.float64)

    @property
    def _matches(self) -> Floats:
        matches: Floats = self.match.value**self._powers
        return matches
