"""The live curves: the model as it stood after k labels, on all evaluation labels so far."""

from collections.abc import Sequence
from itertools import accumulate, groupby

from gpal.gp.predictive import Predictive
from gpal.learning import curves, metrics, recipes
from gpal.service.encoding import Encodings
from gpal.service.trainer import ledger
from gpal.service.trainer.ledger import Entry, Ledger
from gpal.service.trainer.live import LiveModel
from gpal.store import models, segments
from gpal.store.database import Database
from gpal.store.schema import Json, Model

FIRST_POINT = 5
#: Points thin out as labels grow: each is this many times the last, or one more.
_SPACING = 1.03


class Scorer:
    """Keeps each point's predictions for the whole evaluation sample, labelled yet or not."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._sample: list[int] = []
        self._training: Sequence[Entry] = []
        self._points: dict[tuple[int, int], Predictive] = {}  # by model and number of labels

    def curves(self, live: LiveModel, labels: Ledger) -> Json | None:
        training, evaluation = labels.training, labels.evaluation
        if len(training) < FIRST_POINT or not evaluation:
            return None
        sizes = _sizes(len(training))
        points = self._predict(live, training, sizes)
        row_of = {segment: row for row, segment in enumerate(self._sample)}
        rows = [row_of[entry.segment] for entry in evaluation]
        model = [point.take(rows) for point in points]
        baseline = curves.baseline_prefixes(ledger.rates(training), len(rows), sizes)
        rates = ledger.rates(evaluation)
        spent = list(accumulate(entry.seconds for entry in training))
        gain = (model[-1].logpdf(rates) - baseline.logpdf(rates)[-1]).ravel()
        return {
            "labels": sizes,
            "seconds": [round(spent[size - 1], 3) for size in sizes],
            "evaluated": len(evaluation),
            "model": _plain(metrics.bands(model, rates, rows)),
            "baseline": _plain(metrics.bands([baseline], rates, rows)),
            "verdict": metrics.verdict(gain, rows),
        }

    def _predict(
        self, live: LiveModel, training: Sequence[Entry], sizes: list[int]
    ) -> list[Predictive]:
        with self._db.read() as tx:
            sample = [s.id for s in segments.evaluation_sample(tx, live.model.project_id)]
            history = [
                m for m in models.history(tx, live.model.project_id) if m.id <= live.model.id
            ]
        valid = ledger.shared_prefix(self._training, training) if sample == self._sample else 0
        self._sample, self._training = sample, training
        known, self._points = self._points, {}

        def in_force(size: int) -> Model:
            """The newest model that saw no later label."""
            return next(m for m in reversed(history) if m.last_label_id <= training[size - 1].id)

        for model, group in groupby(sizes, in_force):
            keys = [(model.id, size) for size in group]
            missing = [key[1] for key in keys if key not in known or key[1] > valid]
            if missing:
                found = self._prefixes(live, model, missing)
                known |= {(model.id, size): found.point(k) for k, size in enumerate(missing)}
            self._points |= {key: known[key] for key in keys}
        return list(self._points.values())

    def _prefixes(self, live: LiveModel, model: Model, sizes: list[int]) -> Predictive:
        encodings = live.encodings
        if model.id == live.model.id:
            return live.learner.predict_prefixes(encodings[self._sample], sizes)
        if model.feature_set_id != live.model.feature_set_id:
            encodings = Encodings.load(self._db, model.feature_set_id)
        seen = self._training[: sizes[-1]]
        return curves.model_prefixes(
            recipes.from_json(model.spec, encodings.encoder),
            encodings[ledger.segment_ids(seen)],
            ledger.rates(seen),
            encodings[self._sample],
            sizes,
        )


def _sizes(labels: int) -> list[int]:
    sizes = [FIRST_POINT]
    while sizes[-1] < labels:
        sizes.append(min(labels, max(sizes[-1] + 1, int(sizes[-1] * _SPACING))))
    return sizes


def _plain(bands: metrics.Metrics[metrics.Band]) -> Json:
    return {
        metric: {
            part: [None if value is None else round(value, 5) for value in values]
            for part, values in band._asdict().items()
        }
        for metric, band in bands._asdict().items()
    }
