"""Change over time: a slope that all groups share, and a random walk and spells for each."""

from dataclasses import dataclass

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.kernels.base import Kernel, Pairs
from gpal.gp.parameters import Gradient, Parameter


@dataclass(frozen=True)
class Spells:
    """Passing departures from a level: k = spread² exp(−|eᵗ − eᵗ′| / length).

    This is an Ornstein–Uhlenbeck process in plain time, of which t is the log. It is zero where
    the time is unknown: at t = 0, and from `end` on.
    """

    spread: float
    length: float
    end: float

    def __call__(self, a: Floats, b: Floats) -> Floats:
        decay: Floats = np.exp(-np.abs(np.exp(a) - np.exp(b).T) / self.length)
        return self.spreads(a) * decay * self.spreads(b).T

    def spreads(self, time: Floats) -> Floats:
        return np.where((time != 0) & (time < self.end), self.spread, 0.0)


@dataclass(frozen=True)
class Drift(Kernel):
    """k = unit² (slope² t t′ + [same group] (walk² (|t| + |t′| − |t − t′|) / 2 + spells)).

    The walk is a Wiener process that runs both ways from t = 0, where the kernel vanishes.
    """

    column: str  # t, of shape (inputs, 1)
    groups: str  # a column of names
    unit: Parameter
    slope: float  # standard deviations, in that unit
    walk: float
    spells: Spells

    def matrix(self, pairs: Pairs) -> Floats:
        a, b = pairs.a[self.column], pairs.b[self.column].T
        if not (a.any() and b.any()):
            return np.zeros((len(pairs.a), len(pairs.b)))
        own = self.walk**2 / 2 * (np.abs(a) + np.abs(b) - np.abs(a - b))
        own += pairs.compare(self.spells, self.column)
        own *= pairs.compare(_same, self.groups)
        matrix: Floats = self.unit.value**2 * (self.slope**2 * a * b + own)
        return matrix

    def diagonal(self, inputs: Inputs) -> Floats:
        time: Floats = inputs[self.column][:, 0]
        own: Floats = self.walk**2 * np.abs(time) + self.spells.spreads(time) ** 2
        return self.unit.value**2 * (self.slope**2 * time**2 + own)

    def gradient(self, pairs: Pairs, weights: Floats) -> Gradient:
        if not self.unit.fixed:
            yield self.unit, float(2 * np.vdot(weights, self.matrix(pairs)) / self.unit.value)


def _same(a: np.typing.NDArray[np.str_], b: np.typing.NDArray[np.str_]) -> Floats:
    index = np.unique(np.concatenate([a, b]), return_inverse=True)[1]
    return np.equal.outer(index[: len(a)], index[len(a) :]).astype(float)
