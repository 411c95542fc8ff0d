"""What each model's name stands for, and the steps that all models share."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gpal.errors import InputError
from gpal.gp.fitting import untie
from gpal.gp.inputs import Inputs
from gpal.gp.model import GP
from gpal.gp.parameters import parameters, with_values
from gpal.learning.choice import BASELINES, DEFAULT, Features, ModelChoice
from gpal.learning.encoding import FEATURES, TRANSLATOR, Encoder
from gpal.learning.recipes.default import constant_gp, default_gp
from gpal.learning.recipes.parts import dense_gp, fit_dense
from gpal.learning.sampling import capped_sample
from gpal.learning.sentences import Sentences
from gpal.learning.translators import people_of, team_among, with_people

FIRST_FIT = 10  # labels
REFIT_GROWTH = 1.25


@dataclass(frozen=True)
class _Recipe:
    build: Callable[[ModelChoice, Encoder], GP] | None  # None: not a GP
    features: Features = "all"
    ngrams: bool = False
    translators: bool = False
    plain: bool = False
    restarts: int = 0
    max_labels: int = 1500  # that hyperparameters are fitted on


def _thesis_gp(choice: ModelChoice, encoder: Encoder) -> GP:
    """Beck, §5.3.5."""
    kernel, warp = choice.kernel or "matern52", choice.warp or "log"
    return dense_gp(FEATURES, len(encoder.feature_names), kernel, warp, priors=False)


_RECIPES = {
    DEFAULT: _Recipe(default_gp, ngrams=True, translators=True),
    "thesis": _Recipe(_thesis_gp, features="given", plain=True, restarts=2, max_labels=3000),
    "constant": _Recipe(constant_gp),
    **dict.fromkeys(BASELINES, _Recipe(None)),
}


def fit_encoder(choice: ModelChoice, sentences: Sentences) -> Encoder:
    """The statistics of the features that the model reads. No label is needed."""
    recipe = _RECIPES[choice.name]
    return Encoder.fit(
        sentences,
        choice.source_lang,
        choice.target_lang,
        features=choice.features or recipe.features,
        ngrams=recipe.ngrams,
        plain=recipe.plain,
    )


def build(choice: ModelChoice, encoder: Encoder) -> GP:
    """The model at its starting values, with which it can pick before there are labels."""
    make = _RECIPES[choice.name].build
    if make is None:
        raise InputError(
            f"The model {choice.name} is not a Gaussian Process, so it can only be evaluated."
        )
    return make(choice, encoder)


def fit(choice: ModelChoice, gp: GP, inputs: Inputs, rates: ArrayLike, *, seed: int = 0) -> GP:
    """New hyperparameters, starting from those of `gp`, on a capped, seeded sample of labels.

    If the labels name several translators, `default` gives each their own.
    """
    recipe = _RECIPES[choice.name]
    gp.residuals(inputs, rates)  # so that a bad label is named by its place among them all
    if recipe.translators:
        people = team_among(inputs[TRANSLATOR].tolist())
        gp = with_people(gp, people, inputs[FEATURES].shape[1], choice.rank)
    rows = capped_sample(len(inputs), recipe.max_labels, seed)
    sample = inputs.take(rows), np.asarray(rates)[rows]
    return fit_dense(gp, *sample, ard=bool(choice.ard), restarts=recipe.restarts, seed=seed)


def refit_due(fitted_on: int, labels: int) -> bool:
    """Whether a model last fitted when there were `fitted_on` labels (0: never) is out of date."""
    return labels >= max(FIRST_FIT, REFIT_GROWTH * fitted_on)


def to_json(choice: ModelChoice, gp: GP) -> dict[str, Any]:
    """The choice, and the hyperparameters of a model built from it."""
    values = {path: parameter.value.tolist() for path, parameter in parameters(gp).items()}
    return {"choice": asdict(choice), "people": list(people_of(gp)), "values": values}


def choice_of(data: dict[str, Any]) -> ModelChoice:
    return ModelChoice(**data["choice"])


def from_json(data: dict[str, Any], encoder: Encoder) -> GP:
    choice, values = choice_of(data), data["values"]
    people, width = data.get("people", []), len(encoder.feature_names)
    gp = with_people(build(choice, encoder), people, width, choice.rank)
    if any(path.endswith("lengthscale") and np.ndim(value) for path, value in values.items()):
        gp = untie(gp, encoder.encode(Sentences([], [], np.zeros(0, dtype=np.intp))))
    wanted = parameters(gp)
    shapes = {(path, parameter.value.shape) for path, parameter in wanted.items()}
    if different := sorted(shapes ^ {(path, np.shape(value)) for path, value in values.items()}):
        raise InputError(
            f"The stored model does not match the recipe {choice.name!r} at {different[0][0]}. "
            "It must be fitted again."
        )
    return with_values(gp, {wanted[path]: value for path, value in values.items()})
