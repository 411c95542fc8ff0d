"""A project's languages, model, strategy and overlap."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

from gpal import languages
from gpal.errors import InputError, check_unchanged
from gpal.learning.models.catalogue import TEXT_ALONE, models_for
from gpal.learning.models.choice import ModelChoice
from gpal.learning.picking.names import DOCUMENT_ORDER, check_strategy
from gpal.service.projects.finding import lock
from gpal.service.projects.tasks import targets_of
from gpal.store import segments
from gpal.store.database import Database, Transaction
from gpal.store.editing import claims
from gpal.store.schema import Project
from gpal.targets import Target

MAX_OVERLAP_PEOPLE = 10
_STARTING_POINT = "prior", "words_per_hour"


def languages_of(project: Project) -> tuple[str | None, str | None]:
    return project.source_lang, project.target_lang


def set_languages(
    db: Database, project: Project, source: str | None, target: str | None, seen: object = None
) -> None:
    """Set the languages, unless `languages_of` the project differs from `seen`."""
    pair = languages.checked(source), languages.checked(target)
    with db.write() as tx:
        project = lock(tx, project.id)
        check_unchanged(seen, languages_of(project), pair)
        project.source_lang, project.target_lang = pair


def ends_of(project: Project) -> dict[str, tuple[str, str]]:
    """Return the words for the low and the high end of each of a rating project's scales."""
    scales = (target for target in targets_of(project) if not target.classes)
    return {scale.name: (scale.low_label, scale.high_label) for scale in scales}


def set_ends(
    db: Database, project: Project, ends: Mapping[str, tuple[str, str]], seen: object = None
) -> None:
    """Reword these scales' ends, unless `ends_of` the project differs from `seen`.

    A scale cannot be reversed once it has been shown to a rater, whose numbers mean what they saw.
    """
    with db.write() as tx:
        project = lock(tx, project.id)
        check_unchanged(seen, ends_of(project), ends)
        targets = {target.name: target for target in targets_of(project)}
        for name, (low, high) in ends.items():
            old = targets[name]
            targets[name] = replace(old, low_label=low.strip(), high_label=high.strip())
            if targets[name].reverses(old) and claims.exist(tx, project.id):
                raise InputError(
                    f"Raters have been shown {old}, and {targets[name]} would reverse what their "
                    "numbers mean. For that scale, import the texts into a new project."
                )
        project.targets = [target.to_json() for target in targets.values()]


def model_of(project: Project) -> ModelChoice:
    options = {k: v for k, v in project.model.items() if k not in _STARTING_POINT}
    model = ModelChoice(**options, source_lang=project.source_lang, target_lang=project.target_lang)
    return with_starting_point(model, project)


def picking_of(project: Project) -> tuple[str, ModelChoice]:
    """Return the strategy, and the model without the languages and the starting point."""
    return project.strategy, _bare(model_of(project))


def with_starting_point(model: ModelChoice, project: Project) -> ModelChoice:
    """Return the model with the project's prior and usual pace, as far as it can use them."""
    if model.recipe.prior is None:
        return model
    prior, pace = map(project.model.get, _STARTING_POINT)
    return replace(model, prior=prior, words_per_hour=None if prior == "none" else pace)


def set_model(db: Database, project: Project, model: ModelChoice) -> None:
    """Choose the project's model. The present one goes on picking until the new one is fitted."""
    with db.write() as tx:
        _store_model(tx, lock(tx, project.id), model)


def set_picking(
    db: Database, project: Project, strategy: str, model: ModelChoice, seen: object = None
) -> None:
    """Set both, unless `picking_of` the project differs from `seen`. The starting point stays."""
    with db.write() as tx:
        project = lock(tx, project.id)
        check_strategy(strategy, targets_of(project))
        check_unchanged(seen, picking_of(project), (strategy, _bare(model)))
        _store_strategy(project, strategy)
        _store_model(tx, project, with_starting_point(model, project))


def picking_with_prior(project: Project) -> tuple[str, ModelChoice, object]:
    return *picking_of(project), project.model.get("prior")


def set_picking_with_prior(
    db: Database, project: Project, strategy: str, model: ModelChoice, seen: object = None
) -> ModelChoice:
    """Set the strategy, and the model with its own prior, unless `picking_with_prior` has changed.

    Return the model with the team's usual pace, which stays unless the model states one.
    """
    with db.write() as tx:
        project = lock(tx, project.id)
        check_strategy(strategy, targets_of(project))
        check_unchanged(seen, picking_with_prior(project))
        _store_strategy(project, strategy)
        if model.prior_in_force and model.words_per_hour is None:
            model = replace(model, words_per_hour=project.model.get("words_per_hour"))
        _store_model(tx, project, model)
    return model


def set_strategy(db: Database, project: Project, strategy: str) -> None:
    with db.write() as tx:
        project = lock(tx, project.id)
        check_strategy(strategy, targets_of(project))
        _store_strategy(project, strategy)


def reword_targets(db: Database, project: Project, given: Sequence[Target]) -> None:
    """Take the names of these targets' ends. Nothing else of a target can change."""
    own = [target.without_ends() for target in targets_of(project)]
    if not own:
        raise InputError(f"“{project.name}” is a post-editing project, and has no targets.")
    for target in (each for each in given if each.without_ends() not in own):
        raise InputError(
            f"“{project.name}” has no target {target.without_ends()}, but "
            f"{' '.join(map(str, own))}. Only the names of a scale's ends can change."
        )
    set_ends(db, project, {each.name: (each.low_label, each.high_label) for each in given})


def set_overlap(
    db: Database, project: Project, share: float, people: int = 2, seen: object = None
) -> None:
    """Set the overlap for segments not yet finished. A share of 0 also drops waiting repeats."""
    if not 0 <= share <= 1:
        raise InputError(f"The overlap must be a share from 0 to 1, not {share:g}.")
    if not 2 <= people <= MAX_OVERLAP_PEOPLE:
        raise InputError(f"An overlap takes 2 to {MAX_OVERLAP_PEOPLE} people, not {people}.")
    with db.write() as tx:
        project = lock(tx, project.id)
        check_unchanged(seen, (project.overlap_share, project.overlap_people), (share, people))
        project.overlap_share, project.overlap_people = share, people
        if not share:
            segments.cancel_overlap(tx, project.id)


def _bare(model: ModelChoice) -> ModelChoice:
    return replace(model, prior=None, words_per_hour=None, source_lang=None, target_lang=None)


def _store_strategy(project: Project, strategy: str) -> None:
    if project.strategy == DOCUMENT_ORDER != strategy:
        project.auto_finish = False  # or the trainer would undo this choice
    project.strategy = strategy


def _store_model(tx: Transaction, project: Project, model: ModelChoice) -> None:
    targets = targets_of(project)
    suitable = models_for(targets, len(project.text_columns))
    if model.base not in (*suitable, TEXT_ALONE):
        reason = f"does not suit “{project.name}”" if model.recipe.is_gp else "cannot pick"
        raise InputError(f"{model.name} {reason}. Choose from: {', '.join(suitable)}.")
    if targets:
        from gpal.learning.models.ratings import check_choice  # loads NumPy

        check_choice(model, targets)
    if model.features == "given" and not segments.have_features(tx, project.id):
        raise InputError(
            f"The model {model} reads feat_* columns, and “{project.name}” has none. "
            "Choose the features 'text' or 'quest' for it."
        )
    model.check_installed(given_trees=segments.have_trees(tx, project.id))
    options = {k: v for k, v in asdict(model).items() if not k.endswith("_lang")}
    # What this model cannot use is kept for a later one.
    unused = ["prior"] * (not model.recipe.prior)
    unused += ["words_per_hour"] * (not model.prior_in_force)
    project.model = options | {name: project.model.get(name) for name in unused}
