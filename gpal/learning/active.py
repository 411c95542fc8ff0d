"""Pool-based active learning on arrays, by the learner that the app and the simulator use."""

from copy import copy
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from gpal.errors import InputError
from gpal.gp.arrays import Floats, Ints
from gpal.gp.predictive import Predictive
from gpal.learning.picking.learner import Learner
from gpal.learning.picking.names import UNCERTAINTY
from gpal.learning.regressor import GPRegressor, seed_from


class ActiveLearner:
    """Chooses which rows of a pool to label next, starting from a fitted model's labels.

    Parameters
    ----------
    model : a fitted `GPRegressor`, which is left unchanged.
    X_pool : the candidates, with the model's columns.
    strategy : "uncertainty", "variance-reduction", "per-second", "total", "observed-variance",
        "random" or "document-order".
    tokens : each row's length. "per-second" and "total" expect a row to take its length times
        its label.
    random_state : seeds random picks, tie-breaks and the reference sample.
    """

    def __init__(
        self,
        model: GPRegressor,
        X_pool: ArrayLike,
        strategy: str = UNCERTAINTY,
        *,
        tokens: ArrayLike | None = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        if not isinstance(model, GPRegressor):
            raise InputError(f"The model must be a fitted GPRegressor, not {type(model).__name__}.")
        self._pool = model._check(X_pool).copy()
        size = len(self._pool)
        self._tokens = np.ones(size) if tokens is None else np.array(tokens, dtype=float)
        sound = np.isfinite(self._tokens) & (self._tokens > 0)
        if sound.shape != (size,) or not sound.all():
            raise InputError(f"tokens needs a positive number for each of the {size:,} pool rows.")
        self._strategy, self._seed = strategy, seed_from(random_state)
        self._is_pending, self._is_taught = np.zeros((2, size), dtype=bool)
        self._weights: Floats = np.zeros(size)
        self._start(copy(model))  # a later fit of theirs replaces its parts, and changes none

    @property
    def pending(self) -> Ints:
        """The rows that were queried, and neither taught nor released."""
        return np.flatnonzero(self._is_pending)

    @property
    def weights(self) -> Floats:
        """Each pool row's sampling weight at its last query, or 0 if it has had none.

        It is 1 under "random", inverse to the row's relative probability under "total", and
        otherwise 0. Errors averaged with these weights estimate the pool's mean error.
        """
        return self._weights.copy()

    def query(self, n: int = 1) -> Ints:
        """Return `n` free rows, or all that are left. Each is pending, and informs the next."""
        if not isinstance(n, Integral) or n < 0:
            raise InputError(f"The number of rows must be a whole number from 0, not {n!r}.")
        picks = self._learner.pick(n, ~(self._is_pending | self._is_taught))
        self._is_pending[picks.rows], self._weights[picks.rows] = True, picks.weights
        return picks.rows

    def teach(self, rows: ArrayLike, y: ArrayLike) -> None:
        """Label rows of the pool, queried or not. The hyperparameters stay as they are."""
        index, labels = self._positions(rows), np.array(y, dtype=float, ndmin=1)
        if self._is_taught[index].any():
            raise InputError(f"Row {index[self._is_taught[index]][0]} has been taught already.")
        self._learner.teach(self._learner.pool.take(index), labels)
        self._rows += index.tolist()
        self._labels += labels.tolist()
        self._is_taught[index], self._is_pending[index] = True, False
        if len(self._learner.pending) != len(self.pending):  # it stood in for a pending copy
            self._hold_pending()

    def release(self, rows: ArrayLike) -> None:
        """Hand back pending rows, so that they can be queried again."""
        index = self._positions(rows)
        if not self._is_pending[index].all():
            raise InputError(f"Row {index[~self._is_pending[index]][0]} is not pending.")
        self._is_pending[index] = False
        self._hold_pending()

    def refit(self) -> Self:
        """Fit the model afresh to all the labels so far. Pending rows stay pending."""
        features = np.vstack([self._model.X_train_, self._pool[self._rows]])
        model = clone(self._model).fit(features, [*self._model.y_train_, *self._labels])
        if hasattr(self._model, "feature_names_in_"):
            model.feature_names_in_ = self._model.feature_names_in_
        self._start(model)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The medians, given all the labels so far."""
        return self.predict_distribution(X).median()

    def predict_distribution(self, X: ArrayLike) -> Predictive:
        return self._learner.predict(self._model._encode(self._model._check(X)))

    def _start(self, model: GPRegressor) -> None:
        pool = model._encode(self._pool, self._tokens)
        learner = Learner(model._posterior.gp, pool, self._strategy, self._seed)
        learner.teach(model._encode(model.X_train_), model.y_train_)
        self._model, self._learner = model, learner
        self._rows: list[int] = []  # taught since the model was fitted
        self._labels: list[float] = []
        self._hold_pending()

    def _hold_pending(self) -> None:
        self._learner.set_pending(self._learner.pool.take(self.pending))

    def _positions(self, rows: ArrayLike) -> Ints:
        index = np.array(rows, ndmin=1)
        if index.ndim > 1 or (index.size and index.dtype.kind not in "iu"):
            raise InputError("Rows are positions in the pool: a flat list of whole numbers.")
        outside = (index < 0) | (index >= len(self._pool))
        if outside.any():
            raise InputError(f"There is no row {index[outside][0]} in a pool of {len(self._pool)}.")
        if len(set(index.tolist())) < len(index):
            raise InputError("A row is named twice.")
        return index.astype(np.intp)
