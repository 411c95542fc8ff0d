"""Runs simulations and cross-validations. The web process never imports this."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, replace

from gpal.learning.evaluation import diagnostics
from gpal.learning.models.catalogue import MAX_TRAINING_LABELS
from gpal.learning.models.choice import ModelChoice
from gpal.learning.models.featuriser import fill_cache
from gpal.learning.pool import TargetPool
from gpal.learning.simulation.plan import LearningCurve, SimulationPlan
from gpal.learning.simulation.summary import summarise
from gpal.learning.simulation.workers import simulate
from gpal.progress import Progress
from gpal.service import jobs, lab, projects
from gpal.service.estimating import datasets, priors
from gpal.service.lab import sample, targets
from gpal.service.unmatched import Unmatched
from gpal.service.wording import count
from gpal.text.alignment import unmatched_words


def run_simulation(job: jobs.Running) -> lab.SimulationResult:
    request = job.request(lab.SIMULATION)
    plan, pool = request.plan, request.pool.model_copy(update={"files": request.files})
    dataset: targets.AnyDataset
    if not pool.targets:
        dataset = _times(job, pool, plan.models)
    elif pool.project:
        dataset = targets.from_project(job.db, projects.get_project(job.db, pool.project))
    else:
        dataset = targets.from_table(pool.table(), pool.texts, pool.targets)
    result, curves = lab.SimulationResult(about=_about(dataset), series=[]), []
    job.progress(0.0, f"Computing {count(plan.curves, 'curve')}", result)
    for curve in curves_of(dataset, plan, job.progress):
        curves.append(curve)
        result = lab.SimulationResult(about=result.about, series=summarise(curves))
        doing = f"Computed {len(curves):,} of {count(plan.curves, 'curve')}"
        job.progress(len(curves) / plan.curves, doing, result, asdict(curve))
    return result


def run_evaluation(job: jobs.Running) -> lab.EvaluationResult:
    request = job.request(lab.EVALUATION)
    dataset = _times(job, request.pool, [request.model]).capped(MAX_TRAINING_LABELS)
    model, text = dataset.with_languages(request.model), dataset.pool.sentences
    report = diagnostics.report(model, dataset.pool, request.folds, 0, job.progress)
    tokens = text.tokens.tolist()
    sentences = lab.SentenceColumns(id=dataset.ids, source=text.source, mt=text.mt, tokens=tokens)
    words = unmatched_words(model.aligner, text.source, text.mt) if model.aligner else []
    return lab.EvaluationResult(
        **dict(report),
        about=_about(dataset),
        sentences=sentences,
        unmatched=[Unmatched(**each) for each in words],
    )


def curves_of(
    dataset: targets.AnyDataset,
    plan: SimulationPlan,
    progress: Progress,
    *,
    jobs: int = -1,
    scheduler: str | None = None,
) -> Iterator[LearningCurve]:
    plan = replace(plan, models=tuple(map(dataset.with_languages, plan.models)))
    for model in plan.models:
        fill_cache(model, dataset.pool, progress)
    with closing(simulate(dataset.pool, plan, jobs=jobs, scheduler=scheduler)) as curves:
        yield from curves


def _times(
    job: jobs.Running, pool: lab.PoolRequest, models: Sequence[ModelChoice]
) -> datasets.Dataset:
    """Return the pool's times, with any warnings about the models' priors."""
    job.progress(0.0, "Reading the pool")
    dataset = _read(job, pool)
    warnings = priors.lab_warnings(models, dataset.pool.sentences.source, pool.project)
    return replace(dataset, warnings=[*dataset.warnings, *warnings])


def _read(job: jobs.Running, pool: lab.PoolRequest) -> datasets.Dataset:
    if pool.project:
        return datasets.from_project(job.db, projects.get_project(job.db, pool.project))
    if pool.kind == "sample":
        return replace(datasets.from_file(sample.sample_file()), name=pool.name)
    return datasets.from_request(pool.model_copy(update={"files": job.files}))


def _about(dataset: targets.AnyDataset) -> lab.DatasetFacts:
    pool = dataset.pool
    return lab.DatasetFacts(
        name=dataset.name,
        labels=len(pool),
        synthetic=dataset.synthetic,
        warnings=dataset.warnings,
        targets=pool.names if isinstance(pool, TargetPool) else [],
        classes=isinstance(pool, TargetPool) and pool.has_classes,
    )
