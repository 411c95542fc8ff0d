"""The one model that evaluations, simulations, quotes and the trainer all fit and predict with."""

from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from gpal.errors import InputError, reading_stored_model
from gpal.gp.arrays import Floats
from gpal.gp.fitting import untie
from gpal.gp.inputs import Inputs
from gpal.gp.model import GP
from gpal.gp.parameters import parameters, with_values
from gpal.gp.posterior import Posterior, condition
from gpal.gp.predictive import Predictive
from gpal.learning.models import text_kernels
from gpal.learning.models.baselines import Baseline
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.columns import FEATURES, TRANSLATOR
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.hyperparameters import fit_hyperparameters
from gpal.learning.models.translators import people_of, team_among, with_people
from gpal.learning.sentences import ANYONE, Sentences
from gpal.progress import Progress, silent

#: `fit_hyperparameters`, or a function that has another process call it.
Optimiser: TypeAlias = Callable[[ModelChoice, GP, Inputs, Floats, int], GP]


@dataclass(frozen=True, eq=False)
class FittedModel:
    """A model of the catalogue: its feature statistics, its hyperparameters and its labels."""

    choice: ModelChoice
    featuriser: Featuriser
    estimator: GP | Baseline
    #: The labels' inputs and rates. A model that is new, or loaded from JSON, has none.
    labels: tuple[Inputs, Floats] | None = None

    @classmethod
    def untrained(cls, choice: ModelChoice, featuriser: Featuriser) -> Self:
        """Return the model at its starting values, with which it can pick before any label."""
        estimator = resolve_name(f"{__package__}.{choice.recipe.builder}")(choice, featuriser)
        if featuriser.text_views:
            terms = text_kernels.text_terms(choice.text_kernels, featuriser.text_views)
            estimator = text_kernels.join(estimator, terms)
        return cls(choice, featuriser, estimator)

    @classmethod
    def fit(
        cls,
        choice: ModelChoice,
        sentences: Sentences,
        rates: ArrayLike,
        *,
        seed: int = 0,
        progress: Progress = silent,
    ) -> Self:
        """Fit the feature statistics and the hyperparameters to these labels."""
        model = cls.untrained(choice, Featuriser.for_model(choice, sentences, progress))
        inputs = model.featuriser.transform(sentences, progress)
        rates = np.asarray(rates, dtype=float)
        if isinstance(model.estimator, Baseline):
            return replace(model, estimator=model.estimator.fit(inputs, rates, sentences.source))
        return model.refit(inputs, rates, seed=seed)

    def refit(
        self,
        inputs: Inputs,
        rates: Floats,
        *,
        seed: int = 0,
        optimiser: Optimiser = fit_hyperparameters,
    ) -> Self:
        """Return the model with these labels, and hyperparameters fitted starting from its own."""
        gp = optimiser(self.choice, self.gp, inputs, rates, seed)
        return replace(self, estimator=gp, labels=(inputs, rates))

    def given(self, inputs: Inputs, rates: Floats) -> Self:
        """Return the model with these labels, and the same hyperparameters."""
        return replace(self, labels=(inputs, rates))

    def with_team(self) -> Self:
        """Return the model with an effect for each of its labels' translators, at the priors."""
        names = self.labels[0][TRANSLATOR].tolist() if self.labels else []
        width = len(self.featuriser.feature_names)
        return replace(self, estimator=with_people(self.gp, team_among(names), width))

    def with_newcomers(self, names: Collection[str]) -> Self:
        """Add translators with no labels to the model. Their effects start at the priors."""
        known = set(self.labels[0][TRANSLATOR].tolist() if self.labels else ()) - {ANYONE}
        if not self.choice.knows_translators or people_of(self.gp) or known >= set(names):
            return self
        width = len(self.featuriser.feature_names)
        return replace(self, estimator=with_people(self.gp, sorted({*known, *names}), width))

    @property
    def gp(self) -> GP:
        if isinstance(self.estimator, Baseline):
            raise InputError(
                f"The model {self.choice.name} is not a Gaussian Process, so it can only be "
                "evaluated."
            )
        return self.estimator

    @cached_property
    def posterior(self) -> Posterior:
        """Factorised on first use: a `Learner` keeps a factor of its own, and never asks."""
        nothing = Sentences([], [], np.zeros(0, np.intp))
        return condition(self.gp, *self.labels or (self.featuriser.transform(nothing), []))

    @property
    def hyperparameters(self) -> dict[str, Floats]:
        """Each value, by a path such as `kernel.terms.1.variance`."""
        if isinstance(self.estimator, Baseline):
            return self.estimator.hyperparameters
        return {path: parameter.value for path, parameter in parameters(self.gp).items()}

    def predict(self, sentences: Sentences | Inputs) -> Predictive:
        """Return the distribution of each sentence's rate."""
        if isinstance(sentences, Sentences):
            sentences = self.featuriser.transform(sentences)
        predictor = self.estimator if isinstance(self.estimator, Baseline) else self.posterior
        return predictor.predict(sentences)

    def to_json(self) -> dict[str, Any]:
        """Return the choice and the hyperparameters. Many models share a featuriser's JSON."""
        values = {path: value.tolist() for path, value in self.hyperparameters.items()}
        return {"choice": asdict(self.choice), "people": list(people_of(self.gp)), "values": values}

    @classmethod
    @reading_stored_model()
    def from_json(cls, data: dict[str, Any], featuriser: Featuriser) -> Self:
        """Rebuild a model from its recipe. Raises `UnreadableModelError` if they do not match."""
        model, values = cls.untrained(ModelChoice(**data["choice"]), featuriser), data["values"]
        width = len(featuriser.feature_names)
        gp = with_people(model.gp, data.get("people", []), width, model.choice.rank)
        if any(path.endswith("lengthscale") and np.ndim(value) for path, value in values.items()):
            base, terms = text_kernels.split(gp)
            base = untie(base, Inputs.of(**{FEATURES: np.zeros((0, width))}))
            gp = text_kernels.join(base, terms)
        wanted = parameters(gp)
        shapes = {(path, parameter.value.shape) for path, parameter in wanted.items()}
        if different := shapes ^ {(path, np.shape(value)) for path, value in values.items()}:
            raise ValueError(f"it does not match the recipe at {min(different)[0]}")
        gp = with_values(gp, {wanted[path]: value for path, value in values.items()})
        with np.errstate(all="ignore"):
            if wrong := [
                path for path, p in parameters(gp).items() if not np.isfinite(p.raw).all()
            ]:
                raise ValueError(f"{wrong[0]} is out of range")
        return replace(model, estimator=gp)
