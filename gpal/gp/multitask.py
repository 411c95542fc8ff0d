"""Several targets observed on the same inputs: the ICM of Beck, §4.4, at the cost of a few GPs.

The labels' covariance is B ⊗ K + D ⊗ I. In the basis U that makes UᵀBU = diag(s) and UᵀDU = I,
the targets are independent, with covariances s K + I (Rakitsch and others, 2013). So T targets
take T factorisations of n × n, or one if they are all alike, and never one of nT × nT.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh

from gpal.errors import InputError
from gpal.gp.arrays import Floats, Ints
from gpal.gp.gram import Gram
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Kernel
from gpal.gp.linalg import cholesky, invert, solve_lower
from gpal.gp.model import NOISE_FLOOR
from gpal.gp.parameters import Gradient, Parameter, summed
from gpal.gp.posterior import BLOCK_ROWS, prefix_mask
from gpal.gp.predictive import Predictive
from gpal.gp.warps import Warp


@dataclass(frozen=True)
class LowRank:
    """L Lᵀ + diag(α), between targets."""

    loadings: Parameter  # L, of shape (targets, rank); the rank may be zero
    own: Parameter  # α: a scalar, or one for each target

    def matrix(self) -> Floats:
        loadings = self.loadings.value
        return loadings @ loadings.T + (self.own.value + NOISE_FLOOR) * np.eye(len(loadings))

    def gradient(self, weights: Floats) -> Gradient:
        yield self.loadings, (weights + weights.T) @ self.loadings.value
        yield self.own, weights.diagonal() if self.own.value.ndim else float(weights.trace())


@dataclass(frozen=True)
class MultiTaskGP:
    """warps[t](label[t]) = f_t(input) + noise[t], with cov(f_t(x), f_u(x′)) = B[t, u] k(x, x′).

    Labels have a row for each input and a column for each target. One input's noise may be
    correlated between targets, as it is when the same people rate them all.
    """

    kernel: Kernel
    between: LowRank  # B
    noise: LowRank  # D
    warps: tuple[Warp, ...]
    mean: Parameter  # (targets,)

    def residuals(self, inputs: Inputs, labels: ArrayLike) -> Floats:
        labels = np.asarray(labels, dtype=float)
        if labels.shape != (len(inputs), len(self.warps)):
            raise InputError(
                f"{len(inputs)} inputs need {len(self.warps)} labels each, not {labels.shape}."
            )
        warped = [warp.forward(own) for warp, own in zip(self.warps, labels.T, strict=True)]
        return np.column_stack(warped) - self.mean.value

    def basis(self) -> tuple[Floats, Floats]:
        """s and U."""
        scales, basis = eigh(self.between.matrix(), self.noise.matrix())
        return scales, basis

    def log_likelihood(self, gram: Gram, labels: Floats) -> tuple[float, dict[Parameter, Floats]]:
        (scales, basis), size = self.basis(), len(labels)
        rotated, lower = self.residuals(gram.inputs, labels) @ basis, gram.lower(self.kernel)
        alphas, traces = np.empty_like(rotated), np.empty_like(scales)
        inverses = np.zeros_like(lower)  # Σ s (s K + I)⁻¹
        value = size * (np.linalg.slogdet(basis)[1] - len(scales) * np.log(2 * np.pi) / 2)
        for alike, scale, factor in _factors(lower, scales):
            whitened = solve_lower(factor, rotated[:, alike])
            alphas[:, alike] = solve_lower(factor, whitened, transposed=True)
            value -= np.vdot(whitened, whitened) / 2 + len(alike) * np.log(factor.diagonal()).sum()
            inverse = invert(factor)
            traces[alike] = inverse.trace()
            inverses += len(alike) * scale * inverse
        inverses -= (alphas * scales) @ alphas.T

        # Since (s K + I) α is the rotated labels, K α and tr(K (s K + I)⁻¹) need no product with K.
        by_between = alphas.T @ (rotated - alphas) / scales - np.diag((size - traces) / scales)
        by_noise = alphas.T @ alphas - np.diag(traces)
        pulls = alphas @ basis.T
        targets = list(zip(self.warps, labels.T, pulls.T, strict=True))
        return float(value + sum(warp.log_jacobian(own).sum() for warp, own, _ in targets)), summed(
            [(self.mean, pulls.sum(axis=0))],
            gram.gradient(self.kernel, np.zeros(size), inverses),
            self.between.gradient(basis @ by_between @ basis.T / 2),
            self.noise.gradient(basis @ by_noise @ basis.T / 2),
            *(warp.gradient(own, -pull) for warp, own, pull in targets),
        )

    def predict(
        self, inputs: Inputs, labels: ArrayLike, new: Inputs, sizes: Sequence[int]
    ) -> list[Predictive]:
        """For each target, of shape (sizes, new): given the first k labels, for each k."""
        (scales, basis), included = self.basis(), prefix_mask(sizes, len(inputs))
        rotated = self.residuals(inputs, labels) @ basis
        shifts, variances = np.empty((2, len(sizes), len(new), len(scales)))
        covariance = self.kernel(inputs, inputs)
        for start in range(0, len(new), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            block = new.take(rows)
            cross, prior = self.kernel(block, inputs).T, self.kernel.diagonal(block)
            # Factorised again for each block, so that memory does not grow with the targets.
            for alike, scale, factor in _factors(covariance, scales):
                projection = scale * solve_lower(factor, cross)
                left = (scale * prior - included @ projection**2).clip(0)
                for t in alike:
                    shifts[:, rows, t] = included * solve_lower(factor, rotated[:, t]) @ projection
                    variances[:, rows, t] = left
        back, noise = np.linalg.inv(basis), self.noise.matrix().diagonal()
        means, variances = self.mean.value + shifts @ back, variances @ back**2
        return [
            Predictive(means[..., t], variances[..., t], np.full(len(new), noise[t]), warp)
            for t, warp in enumerate(self.warps)
        ]


def _factors(lower: Floats, scales: Floats) -> Iterator[tuple[Ints, float, Floats]]:
    """For each distinct scale: the targets that have it, and the factor of s K + I."""
    groups = np.unique(np.log(scales).round(10), return_inverse=True)[1]
    for group in range(groups.max() + 1):
        alike = np.flatnonzero(groups == group)
        covariance = scales[alike[0]] * lower
        covariance.flat[:: len(lower) + 1] += 1
        yield alike, float(scales[alike[0]]), cholesky(covariance)
