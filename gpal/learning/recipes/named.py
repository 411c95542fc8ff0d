"""What each model's name stands for, and the steps that all models share."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gpal.errors import InputError
from gpal.gp.arrays import Floats
from gpal.gp.fitting import Fitted, untie
from gpal.gp.inputs import Inputs
from gpal.gp.model import GP
from gpal.gp.parameters import parameters, with_values
from gpal.learning.choice import BASELINES, DEFAULT, TEXT_ALONE, Features, ModelChoice
from gpal.learning.encoding import FEATURES, MAX_SAMPLE, TRANSLATOR, Encoder
from gpal.learning.reading import Reading
from gpal.learning.recipes import texts
from gpal.learning.recipes.default import constant_gp, default_gp
from gpal.learning.recipes.parts import dense_gp, fit_dense
from gpal.learning.sampling import capped_sample
from gpal.learning.sentences import Sentences
from gpal.learning.translators import people_of, team_among, with_people
from gpal.text.cache import Progress, silent

FIRST_FIT = 10  # labels
REFIT_GROWTH = 1.25


@dataclass(frozen=True)
class _Recipe:
    build: Callable[[ModelChoice, Encoder], GP] | None  # None: not a GP
    features: Features = "all"
    ngrams: bool = False
    plain: bool = False
    restarts: int = 0
    max_labels: int = 1500  # that hyperparameters are fitted on


def _thesis_gp(choice: ModelChoice, encoder: Encoder) -> GP:
    """Beck, §5.3.5."""
    kernel, warp = choice.kernel or "matern52", choice.warp or "log"
    return dense_gp(FEATURES, len(encoder.feature_names), kernel, warp, priors=False)


_RECIPES = {
    DEFAULT: _Recipe(default_gp, ngrams=True),
    "thesis": _Recipe(_thesis_gp, features="given", plain=True, restarts=2, max_labels=3000),
    "constant": _Recipe(constant_gp),
    TEXT_ALONE: _Recipe(constant_gp, features="text"),
    **dict.fromkeys(BASELINES, _Recipe(None)),
}


def fit_encoder(choice: ModelChoice, sentences: Sentences, progress: Progress = silent) -> Encoder:
    """The statistics of the features that the model reads. No label is needed."""
    recipe = _RECIPES[choice.base]
    encoder = Encoder.fit(
        sentences,
        choice.source_lang,
        choice.target_lang,
        features=choice.features or recipe.features,
        ngrams=recipe.ngrams,
        plain=recipe.plain,
    )
    if not choice.parts:
        return encoder
    choice.check_installed(given_trees=bool(sentences.trees))
    sample = sentences.take(capped_sample(len(sentences), MAX_SAMPLE, seed=0))
    guessed = [side.language for side in encoder.words]
    languages = guessed or [choice.source_lang, choice.target_lang]
    return replace(encoder, reading=Reading.fit(choice, sample, languages, progress))


def prepare(
    choice: ModelChoice, sentences: Sentences, progress: Progress, *more: Sentences
) -> None:
    """Fills the cache with the parses and vectors that the model will want, with progress."""
    if choice.parts and (reading := fit_encoder(choice, sentences, progress).reading):
        for each in (sentences, *more):
            reading.columns(each, progress)


def build(choice: ModelChoice, encoder: Encoder) -> GP:
    """The model at its starting values, with which it can pick before there are labels."""
    make = _RECIPES[choice.base].build
    if make is None:
        raise InputError(
            f"The model {choice.name} is not a Gaussian Process, so it can only be evaluated."
        )
    terms = texts.text_terms(choice.parts, encoder.reading) if encoder.reading else ()
    return texts.join(make(choice, encoder), terms)


def fit(choice: ModelChoice, gp: GP, inputs: Inputs, rates: ArrayLike, *, seed: int = 0) -> GP:
    """New hyperparameters, starting from those of `gp`, on a capped, seeded sample of labels.

    If the labels name several translators, `default` gives each their own.
    """
    gp.residuals(inputs, rates)  # so that a bad label is named by its place among them all
    if choice.knows_translators:
        people = team_among(inputs[TRANSLATOR].tolist())
        gp = with_people(gp, people, inputs[FEATURES].shape[1], choice.rank)
    return fit_as_it_is(choice, gp, inputs, np.asarray(rates, dtype=float), seed)


def fit_as_it_is(
    choice: ModelChoice, model: Fitted, inputs: Inputs, labels: Floats, seed: int
) -> Fitted:
    """The same for any model with the recipe's kernel, and with no thought of translators."""
    recipe = _RECIPES[choice.base]
    rows = capped_sample(len(inputs), recipe.max_labels, seed)
    sample = inputs.take(rows), labels[rows]

    def fit_base(base: Fitted) -> Fitted:
        if choice.parts and not (choice.ard or recipe.restarts):
            return base  # its priors are start enough
        return fit_dense(base, *sample, ard=bool(choice.ard), restarts=recipe.restarts, seed=seed)

    return texts.fit_in_stages(model, *sample, fit_base, seed)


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
        base, terms = texts.split(gp)
        gp = texts.join(untie(base, Inputs.of(**{FEATURES: np.zeros((0, width))})), terms)
    wanted = parameters(gp)
    shapes = {(path, parameter.value.shape) for path, parameter in wanted.items()}
    if different := sorted(shapes ^ {(path, np.shape(value)) for path, value in values.items()}):
        raise InputError(
            f"The stored model does not match the recipe {choice.name!r} at {different[0][0]}. "
            "It must be fitted again."
        )
    return with_values(gp, {wanted[path]: value for path, value in values.items()})
