"""An exact posterior over a fixed pool, kept up to date as inputs are held and labelled.

It is a Cholesky factorisation of the labelled and the pending inputs, stopped after the labelled:

               labelled   pending   pool
    labelled      L                  V       V = L⁻¹ K(labelled, pool)
    pending       A          S       C       A = K(pending, labelled) L⁻ᵀ
                                             S = K(pending, pending) + noise − A Aᵀ
                                             C = K(pending, pool) − A V

Holding an input adds a row to A, S and C: its only kernel evaluation and only pass over V.
Labelling it carries the factorisation one step further. Releasing it drops its row.
"""

import numpy as np

from gpal.gp.arrays import Buffer, Floats, Ints, column_squares
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Pairs
from gpal.gp.linalg import cholesky, solve_lower
from gpal.gp.model import GP
from gpal.gp.posterior import Posterior


class IncrementalPosterior:
    """Positions refer to `pending`, whose order changes when an input leaves it."""

    def __init__(self, gp: GP, pool: Inputs) -> None:
        self.gp, self.pool = gp, pool
        self.labelled = self.pending = pool.take([])
        self._L, self._A = Buffer(), Buffer()
        self._V, self._C = Buffer(len(pool)), Buffer(len(pool))
        self._S: Floats = np.zeros((0, 0))
        self._whitened: Floats = np.zeros(0)
        self._variance = gp.kernel.diagonal(pool)  # given the labels alone
        # What the pending inputs explain of it, diag(Cᵀ S⁻¹ C). None when it must be recomputed.
        self._explained: Floats | None = None

    @property
    def posterior(self) -> Posterior:
        """Given the labels alone. It shares memory, so it is valid until the next change."""
        return Posterior(self.gp, self.labelled, self._L.padded_rows, self._whitened)

    def variance(self) -> Floats:
        """The latent variance of each pool row, given the labelled and the pending inputs."""
        if self._explained is None:
            self._explained = column_squares(solve_lower(cholesky(self._S.copy()), self._C.view))
        return np.maximum(self._variance - self._explained, 0.0)

    def hold(self, inputs: Inputs) -> None:
        """Append `inputs` to the pending: condition on them, noise included, with no label."""
        if len(inputs) == 0:
            return
        a = self.posterior.project(inputs).T
        c = self.gp.kernel(inputs, self.pool) - a @ self._V.view
        between = self.gp.kernel(inputs, self.pending) - a @ self._A.view.T
        within = self.gp.label_covariance(Pairs(inputs, inputs)) - a @ a.T

        self._A.append_rows(a)
        self._C.append_rows(c)
        self._S = np.block([[self._S, between.T], [between, within]])
        self.pending = Inputs.concatenate([self.pending, inputs])
        self._account_for(np.arange(len(self.pending) - len(inputs), len(self.pending)), sign=1)

    def release(self, positions: Ints) -> None:
        """Forget some pending inputs."""
        if len(positions):
            self._account_for(positions, sign=-1)
            self._drop(positions)

    def observe(self, positions: Ints, residuals: Floats) -> None:
        """Turn pending inputs into labels, in the order given. No variance changes."""
        corner = cholesky(self._S[np.ix_(positions, positions)])
        a = self._A.view[positions]
        v = solve_lower(corner, self._C.view[positions])
        column = solve_lower(corner, self._S[positions][:, self._others(positions)]).T
        whitened = solve_lower(corner, residuals - a @ self._whitened)

        self._L.append_rows(np.hstack([a, corner]))
        self._V.append_rows(v)
        self._whitened = np.concatenate([self._whitened, whitened])
        self.labelled = Inputs.concatenate([self.labelled, self.pending.take(positions)])
        explained = column_squares(v)
        self._variance = self._variance - explained
        if self._explained is not None:
            self._explained -= explained

        self._drop(positions)
        self._A.append_columns(column)
        self._S -= column @ column.T
        self._C.view[:] -= column @ v

    def truncate(self, size: int) -> None:
        """Undo the factorisation back to the first `size` labels. The pending stay pending."""
        a, v = self._A.view[:, size:], self._V.view[size:]
        self._S += a @ a.T
        self._C.view[:] += a @ v
        self._variance = self._variance + column_squares(v)
        self._explained = None

        self._L.resize(size, size)
        self._V.resize(size, len(self.pool))
        self._A.resize(len(self.pending), size)
        self._whitened = self._whitened[:size]
        self.labelled = self.labelled.take(slice(size))

    def _account_for(self, positions: Ints, sign: int) -> None:
        """Add or subtract what some pending inputs explain beyond what the others do."""
        if self._explained is None or 2 * len(positions) >= len(self.pending):
            self._explained = None  # starting afresh costs no more, and may never be needed
            return
        # With them ordered last, that is the last rows of chol(S)⁻¹ C, squared.
        order = np.concatenate([self._others(positions), positions])
        last = np.eye(len(order), len(positions), k=len(positions) - len(order))
        weights = np.empty_like(last)
        weights[order] = solve_lower(cholesky(self._S[order][:, order]), last, transposed=True)
        self._explained += sign * column_squares(weights.T @ self._C.view)

    def _others(self, positions: Ints) -> Ints:
        """The remaining positions, with the last ones moved into the gaps so that few rows move."""
        size = len(self.pending) - len(positions)
        others = np.arange(size)
        others[positions[positions < size]] = np.setdiff1d(
            np.arange(size, len(self.pending)), positions
        )
        return others

    def _drop(self, positions: Ints) -> None:
        others = self._others(positions)
        self._A.keep_rows(others)
        self._C.keep_rows(others)
        self._S = self._S[others][:, others]
        self.pending = self.pending.take(others)
