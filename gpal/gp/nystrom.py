"""Any number of labels, summarised at a few inducing inputs Z.

The labels are taken to be independent given the function at Z, each keeping as extra noise the
variance that Z leaves unexplained: the Nyström approximation with FITC's diagonal (Snelson and
Ghahramani, 2006). With R Rᵀ = K(Z, Z), A = R⁻¹ K(Z, labelled) and Λ that noise, they then enter
only through

    precision = A Λ⁻¹ Aᵀ,    pull = A Λ⁻¹ residuals,

to which a new label adds one term. They say just what one label at each of Z would, were its noise
R precision⁻¹ Rᵀ. So a summary is the first rows of an ordinary Cholesky factor, and exact labels
can be appended to it.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import eigh, lapack

from gpal.gp.arrays import Floats, column_squares
from gpal.gp.inputs import Inputs
from gpal.gp.linalg import cholesky, solve_lower
from gpal.gp.model import GP

#: A posterior of more labels than this is a summary of them.
EXACT_LABELS = 5000
INDUCING_INPUTS = 2000

_BLOCK_ROWS = 2048
_SAMPLE = 4000
_REDUNDANT = 1e-8  # of the largest variance: an inducing input that adds less is dropped
_LEAST_PRECISION = 1e-9


class Sample(NamedTuple):
    """The summarised labels with the lowest random tickets: a uniform sample, for diagnostics."""

    inputs: Inputs
    residuals: Floats
    noise: Floats  # Λ
    tickets: Floats


@dataclass(frozen=True, eq=False)
class Summary:
    gp: GP
    inducing: Inputs
    root: Floats  # R
    precision: Floats
    pull: Floats
    size: int  # the labels in it
    sample: Sample

    @classmethod
    def of(cls, gp: GP, inputs: Inputs, residuals: Floats, inducing: int) -> Self:
        """Summarise labels at a seeded sample of their inputs. With all of them, it is exact."""
        chosen = inputs.take(np.random.default_rng(0).permutation(len(inputs))[:inducing])
        covariance = gp.kernel(chosen, chosen)
        least = _REDUNDANT * covariance.diagonal().max()
        root, order, rank, _ = lapack.dpstrf(covariance, tol=least, lower=True)
        empty = cls(
            gp,
            chosen.take(order[:rank] - 1),
            np.ascontiguousarray(np.tril(root[:rank, :rank])),
            np.zeros((rank, rank)),
            np.zeros((rank, *residuals.shape[1:])),
            size=0,
            sample=Sample(inputs.take([]), residuals[:0], *np.zeros((2, 0))),
        )
        return empty.adding(inputs, residuals)

    def adding(self, inputs: Inputs, residuals: Floats) -> Self:
        """Return the summary with more labels. Each costs one row of the kernel."""
        precision, pull = self.precision.copy(), self.pull.copy()
        noise = self.gp.noise_variance(inputs)
        for start in range(0, len(inputs), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            block = inputs.take(rows)
            features = solve_lower(self.root, self.gp.kernel(block, self.inducing).T)
            noise[rows] += (self.gp.kernel.diagonal(block) - column_squares(features)).clip(0)
            pull += features @ (residuals[rows].T / noise[rows]).T
            features /= np.sqrt(noise[rows])
            precision += features @ features.T
        tickets = np.random.default_rng(self.size).random(len(inputs))
        sample = _lowest(self.sample, _lowest(Sample(inputs, residuals, noise, tickets)))
        size = self.size + len(inputs)
        return replace(self, precision=precision, pull=pull, size=size, sample=sample)

    def factorised(self) -> tuple[Floats, Floats]:
        """The factor and the whitened residuals of the equivalent labels at the inducing inputs."""
        precisions, directions = eigh(self.precision, driver="evd")
        noise = (directions / precisions.clip(_LEAST_PRECISION)) @ directions.T
        labels = noise @ self.pull
        noise.flat[:: len(noise) + 1] += 1
        factor = cholesky(noise)
        return self.root @ factor, solve_lower(factor, labels)


def _lowest(*samples: Sample) -> Sample:
    inputs, *numbers = zip(*samples, strict=True)
    residuals, noise, tickets = map(np.concatenate, numbers)
    rows = np.argsort(tickets)[:_SAMPLE]
    joined = inputs[0] if len(inputs) == 1 else Inputs.concatenate(inputs)
    return Sample(joined.take(rows), residuals[rows], noise[rows], tickets[rows])
