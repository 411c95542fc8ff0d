"""When a project needs a new model, and making one."""

from collections.abc import Sequence

from gpal.errors import InputError
from gpal.gp.model import GP
from gpal.learning import recipes
from gpal.learning.choice import ModelChoice
from gpal.learning.translators import team_among
from gpal.service.encoding import Encodings
from gpal.service.projects import model_of
from gpal.service.trainer import ledger
from gpal.service.trainer.fitting import Fit
from gpal.service.trainer.ledger import Entry
from gpal.service.trainer.live import LiveModel
from gpal.store import models
from gpal.store.database import Database
from gpal.store.schema import Model, Project


def resume(db: Database, project: Project, training: Sequence[Entry]) -> LiveModel:
    """The project's last stored model or, for a new project, the recipe at its priors."""
    with db.read() as tx:
        history = models.history(tx, project.id)
    if history:
        try:
            encodings = Encodings.load(db, history[-1].feature_set_id)
            return LiveModel(project, history[-1], encodings, training)
        except InputError:  # its encoder, vectors or parser are gone, which another model may mend
            if recipes.choice_of(history[-1].spec) == model_of(project):
                raise
    choice, encodings = model_of(project), Encodings.create(db, project)
    gp = recipes.build(choice, encodings.encoder)
    return LiveModel(project, _store(encodings, choice, gp, []), encodings, training)


def is_stale(model: Model, training: Sequence[Entry]) -> bool:
    """The labels have grown by a quarter, one that it saw has changed, or a team has formed.

    A model of one person would take a second for the first, until it was fitted again.
    """
    seen = ledger.up_to(training, model.last_label_id)
    was_team, is_team = (bool(team_among(ledger.translators(part))) for part in (seen, training))
    return (
        recipes.refit_due(model.fitted_on, len(training))
        or ledger.digest(seen) != model.labels_digest
        or (model.fitted_on > 0 and is_team and not was_team)
    )


def successor(
    live: LiveModel, project: Project, training: Sequence[Entry], fit: Fit, *, new_pool: bool
) -> LiveModel:
    """A whole replacement for `live`, which goes on picking in its own thread meanwhile."""
    db, model, gp = live.encodings.db, live.model, live.learner.gp
    choice = model_of(project)
    if new_pool:
        encodings = Encodings.create(db, project)
        gp = recipes.build(choice, encodings.encoder)
        if live.encodings.encoder.reading and choice != recipes.choice_of(model.spec):
            # The curves start again, so that they do not need the old model's files for good.
            model = _store(encodings, choice, gp, [])
    else:
        encodings = live.encodings.copy()
    if new_pool or is_stale(model, training):
        for size in _stages(model.fitted_on, len(training)):
            seen = training[:size] if size >= recipes.FIRST_FIT else []
            if seen:
                gp = fit(choice, gp, ledger.inputs(seen, encodings), ledger.rates(seen))
            else:
                gp = recipes.build(choice, encodings.encoder)
            model = _store(encodings, choice, gp, seen)
    return LiveModel(project, model, encodings, training, after=live.last_place)


def _stages(fitted_on: int, labels: int) -> list[int]:
    """Many labels at once are fitted by doubling, which gives their curve an honest history."""
    sizes = [min(labels, max(2 * fitted_on, 2 * recipes.FIRST_FIT))]
    while sizes[-1] < labels:
        sizes.append(min(labels, 2 * sizes[-1]))
    return sizes


def _store(encodings: Encodings, choice: ModelChoice, gp: GP, seen: Sequence[Entry]) -> Model:
    model = Model(
        project_id=encodings.feature_set.project_id,
        feature_set_id=encodings.feature_set.id,
        spec=recipes.to_json(choice, gp),
        fitted_on=len(seen),
        last_label_id=ledger.last_id(seen),
        labels_digest=ledger.digest(seen),
    )
    with encodings.db.write() as tx:
        tx.add(model)
    return model
