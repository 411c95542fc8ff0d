"""What every kernel provides, and the sum of kernels."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.parameters import Gradient

Result = TypeVar("Result")


class Pairs:
    """Every row of `a` against every row of `b`.

    With `remember`, whatever does not depend on hyperparameters (distances, inner products) is
    computed once for all the steps of a fit.
    """

    def __init__(self, a: Inputs, b: Inputs, *, remember: bool = False) -> None:
        self.a, self.b = a, b
        self._remember = remember
        self._results: dict[tuple[Callable[..., Any], str], Any] = {}

    def compare(self, function: Callable[[Any, Any], Result], column: str) -> Result:
        """`function(a[column], b[column])`. The caller must not modify it."""
        result: Result | None = self._results.get((function, column))
        if result is None:
            result = function(self.a[column], self.b[column])
            if self._remember:
                self._results[function, column] = result
        return result


class Kernel(ABC):
    """Subclasses are frozen dataclasses whose fields hold their parameters."""

    @abstractmethod
    def matrix(self, pairs: Pairs) -> Floats:
        """K(a, b), as a new array that the caller may overwrite."""

    @abstractmethod
    def diagonal(self, inputs: Inputs) -> Floats:
        """The diagonal of K(inputs, inputs)."""

    @abstractmethod
    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        """Σ weights ∘ ∂K(a, b)/∂θ for each parameter θ. Leaves `weights` as it is."""

    def __call__(self, a: Inputs, b: Inputs) -> Floats:
        if len(a) == 0 or len(b) == 0:
            return np.zeros((len(a), len(b)))
        return self.matrix(Pairs(a, b))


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
