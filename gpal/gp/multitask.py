"""Several targets observed on the same inputs: the ICM of Beck, §4.4, at the cost of a few GPs.

The labels' covariance is B ⊗ K + D ⊗ I. In the basis U that makes UᵀBU = diag(s) and UᵀDU = I,
the targets are independent, with covariances s K + I (Rakitsch and others, 2013). So T targets
take T factorisations of n × n, or one if they are all alike, and never one of nT × nT.

A missing label breaks that structure. Targets that are known for the same inputs then form a
group, and each group is modelled exactly, from its own labels alone.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh

from gpal.errors import InputError
from gpal.gp.arrays import Floats, Ints
from gpal.gp.gram import Gram
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Kernel
from gpal.gp.linalg import cholesky, invert, solve_lower
from gpal.gp.model import GP, NOISE_FLOOR
from gpal.gp.noise import ConstantNoise
from gpal.gp.parameters import Gradient, Parameter, summed
from gpal.gp.posterior import BLOCK_ROWS, prefix_mask
from gpal.gp.predictive import Predictive
from gpal.gp.warps import Identity, Warp

#: The posterior is exact, so of more labels than this it uses a sample.
MAX_LABELS = 6000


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
class BlockDiagonal:
    """A covariance in which the targets of different blocks are independent."""

    blocks: tuple[LowRank, ...]
    members: tuple[tuple[int, ...], ...]  # each block's targets

    def matrix(self) -> Floats:
        whole = np.zeros((sum(map(len, self.members)),) * 2)
        for block, members in zip(self.blocks, self.members, strict=True):
            whole[np.ix_(members, members)] = block.matrix()
        return whole

    def gradient(self, weights: Floats) -> Gradient:
        for block, members in zip(self.blocks, self.members, strict=True):
            yield from block.gradient(weights[np.ix_(members, members)])


@dataclass(frozen=True)
class MultiTaskGP:
    """warps[t](label[t]) = f_t(input) + noise[t], with cov(f_t(x), f_u(x′)) = B[t, u] k(x, x′).

    Labels have a row for each input and a column for each target, with NaN where one is missing.
    One input's noise may be correlated between targets, as when the same person rates them all.
    """

    kernel: Kernel
    between: LowRank | BlockDiagonal  # B
    noise: LowRank | BlockDiagonal  # D
    warps: tuple[Warp, ...]
    mean: Parameter  # (targets,)

    def residuals(self, inputs: Inputs, labels: ArrayLike) -> Floats:
        warped = np.array(labels, dtype=float)
        if warped.shape != (len(inputs), len(self.warps)):
            raise InputError(
                f"{len(inputs)} inputs need {len(self.warps)} labels each, not {warped.shape}."
            )
        for warp, column in zip(self.warps, warped.T, strict=True):
            known = ~np.isnan(column)
            column[known] = warp.forward(column[known])
        residuals: Floats = warped - self.mean.value
        return residuals

    def typical(self) -> GP:
        """Return one GP for all the targets, each over √B[t, t]: it has their mean signal ratio."""
        ratio = eigh(self.between.matrix(), self.noise.matrix(), eigvals_only=True).mean()
        noise = ConstantNoise(Parameter.positive(1 / ratio))
        return GP(self.kernel, noise, Identity(), Parameter.real(0.0))

    def log_likelihood(self, gram: Gram, labels: Floats) -> tuple[float, dict[Parameter, Floats]]:
        residuals, lower = self.residuals(gram.inputs, labels), gram.lower(self.kernel)
        by_kernel, pulls = np.zeros_like(lower), np.zeros_like(residuals)
        by_between, by_noise = np.zeros((2, len(self.warps), len(self.warps)))
        value = 0.0
        for group in _groups(self, residuals):
            rows, targets, scales, basis, rotated = group
            alphas, traces, size = np.empty_like(rotated), np.empty_like(scales), len(rows)
            inverses = np.zeros((size, size))  # Σ s (s K + I)⁻¹
            value += size * (np.linalg.slogdet(basis)[1] - len(scales) * np.log(2 * np.pi) / 2)
            for alike, scale, factor, whitened in group.factorised(lower):
                alphas[:, alike] = solve_lower(factor, whitened, transposed=True)
                value -= np.vdot(whitened, whitened) / 2
                value -= len(alike) * np.log(factor.diagonal()).sum()
                inverse = invert(factor)
                traces[alike] = inverse.trace()
                inverses += len(alike) * scale * inverse
            by_kernel[_square(rows, len(lower))] += inverses - (alphas * scales) @ alphas.T
            # Since (s K + I) α is the rotated labels, K α and tr(K (s K + I)⁻¹) need no product.
            signal = alphas.T @ (rotated - alphas) / scales - np.diag((size - traces) / scales)
            block = np.ix_(targets, targets)
            by_between[block] = basis @ signal @ basis.T / 2
            by_noise[block] = basis @ (alphas.T @ alphas - np.diag(traces)) @ basis.T / 2
            pulls[np.ix_(rows, targets)] = alphas @ basis.T

        columns = zip(self.warps, labels.T, pulls.T, ~np.isnan(labels.T), strict=True)
        known = [(warp, own[rows], pull[rows]) for warp, own, pull, rows in columns]
        return float(value + sum(warp.log_jacobian(own).sum() for warp, own, _ in known)), summed(
            [(self.mean, pulls.sum(axis=0))],
            gram.gradient(self.kernel, np.zeros(len(lower)), by_kernel),
            self.between.gradient(by_between),
            self.noise.gradient(by_noise),
            *(warp.gradient(own, -pull) for warp, own, pull in known),
        )


class _Group(NamedTuple):
    """Targets that are known for the same rows, in the basis that makes them independent."""

    rows: Ints
    targets: Ints
    scales: Floats  # s
    basis: Floats  # U
    rotated: Floats  # residuals U, of shape (rows, targets)

    def factorised(self, lower: Floats) -> Iterator[tuple[Ints, float, Floats, Floats]]:
        """For each distinct scale: its columns of U, s, L Lᵀ = s K + I, and L⁻¹ `rotated`."""
        own = lower[_square(self.rows, len(lower))]
        kinds = np.unique(np.log(self.scales).round(10), return_inverse=True)[1]
        for kind in range(kinds.max() + 1):
            alike = np.flatnonzero(kinds == kind)
            scale = float(self.scales[alike[0]])
            covariance = scale * own
            covariance.flat[:: len(own) + 1] += 1
            factor = cholesky(covariance)
            yield alike, scale, factor, solve_lower(factor, self.rotated[:, alike])


def _groups(gp: MultiTaskGP, residuals: Floats) -> Iterator[_Group]:
    by_rows: dict[bytes, list[int]] = defaultdict(list)
    for target, known in enumerate(~np.isnan(residuals.T)):
        if known.any():
            by_rows[known.tobytes()].append(target)
    between, noise = gp.between.matrix(), gp.noise.matrix()
    for targets in map(np.array, by_rows.values()):
        rows, block = np.flatnonzero(~np.isnan(residuals[:, targets[0]])), np.ix_(targets, targets)
        scales, basis = eigh(between[block], noise[block])
        yield _Group(rows, targets, scales, basis, residuals[np.ix_(rows, targets)] @ basis)


def _square(rows: Ints, size: int) -> slice | tuple[Ints, ...]:
    """Return the index of some rows and the same columns. For all of them, it makes no copy."""
    return slice(None) if len(rows) == size else np.ix_(rows, rows)


@dataclass(frozen=True, eq=False)
class MultiTaskPosterior:
    """Its predictions are of the warped labels, with an axis of targets before that of inputs.

    Each call factorises afresh, so that memory does not grow with the targets.
    """

    gp: MultiTaskGP
    inputs: Inputs
    residuals: Floats
    kept: Ints  # the positions of `inputs` among all the labels
    size: int  # the number of all the labels

    @classmethod
    def of(cls, gp: MultiTaskGP, inputs: Inputs, labels: ArrayLike, most: int = MAX_LABELS) -> Self:
        """Condition on the labels or, if there are over `most`, on a seeded sample of them."""
        residuals = gp.residuals(inputs, labels)
        kept = np.sort(np.argsort(np.random.default_rng(0).random(len(inputs)))[:most])
        return cls(gp, inputs.take(kept), residuals[kept], kept, len(inputs))

    def predict(self, inputs: Inputs) -> Predictive:
        return self.predict_prefixes(inputs, [self.size]).point(0)

    def predict_prefixes(self, inputs: Inputs, sizes: Sequence[int] | Ints) -> Predictive:
        """Predict from the first k labels for each k in `sizes`: (sizes, targets, inputs)."""
        gp, included = self.gp, prefix_mask(sizes, self.size)[:, self.kept]
        shift, explained = np.zeros((2, len(sizes), len(gp.warps), len(inputs)))
        for start in range(0, len(inputs), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
            cross = gp.kernel(inputs.take(block), self.inputs).T
            for rows, targets, scale, factor, whitened, back in self._parts():
                projection, own = scale * solve_lower(factor, cross[rows]), included[:, rows]
                shift[:, targets, block] += (own[:, None] * (whitened @ back).T) @ projection
                shares = (back**2).sum(axis=0)[:, None]
                explained[:, targets, block] += shares * (own @ projection**2)[:, None]
        prior = np.outer(gp.between.matrix().diagonal(), gp.kernel.diagonal(inputs))
        noise = np.outer(gp.noise.matrix().diagonal(), np.ones(len(inputs)))
        mean = gp.mean.value[:, None] + shift
        return Predictive(mean, (prior - explained).clip(0), noise, Identity())

    def leave_one_out(self) -> tuple[Floats, Floats]:
        """Return each label's error and variance when predicted from all other rows.

        Both have the labels' shape, with NaN for one that is missing or was not sampled.
        """
        found = np.full((2, self.size, len(self.gp.warps)), np.nan)
        found[:, self.kept] = np.where(np.isnan(self.residuals), np.nan, 0.0)
        for rows, targets, _, factor, whitened, back in self._parts():
            alphas = solve_lower(factor, whitened, transposed=True)
            variances, cells = (
                1 / invert(factor).diagonal()[:, None],
                np.ix_(self.kept[rows], targets),
            )
            found[0][cells] += (alphas * variances) @ back
            found[1][cells] += variances * (back**2).sum(axis=0)
        return found[0], found[1]

    @cached_property
    def _covariance(self) -> Floats:
        return self.gp.kernel(self.inputs, self.inputs)

    def _parts(self) -> Iterator[tuple[Ints, Ints, float, Floats, Floats, Floats]]:
        """Yield each independent part: its rows, targets, s, L, whitened labels and rows of U⁻¹."""
        for group in _groups(self.gp, self.residuals):
            back = np.linalg.inv(group.basis).astype(float)
            for alike, scale, factor, whitened in group.factorised(self._covariance):
                yield group.rows, group.targets, scale, factor, whitened, back[alike]
