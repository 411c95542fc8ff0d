"""A project's starting point: its prior, and its team's usual pace. Only `fitting` learns one."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Literal

from pydantic import BaseModel

from gpal.errors import InputError, check_unchanged
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.priors import Prior
from gpal.service import jobs, projects
from gpal.service.projects.settings import set_picking_with_prior
from gpal.service.projects.tasks import check_post_editing
from gpal.store.database import Database
from gpal.store.schema import Project


class PriorRequest(jobs.JobRequest, frozen=True):
    """Start a project from past ones. Each is given by its slug."""

    project: str
    learn_from: Sequence[str]


class PriorResult(BaseModel, frozen=True):
    warnings: list[str]


PRIOR = jobs.JobKind("prior", PriorRequest, PriorResult, gentle=True)


def start_learning(
    db: Database, project: Project, past: Sequence[Project], seen: object = None
) -> int:
    """Start a job that learns a prior from the past projects, and then gives it to the project."""
    check_post_editing(project, "A prior")
    check_learning(projects.model_of(project), past, project)
    check_unchanged(seen, option(project, "prior"))
    _cancel_learning(db, project)
    request = PriorRequest(project=project.slug, learn_from=[each.slug for each in past])
    return PRIOR.start(db, request, project.id)


def check_learning(model: ModelChoice, past: Sequence[Project], own: Project | None) -> None:
    """Raise unless the model, of the project `own` if any, can start from the past projects."""
    if model.recipe.prior is None:
        raise InputError(f"The model {model.name} takes no prior, so it cannot learn one.")
    if not past:
        raise InputError("Choose at least one project to learn from.")
    if own and own.id in {each.id for each in past}:
        raise InputError(
            f"“{own.name}” already learns from its own times, and a prior from it would count "
            "them twice. Choose other projects."
        )


def set_prior(
    db: Database,
    project: Project,
    prior: Prior | Literal["none"] | None,
    by_job: int | None = None,
    seen: object = None,
) -> None:
    """Store a copy of the prior in the project. None is the built-in one."""
    check_post_editing(project, "A prior")
    value = asdict(prior) if isinstance(prior, Prior) else prior
    check_unchanged(seen, option(project, "prior"), {"prior": value})  # a refusal cancels nothing
    _cancel_learning(db, project, but=by_job)
    _store(db, project, "prior", value, seen)


def apply_simulated(
    db: Database, project: Project, strategy: str, model: ModelChoice, seen: object = None
) -> ModelChoice:
    """Have the project pick as a simulation did, from the same prior. Return its model."""
    check_post_editing(project, "A simulation of editing times")
    applied = set_picking_with_prior(db, project, strategy, model, seen)
    _cancel_learning(db, project)
    return applied


def option(project: Project, name: Literal["prior", "words_per_hour"]) -> dict[str, object]:
    """Return one part of the starting point as it is stored: what `seen` is compared with."""
    return {name: project.model.get(name)}


def usual_pace(project: Project) -> float | None:
    """Return the project's words an hour, which it keeps even while its prior is off."""
    return project.model.get("words_per_hour")


def set_words_per_hour(
    db: Database, project: Project, words_per_hour: float | None, seen: object = None
) -> None:
    check_post_editing(project, "A prior")
    checked = ModelChoice(words_per_hour=words_per_hour)
    _store(db, project, "words_per_hour", checked.words_per_hour, seen)


def lab_warnings(
    models: Iterable[ModelChoice], sources: Sequence[str], project: str | None = None
) -> list[str]:
    """Return what the models' priors do to their scores on a pool, which may be a `project`'s."""
    priors = {prior for model in models if (prior := model.prior_in_force)}
    warnings = []
    if any(project in prior.projects or prior.has_seen(sources) for prior in priors):
        warnings.append(
            "The prior has seen this pool, so the scores flatter the model. For a fair test, "
            "start from no prior."
        )
    if any(prior.synthetic for prior in priors):
        warnings.append("The prior was learned from synthetic times.")
    return warnings


def _store(
    db: Database,
    project: Project,
    name: Literal["prior", "words_per_hour"],
    value: object,
    seen: object,
) -> None:
    with db.write() as tx:
        project = projects.lock(tx, project.id)
        check_unchanged(seen, option(project, name), {name: value})
        project.model = project.model | {name: value}


def _cancel_learning(db: Database, project: Project, but: int | None = None) -> None:
    """Stop any job that would overwrite a later choice."""
    for job in PRIOR.saved(db, project.id):
        if job.state == "running" and job.id != but:
            jobs.cancel(db, job.id)
