"""The Warped GP as a scikit-learn estimator."""

from collections.abc import Callable
from dataclasses import replace
from numbers import Integral
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from gpal.errors import InputError
from gpal.gp.arrays import Floats
from gpal.gp.fitting import log_evidence
from gpal.gp.inputs import Inputs
from gpal.gp.model import GP
from gpal.gp.posterior import Posterior, condition
from gpal.gp.predictive import Predictive
from gpal.learning.models.catalogue import TEXT_KERNELS
from gpal.learning.models.columns import FEATURES, TOKENS
from gpal.learning.models.components import dense_gp, fit_dense, standardised
from gpal.learning.models.naming import NamedValues, named_values
from gpal.learning.picking.learner import Learner
from gpal.targets import Target

RandomState: TypeAlias = int | np.random.RandomState | None


def point_predictions(
    found: Predictive | list[Predictive], return_std: bool = False
) -> Floats | tuple[Floats, Floats]:
    """Return the medians, with the standard deviations if asked. A list gives a column each."""

    def of(figure: Callable[[Predictive], Floats]) -> Floats:
        return np.column_stack([*map(figure, found)]) if isinstance(found, list) else figure(found)

    medians = of(lambda each: each.median())
    return (medians, of(lambda each: np.sqrt(each.variance()))) if return_std else medians


class GPRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Exact Warped Gaussian Process regression. It standardises features and labels itself.

    Parameters
    ----------
    kernel : a name such as "matern52", "se" or "linear", or names joined by + and *.
    warp : "none", "log", or one with tanh terms such as "tanh3". A log needs positive labels.
    ard : whether each feature has its own lengthscale.
    priors : whether hyperparameters have weak priors. If not, the fit is by maximum likelihood.
    restarts : how many more times to optimise, from random starting values.
    random_state : seeds the restarts.
    """

    def __init__(
        self,
        kernel: str = "matern52",
        warp: str = "log",
        ard: bool = False,
        *,
        priors: bool = True,
        restarts: int = 0,
        random_state: RandomState = 0,
    ) -> None:
        self.kernel, self.warp, self.ard = kernel, warp, ard
        self.priors, self.restarts, self.random_state = priors, restarts, random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        return self._fit(X, y)

    def predict(self, X: ArrayLike, return_std: bool = False) -> Floats | tuple[Floats, Floats]:
        """The medians and, if asked, the standard deviations of new labels."""
        return point_predictions(self.predict_distribution(X), return_std)

    def predict_distribution(self, X: ArrayLike) -> Predictive:
        """Has `median`, `mean`, `variance`, `quantile`, `logpdf`, `cdf` and `sample`."""
        inputs = self._encode(self._check(X))
        return self._posterior.predict(inputs)

    @property
    def hyperparameters_(self) -> NamedValues:
        check_is_fitted(self)
        numbered = [f"x{column}" for column in range(self.n_features_in_)]
        return named_values(self._posterior.gp, getattr(self, "feature_names_in_", numbered))

    @property
    def log_marginal_likelihood_(self) -> float:
        """Of the training labels, in their own units."""
        check_is_fitted(self)
        return log_evidence(self._posterior.gp, self._encode(self.X_train_), self.y_train_)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "y_train_")  # a fit that failed has already set `n_features_in_`

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = "log" in str(self.warp)
        return tags

    # What follows is all that an `ActiveLearner` asks of an estimator.

    _targets: tuple[Target, ...] = ()
    _points = staticmethod(point_predictions)

    def _fit(self, X: ArrayLike, y: ArrayLike, like: Self | None = None) -> Self:
        """Fit, with the feature statistics of `like` if it is given."""
        if str(self.kernel) in TEXT_KERNELS:
            raise InputError(f"For texts, use TextRegressor(model={self.kernel!r}).")
        features, labels = validate_data(self, X, y, dtype=np.float64, y_numeric=True, copy=True)
        labels, start = np.array(labels, dtype=float), self._untrained(features.shape[1])
        start = replace(start, warp=standardised(start.warp, labels))
        scaler = like._scaler if like else StandardScaler().fit(features)
        inputs, seed = _inputs(scaler, features), seed_from(self.random_state)
        gp = fit_dense(start, inputs, labels, ard=self.ard, restarts=self.restarts, seed=seed)
        return self._keep(gp, scaler, features, labels)

    def _start_on(self, X: ArrayLike) -> Self:
        """Take the feature statistics of a pool, and the hyperparameters from before any label."""
        pool = validate_data(self, X, dtype=np.float64)
        gp, scaler = self._untrained(pool.shape[1]), StandardScaler().fit(pool)
        return self._keep(gp, scaler, pool[:0], np.zeros(0))

    def _untrained(self, width: int) -> GP:
        if not isinstance(self.restarts, Integral) or self.restarts < 0:
            raise InputError(f"restarts must be a whole number from 0, not {self.restarts!r}.")
        check_switches(ard=self.ard, priors=self.priors)
        warp = "none" if self.warp is None else str(self.warp)
        return dense_gp(FEATURES, width, str(self.kernel), warp, priors=self.priors)

    def _keep(self, gp: GP, scaler: StandardScaler, features: Floats, labels: Floats) -> Self:
        self._posterior: Posterior = condition(gp, _inputs(scaler, features), labels)
        self._scaler: StandardScaler = scaler
        self.X_train_: Floats = features
        self.y_train_: Floats = labels
        return self

    def _learner(self, pool: Inputs, strategy: str, seed: int) -> Learner:
        return Learner(self._posterior.gp, pool, strategy, seed)

    def _labels(self, y: ArrayLike) -> Floats:
        return np.array(y, dtype=float)

    def _read(self, raw: Predictive) -> Predictive:
        return raw

    def _check(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        features: Floats = validate_data(self, X, dtype=np.float64, reset=False)
        return features

    def _encode(self, features: Floats, tokens: Floats | None = None) -> Inputs:
        return _inputs(self._scaler, features, tokens)


def check_switches(**switches: object) -> None:
    for name, switch in switches.items():
        if switch not in (True, False):
            raise InputError(f"{name} must be True or False, not {switch!r}.")


def seed_from(random_state: RandomState) -> int:
    return int(check_random_state(random_state).randint(2**31 - 1))


def _inputs(scaler: StandardScaler, features: Floats, tokens: Floats | None = None) -> Inputs:
    scaled = (features - scaler.mean_) / scaler.scale_  # `transform` obeys a global output setting
    return Inputs.of(
        **{FEATURES: scaled, TOKENS: np.ones(len(scaled)) if tokens is None else tokens}
    )
