"""Learning a prior from past projects, in a job's process or on the command line."""

from collections.abc import Sequence
from dataclasses import replace

from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.priors import Prior
from gpal.learning.prior_fitting import Study, fit_prior
from gpal.names import name_key
from gpal.progress import Progress, silent
from gpal.service import Database, Project, jobs, projects
from gpal.service.estimating import datasets, priors
from gpal.service.estimating.datasets import Dataset
from gpal.service.wording import count

#: Of each project. A prior has a few dozen numbers, which more labels would hardly move.
MAX_LABELS = 5000


def run_prior(job: jobs.Running) -> priors.PriorResult:
    request = job.request(priors.PRIOR)
    project = projects.get_project(job.db, request.project)
    past = [projects.get_project(job.db, slug) for slug in request.learn_from]
    model = replace(projects.model_of(project), prior=None)
    prior, warnings = learn(job.db, model, past, project, job.progress)
    job.progress(0.95, "Saving")  # the last chance to cancel
    priors.set_prior(job.db, project, prior, by_job=job.id)
    return priors.PriorResult(warnings=warnings)


def learn(
    db: Database,
    model: ModelChoice,
    past: Sequence[Project],
    own: Project | None = None,
    progress: Progress = silent,
) -> tuple[Prior, list[str]]:
    """Return the model's prior in force, updated by the past projects' times, and any warnings.

    The prior's name holds no project's, since a quote shows it and may go to another client.
    """
    priors.check_learning(model, past, own)
    model.check_installed(given_trees=True)
    base = model.prior_in_force
    assert base, "the caller refuses to learn with the prior turned off"
    unique = dict(sorted({project.slug: project for project in past}.items()))
    progress(0.0, "Reading the projects")
    found = [datasets.from_project(db, project).capped(MAX_LABELS) for project in unique.values()]
    spellings = {name_key(name): name for name in base.paces}
    studies = [
        _study(dataset, model, spellings, progress, number / len(found), 1 / len(found))
        for number, dataset in enumerate(found)
    ]
    fitted = fit_prior(count(len(found), "past project"), studies, base)
    prior = replace(
        fitted,
        paces=base.paces | fitted.paces,
        projects=tuple(unique),
        synthetic=base.synthetic or any(dataset.synthetic for dataset in found),
    )
    warnings = [f"{each.name}: {warning}" for each in found for warning in each.warnings]
    warnings += [f"The times of “{each.name}” are synthetic." for each in found if each.synthetic]
    return prior, warnings


def _study(
    dataset: Dataset,
    model: ModelChoice,
    spellings: dict[str, str],
    progress: Progress,
    start: float,
    width: float,
) -> Study:
    """Return the dataset as a study in its own languages. A name keeps its first spelling."""

    def within(share: float, doing: str) -> None:
        progress(0.9 * (start + share * width), f"{dataset.name}: {doing}")

    within(0.0, "Reading the text")
    pool = dataset.pool
    names = [spellings.setdefault(name_key(n), n) for n in pool.sentences.translator or ()]
    pool = replace(pool, sentences=replace(pool.sentences, translator=names))
    model = replace(model, source_lang=dataset.source_lang, target_lang=dataset.target_lang)
    return Study.of(dataset.name, pool, model, within)
