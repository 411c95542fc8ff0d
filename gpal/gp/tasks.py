"""Which task each input belongs to, and a level of noise for each task."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gpal.gp.arrays import Floats, Ints
from gpal.gp.inputs import Inputs
from gpal.gp.noise import Noise
from gpal.gp.parameters import Gradient, Parameter

#: Names an input that belongs to no task in particular.
NO_TASK = ""


class Tasks:
    """The names, in a column of strings, that have parameters of their own."""

    def __init__(self, column: str, names: Iterable[str]) -> None:
        self.column, self.names = column, tuple(names)
        self._places = {name: place for place, name in enumerate(self.names)}

    def places(self, names: Iterable[str]) -> Ints:
        """Each name's position among the tasks or, for any other name, the one after the last."""
        return np.array([self._places.get(name, len(self)) for name in names], dtype=np.intp)

    def __len__(self) -> int:
        return len(self.names)


@dataclass(frozen=True)
class TaskNoise(Noise):
    """noise × the task's own scale, which is one for an input of any other name."""

    noise: Noise
    tasks: Tasks
    scales: Parameter  # (tasks,)

    def variance(self, inputs: Inputs) -> Floats:
        return self.noise.variance(inputs) * self._factors[self._places(inputs)]

    def gradient(self, inputs: Inputs, weights: Floats) -> Gradient:
        places = self._places(inputs)
        yield from self.noise.gradient(inputs, weights * self._factors[places])
        totals = np.bincount(places, weights * self.noise.variance(inputs), len(self.tasks) + 1)
        yield self.scales, totals[:-1].astype(float)

    @property
    def _factors(self) -> Floats:
        return np.append(self.scales.value, 1.0)

    def _places(self, inputs: Inputs) -> Ints:
        return self.tasks.places(inputs[self.tasks.column].tolist())
