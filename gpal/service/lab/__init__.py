"""Simulations and cross-validations as jobs: their requests, results and tables of curves."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self, TypeAlias

from pydantic import BaseModel

from gpal import formats
from gpal.learning.evaluation.results import EvaluationReport
from gpal.learning.models.choice import ModelChoice
from gpal.learning.simulation.plan import LearningCurve, SimulationPlan
from gpal.learning.simulation.results import TOTAL_ERROR, Series
from gpal.service import jobs, projects
from gpal.service.files.request import FileRequest
from gpal.service.lab import sample
from gpal.service.projects.tasks import simulated_targets
from gpal.service.unmatched import Unmatched
from gpal.store.database import Database
from gpal.store.schema import Project

#: The field of a `LearningCurve` under each header.
_BASELINE_COLUMNS = {
    "constant_nlpd": "baseline_nlpd",
    "constant_mae": "baseline_mae",
    "constant_accuracy": "baseline_accuracy",
    "flat_rate_error": "baseline_total_error",
}


class PoolRequest(FileRequest, frozen=True):
    """Where a job finds its labelled pool."""

    kind: Literal["sample", "project", "files"] = "sample"
    name: str = sample.NAME
    project: str | None = None  # its slug
    #: Headers of one table, or a rating project's own targets, to learn them and not times.
    texts: Sequence[str] = ()
    targets: Sequence[str] = ()
    has_classes: bool = False  # as far as the table's first rows show

    @classmethod
    def of_project(cls, project: Project) -> Self:
        targets = simulated_targets(project)
        return cls(
            kind="project",
            name=project.name,
            project=project.slug,
            targets=[target.name for target in targets],
            has_classes=any(target.classes for target in targets),
        )

    @classmethod
    def of_files(
        cls, how: FileRequest, texts: Sequence[str] = (), targets: Sequence[str] = ()
    ) -> Self:
        return cls(kind="files", name=how.files[0].name, texts=texts, targets=targets, **dict(how))


class SimulationRequest(jobs.JobRequest, frozen=True):
    pool: PoolRequest
    plan: SimulationPlan


class EvaluationRequest(jobs.JobRequest, frozen=True):
    pool: PoolRequest
    model: ModelChoice
    folds: int | None = None


class DatasetFacts(BaseModel, frozen=True):
    """A dataset's name, size, targets and warnings, as shown with a result."""

    name: str
    labels: int
    synthetic: bool
    warnings: list[str]
    targets: list[str] = []  # or the names of the classes; none for editing times
    classes: bool = False


class SimulationResult(BaseModel, frozen=True):
    """The summary of the curves so far. Each `LearningCurve` is a part of the job."""

    about: DatasetFacts
    series: list[Series]


class SentenceColumns(BaseModel, frozen=True):
    id: Sequence[str]
    source: Sequence[str]
    mt: Sequence[str]
    tokens: list[int]


class EvaluationResult(EvaluationReport, frozen=True):
    about: DatasetFacts
    sentences: SentenceColumns  # in the order of `rows`
    unmatched: Sequence[Unmatched] = ()  # likewise, if the model aligns the source with the MT


SIMULATION = jobs.JobKind("simulation", SimulationRequest, SimulationResult)
EVALUATION = jobs.JobKind("evaluation", EvaluationRequest, EvaluationResult)
SavedSimulation: TypeAlias = jobs.SavedJob[SimulationRequest, SimulationResult]
SavedEvaluation: TypeAlias = jobs.SavedJob[EvaluationRequest, EvaluationResult]


def start_simulation(db: Database, pool: PoolRequest, plan: SimulationPlan) -> int:
    request = SimulationRequest(files=pool.files, pool=pool, plan=plan)
    return SIMULATION.start(db, request, _project_id(db, pool))


def start_evaluation(db: Database, pool: PoolRequest, model: ModelChoice) -> int:
    request = EvaluationRequest(files=pool.files, pool=pool, model=model)
    return EVALUATION.start(db, request, _project_id(db, pool))


def saved_curves(db: Database, job_id: int, *, baseline: bool = False) -> bytes:
    """Return a simulation's curves as CSV. A cancelled one has those that it finished."""
    result = SIMULATION.get(db, job_id).result
    curves = (LearningCurve(**part) for part in jobs.job_parts(db, job_id))
    synthetic = bool(result and result.about.synthetic)
    return curves_table(curves, ".csv", synthetic=synthetic, baseline=baseline)


def curves_table(
    curves: Iterable[LearningCurve], extension: str, *, synthetic: bool, baseline: bool = False
) -> bytes:
    """Return a row for each step. `baseline` adds a constant rate's scores, as last columns."""
    ordered = sorted(curves, key=lambda curve: (curve.model, curve.strategy, curve.repeat))

    def present(columns: dict[str, str]) -> dict[str, str]:
        return {h: field for h, field in columns.items() if any(getattr(c, field) for c in ordered)}

    # The model has a column only if there are several, and the timing only if it is synthetic.
    several = len({curve.model for curve in ordered}) > 1
    first = ["labels", "seconds", "nlpd", "mae", "r", *present({"accuracy": "accuracy"})]
    last = present({TOTAL_ERROR: TOTAL_ERROR} | (_BASELINE_COLUMNS if baseline else {}))
    headers = ["strategy", "repeat", *first, *["model"] * several, *["timing"] * synthetic, *last]

    def row(curve: LearningCurve, step: int) -> list[formats.Cell]:
        before, after = ([getattr(curve, f)[step] for f in each] for each in (first, last.values()))
        about = [curve.model] * several + ["synthetic"] * synthetic
        return [curve.strategy, curve.repeat, *before, *about, *after]

    rows = (row(curve, step) for curve in ordered for step in range(len(curve.labels)))
    return formats.write_table(extension, headers, rows)


def _project_id(db: Database, pool: PoolRequest) -> int | None:
    return projects.get_project(db, pool.project).id if pool.project else None
