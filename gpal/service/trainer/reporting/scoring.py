"""The live curves: the model as it stood after k labels, on all evaluation labels so far."""

from collections.abc import Sequence
from itertools import accumulate, groupby

from gpal.gp.posterior import Posterior
from gpal.gp.predictive import Predictive
from gpal.learning.evaluation import constant, metrics
from gpal.learning.models.fitted import FittedModel
from gpal.service.projects.curves import Curves, MetricBand, Scores
from gpal.service.trainer import label_cache
from gpal.service.trainer.input_cache import InputCache
from gpal.service.trainer.label_cache import CachedLabel, LabelCache
from gpal.service.trainer.live import LiveModel
from gpal.service.trainer.reporting.curve_predictions import CurvePredictions
from gpal.store import models, segments
from gpal.store.database import Database
from gpal.store.schema import Model

FIRST_POINT = 5
#: Points thin out as labels grow: each is this many times the last, or one more.
_SPACING = 1.03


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
        return sum(posterior.factor.nbytes + posterior.inputs.nbytes for posterior in kept)

    def curves(self, live: LiveModel, labels: LabelCache) -> Curves | None:
        training, evaluation = labels.training, labels.evaluation
        if len(training) < FIRST_POINT or not evaluation:
            return None
        sizes = _sizes(training, live)
        model, groups = self._predict(live, labels, sizes), label_cache.segment_ids(evaluation)
        baseline = constant.baseline_prefixes(label_cache.rates(training), len(evaluation), sizes)
        rates = label_cache.rates(evaluation)
        spent = list(accumulate(label.seconds for label in training))
        ours, theirs, lead = metrics.compared(model, baseline, rates, groups)
        return Curves(
            labels=sizes,
            seconds=[round(spent[size - 1], 3) for size in sizes],
            evaluated=len(evaluation),
            model=_rounded(ours),
            baseline=_rounded(theirs),
            lead=_rounded(lead),
            verdict=metrics.verdict(lead.nlpd),
        )

    def _predict(self, live: LiveModel, labels: LabelCache, sizes: list[int]) -> list[Predictive]:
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
            points += cached.points(own, labels.evaluation)
        self._past_inputs = None
        return points

    def _extend(
        self, cached: CurvePredictions, missing: list[CachedLabel], model: Model, live: LiveModel
    ) -> None:
        if model.id == live.row.id:
            cached.add(missing, live.learner.posterior, live.cache)
            return
        posterior, cache = cached.posterior or self._condition(model, cached.sizes[-1], live)
        if model.feature_set_id == live.row.feature_set_id:
            cache = live.cache
        cached.posterior = posterior, cache.keeping([])
        cached.add(missing, posterior, cache)

    def _condition(self, model: Model, size: int, live: LiveModel) -> tuple[Posterior, InputCache]:
        cache, seen = live.cache, self._training[:size]
        if model.feature_set_id != live.row.feature_set_id:
            if not self._past_inputs or self._past_inputs.feature_set.id != model.feature_set_id:
                self._past_inputs = InputCache.load(self._db, model.feature_set_id)
            cache = self._past_inputs
        past = FittedModel.from_json(model.spec, cache.featuriser)
        return past.given(label_cache.inputs(seen, cache), label_cache.rates(seen)).posterior, cache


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


def _rounded(bands: metrics.Metrics[metrics.BootstrapBand]) -> Scores:
    def rounded(band: metrics.BootstrapBand) -> MetricBand:
        value, low, high = ([x and round(x, 5) for x in values] for values in band)
        return MetricBand(value=value, low=low, high=high)

    return Scores(nlpd=rounded(bands.nlpd), mae=rounded(bands.mae), r=rounded(bands.r))
