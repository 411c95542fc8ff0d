"""The one model that evaluations, simulations, quotes and the trainer all fit and predict with."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from gpal.errors import InputError, reading_stored_model
from gpal.gp.arrays import Floats
from gpal.gp.fitting import AnyGP, log_evidence, untie
from gpal.gp.inputs import Inputs
from gpal.gp.model import GP
from gpal.gp.multitask import MAX_LABELS, MultiTaskGP, MultiTaskPosterior
from gpal.gp.parameters import parameters, rewrite, with_values
from gpal.gp.posterior import Posterior, condition
from gpal.gp.predictive import Predictive
from gpal.gp.warps import Rescaled
from gpal.learning.models import ratings, text_kernels
from gpal.learning.models.baselines import Baseline
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.columns import FEATURES, TRANSLATOR, edited_by
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.hyperparameters import fit_hyperparameters
from gpal.learning.models.naming import NamedValues, named_values
from gpal.learning.models.recipes import with_raters
from gpal.learning.models.translators import people_of, team_among, with_people
from gpal.learning.sampling import capped_sample
from gpal.learning.sentences import ANYONE, Sentences
from gpal.progress import Progress, silent
from gpal.targets import Target

#: `fit_hyperparameters`, or a function that has another process call it.
Optimiser: TypeAlias = Callable[[ModelChoice, AnyGP, Inputs, Floats, int], AnyGP]


@dataclass(frozen=True, eq=False)
class FittedModel:
    """A model of the catalogue: its feature statistics, its hyperparameters and its labels.

    Its labels are editing rates or, if it has `targets`, the rows of a `ratings.label_matrix`.
    """

    choice: ModelChoice
    featuriser: Featuriser
    estimator: AnyGP | Baseline
    #: The labels' inputs and values. A model that is new, or loaded from JSON, has none.
    labels: tuple[Inputs, Floats] | None = None
    targets: tuple[Target, ...] = ()

    @classmethod
    def untrained(
        cls, choice: ModelChoice, featuriser: Featuriser, targets: Sequence[Target] = ()
    ) -> Self:
        """Return the model at its starting values, with which it can pick before any label."""
        if targets and not choice.recipe.is_gp:
            raise InputError(f"The model {choice.name} learns only editing times.")
        model = cls(choice, featuriser, _built(choice, featuriser, targets), None, tuple(targets))
        return replace(model, estimator=model._start(*model._no_labels())) if targets else model

    @classmethod
    def fit(
        cls,
        choice: ModelChoice,
        sentences: Sentences,
        labels: ArrayLike,
        *,
        targets: Sequence[Target] = (),
        seed: int = 0,
        progress: Progress = silent,
        featuriser: Featuriser | None = None,
    ) -> Self:
        """Fit the hyperparameters to these labels, and the feature statistics unless given."""
        if featuriser is None:
            featuriser = Featuriser.for_model(choice, sentences, progress, timed=not targets)
        model = cls.untrained(choice, featuriser, targets)
        inputs = model.featuriser.transform(sentences, progress)
        labels = np.asarray(labels, dtype=float)
        if isinstance(model.estimator, Baseline):
            return replace(model, estimator=model.estimator.fit(inputs, labels, sentences.source))
        return model.refit(inputs, labels, seed=seed)

    def refit(
        self,
        inputs: Inputs,
        labels: Floats,
        *,
        seed: int = 0,
        optimiser: Optimiser = fit_hyperparameters,
    ) -> Self:
        """Return the model with these labels, and hyperparameters fitted to them.

        A fit to times starts from the last one. One to ratings starts afresh, since the labels
        set its scales and priors.
        """
        start = self._start(inputs, labels) if self.targets else self.gp
        gp = optimiser(self.choice, start, inputs, labels, seed)
        return replace(self, estimator=gp, labels=(inputs, labels))

    def given(self, inputs: Inputs, labels: Floats) -> Self:
        """Return the model with these labels, and the same hyperparameters."""
        return replace(self, labels=(inputs, labels))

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
        """The GP of a model of editing times."""
        if isinstance(gp := self.any_gp, MultiTaskGP):
            raise InputError("This needs a model of editing times, not one of ratings.")
        return gp

    @property
    def any_gp(self) -> AnyGP:
        if isinstance(self.estimator, Baseline):
            raise InputError(
                f"The model {self.choice.name} is not a Gaussian Process, so it can only be "
                "evaluated."
            )
        return self.estimator

    @cached_property
    def posterior(self) -> Posterior:
        """Factorised on first use: a `Learner` keeps a factor of its own, and never asks."""
        return condition(self.gp, *self.labels or self._no_labels())

    @cached_property
    def multitask(self) -> MultiTaskPosterior:
        """The posterior of a model of ratings."""
        assert isinstance(self.estimator, MultiTaskGP)
        return MultiTaskPosterior.of(self.estimator, *self.labels or self._no_labels())

    @property
    def predictor(self) -> Posterior | MultiTaskPosterior:
        return self.multitask if self.targets else self.posterior

    @property
    def hyperparameters(self) -> dict[str, Floats]:
        """Each value, by a path such as `kernel.terms.1.variance`."""
        if isinstance(self.estimator, Baseline):
            return self.estimator.hyperparameters
        return {path: parameter.value for path, parameter in parameters(self.any_gp).items()}

    @property
    def named_hyperparameters(self) -> NamedValues:
        """Those that were learned, for people to read."""
        if isinstance(self.estimator, Baseline):
            return {name: value.item() for name, value in self.hyperparameters.items()}
        found = named_values(self.estimator, self.featuriser.feature_names)
        has_raters = self.labels and set(self.labels[0][TRANSLATOR].tolist()) - {ANYONE}
        return {k: v for k, v in found.items() if has_raters or not k.startswith("raters")}

    @cached_property
    def log_marginal_likelihood(self) -> float | None:
        """Of its labels, or of a sample of `MAX_LABELS` of them. A baseline has none."""
        if isinstance(self.estimator, Baseline):
            return None
        inputs, labels = self.labels or self._no_labels()
        rows = capped_sample(len(inputs), MAX_LABELS, seed=0)
        return log_evidence(self.estimator, inputs.take(rows), labels[rows])

    def predict(self, sentences: Sentences | Inputs) -> Predictive:
        """Return the distribution of each sentence's rate, or of its ratings for `by_target`."""
        if isinstance(sentences, Sentences):
            sentences = self.featuriser.transform(sentences)
        predictor = self.estimator if isinstance(self.estimator, Baseline) else self.predictor
        return predictor.predict(sentences)

    def by_target(self, raw: Predictive) -> list[ratings.TargetPredictive]:
        """Return each target's part of a prediction of ratings, in its own units."""
        assert isinstance(self.estimator, MultiTaskGP)
        labels = self.labels[1] if self.labels else np.zeros((0, len(self.estimator.warps)))
        return ratings.by_target(self.targets, self.estimator.warps, raw, labels)

    def correlations(self) -> tuple[list[str], Floats]:
        """Return the names of the scales, and the correlations between their latent functions."""
        assert isinstance(self.estimator, MultiTaskGP)
        scales = ratings.scale_columns(self.targets)
        columns = np.array(list(scales.values()), dtype=np.intp)
        between = self.estimator.between.matrix()[np.ix_(columns, columns)]
        return list(scales), between / np.sqrt(np.outer(between.diagonal(), between.diagonal()))

    def expected(self, raw: Predictive) -> Floats:
        """Return each column's expected labels, unclipped: in a scale's units, or as shares."""
        warps = ratings.unit_warps(self.targets, self.multitask.gp.warps)
        columns = zip(warps, raw.latent_mean, raw.latent_variance + raw.noise, strict=True)
        return np.array([warp.moments(mean, variance)[0] for warp, mean, variance in columns])

    def rater_offsets(self) -> dict[str, dict[str, float]]:
        """Return how far each rater of the labels is above a typical one, on each scale."""
        inputs = self.multitask.inputs
        if not (names := sorted(set(inputs[TRANSLATOR].tolist()) - {ANYONE})):
            return {}
        one_text = edited_by(inputs.take([0] * (len(names) + 1)), [ANYONE, *names])
        means = self.expected(self.predict(one_text)).T
        scales = ratings.scale_columns(self.targets).items()
        return {
            name: {scale: float(offsets[column]) for scale, column in scales}
            for name, offsets in zip(names, means[1:] - means[0], strict=True)
        }

    def _no_labels(self) -> tuple[Inputs, Floats]:
        inputs = self.featuriser.transform(Sentences([], [], np.zeros(0, np.intp)))
        return inputs, ratings.label_matrix(self.targets, []) if self.targets else np.zeros(0)

    def _start(self, inputs: Inputs, labels: Floats) -> MultiTaskGP:
        kernel = _built(self.choice, self.featuriser, self.targets).kernel
        return ratings.starting_gp(self.choice, kernel, self.targets, inputs, labels)

    def to_json(self) -> dict[str, Any]:
        """Return the choice and the hyperparameters. Many models share a featuriser's JSON."""
        values = {path: value.tolist() for path, value in self.hyperparameters.items()}
        data = {"choice": asdict(self.choice), "values": values}
        if not self.targets:
            return data | {"people": list(people_of(self.gp))}
        found: list[Rescaled] = []
        rewrite(self.estimator, Rescaled, found.append)
        scalings = [[each.centre, each.spread] for each in found]
        return data | {"targets": [each.to_json() for each in self.targets], "scalings": scalings}

    @classmethod
    @reading_stored_model()
    def from_json(cls, data: dict[str, Any], featuriser: Featuriser) -> Self:
        """Rebuild a model from its recipe. Raises `UnreadableModelError` if they do not match."""
        targets = list(map(Target.from_json, data.get("targets", [])))
        model = cls.untrained(ModelChoice(**data["choice"]), featuriser, targets)
        gp, values, width = model.any_gp, data["values"], len(featuriser.feature_names)
        if targets:
            scalings = list(data["scalings"])
            gp = rewrite(gp, Rescaled, lambda old: Rescaled(old.base, *map(float, scalings.pop(0))))
        else:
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


def _built(choice: ModelChoice, featuriser: Featuriser, targets: Sequence[Target]) -> Any:
    """Return the recipe's estimator. Of one for ratings, only the kernel is used."""
    estimator = resolve_name(f"{__package__}.{choice.recipe.builder}")(choice, featuriser)
    if targets:
        estimator = with_raters(estimator)
    if featuriser.text_views:
        terms = text_kernels.text_terms(choice.text_kernels, featuriser.text_views)
        estimator = text_kernels.join(estimator, terms)
    return estimator
