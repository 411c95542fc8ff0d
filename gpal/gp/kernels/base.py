"""What every kernel provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.parameters import Gradient, Parameter, parameters, rewrite

PairwiseFunction: TypeAlias = Callable[[Any, Any], Floats]  # of two columns, row against row


class Pairs:
    """Every row of `a` against every row of `b`."""

    def __init__(self, a: Inputs, b: Inputs) -> None:
        self.a, self.b = a, b
        self.memo: dict[Any, Any] = {}  # for kernels

    def compare(self, function: PairwiseFunction, column: str) -> Floats:
        """`function(a[column], b[column])`, which a fit computes only once. Do not modify it."""
        return function(self.a[column], self.b[column])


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

    def remembered(self, owner: Inputs | Pairs, compute: Callable[[], Floats]) -> Floats:
        """`compute()`, kept with `owner` until the hyperparameters change. Do not modify it."""
        form = rewrite(self, Parameter, lambda _: None)
        values = [parameter.value.tolist() for parameter in parameters(self).values()]
        if form not in owner.memo or owner.memo[form][0] != values:
            owner.memo[form] = values, compute()
        result: Floats = owner.memo[form][1]
        return result

    def __call__(self, a: Inputs, b: Inputs) -> Floats:
        if len(a) == 0 or len(b) == 0:
            return np.zeros((len(a), len(b)))
        return self.matrix(Pairs(a, b))
