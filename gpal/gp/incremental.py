"""A posterior over a fixed pool, kept up to date as inputs are held and labelled.

It is a Cholesky factorisation of the labelled and the pending inputs, stopped after the labelled:

               labelled   pending   pool
    labelled      L                  V       V = L⁻¹ K(labelled, pool)
    pending       A          S       C       A = K(pending, labelled) L⁻ᵀ
                                             S = K(pending, pending) + noise − A Aᵀ
                                             C = K(pending, pool) − A V

Holding an input adds a row to A, S and C: its only kernel evaluation and only pass over V.
Labelling it carries the factorisation one step further. Releasing it drops its row.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from gpal.gp.arrays import Buffer, Floats, Ints, column_squares
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Pairs
from gpal.gp.linalg import cholesky, solve_lower
from gpal.gp.model import GP
from gpal.gp.nystrom import Summary
from gpal.gp.posterior import Posterior
from gpal.gp.predictive import Predictive

# Updates that wait before the reference rows are rewritten, which costs several reads of them.
_MOST_WAITING = 64
# Updated sums of squares are added up afresh once they fall this far, before rounding shows.
_MOST_FALL = 1e-3


@dataclass(frozen=True, eq=False)
class _Covariance:
    """The parts that are kept of the pool's latent covariance: its diagonal and a few rows.

    The reference rows are R = rows + Σ sign × u[reference] uᵀ, over the `waiting` updates u.
    """

    reference: Ints
    diagonal: Floats  # (pool,)
    sums: Floats  # (pool,): down each column of R
    rows: Floats  # (reference, pool)
    waiting: tuple[Floats, Floats] | None = None  # signs (updates,), and u (updates, pool)
    ceiling: float = 0.0  # the largest of `squares` since they were last added up
    updated_squares: Floats | None = None  # (pool,), while updates wait

    @cached_property
    def squares(self) -> Floats:
        """The sum of squares down each column of R."""
        return column_squares(self.rows) if self.updated_squares is None else self.updated_squares

    def plus(self, factor: Floats, sign: int) -> Self:
        """Return the covariance with factorᵀ factor added or subtracted."""
        diagonal = self.diagonal + sign * column_squares(factor)
        if self.rows.size == 0:
            return replace(self, diagonal=diagonal)
        sums = self.sums + sign * factor[:, self.reference].sum(axis=1) @ factor
        kept = self.reference, diagonal, sums
        signs, updates = self.waiting or (np.zeros(0), factor[:0])
        waiting = np.append(signs, np.full(len(factor), sign)), np.vstack([updates, factor])
        if len(waiting[0]) <= _MOST_WAITING:
            # |r + sign Aᵀf|² = |r|² + fᵀ(2 sign A r + A Aᵀf), for columns r of R and f of factor.
            A = factor[:, self.reference]
            AR = A @ self.rows + (A @ updates[:, self.reference].T * signs) @ updates
            squares = self.squares + (factor * (2 * sign * AR + A @ A.T @ factor)).sum(axis=0)
            ceiling = max(self.ceiling, self.squares.max())
            if squares.max() >= _MOST_FALL * ceiling:
                return type(self)(*kept, self.rows, waiting, ceiling, squares)
        signs, updates = waiting
        rows = (updates[:, self.reference].T * signs) @ updates
        rows += self.rows
        return type(self)(*kept, rows)


class IncrementalPosterior:
    """Positions refer to `pending`, whose order changes when an input leaves it."""

    def __init__(
        self,
        gp: GP,
        pool: Inputs,
        reference: Ints,
        summary: Summary | None = None,
        label_shape: tuple[int, ...] = (),
    ) -> None:
        """`reference` holds the pool rows, if any, whose `covariance_squares` are wanted.

        The inducing inputs of a `summary` are the first of the labelled. With a `label_shape`, a
        label is a row of several targets, which share the variances and have a mean each.
        """
        self.gp, self.pool, self.reference, self.summary = gp, pool, reference, summary
        self.noise = gp.noise_variance(pool)
        self.labelled = self.pending = pool.take([])
        self._L, self._A = Buffer(), Buffer()
        self._V, self._C = Buffer(len(pool)), Buffer(len(pool))
        self._S: Floats = np.zeros((0, 0))
        self._whitened: Floats = np.zeros((0, *label_shape))
        self._shift = np.zeros((*label_shape, len(pool)))  # of the latent mean: whitenedᵀ V
        diagonal, rows = np.array(gp.kernel.diagonal(pool)), gp.kernel(pool.take(reference), pool)
        self._given_labels = _Covariance(reference, diagonal, rows.sum(axis=0), rows)
        # The same less what the pending explain, Cᵀ S⁻¹ C. None when it must be recomputed.
        self._given_all: _Covariance | None = None
        if summary:
            factor, whitened = summary.factorised()
            v = solve_lower(factor, gp.kernel(pool, summary.inducing).T)
            self._extend(summary.inducing, factor, v, whitened)
            self._A.resize(0, len(factor))

    @property
    def posterior(self) -> Posterior:
        """Given the labels alone. It shares memory, so it is valid until the next change."""
        return Posterior(self.gp, self.labelled, self._L.padded_rows, self._whitened, self.summary)

    @property
    def nbytes(self) -> int:
        """The memory of its matrices and inputs. Rows that were never written take none."""
        matrices = self._L.padded_rows, self._V.padded_rows, self._C.padded_rows
        covariances = 2 * self._given_labels.rows.nbytes
        return sum(each.nbytes for each in (*matrices, self.pool, self.labelled)) + covariances

    @cached_property
    def _prior_mean(self) -> Floats:
        return self.gp.prior_mean(self.pool)

    def variance(self) -> Floats:
        """The latent variance of each pool row, given the labelled and the pending inputs."""
        return np.maximum(self._current().diagonal, 0.0)

    def covariance_squares(self) -> Floats:
        """Return each pool row's sum of squared covariances with the reference rows."""
        return self._current().squares

    def covariance_sums(self) -> Floats:
        """Return each pool row's sum of covariances with the reference rows."""
        return self._current().sums

    def predictive(self) -> Predictive:
        """The pool's distributions, were the pending inputs' labels to turn out as predicted."""
        mean = self._prior_mean + self._shift
        return Predictive(mean, self.variance(), self.noise, self.gp.warp)

    def hold(self, inputs: Inputs) -> None:
        """Append `inputs` to the pending: condition on them, noise included, with no label."""
        if len(inputs) == 0:
            return
        a = self.posterior.project(inputs).T
        c = self.gp.kernel(inputs, self.pool) - a @ self._V.view
        between = self.gp.kernel(inputs, self.pending) - a @ self._A.view.T
        within = self.gp.label_covariance(Pairs(inputs, inputs)) - a @ a.T
        self._append(inputs, a, c, between, within)

    def explained(self, rows: Ints) -> Floats:
        """What the labels explain of some pool rows' covariance with the pool: one pass over V."""
        return self._V.view[:, rows].T @ self._V.view

    def hold_row(self, row: int, explained: Floats) -> None:
        """`hold` for a row of the pool, whose columns of V and C spare most of the work."""
        inputs, a = self.pool.take([row]), self._V.view[:, [row]].T
        c = self.gp.kernel(inputs, self.pool) - explained
        self._append(inputs, a, c, self._C.view[:, [row]].T, c[:, [row]] + self.noise[row])

    def release(self, positions: Ints) -> None:
        """Forget some pending inputs."""
        if len(positions):
            self._account_for(positions, sign=1)
            self._drop(positions)

    def observe(self, positions: Ints, residuals: Floats) -> None:
        """Turn pending inputs into labels, in the order given. No variance changes."""
        corner = cholesky(self._S[np.ix_(positions, positions)])
        a = self._A.view[positions]
        v = solve_lower(corner, self._C.view[positions])
        column = solve_lower(corner, self._S[positions][:, self._others(positions)]).T
        whitened = solve_lower(corner, residuals - a @ self._whitened)

        self._extend(self.pending.take(positions), np.hstack([a, corner]), v, whitened)
        self._drop(positions)
        self._A.append_columns(column)
        self._S -= column @ column.T
        self._C.view[:] -= column @ v

    def truncate(self, size: int) -> None:
        """Undo the factorisation back to its first `size` rows. The pending stay pending."""
        a, v = self._A.view[:, size:], self._V.view[size:]
        self._S += a @ a.T
        self._C.view[:] += a @ v
        self._shift -= self._whitened[size:].T @ v
        self._given_labels = self._given_labels.plus(v, sign=1)
        self._given_all = None

        self._L.resize(size, size)
        self._V.resize(size, len(self.pool))
        self._A.resize(len(self.pending), size)
        self._whitened = self._whitened[:size]
        self.labelled = self.labelled.take(slice(size))

    def _extend(self, inputs: Inputs, rows: Floats, v: Floats, whitened: Floats) -> None:
        self._L.append_rows(rows)
        self._V.append_rows(v)
        self._whitened = np.concatenate([self._whitened, whitened])
        self.labelled = Inputs.concatenate([self.labelled, inputs])
        self._shift += whitened.T @ v
        self._given_labels = self._given_labels.plus(v, sign=-1)

    def _append(
        self, inputs: Inputs, a: Floats, c: Floats, between: Floats, within: Floats
    ) -> None:
        before = len(self.pending)
        self._A.append_rows(a)
        self._C.append_rows(c)
        self._S = np.block([[self._S, between.T], [between, within]])
        self.pending = Inputs.concatenate([self.pending, inputs]) if before else inputs
        self._account_for(np.arange(before, len(self.pending)), sign=-1)

    def _current(self) -> _Covariance:
        if len(self.pending) == 0:
            return self._given_labels
        if self._given_all is None:
            explained = solve_lower(cholesky(self._S.copy()), self._C.view)
            self._given_all = self._given_labels.plus(explained, sign=-1)
        return self._given_all

    def _account_for(self, positions: Ints, sign: int) -> None:
        """Add or subtract what some pending inputs explain beyond what the others do."""
        if self._given_all is None or 2 * len(positions) >= len(self.pending):
            self._given_all = None  # starting afresh costs no more, and may never be needed
            return
        # With them ordered last, that is the last rows of chol(S)⁻¹ C, squared.
        order = np.concatenate([self._others(positions), positions])
        last = np.eye(len(order), len(positions), k=len(positions) - len(order))
        weights = np.empty_like(last)
        weights[order] = solve_lower(cholesky(self._S[order][:, order]), last, transposed=True)
        self._given_all = self._given_all.plus(weights.T @ self._C.view, sign)

    def _others(self, positions: Ints) -> Ints:
        """The remaining positions, with the last ones moved into the gaps so that few rows move."""
        size = len(self.pending) - len(positions)
        stays = np.ones(len(self.pending), dtype=bool)
        stays[positions] = False
        others = np.arange(size)
        others[~stays[:size]] = size + np.flatnonzero(stays[size:])
        return others

    def _drop(self, positions: Ints) -> None:
        others = self._others(positions)
        self._A.keep_rows(others)
        self._C.keep_rows(others)
        self._S = self._S[others][:, others]
        self.pending = self.pending.take(others)
