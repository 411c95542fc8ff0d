"""The routes that list, create and configure projects, and report their progress."""

from typing import Any

from pydantic import BaseModel, StrictBool, StrictFloat

from gpal.service import projects
from gpal.service.people.agreement import Agreement, agreement
from gpal.service.pricing.tracking.results import Tracking
from gpal.service.pricing.tracking.standing import track
from gpal.service.projects import conditions
from gpal.service.projects.curves import METRICS, Curves
from gpal.service.projects.payoff import Payoff, set_auto_finish
from gpal.service.projects.progress import DeliveryProgress
from gpal.service.projects.status import project_status
from gpal.service.projects.tasks import check_post_editing, targets_of
from gpal.service.time_estimate import TimeEstimate
from gpal.targets import Target
from gpal.web.api.access import Managed, managers_router
from gpal.web.api.bodies import JsonBody
from gpal.web.runtime import database

router = managers_router()


class NewProject(BaseModel, extra="forbid"):
    name: str
    source_lang: str | None = None
    target_lang: str | None = None


class ListedProject(BaseModel):
    slug: str
    name: str
    source_lang: str | None
    target_lang: str | None
    simulated: bool
    archived: bool


class StatusReply(BaseModel):
    segments: int
    labelled: int
    trained_on: int
    nlpd: float | None
    mae: float | None
    r: float | None
    #: Of a rating project: for each target its scores, and its mean or its classes' shares.
    targets: dict[str, dict[str, Any]]
    #: For each target that two people have rated on some text.
    agreement: dict[str, Agreement]
    flagged: int
    delivery: DeliveryProgress
    remaining: TimeEstimate | None
    payoff: Payoff | None
    tracking: Tracking
    synthetic: bool
    trainer_running: bool
    error: str | None
    warning: str | None


class MarkedCurves(Curves, frozen=True):
    """The learning curves, and whether any of their times were made up."""

    synthetic: bool
    #: A rating project has its curves here, by target.
    targets: dict[str, Curves]


class Picking(BaseModel, extra="forbid"):
    """How a project's next segments are chosen. What a request leaves out stays as it is."""

    strategy: str | None = None
    #: Whether the strategy becomes `document-order` once labels have stopped paying.
    auto_finish: StrictBool | None = None


class Shares(BaseModel, extra="forbid"):
    """How new claims are split among conditions. Empty if none are being compared."""

    shares: dict[str, StrictFloat]


class ConditionList(Shares):
    #: How many segments have each condition that can be given a share.
    segments: dict[str, int]


class Targets(BaseModel, extra="forbid"):
    """Each as NAME=1:poor..5:good."""

    targets: list[str]


@router.get("/projects")
def list_projects() -> list[ListedProject]:
    """All projects, oldest first."""
    return [ListedProject(**vars(project)) for project in projects.list_projects(database())]


@router.post("/projects", status_code=201)
def create_project(body: JsonBody[NewProject]) -> ListedProject:
    """Create an empty project."""
    project = projects.create(database(), body.name, body.source_lang, body.target_lang)
    return ListedProject(**vars(project))


@router.get("/projects/{project}/status")
def status(project: Managed) -> StatusReply:
    """Progress, the model's latest scores, the time left, and the forecast against the quote."""
    state = project_status(database(), project)
    scores = {metric: state.score(metric) for metric in METRICS}
    more = {"targets": state.targets_json(), "tracking": track(database(), project)[0]}
    more["agreement"] = agreement(database(), project)
    return StatusReply.model_validate(vars(state) | scores | more)


@router.get("/projects/{project}/curves")
def curves(project: Managed) -> MarkedCurves:
    """The learning curves of the model and of a constant, with 90% bands."""
    state = project_status(database(), project)
    by_target = state.rating_scores.curves
    return MarkedCurves(**dict(state.curves or {}), synthetic=state.synthetic, targets=by_target)


@router.put("/projects/{project}/targets")
def set_targets(project: Managed, body: JsonBody[Targets]) -> Targets:
    """Name the ends of a rating project's scales anew. Other targets stay as they are."""
    projects.reword_targets(database(), project, list(map(Target.parse, body.targets)))
    stored = targets_of(projects.get_project(database(), project.slug))
    return Targets(targets=list(map(str, stored)))


@router.put("/projects/{project}/picking")
def set_picking(project: Managed, body: JsonBody[Picking]) -> Picking:
    """Set the strategy, or whether the job is finished in reading order unasked."""
    if body.auto_finish is not None:
        check_post_editing(project, "Finishing in reading order")
    if body.strategy is not None:
        projects.set_strategy(database(), project, body.strategy)
    if body.auto_finish is not None:
        set_auto_finish(database(), project, body.auto_finish)
    stored = projects.get_project(database(), project.slug)
    return Picking(strategy=stored.strategy, auto_finish=stored.auto_finish)


@router.get("/projects/{project}/conditions")
def list_conditions(project: Managed) -> ConditionList:
    """The project's engines and scratch, and their shares of the work."""
    return ConditionList(
        shares=project.conditions, segments=conditions.available(database(), project)
    )


@router.put("/projects/{project}/conditions")
def set_shares(project: Managed, body: JsonBody[Shares]) -> ConditionList:
    """Set the shares, in any unit. With none, the comparison ends."""
    conditions.set_shares(database(), project, body.shares)
    return list_conditions(projects.get_project(database(), project.slug))
