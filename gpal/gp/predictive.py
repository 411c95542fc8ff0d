"""Predictive distributions, on the scale of the labels."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from gpal.gp.arrays import Floats, RowIndex, positions
from gpal.gp.warps import Warp


@dataclass(frozen=True, eq=False)
class Predictive:
    """Marginal distributions: warp(label) ~ N(latent_mean, latent_variance + noise).

    The last axis runs over inputs. Predictions after several prefixes have an axis before it.
    """

    latent_mean: Floats
    latent_variance: Floats
    noise: Floats  # (inputs,), or the shape of the others
    warp: Warp

    def take(self, rows: RowIndex) -> Self:
        """The distributions of some inputs; a row may be repeated."""
        index = positions(rows, self.latent_mean.shape[-1])
        return replace(
            self,
            latent_mean=self.latent_mean[..., index],
            latent_variance=self.latent_variance[..., index],
            noise=self.noise[..., index],
        )

    def point(self, index: int | list[int]) -> Self:
        """The distributions after one of several prefixes, or after some of them."""
        noise = np.broadcast_to(self.noise, self.latent_mean.shape)
        return replace(
            self,
            latent_mean=self.latent_mean[index],
            latent_variance=self.latent_variance[index],
            noise=noise[index],
        )

    def median(self) -> Floats:
        return self.warp.inverse(self.latent_mean)

    def mean(self) -> Floats:
        return self.warp.moments(self.latent_mean, self._spread**2)[0]

    def variance(self) -> Floats:
        return self.warp.moments(self.latent_mean, self._spread**2)[1]

    def quantile(self, probability: ArrayLike) -> Floats:
        return self.warp.inverse(self.latent_mean + self._spread * ndtri(probability))

    def logpdf(self, labels: ArrayLike) -> Floats:
        """The log density, the warp's Jacobian included."""
        labels = np.asarray(labels, dtype=float)
        gaussian: Floats = -0.5 * (self._standardise(labels) ** 2 + np.log(2 * np.pi))
        return gaussian - np.log(self._spread) + self.warp.log_jacobian(labels)

    def cdf(self, labels: ArrayLike) -> Floats:
        probability: Floats = ndtr(self._standardise(np.asarray(labels, dtype=float)))
        return probability

    def sample(self, size: int = 1, seed: int | np.random.Generator | None = None) -> Floats:
        """`size` draws along a new first axis, independent between inputs."""
        normal = np.random.default_rng(seed).standard_normal((size, *self.latent_mean.shape))
        return self.warp.inverse(self.latent_mean + self._spread * normal)

    @property
    def _spread(self) -> Floats:
        return np.sqrt(self.latent_variance + self.noise)

    def _standardise(self, labels: Floats) -> Floats:
        return (self.warp.forward(labels) - self.latent_mean) / self._spread
