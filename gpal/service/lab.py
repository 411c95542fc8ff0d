"""Simulations and cross-validations, as saved jobs and as tables."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from typing import Literal

from gpal import formats
from gpal.learning import diagnostics
from gpal.learning.choice import ModelChoice
from gpal.learning.simulation import Curve, Plan, simulate, summarise
from gpal.service import jobs, pools, projects, sample, uploads
from gpal.service.jobs import Upload
from gpal.service.pools import Source
from gpal.service.status import MAX_TRAINING_LABELS
from gpal.store.database import Database
from gpal.store.schema import Json, Project


@dataclass(frozen=True)
class PoolRequest:
    """Where a job finds its labelled pool.

    `files` is one table, or the line-aligned source, MT, times and optionally features.
    """

    kind: Literal["sample", "project", "files"]
    project: Project | None = None
    files: Sequence[Upload] = ()
    columns: dict[str, str] | None = None
    milliseconds: bool = False
    source_lang: str | None = None
    target_lang: str | None = None


def start_simulation(db: Database, request: PoolRequest, plan: Plan) -> int:
    """The job's result is the `summarise` of its curves so far, with `about` its pool."""
    return _start(db, "simulation", request, {"plan": plan.to_json()})


def start_evaluation(
    db: Database, request: PoolRequest, model: ModelChoice, folds: int | None = None
) -> int:
    """The job's result is a `diagnostics.report`, with `about` its pool and its `sentences`."""
    return _start(db, "evaluation", request, {"model": asdict(model), "folds": folds})


def run_simulation(job: jobs.Running) -> Json:
    source = _source(job)
    plan = Plan.from_json(job.params["plan"])
    about = {"about": _about(source)}
    curves: list[Curve] = []
    job.progress(0.0, f"Computing {plan.curves:,} curves", about | summarise(curves))
    for curve in curves_of(source, plan):
        curves.append(curve)
        doing = f"Computed {len(curves):,} of {plan.curves:,} curves"
        job.progress(len(curves) / plan.curves, doing, about | summarise(curves), curve.to_json())
    return about | summarise(curves)


def run_evaluation(job: jobs.Running) -> Json:
    source = _source(job).capped(MAX_TRAINING_LABELS)
    model = source.with_languages(ModelChoice(**job.params["model"]))
    report = diagnostics.report(model, source.pool, job.params["folds"], 0, job.progress)
    text = source.pool.sentences
    sentences = {"id": source.ids, "source": text.source, "mt": text.mt}
    return report | {
        "about": _about(source),
        "sentences": sentences | {"tokens": text.tokens.tolist()},
    }


def curves_of(
    source: Source, plan: Plan, *, jobs: int = -1, scheduler: str | None = None
) -> Iterator[Curve]:
    plan = replace(plan, models=tuple(map(source.with_languages, plan.models)))
    with closing(simulate(source.pool, plan, jobs=jobs, scheduler=scheduler)) as curves:
        yield from curves


def saved_curves(db: Database, job_id: int) -> bytes:
    """As CSV. A cancelled run has those that it finished."""
    result = jobs.get_job(db, job_id).result
    curves = map(Curve.from_json, jobs.job_parts(db, job_id))
    return curves_table(curves, ".csv", synthetic=bool(result and result["about"]["synthetic"]))


def curves_table(curves: Iterable[Curve], extension: str, *, synthetic: bool) -> bytes:
    ordered = sorted(curves, key=lambda curve: (curve.model, curve.strategy, curve.repeat))
    # What all rows share is left out, unless a reader must be told.
    several = len({curve.model for curve in ordered}) > 1
    headers = ["strategy", "repeat", "labels", "seconds", "nlpd", "mae", "r"]
    headers += ["model"] * several + ["timing"] * synthetic
    rows = (
        [c.strategy, c.repeat, *step, *[c.model] * several, *["synthetic"] * synthetic]
        for c in ordered
        for step in zip(c.labels, c.seconds, c.nlpd, c.mae, c.r, strict=True)
    )
    return formats.write_table(extension, headers, rows)


def _start(db: Database, kind: str, request: PoolRequest, params: Json) -> int:
    project = request.project if request.kind == "project" else None
    name = project.name if project else request.files[0].name if request.files else sample.NAME
    pool = {
        "name": name,
        "kind": request.kind,
        "project": project and project.slug,
        "columns": request.columns,
        "milliseconds": request.milliseconds,
        "source_lang": projects.language(request.source_lang),
        "target_lang": projects.language(request.target_lang),
    }
    return jobs.start(
        db, kind, params | {"pool": pool}, request.files, project.id if project else None
    )


def _source(job: jobs.Running) -> Source:
    job.progress(0.0, "Reading the pool")
    pool = job.params["pool"]
    if pool["kind"] == "project":
        return pools.from_project(job.db, projects.get_project(job.db, pool["project"]))
    if pool["kind"] == "sample":
        return replace(pools.from_file(sample.sample_file()), name=sample.NAME)
    if formats.is_bilingual(*job.files[0]):
        return pools.from_file(formats.read_file(*job.files[0]))
    table = uploads.table_of(job.files, milliseconds=pool["milliseconds"])
    source = pools.from_file(formats.parse_table(table, pool["columns"]))
    return replace(source, source_lang=pool["source_lang"], target_lang=pool["target_lang"])


def _about(source: Source) -> Json:
    return {
        "name": source.name,
        "labels": len(source.pool),
        "synthetic": source.synthetic,
        "warnings": source.warnings,
    }
