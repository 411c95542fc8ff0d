"""One model on one split, driven as the live trainer drives it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.model import GP
from gpal.gp.noise import ConstantNoise
from gpal.gp.parameters import Parameter
from gpal.gp.predictive import Predictive
from gpal.gp.warps import Identity
from gpal.learning.estimating.calibration import Calibration
from gpal.learning.evaluation.constant import baseline_prefixes
from gpal.learning.evaluation.metrics import Metrics, plain, score_points
from gpal.learning.evaluation.results import defined_mean
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.columns import TOKENS, TRANSLATOR, edited_by
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.hyperparameters import refit_due
from gpal.learning.models.multitask import TargetModel, accuracy
from gpal.learning.picking.learner import Learner
from gpal.learning.picking.trivial import is_trivial
from gpal.learning.pool import LabelledPool, PoolT, TargetPool
from gpal.learning.sentences import ANYONE
from gpal.learning.simulation.plan import LearningCurve, SimulationPlan
from gpal.learning.simulation.splitting import split

ModelT = TypeVar("ModelT")
CurveFields: TypeAlias = Mapping[str, Sequence[Any]]  # some of a `LearningCurve`'s, by name

# A calibration costs the cube of the labels, so the total is quoted each time they grow this much.
QUOTE_GROWTH = 1.1


class SimulationTrial(ABC, Generic[PoolT, ModelT]):
    """The loop of picks and refits. Strategies share the inputs, and the first labels' model."""

    def __init__(self, pool: PoolT, plan: SimulationPlan, choice: ModelChoice, repeat: int) -> None:
        self._choice, self._repeat, self._batch = choice, repeat, plan.batch
        self._holdout = split(pool, plan, repeat)
        self._train: PoolT = pool.take(self._holdout.train)
        self._test: PoolT = pool.take(self._holdout.test)
        timed = isinstance(pool, LabelledPool)
        self._featuriser = Featuriser.for_model(choice, self._train.sentences, timed=timed)
        self._inputs = self._featuriser.transform(self._train.sentences)
        self._test_inputs = self._featuriser.transform(self._test.sentences)
        self._first: tuple[ModelT, int] = self._start(self._usable(self._holdout.first.tolist()))

    def run(self, strategy: str, is_cancelled: Callable[[], bool] = lambda: False) -> LearningCurve:
        done: list[int] = self._holdout.first.tolist()
        taught = self._usable(done)
        free = np.isin(np.arange(len(self._train)), done, invert=True)
        model, fitted_on = self._first
        learner = self._learner(model, strategy)
        self._teach(learner, taught)
        labels, sizes, scored = [len(done)], [len(taught)], 0  # at each step; the steps scored
        scores: dict[str, Any] = defaultdict(list)
        weights = np.ones(len(self._train))
        quotes = {len(done): self._quote_errors(learner, taught, weights, free)}

        def score_steps() -> int:
            """Score all the steps since the last refit at once, as prefixes of one factor."""
            for name, values in self._score(model, learner, taught, sizes[scored:]).items():
                scores[name] += values
            return len(sizes)

        while len(done) < self._holdout.budget:
            if is_cancelled():
                raise CancelledError
            picks = learner.pick(min(self._batch, self._holdout.budget - len(done)), free)
            free[picks.rows], weights[picks.rows] = False, picks.weights
            new = self._usable(picks.rows.tolist())
            done += picks.rows.tolist()
            taught += new
            if refit_due(fitted_on, len(taught)):
                scored = score_steps()
                model, fitted_on = self._refit(model, taught), len(taught)
                learner, new = self._learner(model, strategy), taught
            self._teach(learner, new)
            if len(learner.pending):  # the flagged picks
                learner.set_pending(self._inputs.take([]))
            labels.append(len(done))
            sizes.append(len(taught))
            if len(done) >= min(QUOTE_GROWTH * max(quotes), self._holdout.budget):
                quotes[len(done)] = self._quote_errors(learner, taught, weights, free)
        score_steps()
        for name in quotes[labels[0]]:
            scores[name] = [quotes[step][name] if step in quotes else None for step in labels]

        undefined = ("seconds", *Metrics._fields, "baseline_nlpd", "baseline_mae")
        fields: dict[str, Any] = {name: [None] * len(labels) for name in undefined} | scores
        fields |= self._finish(model, done, labels)
        return LearningCurve(str(self._choice), strategy, self._repeat, labels, **fields)

    def _usable(self, rows: list[int]) -> list[int]:
        flagged = self._train.flagged
        return [row for row in rows if not flagged[row]]

    def _quote_errors(
        self, learner: Learner, rows: list[int], weights: Floats, free: NDArray[np.bool_]
    ) -> dict[str, float | None]:
        """Return the errors of quotes from the labelled `rows`, by field. Only times have any."""
        return {}

    @abstractmethod
    def _start(self, rows: list[int]) -> tuple[ModelT, int]:
        """Return the model that makes the first picks, and how many labels it was fitted to."""

    @abstractmethod
    def _refit(self, model: ModelT, rows: list[int]) -> ModelT: ...

    @abstractmethod
    def _learner(self, model: ModelT, strategy: str) -> Learner: ...

    @abstractmethod
    def _teach(self, learner: Learner, rows: list[int]) -> None: ...

    @abstractmethod
    def _score(
        self, model: ModelT, learner: Learner, rows: list[int], sizes: list[int]
    ) -> CurveFields:
        """Return the scores given the first k of `rows`, for each k in `sizes`."""

    @abstractmethod
    def _finish(self, model: ModelT, done: list[int], labels: list[int]) -> CurveFields:
        """Return the fields that are computed once, from the whole curve."""


class TimesTrial(SimulationTrial[LabelledPool, FittedModel]):
    @cached_property
    def _trivial(self) -> NDArray[np.bool_]:
        return is_trivial(self._train.sentences)

    @cached_property
    def _candidates(self) -> Inputs:
        """The training rows as they are picked: by nobody in particular, and in no order yet.

        Labels are taught under their translators' names and at their recorded places.
        """
        size = len(self._inputs)
        return edited_by(self._inputs, [ANYONE] * size, np.full(size, np.nan))

    def _start(self, rows: list[int]) -> tuple[FittedModel, int]:
        model = FittedModel.untrained(self._choice, self._featuriser)
        return (self._refit(model, rows), len(rows)) if refit_due(0, len(rows)) else (model, 0)

    def _refit(self, model: FittedModel, rows: list[int]) -> FittedModel:
        return model.refit(
            self._inputs.take(rows), self._train.rates[rows], seed=self._holdout.seed
        )

    def _learner(self, model: FittedModel, strategy: str) -> Learner:
        seed = self._holdout.seed
        return Learner(model.gp, self._candidates, strategy, seed, deferred=self._trivial)

    def _teach(self, learner: Learner, rows: list[int]) -> None:
        learner.teach(self._inputs.take(rows), self._train.rates[rows])

    def _score(
        self, _: FittedModel, learner: Learner, rows: list[int], sizes: list[int]
    ) -> CurveFields:
        predictive = learner.predict_prefixes(self._test_inputs, sizes)
        return score_points(predictive, self._test.rates)._asdict()

    def _quote_errors(
        self, learner: Learner, rows: list[int], weights: Floats, free: NDArray[np.bool_]
    ) -> dict[str, float | None]:
        """The rest is every unlabelled row that is not flagged, the test rows included."""
        labelled, rest = learner.labelled, free & ~self._train.flagged
        weighted = edited_by(labelled, labelled[TRANSLATOR].tolist(), weights=weights[rows])
        calibration = Calibration.of(replace(learner.posterior, inputs=weighted))
        if self._candidates is self._inputs:  # the learner has these predictions already
            rates = learner.predict_pool().take(rest)
        else:
            rates = learner.predict(self._inputs.take(rest))
        tokens, test = self._inputs[TOKENS], self._test_inputs
        quoted = calibration.moments(rates, tokens[rest])[0].sum()
        quoted += calibration.moments(learner.predict(test), test[TOKENS])[0].sum()
        flat_rate = self._train.seconds[rows].sum() / tokens[rows].sum() if rows else np.nan
        flat = flat_rate * (tokens[rest].sum() + test[TOKENS].sum())
        truth = self._train.seconds[rest].sum() + self._test.seconds.sum()
        error, flat_error = plain(np.abs(np.array([quoted, flat]) / truth - 1))
        return {"total_error": error, "baseline_total_error": flat_error}

    def _finish(self, model: FittedModel, done: list[int], labels: list[int]) -> CurveFields:
        sizes = np.cumsum([0, *~self._train.flagged[done]])[labels]
        seconds = np.cumsum([0.0, *self._train.seconds[done]])[labels].tolist()
        constant = baseline_prefixes(self._train.rates[self._usable(done)], len(self._test), sizes)
        nlpd, mae, _ = score_points(constant, self._test.rates)
        return {"seconds": seconds, "baseline_nlpd": nlpd, "baseline_mae": mae}


class TargetTrial(SimulationTrial[TargetPool, TargetModel]):
    """A text is labelled for all its targets at once."""

    def _start(self, rows: list[int]) -> tuple[TargetModel, int]:
        return self._refit(None, rows), len(rows)

    def _refit(self, _: TargetModel | None, rows: list[int]) -> TargetModel:
        """Fit afresh, since the targets' scales and priors come from the labels."""
        known = self._inputs.take(rows), self._train.take(rows)
        return TargetModel.fit(self._choice, self._featuriser, *known, self._holdout.seed)

    def _learner(self, model: TargetModel, strategy: str) -> Learner:
        """Return a learner of one typical target, with the mean ratio of signal to noise."""
        noise = ConstantNoise(Parameter.positive(1 / model.gp.basis()[0].mean()))
        gp = GP(model.gp.kernel, noise, Identity(), Parameter.real(0.0))
        return Learner(gp, self._inputs, strategy, self._holdout.seed)

    def _teach(self, learner: Learner, rows: list[int]) -> None:
        learner.teach(self._inputs.take(rows), np.zeros(len(rows)))  # no label affects a pick

    def _score(
        self, model: TargetModel, _: Learner, rows: list[int], sizes: list[int]
    ) -> CurveFields:
        known = self._train.take(rows)
        own = self._means(model.predict(self._inputs.take(rows), known, self._test_inputs, sizes))
        constant = self._means(_constants(known.values, sizes, len(self._test)))
        return own | {f"baseline_{name}": each for name, each in constant.items() if name != "r"}

    def _finish(self, model: TargetModel, done: list[int], labels: list[int]) -> CurveFields:
        several = not self._train.has_classes and len(self._train.names) > 1
        return {"correlations": model.correlations().tolist()} if several else {}

    def _means(self, found: Sequence[Predictive]) -> dict[str, list[float | None]]:
        """Return the scores at each step, as means over the targets."""
        if self._test.has_classes:
            return {"accuracy": accuracy(found, self._test).tolist()}
        each = list(map(score_points, found, self._test.values.T))
        return {
            metric: list(map(defined_mean, zip(*own, strict=True)))
            for metric, *own in zip(Metrics._fields, *each, strict=True)
        }


def _constants(values: Floats, sizes: Sequence[int], width: int) -> list[Predictive]:
    """Return each target's Gaussian of its first k labels. For classes it picks the commonest."""
    means = np.array([values[:size].mean(axis=0) for size in sizes])
    variances = np.array([values[:size].var(axis=0, ddof=1) * (1 + 1 / size) for size in sizes])
    variances = np.where(variances > 0, variances, 1.0)  # equal labels show no scale
    every = np.ones(width)
    return [
        Predictive(np.outer(mean, every), np.zeros((len(sizes), 1)) * every, noise, Identity())
        for mean, noise in zip(means.T, variances.T[..., None] * every, strict=True)
    ]
