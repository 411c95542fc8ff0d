"""Pool-based active learning in Python, by the learner that the app and the simulator use."""

from collections.abc import Callable
from copy import copy
from numbers import Integral
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone

from gpal.devices import on_device
from gpal.errors import InputError
from gpal.gp.arrays import Floats, Ints
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.learning.models.hyperparameters import refit_due
from gpal.learning.picking.names import (
    MARGIN,
    UNCERTAINTY,
    VARIANCE_REDUCTION,
    check_strategy,
    default_strategy,
)
from gpal.learning.regressor import GPRegressor, RandomState, seed_from
from gpal.learning.text_estimators import TextClassifier, TextEstimator, check_labelled

#: From the pool's predicted distribution and its latent variances, to a score for each row.
OwnStrategy: TypeAlias = Callable[[Any, Floats], ArrayLike]


class ActiveLearner:
    """Chooses which rows of a pool to label next.

    Parameters
    ----------
    model : a `GPRegressor`, `TextRegressor` or `TextClassifier`, which is left unchanged. A fitted
        one gives its labels and hyperparameters. With any other, the learner starts with no labels
        and refits by itself as they grow.
    X_pool : the candidates, in the form that the model takes.
    strategy : a name such as "uncertainty" or "variance-reduction", or a function that scores the
        pool. By default, the app's for such labels.
    tokens : each row's length. "per-second" and "total" expect a row to take its length times
        its label.
    random_state : seeds random picks, tie-breaks and the reference sample.
    """

    def __init__(
        self,
        model: GPRegressor | TextEstimator,
        X_pool: Any,
        strategy: str | OwnStrategy | None = None,
        *,
        tokens: ArrayLike | None = None,
        random_state: RandomState = 0,
    ) -> None:
        if not isinstance(model, GPRegressor | TextEstimator):
            raise InputError(
                "The model must be a GPRegressor, a TextRegressor or a TextClassifier, not "
                f"{type(model).__name__}."
            )
        #: If the learner began with no labels: the model that holds the pool's statistics.
        self._blank = None if model.__sklearn_is_fitted__() else clone(model)._start_on(X_pool)
        start: Any = self._blank or copy(model)  # a later fit of theirs replaces its parts
        self._pool = start._check(X_pool).copy()
        size = len(self._pool)
        self._tokens = None if tokens is None else np.array(tokens, dtype=float)
        if self._tokens is not None:
            sound = np.isfinite(self._tokens) & (self._tokens > 0)
            if sound.shape != (size,) or not sound.all():
                raise InputError(
                    f"tokens needs a positive number for each of the {size:,} pool rows."
                )
        self._strategy = default_strategy(start._targets) if strategy is None else strategy
        if not callable(self._strategy):
            check_strategy(self._strategy, start._targets)
        self._seed = seed_from(random_state)
        self._is_pending, self._is_taught = np.zeros((2, size), dtype=bool)
        self._weights: Floats = np.zeros(size)
        self._inputs = start._encode(self._pool, self._tokens)
        self._rows: list[int] = []  # taught since the model was fitted
        self._labels: list[NDArray[Any]] = []
        self._start(start)

    @property
    def model(self) -> GPRegressor | TextEstimator:
        """The estimator as of the last fit, with its hyperparameters."""
        model: GPRegressor | TextEstimator = copy(self._model)
        return model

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
        free = ~(self._is_pending | self._is_taught)
        with self._device():
            if callable(self._strategy):
                rows = self._best(self._strategy, n, free)
            else:
                rows, _, _, weights = self._learner.pick(n, free)
                self._weights[rows] = weights
        self._is_pending[rows] = True
        return rows

    def teach(self, rows: ArrayLike, y: ArrayLike) -> None:
        """Label rows of the pool, queried or not. A row's second label counts beside its first."""
        if np.ndim(rows) == 0 and np.ndim(y) == 1 and np.size(y) > 1:  # one row's targets
            y = np.array(y)[None]
        index, labels = self._positions(rows), np.array(y, ndmin=1)
        if len(labels) != len(index):
            raise InputError(f"{len(index)} rows need a label each, but there are {len(labels)}.")
        if len(index) == 0:
            return
        check_labelled(y)
        self._check_like_earlier(labels)
        with self._device():
            if self._needs_refit(labels):
                self._refit([*self._rows, *index], [*self._labels, labels])
            else:
                self._learner.teach(self._learner.pool.take(index), self._model._labels(labels))
                self._rows, self._labels = [*self._rows, *index], [*self._labels, labels]
            self._is_taught[index], self._is_pending[index] = True, False
            if len(self._learner.pending) != len(self.pending):  # it stood in for a pending copy
                self._hold(self.pending)

    def release(self, rows: ArrayLike) -> None:
        """Hand back pending rows, so that they can be queried again."""
        index = self._positions(rows)
        if not self._is_pending[index].all():
            raise InputError(f"Row {index[~self._is_pending[index]][0]} is not pending.")
        self._is_pending[index] = False
        self._hold(self.pending)

    def refit(self) -> Self:
        """Fit the model afresh to all the labels so far. Pending rows stay pending."""
        if self._rows or len(self._model.y_train_):
            self._refit(self._rows, self._labels)
        return self

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """Return what the model's `predict` does, given all the labels so far."""
        return self._model._points(self.predict_distribution(X), return_std)

    def predict_distribution(self, X: Any) -> Any:
        inputs = self._model._encode(self._model._check(X))
        with self._device():
            return self._model._read(self._learner.predict(inputs))

    def _check_like_earlier(self, labels: NDArray[Any]) -> None:
        """Refuse another number of targets, or class names mixed with class numbers."""
        if not len(earlier := self._model.y_train_):
            return
        if labels.shape[1:] != earlier.shape[1:]:
            raise InputError("Each row needs as many labels as those before it.")
        are_names = {isinstance(each, str) for each in (earlier[0], *labels)}
        if isinstance(self._model, TextClassifier) and len(are_names) > 1:
            raise InputError("The classes must all be names, or all numbers.")

    def _needs_refit(self, labels: NDArray[Any]) -> bool:
        """Return whether a refit is due: early labels set the scale, and a new class the shape."""
        fitted_on = len(self._model.y_train_)
        size = fitted_on + len(self._rows) + len(labels)
        if self._blank is not None and (fitted_on < FIRST_FIT or refit_due(fitted_on, size)):
            return True
        is_classifier = isinstance(self._model, TextClassifier)
        return is_classifier and not set(labels.tolist()) <= set(self._model.classes_.tolist())

    def _refit(self, rows: list[int], labels: list[NDArray[Any]]) -> None:
        old = self._model
        batches = [each for each in (old.y_train_, *labels) if len(each)]
        X = np.concatenate([old.X_train_, self._pool[rows]])
        model = clone(old)._fit(X, np.concatenate(batches), like=self._blank)
        if hasattr(old, "feature_names_in_"):
            model.feature_names_in_ = old.feature_names_in_
        if self._blank is None:  # the feature statistics are new
            self._inputs = model._encode(self._pool, self._tokens)
        self._start(model)

    def _start(self, model: Any) -> None:
        name = UNCERTAINTY if callable(self._strategy) else self._strategy
        if name == MARGIN and len(model._targets[0].classes) < 2:
            name = VARIANCE_REDUCTION
        self._model = model
        with self._device():
            self._learner = model._learner(self._inputs, name, self._seed)
            if len(model.y_train_):
                self._learner.teach(model._encode(model.X_train_), model._labels(model.y_train_))
        self._rows, self._labels = [], []
        self._hold(self.pending)

    def _best(self, strategy: OwnStrategy, n: int, free: NDArray[np.bool_]) -> Ints:
        """Return the free rows that a function scores highest, each pending before the next."""
        distribution = self._model._read(self._learner.predict(self._inputs))
        rows: list[int] = []
        try:
            for _ in range(min(n, int(free.sum()))):
                scores = np.asarray(strategy(distribution, self._learner.variance()), dtype=float)
                if scores.shape != free.shape or np.isnan(scores).any():
                    raise InputError(f"A strategy returns a number for each of {len(free):,} rows.")
                rows.append(int(np.flatnonzero(free)[scores[free].argmax()]))
                free[rows[-1]] = False
                self._hold([*self.pending, *rows])
        except Exception:
            self._hold(self.pending)
            raise
        return np.array(rows, dtype=np.intp)

    def _hold(self, rows: ArrayLike) -> None:
        with self._device():
            self._learner.set_pending(self._learner.pool.take(np.array(rows, dtype=np.intp)))

    def _device(self) -> Any:
        return on_device(getattr(self._model, "device", None))

    def _positions(self, rows: ArrayLike) -> Ints:
        index = np.array(rows, ndmin=1)
        if index.ndim > 1 or (index.size and index.dtype.kind not in "iu"):
            raise InputError("Rows are positions in the pool: a flat list of whole numbers.")
        outside = (index < 0) | (index >= len(self._pool))
        if outside.any():
            raise InputError(f"There is no row {index[outside][0]} in a pool of {len(self._pool)}.")
        return index.astype(np.intp)
