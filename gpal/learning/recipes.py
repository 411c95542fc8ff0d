"""Named models: how each is built, stored and refitted."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gpal.errors import InputError
from gpal.gp.fitting import optimise
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Bias, Linear, Matern52, Sum
from gpal.gp.model import GP
from gpal.gp.noise import LengthNoise
from gpal.gp.parameters import Parameter, parameters, with_values
from gpal.gp.warps import Log
from gpal.learning.encoding import FEATURES, TOKENS, Encoder
from gpal.learning.sampling import capped_sample

DEFAULT = "default"
TYPICAL_RATE = 2.0  # seconds per token, before any label is seen
FIRST_FIT = 10  # labels
REFIT_GROWTH = 1.25
MAX_FIT_LABELS = 1500


def _default(encoder: Encoder) -> GP:
    # Variances are of the log rate. The priors say that the text explains the smaller part of it.
    width = len(encoder.feature_names)
    prior = Parameter.log_normal
    terms = (
        Bias(prior(1.0)),
        Matern52(FEATURES, variance=prior(0.05), lengthscale=prior(math.sqrt(width))),
        Linear(FEATURES, prior(0.03 / width)),
        *(Linear(column, prior(0.02)) for column in sorted(encoder.ngrams)),
    )
    noise = LengthNoise(TOKENS, base=prior(0.2), short=prior(2.0))
    return GP(Sum(terms), noise, Log(), mean=Parameter.real(math.log(TYPICAL_RATE), fixed=True))


RECIPES: dict[str, Callable[[Encoder], GP]] = {DEFAULT: _default}


def build(name: str, encoder: Encoder) -> GP:
    """The named model at the medians of its priors, which can pick before there are labels."""
    if name not in RECIPES:
        raise InputError(f"There is no model called {name!r}. Choose from: {', '.join(RECIPES)}.")
    return RECIPES[name](encoder)


def to_json(name: str, gp: GP) -> dict[str, Any]:
    """The recipe's name and the hyperparameters of a model built from it."""
    values = {path: parameter.value.tolist() for path, parameter in parameters(gp).items()}
    return {"recipe": name, "values": values}


def from_json(data: dict[str, Any], encoder: Encoder) -> GP:
    gp = build(data["recipe"], encoder)
    wanted = parameters(gp)
    if different := sorted(wanted.keys() ^ data["values"].keys()):
        raise InputError(
            f"The stored model does not match the recipe {data['recipe']!r} at {different[0]}. "
            "It must be fitted again."
        )
    return with_values(gp, {wanted[path]: value for path, value in data["values"].items()})


def fit(
    gp: GP, inputs: Inputs, rates: ArrayLike, *, max_labels: int = MAX_FIT_LABELS, seed: int = 0
) -> GP:
    """New hyperparameters, starting from those of `gp`, on a seeded sample of the labels."""
    gp.residuals(inputs, rates)  # so that a bad label is named by its place among them all
    rows = capped_sample(len(inputs), max_labels, seed)
    return optimise(gp, inputs.take(rows), np.asarray(rates)[rows])


def refit_due(fitted_on: int, labels: int) -> bool:
    """Whether a model last fitted when there were `fitted_on` labels (0: never) is out of date."""
    return labels >= max(FIRST_FIT, REFIT_GROWTH * fitted_on)
