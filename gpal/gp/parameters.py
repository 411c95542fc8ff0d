"""Hyperparameters, and how to find and replace them in a frozen model.

A model is a tree of dataclasses and tuples with parameters for leaves, so a new kernel, warp or
noise only has to declare its fields. One parameter used in two places ties them.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from functools import cache
from itertools import chain
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from gpal.gp.arrays import Floats

NodeT = TypeVar("NodeT")


class Transform(Enum):
    """The map from a parameter's value to the unconstrained scale that the optimiser sees."""

    IDENTITY = "identity"
    LOG = "log"

    def forward(self, value: Floats) -> Floats:
        return np.log(value) if self is Transform.LOG else value

    def inverse(self, raw: Floats) -> Floats:
        return np.exp(raw) if self is Transform.LOG else raw

    def slope(self, value: Floats) -> Floats:
        """d value / d raw."""
        return value if self is Transform.LOG else np.ones_like(value)

    @property
    def bounds(self) -> tuple[float, float]:
        """Raw limits that keep a line search from overflowing."""
        return (-20.0, 20.0) if self is Transform.LOG else (-np.inf, np.inf)


@dataclass(frozen=True)
class Normal:
    """A prior on the unconstrained scale: log-normal, for a positive parameter."""

    centre: Floats | float  # one for all the entries of a parameter, or one for each
    width: float = 1.0
    reach: float = np.inf  # in widths: the prior is truncated beyond it
    ceiling: float = np.inf  # and above this

    def log_density(self, raw: Floats) -> float:
        """Up to a constant."""
        return -0.5 * float(np.vdot(raw - self.centre, raw - self.centre)) / self.width**2

    def slope(self, raw: Floats) -> Floats:
        return (self.centre - raw) / self.width**2


@dataclass(frozen=True, eq=False)
class Parameter:
    """A scalar or an array of hyperparameters. Compared and hashed by identity."""

    value: Floats
    transform: Transform = Transform.IDENTITY
    prior: Normal | None = None
    fixed: bool = False

    @classmethod
    def real(cls, value: ArrayLike, *, fixed: bool = False) -> Self:
        return cls(np.array(value, dtype=float), fixed=fixed)

    @classmethod
    def positive(cls, value: ArrayLike, *, fixed: bool = False) -> Self:
        return cls(np.array(value, dtype=float), Transform.LOG, fixed=fixed)

    @classmethod
    def normal(cls, centre: ArrayLike, width: float = 1.0) -> Self:
        """A real parameter that starts at the centre of its prior."""
        value = np.array(centre, dtype=float)
        return cls(value, prior=Normal(value, width))

    @classmethod
    def log_normal(
        cls, median: ArrayLike, width: float = 1.0, reach: float = np.inf, most: float = np.inf
    ) -> Self:
        """A positive parameter that starts at the median of its prior."""
        value = np.array(median, dtype=float)
        return cls(value, Transform.LOG, Normal(np.log(value), width, reach, np.log(most)))

    @property
    def raw(self) -> Floats:
        return self.transform.forward(self.value)

    @property
    def bounds(self) -> Floats:
        """The lowest and the highest raw value, a row for each entry."""
        limits = np.tile([-np.inf, np.inf], (self.value.size, 1))
        if self.prior:
            radius = self.prior.reach * self.prior.width
            limits[:] = np.reshape(self.prior.centre, (-1, 1)) + np.array([-radius, radius])
            limits = limits.clip(max=self.prior.ceiling)
        return limits.clip(*self.transform.bounds)

    def at(self, value: ArrayLike) -> Self:
        shaped = np.array(value, dtype=float).reshape(self.value.shape)
        return type(self)(shaped, self.transform, self.prior, self.fixed)


# Derivatives with respect to values. A parameter that occurs twice has the sum of its entries.
Gradient: TypeAlias = Iterator[tuple[Parameter, Floats | float]]


def summed(*gradients: Iterable[tuple[Parameter, Floats | float]]) -> dict[Parameter, Floats]:
    totals: dict[Parameter, Floats | float] = {}
    for parameter, part in chain(*gradients):
        totals[parameter] = totals.get(parameter, 0.0) + part
    return {parameter: np.asarray(total) for parameter, total in totals.items()}


def parameters(node: Any, path: tuple[str, ...] = ()) -> dict[str, Parameter]:
    """Every parameter under `node`, by a dotted path such as `kernel.terms.1.lengthscale`."""
    if isinstance(node, Parameter):
        return {".".join(path): node}
    found: dict[str, Parameter] = {}
    for name, child in _children(node).items():
        found |= parameters(child, (*path, name))
    return found


def with_values(node: NodeT, values: Mapping[Parameter, ArrayLike]) -> NodeT:
    """A copy of `node` in which the given parameters have new values."""
    moved = {parameter: parameter.at(value) for parameter, value in values.items()}
    return rewrite(node, Parameter, lambda parameter: moved.get(parameter, parameter))


def rewrite(node: NodeT, kind: type[Any], change: Callable[[Any], Any]) -> NodeT:
    """A copy of `node` with `change` applied to each part of the given kind."""

    def rebuild(part: Any) -> Any:
        if isinstance(part, kind):
            return change(part)
        if isinstance(part, tuple):
            return tuple(map(rebuild, part))
        children = {name: rebuild(child) for name, child in _children(part).items()}
        return type(part)(**children) if children else part

    rebuilt: NodeT = rebuild(node)
    return rebuilt


def _children(node: Any) -> dict[str, Any]:
    if isinstance(node, tuple):
        return {str(position): child for position, child in enumerate(node)}
    return {name: getattr(node, name) for name in _field_names(node.__class__)}


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    """Return the names of a node's fields. A leaf of the tree has none."""
    branch = is_dataclass(kind) and kind is not Parameter
    return tuple(field.name for field in fields(kind)) if branch else ()
