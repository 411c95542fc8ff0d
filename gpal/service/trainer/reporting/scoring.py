"""The live curves: the model as it stood after k labels, on all evaluation labels so far."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import Any

import numpy as np

from gpal.gp.arrays import Floats
from gpal.gp.fitting import AnyGP
from gpal.gp.predictive import Predictive
from gpal.learning.evaluation import constant, metrics
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.ratings import column_spans, constant_prefixes
from gpal.service.projects.curves import Curves, MetricBand, RatingScores, Scores
from gpal.service.trainer import label_cache
from gpal.service.trainer.input_cache import InputCache
from gpal.service.trainer.label_cache import CachedLabel, LabelCache
from gpal.service.trainer.live import LiveModel
from gpal.service.trainer.reporting.curve_predictions import CurvePredictions, Predictor
from gpal.store import models, segments
from gpal.store.database import Database
from gpal.store.schema import Model

FIRST_POINT = 5
#: Points thin out as labels grow: each is this many times the last, or one more.
_SPACING = 1.03
#: With fewer ratings the NLPD is so wild that it flattens a chart, so longer curves start here.
_SETTLED = 20

#: The bands of the model, the constant and the lead, by metric. The first gives the verdict.
_Compared = list[dict[str, metrics.BootstrapBand]]


class Scorer:
    """Scores each evaluation label under its translator and order, and keeps the predictions.

    Nobody knows who will do a segment, or when, so past models' posteriors are kept until the
    evaluation sample is finished. Their factors total about 200 MB at 3,000 labels, and no more.
    """

    def __init__(self, db: Database) -> None:
        self._db = db
        self._training: Sequence[CachedLabel] = []
        self._predictions: dict[int, CurvePredictions] = {}  # by model
        self._past_inputs: InputCache | None = None  # of an older feature set, during one update

    @property
    def nbytes(self) -> int:
        kept = [each.posterior[0] for each in self._predictions.values() if each.posterior]
        return sum(8 * len(each.inputs) ** 2 + each.inputs.nbytes for each in kept)

    def curves(self, live: LiveModel, labels: LabelCache) -> Curves | None:
        training, evaluation = labels.training, labels.evaluation
        if len(training) < FIRST_POINT or not evaluation:
            return None
        sizes = _sizes(training, live)
        rates, groups = label_cache.rates(evaluation), label_cache.segment_ids(evaluation)
        model = [points for _, points in self._predict(live, labels, sizes)]
        baseline = constant.baseline_prefixes(label_cache.rates(training), len(evaluation), sizes)
        return _curves(training, sizes, len(rates), _of_numbers(model, baseline, rates, groups))

    def rating_scores(self, live: LiveModel, labels: LabelCache) -> RatingScores | None:
        if len(training := labels.training) < FIRST_POINT:
            return None
        curves = dict(self._target_curves(live, labels)) if labels.evaluation else {}
        if not live.row.fitted_on:
            return RatingScores(curves=curves)
        recent = training[-live.learner.capacity.exact :]
        known = label_cache.inputs(recent, live.cache), label_cache.values(recent, labels.targets)
        scales, correlations = live.model.correlations()
        return RatingScores(
            curves=curves,
            scales=scales,
            correlations=correlations.round(3).tolist(),
            offsets=live.model.given(*known).rater_offsets() if _has_team(recent) else {},
        )

    def _target_curves(self, live: LiveModel, labels: LabelCache) -> Iterator[tuple[str, Curves]]:
        """Yield each target's curves, on the evaluation labels that have a value for it."""
        targets, training, evaluation = labels.targets, labels.training, labels.evaluation
        sizes, values = _sizes(training, live), label_cache.values(evaluation, targets)
        if len(training) >= 2 * _SETTLED:
            sizes = [size for size in sizes if size >= _SETTLED]
        by_model = [
            replace(live.model, estimator=gp).by_target(points)
            for gp, points in self._predict(live, labels, sizes)
        ]
        learned = label_cache.values(training, targets)
        baselines = constant_prefixes(targets, learned, len(evaluation), sizes)
        for place, span in enumerate(column_spans(targets)):
            if not len(rows := np.flatnonzero(~np.isnan(values[:, span.start]))):
                continue
            found: list[Any] = [*(each[place] for each in by_model), baselines[place]]
            own, groups = values[rows, span], [evaluation[row].segment for row in rows]
            if targets[place].classes:
                *ours, theirs = (each.best[:, rows] == own.argmax(axis=1) for each in found)
                scores = _of_classes(np.vstack(ours), theirs, groups)
            else:
                *ours, theirs = (each.take(rows) for each in found)
                scores = _of_numbers(ours, theirs, own[:, 0], groups)
            yield targets[place].name, _curves(training, sizes, len(rows), scores)

    def _predict(
        self, live: LiveModel, labels: LabelCache, sizes: list[int]
    ) -> list[tuple[AnyGP, Predictive]]:
        """Return each model in force, with its predictions at its share of the `sizes`."""
        with self._db.read() as tx:
            history = [
                m for m in models.since_restart(tx, live.row.project_id) if m.id <= live.row.id
            ]
            more_to_come = segments.evaluation_is_unfinished(tx, live.row.project_id)
        training = labels.training
        valid = label_cache.shared_prefix(self._training, training)
        self._training = training
        known, self._predictions = self._predictions, {}

        def in_force(size: int) -> Model:
            """Return the newest model that saw no later label."""
            return next(m for m in reversed(history) if m.last_label_id <= training[size - 1].id)

        points = []
        for model, group in groupby(sizes, in_force):
            own, cached = list(group), known.get(model.id)
            if cached is None or cached.sizes[-1] > valid or not set(own) <= set(cached.sizes):
                cached = CurvePredictions(own)
            self._predictions[model.id] = cached
            if missing := cached.missing(labels.evaluation):
                self._extend(cached, missing, model, live)
            if not more_to_come:
                cached.posterior = None
            points.append(cached.points(own, labels.evaluation))
        self._past_inputs = None
        return points

    def _extend(
        self, cached: CurvePredictions, missing: list[CachedLabel], model: Model, live: LiveModel
    ) -> None:
        if model.id == live.row.id:
            cached.add(missing, live.learner.predictor, live.cache)
            return
        posterior, cache = cached.posterior or self._condition(model, cached.sizes[-1], live)
        if model.feature_set_id == live.row.feature_set_id:
            cache = live.cache
        cached.posterior = posterior, cache.keeping([])
        cached.add(missing, posterior, cache)

    def _condition(self, model: Model, size: int, live: LiveModel) -> tuple[Predictor, InputCache]:
        cache, seen = live.cache, self._training[:size]
        if model.feature_set_id != live.row.feature_set_id:
            if not self._past_inputs or self._past_inputs.feature_set.id != model.feature_set_id:
                self._past_inputs = InputCache.load(self._db, model.feature_set_id)
            cache = self._past_inputs
        past = FittedModel.from_json(model.spec, cache.featuriser)
        values = label_cache.values(seen, past.targets)
        return past.given(label_cache.inputs(seen, cache), values).predictor, cache


def _sizes(training: Sequence[CachedLabel], live: LiveModel) -> list[int]:
    """Return the label counts to draw. A summarised posterior gives only its last point."""
    sizes, labels = [FIRST_POINT], len(training)
    while sizes[-1] < labels:
        sizes.append(min(labels, max(sizes[-1] + 1, int(sizes[-1] * _SPACING))))
    if not live.learner.summarised:
        return sizes
    seen = len(label_cache.up_to(training, live.row.last_label_id))
    past = min(live.learner.capacity.exact, seen - 1)
    return [*(size for size in sizes if size <= past), labels]


def _has_team(labels: Sequence[CachedLabel]) -> bool:
    return len(set(label_cache.translators(labels))) > 1


def _of_numbers(
    model: Sequence[Predictive], baseline: Predictive, values: Floats, groups: Sequence[int]
) -> _Compared:
    return [each._asdict() for each in metrics.compared(model, baseline, values, groups)]


def _of_classes(hits: Floats, constant_hits: Floats, groups: Sequence[int]) -> _Compared:
    compared = hits, constant_hits, hits.astype(float) - constant_hits
    return [{"accuracy": metrics.mean_band(each, groups)} for each in compared]


def _curves(
    training: Sequence[CachedLabel], sizes: list[int], evaluated: int, compared: _Compared
) -> Curves:
    spent = list(accumulate(label.seconds for label in training))
    model, baseline, lead = (
        Scores(**{metric: _rounded(band) for metric, band in each.items()}) for each in compared
    )
    return Curves(
        labels=sizes,
        seconds=[round(spent[size - 1], 3) for size in sizes],
        evaluated=evaluated,
        model=model,
        baseline=baseline,
        lead=lead,
        verdict=metrics.verdict(next(iter(compared[-1].values()))),
    )


def _rounded(band: metrics.BootstrapBand) -> MetricBand:
    value, low, high = ([x and round(x, 5) for x in values] for values in band)
    return MetricBand(value=value, low=low, high=high)
