"""When a project needs a new model, and making one."""

import logging
from collections.abc import Sequence

from gpal.errors import InputError, UnreadableModelError
from gpal.learning.models.catalogue import FIRST_FIT
from gpal.learning.models.fitted import FittedModel, Optimiser
from gpal.learning.models.hyperparameters import refit_due
from gpal.learning.models.translators import team_among
from gpal.progress import Progress, silent
from gpal.service.estimating import stored
from gpal.service.projects import model_of
from gpal.service.projects.tasks import targets_of
from gpal.service.trainer import label_cache
from gpal.service.trainer.changes import check_same_pool
from gpal.service.trainer.input_cache import InputCache
from gpal.service.trainer.label_cache import CachedLabel
from gpal.service.trainer.live import MAX_CANDIDATES, LiveModel
from gpal.store import models, segments
from gpal.store.database import Database
from gpal.store.schema import Model, Project

log = logging.getLogger(__name__)


def resume(
    db: Database, project: Project, training: Sequence[CachedLabel], progress: Progress = silent
) -> LiveModel:
    """Return the project's last stored model or, if it has none that loads, an untrained one."""
    try:
        for row, model in stored.load(db, project)[-1:]:
            try:
                cache = InputCache.load(db, row.feature_set_id, model.featuriser)
                _prepare(cache, training, -1, progress)
                return LiveModel(project, row, cache, training)
            except InputError:  # its encoder, vectors or parser are gone: another model may do
                if model.choice == model_of(project):
                    raise
    except UnreadableModelError as error:
        log.warning("“%s”: %s", project.name, error)
        with db.write() as tx:
            models.save_warning(tx, project.id, str(error))
    cache = InputCache.create(db, project, progress)
    _prepare(cache, training, -1, progress)
    model = FittedModel.untrained(model_of(project), cache.featuriser, targets_of(project))
    return LiveModel(project, _save(project, cache, model, []), cache, training)


def is_stale(live: LiveModel, training: Sequence[CachedLabel]) -> bool:
    """Return whether the labels grew by a quarter, a fitted one changed, or a team formed.

    A model fitted to one translator cannot tell a second from the first. One of ratings can.
    """
    model = live.row
    seen = label_cache.up_to(training, model.last_label_id)
    was_team, is_team = (
        bool(team_among(label_cache.translators(each))) for each in (seen, training)
    )
    return (
        refit_due(model.fitted_on, len(training))
        or label_cache.digest(seen) != model.labels_digest
        or (model.fitted_on > 0 and is_team and not was_team and not live.model.targets)
    )


def successor(
    live: LiveModel,
    project: Project,
    training: Sequence[CachedLabel],
    fit: Optimiser,
    progress: Progress = silent,
    *,
    new_pool: bool,
) -> LiveModel:
    """Return a whole replacement for `live`, which goes on picking in its own thread meanwhile."""
    row, model, choice = live.row, live.model, model_of(project)
    targets = targets_of(project)
    new_pool = new_pool or (is_stale(live, training) and not model.featuriser.suits(choice))
    cache = InputCache.create(live.cache.db, project, progress) if new_pool else live.cache.copy()
    _prepare(cache, training, live.last_place, progress)
    if new_pool:
        model = FittedModel.untrained(choice, cache.featuriser, targets)
        if live.cache.is_slow and choice != live.model.choice:
            # The curves start again, so that they do not need the old model's files for good.
            row = _save(project, cache, model, [])
    if new_pool or is_stale(live, training):
        for size in _fit_sizes(row.fitted_on, len(training)):
            if seen := training[:size] if size >= FIRST_FIT else []:
                values = label_cache.values(seen, targets)
                model = model.refit(label_cache.inputs(seen, cache), values, optimiser=fit)
            else:
                model = FittedModel.untrained(choice, cache.featuriser, targets)
            row = _save(project, cache, model, seen)
    _prepare(cache, training, live.last_place, progress)  # a file may have come during the fits
    return LiveModel(project, row, cache, training, after=live.last_place)


def _prepare(
    cache: InputCache, training: Sequence[CachedLabel], after: int, progress: Progress
) -> None:
    """Compute with progress the slow inputs of a `LiveModel`: its labels' and its candidates'."""
    if cache.is_slow:
        with cache.db.read() as tx:
            free = segments.free_sample(tx, cache.feature_set.project_id, MAX_CANDIDATES, after)
        cache.fill([*label_cache.keys(training), *(each.id for each in free)], progress)


def _fit_sizes(fitted_on: int, labels: int) -> list[int]:
    """Return the sizes to fit at. They double, so that a bulk import's curve has a history."""
    sizes = [min(labels, max(2 * fitted_on, 2 * FIRST_FIT))]
    while sizes[-1] < labels:
        sizes.append(min(labels, 2 * sizes[-1]))
    return sizes


def _save(
    project: Project, cache: InputCache, model: FittedModel, seen: Sequence[CachedLabel]
) -> Model:
    row = Model(
        project_id=cache.feature_set.project_id,
        feature_set_id=cache.feature_set.id,
        spec=model.to_json(),
        fitted_on=len(seen),
        last_label_id=label_cache.last_id(seen),
        labels_digest=label_cache.digest(seen),
    )
    with cache.db.write() as tx:
        check_same_pool(tx, project)
        tx.add(row)
    return row
