"""The variance of a label about the latent function, on the warped scale."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.parameters import Gradient, Parameter


class Noise(ABC):
    """Independent between labels, even two labels of one input, and so not a kernel."""

    @abstractmethod
    def variance(self, inputs: Inputs) -> Floats:
        """One variance for each row."""

    @abstractmethod
    def gradient(self, inputs: Inputs, weights: Floats) -> Gradient:
        """Σ weights ∘ ∂variance/∂θ for each parameter θ."""


@dataclass(frozen=True)
class ConstantNoise(Noise):
    """One variance for every label: what the literature calls a noise, or white, kernel."""

    level: Parameter

    def variance(self, inputs: Inputs) -> Floats:
        return np.full(len(inputs), self.level.value)

    def gradient(self, inputs: Inputs, weights: Floats) -> Gradient:
        yield self.level, float(weights.sum())


@dataclass(frozen=True)
class LengthNoise(Noise):
    """base + short / length: a rate measured on three words is noisier than one on thirty."""

    column: str
    base: Parameter
    short: Parameter

    def variance(self, inputs: Inputs) -> Floats:
        lengths: Floats = inputs[self.column]
        return self.base.value + self.short.value / lengths

    def gradient(self, inputs: Inputs, weights: Floats) -> Gradient:
        yield self.base, float(weights.sum())
        yield self.short, float((weights / inputs[self.column]).sum())


@dataclass(frozen=True)
class ScaledNoise(Noise):
    """noise × exp(unit · x·slopes): some kinds of input are harder to predict than others."""

    noise: Noise
    column: str
    slopes: Parameter  # one for each feature
    unit: float  # a typical slope, so that the optimiser sees numbers of about one

    def variance(self, inputs: Inputs) -> Floats:
        return self.noise.variance(inputs) * self._factors(inputs)

    def gradient(self, inputs: Inputs, weights: Floats) -> Gradient:
        scaled = weights * self._factors(inputs)
        yield from self.noise.gradient(inputs, scaled)
        yield self.slopes, self.unit * (scaled * self.noise.variance(inputs)) @ inputs[self.column]

    def _factors(self, inputs: Inputs) -> Floats:
        factors: Floats = np.exp(self.unit * (inputs[self.column] @ self.slopes.value))
        return factors
