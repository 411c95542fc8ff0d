"""One model on one split, driven as the live trainer drives it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Generic, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gpal.gp.arrays import Floats
from gpal.gp.inputs import Inputs
from gpal.gp.predictive import Predictive
from gpal.learning.estimating.calibration import Calibration
from gpal.learning.evaluation.constant import baseline_prefixes
from gpal.learning.evaluation.metrics import Metrics, plain, score_points
from gpal.learning.evaluation.results import defined_mean
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.columns import TOKENS, TRANSLATOR, edited_by
from gpal.learning.models.featuriser import Featuriser
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.hyperparameters import refit_due
from gpal.learning.models.ratings import ClassPredictive, TargetPredictive, constant_prefixes
from gpal.learning.picking.learner import Learner
from gpal.learning.picking.trivial import picked_last
from gpal.learning.pool import LabelledPool, PoolT, TargetPool
from gpal.learning.sentences import ANYONE
from gpal.learning.simulation.plan import LearningCurve, SimulationPlan
from gpal.learning.simulation.splitting import split

CurveFields: TypeAlias = Mapping[str, Sequence[Any]]  # some of a `LearningCurve`'s, by name

# A calibration costs the cube of the labels, so the total is quoted each time they grow this much.
QUOTE_GROWTH = 1.1


class SimulationTrial(ABC, Generic[PoolT]):
    """The loop of picks and refits. Strategies share the inputs, and the first labels' model."""

    def __init__(self, pool: PoolT, plan: SimulationPlan, choice: ModelChoice, repeat: int) -> None:
        self._choice, self._repeat, self._batch = choice, repeat, plan.batch
        self._holdout = split(pool, plan, repeat)
        self._train: PoolT = pool.take(self._holdout.train)
        self._test: PoolT = pool.take(self._holdout.test)
        featuriser = Featuriser.for_model(choice, self._train.sentences, timed=not pool.targets)
        self._inputs = featuriser.transform(self._train.sentences)
        self._test_inputs = featuriser.transform(self._test.sentences)
        model = FittedModel.untrained(choice, featuriser, pool.targets)
        first = self._usable(self._holdout.first.tolist())
        # A table's targets have no declared scale, so even a few labels must give them one.
        is_due = bool(pool.targets) or refit_due(0, len(first))
        #: The model that makes the first picks, and how many labels it was fitted to.
        self._first = (self._refit(model, first), len(first)) if is_due else (model, 0)

    def run(self, strategy: str, is_cancelled: Callable[[], bool] = lambda: False) -> LearningCurve:
        done: list[int] = self._holdout.first.tolist()
        taught = self._usable(done)
        free = np.isin(np.arange(len(self._train)), done, invert=True)
        model, fitted_on = self._first
        last = None if self._train.targets else picked_last(self._train.sentences, strategy)
        learner_of = partial(self._learner, strategy=strategy, deferred=last)
        learner = learner_of(model)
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
                learner, new = learner_of(model), taught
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

    @cached_property
    def _candidates(self) -> Inputs:
        """The training rows as they are picked: by nobody in particular, and in no order yet.

        Labels are taught under their people's names and at their recorded places.
        """
        size = len(self._inputs)
        return edited_by(self._inputs, [ANYONE] * size, np.full(size, np.nan))

    def _refit(self, model: FittedModel, rows: list[int]) -> FittedModel:
        known = self._inputs.take(rows), self._train.labels[rows]
        return model.refit(*known, seed=self._holdout.seed)

    def _learner(
        self, model: FittedModel, strategy: str, deferred: NDArray[np.bool_] | None
    ) -> Learner:
        return Learner.of(model, self._candidates, strategy, self._holdout.seed, deferred=deferred)

    def _teach(self, learner: Learner, rows: list[int]) -> None:
        learner.teach(self._inputs.take(rows), self._train.labels[rows])

    @abstractmethod
    def _score(
        self, model: FittedModel, learner: Learner, rows: list[int], sizes: list[int]
    ) -> CurveFields:
        """Return the scores given the first k of `rows`, for each k in `sizes`."""

    @abstractmethod
    def _finish(self, model: FittedModel, done: list[int], labels: list[int]) -> CurveFields:
        """Return the fields that are computed once, from the whole curve."""


class TimesTrial(SimulationTrial[LabelledPool]):
    def _score(
        self, _: FittedModel, learner: Learner, rows: list[int], sizes: list[int]
    ) -> CurveFields:
        predictive = learner.predict_prefixes(self._test_inputs, sizes)
        return score_points(predictive, self._test.rates)._asdict()

    def _quote_errors(
        self, learner: Learner, rows: list[int], weights: Floats, free: NDArray[np.bool_]
    ) -> dict[str, float | None]:
        """Return the errors of quotes for every unlabelled, unflagged row, test rows included."""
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


class TargetTrial(SimulationTrial[TargetPool]):
    """A text is labelled for all its targets at once."""

    def _score(
        self, model: FittedModel, learner: Learner, rows: list[int], sizes: list[int]
    ) -> CurveFields:
        own = self._means(model.by_target(learner.predict_prefixes(self._test_inputs, sizes)))
        known = self._train.labels[rows]
        constant = self._means(constant_prefixes(model.targets, known, len(self._test), sizes))
        return own | {f"baseline_{name}": each for name, each in constant.items() if name != "r"}

    def _finish(self, model: FittedModel, done: list[int], labels: list[int]) -> CurveFields:
        scales, correlations = model.correlations()
        return {"correlations": correlations.tolist()} if len(scales) > 1 else {}

    def _means(self, found: Sequence[TargetPredictive]) -> dict[str, list[float | None]]:
        """Return the scores at each step, as means over the targets."""
        if isinstance(found[0], ClassPredictive):
            return {"accuracy": found[0].accuracy(self._test.labels).tolist()}
        scales = [each for each in found if isinstance(each, Predictive)]
        each = list(map(score_points, scales, self._test.labels.T))
        return {
            metric: list(map(defined_mean, zip(*own, strict=True)))
            for metric, *own in zip(Metrics._fields, *each, strict=True)
        }
