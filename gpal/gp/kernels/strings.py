"""The string kernel (Beck, §3.2)."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from gpal.devices import device
from gpal.gp.arrays import Floats, Ints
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
        from gpal.gp.compiled import strings

        return partial(strings.compare, *self._arguments(a, b, similarity))

    def compare(
        self, a: Pack, b: Pack, similarity: Floats, weights: Floats, derive: bool
    ) -> tuple[Floats, Floats]:
        """On a device, if one is named, by the matrix form."""
        if (name := device()) is None:
            return super().compare(a, b, similarity, weights, derive)
        from gpal.gp import vectorised

        return vectorised.compare(*self._arguments(a, b, similarity), weights, derive, name)

    def slopes(self, totals: Floats) -> Gradient:
        by_order = totals[:-1] * self._matches
        yield self.orders, by_order
        yield self.gap, float(totals[-1])
        yield self.match, float(self.orders.value @ (self._powers * by_order) / self.match.value)

    def _arguments(
        self, a: Pack, b: Pack, similarity: Floats
    ) -> tuple[Pack, Pack, Floats, tuple[Ints, Ints], float, Floats]:
        from gpal.gp.compiled.nodes import numbered

        keys, coefficients = numbered(a.labels, b.labels), self.orders.value * self._matches
        return a, b, similarity, keys, float(self.gap.value), coefficients

    @property
    def _powers(self) -> Floats:
        return 2 * np.arange(1, self.orders.value.size + 1, dtype=np.float64)

    @property
    def _matches(self) -> Floats:
        matches: Floats = self.match.value**self._powers
        return matches
