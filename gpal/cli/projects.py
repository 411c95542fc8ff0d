"""The commands that staff, configure, watch and replay a project."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from gpal.cli import options as o
from gpal.cli.priors import PriorOptions
from gpal.cli.terminal import figure, note, progress_bar, report, warn
from gpal.errors import InputError
from gpal.learning.models.catalogue import GP_MODELS
from gpal.learning.models.priors import Prior
from gpal.learning.picking.names import STRATEGIES, check_strategy
from gpal.service import Database, Project, Role, people, projects
from gpal.service.people import grants
from gpal.service.people.agreement import Agreement, agreement
from gpal.service.pricing.tracking import wording
from gpal.service.pricing.tracking.results import Tracking
from gpal.service.pricing.tracking.standing import track
from gpal.service.projects import conditions, get_project, model_of, set_model, set_strategy
from gpal.service.projects.curves import METRICS, Curves
from gpal.service.projects.payoff import set_auto_finish
from gpal.service.projects.status import (
    ENOUGH_EVALUATION,
    ProjectStatus,
    needs_training,
    project_status,
)
from gpal.service.projects.tasks import check_post_editing, targets_of
from gpal.service.trainer.stand_in import catch_up
from gpal.service.wording import count
from gpal.targets import Target


def invite(
    name: Annotated[str, Argument(metavar="NAME", help="The name that their work goes under.")],
    project: Annotated[
        str | None, Option(metavar="P", help="The project that they work on.")
    ] = None,
    role: Annotated[Role, Option(help="A manager's link opens every project.")] = "translator",
    same_as: Annotated[
        str | None,
        Option(
            metavar="P", help="They are that project's NAME: one link opens all their projects."
        ),
    ] = None,
    base_url: Annotated[
        str | None, Option(metavar="URL", help="The address that they reach the server by.")
    ] = None,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Make a personal sign-in link. It is shown only this once."""
    database = Database(db)
    found = o.project_of(database, project) if project else None
    earlier = people.links_of(database, None if role == "manager" else found, name)
    other = o.project_of(database, same_as) if same_as else None
    invitation = people.invite(database, name, found, role, base_url, other)
    if earlier:
        warn([f"“{earlier[0].name}” has a link already. It works until it is revoked."])
    elif found and not other and role != "manager":
        for first, *_ in grants.namesakes(database, found, name)[:1]:
            slug = first.project.slug
            note(
                f"If this is the {first.link.name} of {slug}, --same-as {slug} gives them one link."
            )
    report(as_json, vars(invitation), invitation.link)


def configure(
    project: o.ProjectName,
    strategy: Annotated[
        str | None, Option(metavar="S", help=f"One of {', '.join(STRATEGIES)}.")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help=f"One of {', '.join(GP_MODELS)}. {o.ADDED}")
    ] = None,
    share: Annotated[
        list[str] | None,
        Option(
            metavar="CONDITION=N",
            help="A condition's share of the work: mt=80, scratch=20. Repeatable. "
            "The word none ends the comparison.",
        ),
    ] = None,
    target: Annotated[
        list[str] | None,
        Option(metavar="TARGET…", help="Name a scale's ends anew: quality=1:poor..5:good."),
    ] = None,
    overlap: Annotated[
        float | None,
        Option(metavar="PERCENT", min=0, max=100, help="The share that goes to several people."),
    ] = None,
    auto_finish: Annotated[
        bool | None, Option(help="Turn to reading order once labels have stopped paying.")
    ] = None,
    *,
    options: o.ModelOptions,
    start: PriorOptions,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Show or change a project's strategy, model, starting point, conditions and overlap."""
    database, (found,) = o.open_projects(db, [project])
    if strategy:
        check_strategy(strategy, targets_of(found))
    if auto_finish is not None:
        check_post_editing(found, "Finishing in reading order")
    shares = conditions.checked_shares(database, found, _shares(share)) if share else None
    if target:
        projects.reword_targets(database, found, list(map(Target.parse, target)))
    if model or options != o.ModelOptions() or start != PriorOptions():
        set_model(database, found, start.apply(options.choose(model, project=found), db, found))
    if strategy:
        set_strategy(database, found, strategy)
    if shares is not None:
        conditions.set_shares(database, found, shares)
    if overlap is not None:
        projects.set_overlap(database, found, overlap / 100, found.overlap_people)
    if auto_finish is not None:
        set_auto_finish(database, found, auto_finish)
    found = get_project(database, found.slug)
    result: dict[str, object] = {"strategy": found.strategy, "model": str(model_of(found))}
    lines = [f"{name.capitalize()}: {value}" for name, value in result.items()]
    if targets := list(map(str, targets_of(found))):
        result["targets"] = targets
        lines += [f"Target: {each}" for each in targets]
    if found.overlap_share:
        result["overlap"] = percent = round(100 * found.overlap_share, 6)
        lines.append(f"Overlap: {percent:g}% of the work goes to {found.overlap_people} people")
    if found.auto_finish:
        result["auto_finish"] = True
        lines.append("It turns to reading order once labels have stopped paying.")
    if found.conditions:
        result["shares"] = found.conditions
        lines.append(f"Shares: {conditions.in_words(found.conditions)}")
    if isinstance(prior := model_of(found).prior, Prior) and prior.projects:
        lines.append(
            f"The prior is a snapshot of {', '.join(prior.projects)}: their later times, and "
            "deleting them, leave it as it is."
        )
    report(as_json, result, *lines)


def _shares(pairs: list[str]) -> dict[str, float]:
    if pairs == ["none"]:
        return {}
    shares = {}
    for pair in pairs:
        name, _, number = pair.rpartition("=")
        if name in shares:
            raise InputError(f"The condition “{name}” is given twice.")
        try:
            shares[name] = float(number.removesuffix("%") if name else "")
        except ValueError:
            message = f"Write --share as CONDITION=N, such as scratch=20, not “{pair}”."
            raise InputError(message) from None
    return shares


def status(project: o.ProjectName, db: o.Db = None, as_json: o.AsJson = False) -> None:
    """Show a project's progress and its model's scores."""
    database, (found,) = o.open_projects(db, [project])
    if needs_training(database, found):
        with progress_bar() as progress:
            progress(0.0, "Bringing the model up to date")
            try:
                catch_up(database, found)
            except InputError as error:
                warn([f"The model could not be updated. {error}"])
    _show_status(database, found, as_json)


def replay(
    file: o.FileArgument,
    project: o.ProjectName,
    limit: Annotated[int | None, Option(min=1, help="Stop after this many sentences.")] = None,
    pause: Annotated[float, Option(min=0, max=3600, help="Seconds between sentences.")] = 0.0,
    seed: o.Seed = 0,
    text: o.RatedTextsOption = None,
    target: o.RatedTargetsOption = None,
    *,
    how: o.FileOptions,
    db: o.Db = None,
    as_json: o.AsJson = False,
) -> None:
    """Play a table's recorded times, or its ratings, into a new, simulated project."""
    from gpal.service.importing.task import asked_task  # loads NumPy
    from gpal.service.lab.replay import create_simulation, play

    task = asked_task(None, text or (), list(map(Target.parse, target or ())))
    (parsed,) = how.request([file]).model_copy(update={"task": task}).read()
    warn(parsed.warnings)
    database = Database(db)
    created = create_simulation(database, project, parsed, seed=seed, **how.languages)
    with progress_bar() as progress:
        play(database, created, parsed, limit=limit, pause=pause, progress=progress)
    _show_status(database, created, as_json)


def _show_status(db: Database, project: Project, as_json: bool) -> None:
    state = project_status(db, project)
    job, tracked = state.delivery, track(db, project)
    marks = ["simulated"] * project.simulated + ["synthetic times"] * state.synthetic
    lines = [project.name + "".join(f" [{mark}]" for mark in marks)]
    agreed = agreement(db, project)
    lines += (
        _rating_lines(state, agreed) if state.targets else _post_editing_lines(state, tracked[0])
    )
    if state.payoff:
        lines += [""] * bool(state.targets) + [state.payoff.in_words()]
    warn([warning for each in tracked for warning in wording.warnings(each)])
    if state.warning:
        warn([state.warning])
    if state.error:
        lines.append(state.error)
    result = {
        "segments": state.segments,
        "labelled": state.labelled,
        "trained_on": state.trained_on,
        **{metric: state.score(metric) for metric in METRICS},
        "targets": state.targets_json(),
        "payoff": state.payoff and state.payoff.model_dump(),
        "delivery": asdict(job),
        "tracking": tracked[0].model_dump(mode="json"),
    }
    if project.targets:
        result["agreement"] = {name: asdict(each) for name, each in agreed.items()}
    report(as_json, result, *lines)


def _post_editing_lines(state: ProjectStatus, tracked: Tracking) -> list[str]:
    job = state.delivery
    return [
        f"{state.labelled:,} of {count(state.segments, 'segment')} done, in "
        f"{state.seconds / 3600:,.1f} hours. Flagged times: {state.flagged:,}.",
        f"To deliver: {job.segments:,}. Post-edited: {job.post_edited:,}. Sent back: "
        f"{job.sent_back:,}. Awaiting review: {job.awaiting_review:,}. Reviewed: "
        f"{job.reviewed:,}, in {job.review_seconds / 3600:,.1f} hours. "
        f"Open questions: {job.open_questions:,}.",
        *wording.report(tracked),
        f"The model has learned from {count(state.trained_on, 'time')}.",
        *_score_lines(state.curves, METRICS),
    ]


def _rating_lines(state: ProjectStatus, agreed: Mapping[str, Agreement]) -> Iterator[str]:
    yield f"{state.labelled:,} of {count(state.segments, 'text')} rated."
    yield f"The model has learned from {count(state.trained_on, 'rating')}."
    if any(each.averages for each in state.targets):
        yield "Averages are of all the texts, rated or not, with 90% intervals."
    for each in state.targets:
        whole = each.averages
        yield f"\n{each.target.name}: {each.in_words(whole) if whole else 'not rated yet'}"
        for division, groups in whole.by.items() if whole else ():
            yield f"By {division}:"
            yield from (f"  {name}: {each.in_words(group)}" for name, group in groups.items())
        yield from _score_lines(each.curves, each.metrics)
        if found := agreed.get(each.target.name):
            shared = count(found.texts, "shared text")
            yield f"Agreement (Krippendorff's alpha) on {shared}: {found.figure}. {found.verdict}."
            yield from (f"  {rater.rater} {rater}" for rater in found.raters)


def _score_lines(curves: Curves | None, metrics: Sequence[str]) -> Iterator[str]:
    if curves:
        doubt = ", too few to mean much" if curves.evaluated < ENOUGH_EVALUATION else ""
        yield f"Scores on {count(curves.evaluated, 'evaluation label')}{doubt}:"
        for title, of in (("model", "model"), ("constant", "baseline")):
            yield f"  {title:<9}" + "  ".join(f"{m} {figure(curves.last(m, of))}" for m in metrics)
