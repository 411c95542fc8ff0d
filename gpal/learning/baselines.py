"""Ridge and support vector regression from scikit-learn, on the log rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gpal.errors import InputError
from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.model import NOISE_FLOOR
from gpal.gp.predictive import Predictive
from gpal.gp.warps import Log
from gpal.learning.encoding import FEATURES

_INNER_FOLDS = 3


@dataclass(frozen=True)
class Baseline:
    """A point prediction, made a log-normal by the squared error of its inner cross-validation."""

    search: Any

    @classmethod
    def fit(cls, name: str, inputs: Inputs, rates: Floats, groups: Sequence[str]) -> Self:
        """Tuned on splits of these labels alone, which keep each of `groups` on one side."""
        # Here, so that a process that only fits GPs starts a second sooner.
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import GridSearchCV, GroupKFold
        from sklearn.svm import SVR

        if (sources := len(set(groups))) < _INNER_FOLDS:
            raise InputError(
                f"The model {name} is tuned on {_INNER_FOLDS} splits of its training labels, so "
                f"it needs at least {_INNER_FOLDS} different sentences, and has {sources}."
            )
        features = inputs[FEATURES]
        gammas = np.array([0.1, 0.5]) / features.shape[1]
        estimator, grid = {
            "ridge": (Ridge(), {"alpha": np.logspace(-1, 5, 13)}),
            "svr": (SVR(epsilon=0.3), {"C": [0.1, 0.5, 2.5], "gamma": gammas}),
        }[name]
        search = GridSearchCV(
            estimator, grid, scoring="neg_mean_squared_error", cv=GroupKFold(_INNER_FOLDS)
        )
        return cls(search.fit(features, Log().forward(rates), groups=groups))

    @property
    def hyperparameters(self) -> dict[str, float]:
        return {name: float(value) for name, value in self.search.best_params_.items()}

    def predict(self, inputs: Inputs) -> Predictive:
        centres = self.search.predict(inputs[FEATURES]) if len(inputs) else np.zeros(0)
        noise = np.full(len(inputs), NOISE_FLOOR - self.search.best_score_)
        return Predictive(centres, np.zeros(len(inputs)), noise, Log())
