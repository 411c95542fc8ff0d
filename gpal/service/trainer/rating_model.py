"""A rating project's model given all its labels, for exports and for new texts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from gpal.errors import UnreadableModelError
from gpal.gp.predictive import Predictive
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.learning.models.fitted import FittedModel
from gpal.learning.models.ratings import ClassPredictive, column_spans
from gpal.progress import Progress, silent
from gpal.service.estimating import stored
from gpal.service.estimating.datasets import sentences_of
from gpal.service.projects import model_of
from gpal.service.trainer import label_cache
from gpal.service.trainer.input_cache import InputCache
from gpal.service.trainer.label_cache import LabelCache
from gpal.store.database import Database
from gpal.store.schema import Project, Segment
from gpal.targets import Target


class ScaleValue(NamedTuple):
    """The median of a typical rater's rating, and its 90% interval."""

    value: float
    low: float
    high: float


class ClassValue(NamedTuple):
    value: str
    probability: float


def rating_model(db: Database, project: Project, progress: Progress = silent) -> FittedModel | None:
    """Return the model with every label, the evaluation sample's too. None if they are too few.

    It has the trainer's last hyperparameters, unless the labels have doubled since, as after an
    import. So an export during the work does not repeat a fit that the trainer has begun.
    """
    labels = LabelCache()
    with db.read() as tx:
        labels.update(tx, tx.get_one(Project, project.id))
    if len(every := labels.usable()) < FIRST_FIT:
        return None
    choice, last = model_of(project), None
    with suppress(UnreadableModelError):
        last = next((each for each in stored.load(db, project)[-1:] if each[0].fitted_on), None)
    if last and last[1].choice == choice:
        row, model = last
        cache = InputCache.load(db, row.feature_set_id, model.featuriser)
        is_due = len(labels.training) >= 2 * row.fitted_on
    else:
        cache = InputCache.create(db, project, progress)
        model, is_due = FittedModel.untrained(choice, cache.featuriser, labels.targets), True
    cache.fill(label_cache.keys(every), progress)
    known = label_cache.inputs(every, cache), label_cache.values(every, labels.targets)
    return model.refit(*known) if is_due else model.given(*known)


def unlearned(model: FittedModel) -> list[str]:
    """Return the targets with too few ratings to predict. Their values would be the prior's."""
    assert model.labels
    counts = np.isfinite(model.labels[1]).sum(axis=0)
    spans = zip(model.targets, column_spans(model.targets), strict=True)
    return [target.name for target, span in spans if counts[span.start] < FIRST_FIT]


def model_values(
    model: FittedModel, segments: Sequence[Segment]
) -> list[dict[str, ScaleValue | ClassValue]]:
    """Return for each segment the model's value of each target that it has learned, by name."""
    if not segments:
        return []
    found = model.by_target(model.predict(sentences_of(segments)))
    lacking = unlearned(model)
    columns = {
        target.name: list(_values(target, own))
        for target, own in zip(model.targets, found, strict=True)
        if target.name not in lacking
    }
    return [{name: each[row] for name, each in columns.items()} for row in range(len(segments))]


def _values(
    target: Target, found: Predictive | ClassPredictive
) -> Iterator[ScaleValue | ClassValue]:
    if isinstance(found, ClassPredictive):
        best = [target.classes[place] for place in found.best]
        return map(ClassValue, best, found.probabilities.max(axis=0).tolist())
    figures = found.median(), found.quantile(0.05), found.quantile(0.95)
    return map(ScaleValue, *(each.tolist() for each in figures))
