"""Setting up a simulation, and putting its best setting to work."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from gpal.learning.models.catalogue import GP_MODELS
from gpal.learning.picking.names import RANDOM
from gpal.learning.simulation.plan import SimulationPlan
from gpal.learning.simulation.results import Series, best
from gpal.service import Project, lab, projects
from gpal.service.estimating import priors
from gpal.service.projects.settings import picking_with_prior
from gpal.service.wording import count
from gpal.targets import Target
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain, saved_jobs
from gpal.web.views.choices import ask_models, ask_strategies
from gpal.web.views.lab.comparison import show_comparison
from gpal.web.views.lab.datasets import ask_pool

#: Each field of a plan: its label, a value that is quick on the sample, its least, and its meaning.
_NUMBERS = {
    "initial": ("First labels", 20, 0, "Drawn at random, before the strategy starts."),
    "budget": ("Budget", 100, 1, "Labels in all, the first ones included."),
    "batch": ("Batch", 1, 1, "Sentences picked at a time, as for a team."),
    "repeats": ("Repeats", 5, 1, "More of them narrow the bands."),
    "seed": ("Seed", 0, 0, "The same seed gives the same curves."),
}


def show_simulate() -> None:
    frame.heading(
        "Simulate",
        "Replay texts whose times or ratings are known, to see which model and strategy learn "
        "from the least work.",
    )
    project = session.current_project()
    saved_jobs.show_runs(lab.SIMULATION, project, _ask_plan, _title, _show, of_all_projects=True)


def _title(job: lab.SavedSimulation) -> saved_jobs.RunTitle:
    plan, pool = job.request.plan, job.request.pool
    return saved_jobs.RunTitle(
        f"Run {job.id}: {pool.name}",
        f"{', '.join(map(str, plan.models))} with {', '.join(plan.strategies)} · "
        f"first {plan.initial:,}, budget {plan.budget:,}, batch {plan.batch:,} · "
        f"{count(plan.repeats, 'repeat')}, seed {plan.seed}",
        pool.kind == "sample",
    )


def _ask_plan(project: Project | None) -> None:
    pool = ask_pool(project, own_first=False, any_text=True)
    strategies = ask_strategies(_kinds(pool))
    with frame.fold("Models and budget"):
        models, numbers = ask_models(GP_MODELS), _ask_numbers()
    with st.container():
        if models is None:
            plain.notice("Correct the model's options, under “Models and budget”.")
        if strategies and RANDOM not in strategies:
            plain.notice("Without random to compare with, there will be curves but no verdict.")
    ready = pool is not None and models is not None
    if st.button("Run the simulation", type="primary", disabled=not ready) and pool:
        with plain.errors_shown():
            plan = SimulationPlan(models or (), strategies, **numbers)
            saved_jobs.open_job(lab.start_simulation(database(), pool, plan))


def _ask_numbers() -> dict[str, int]:
    numbers = {}
    for field, column in zip(_NUMBERS, st.columns(len(_NUMBERS)), strict=True):
        label, usual, least, meaning = _NUMBERS[field]
        with column, st.container(gap="xxsmall"):
            numbers[field] = st.number_input(label, min_value=least, value=usual)
            plain.text(meaning, "muted")
    return numbers


def _kinds(pool: lab.PoolRequest | None) -> list[Target]:
    """Return a stand-in for the pool's targets, which is enough to tell what strategies suit."""
    if pool is None or not pool.targets:
        return []
    return [Target.parse("target=a,b" if pool.has_classes else "target=0..1")]


def _show(job: lab.SavedSimulation, result: lab.SimulationResult) -> None:
    if result.series or job.state == "running":
        show_comparison(job, result.series, result.about)
    if job.state == "running" or not job.progress:
        return
    applying, downloading = st.columns([3, 1], border=True)
    with applying:
        if job.request.pool.targets:
            frame.section(
                "Use the model", "gpal predict takes the same columns, and a file to fill."
            )
        else:
            _offer_setting(job, best(result.series))
    with downloading:
        frame.section("The curves", "Each step of each repeat, with the constant's scores.")
        name = f"simulation-{job.id}.csv"
        curves = partial(lab.saved_curves, database(), job.id, baseline=True)
        frame.download("Download CSV", name, curves)


def _offer_setting(job: lab.SavedSimulation, leader: Series | None) -> None:
    current, plan = session.current_project(), job.request.plan
    about = "The project takes this strategy, and this model with the prior that it was run with."
    if leader:
        about += f" The lowest NLPD at the last label is that of {leader.strategy}"
        about += f", with the model {leader.model}." if len(plan.models) > 1 else "."
    frame.section("Use a setting", about)
    suitable = (each for each in session.reachable_projects() if not each.targets)
    known = {project.name: project for project in reversed(list(suitable))}
    if not known:
        frame.link("upload", "Import a file to post-edit", new="1")
        return
    models = {str(model): model for model in plan.models}
    pickings = {project.id: picking_with_prior(project) for project in known.values()}
    refusal = "Not applied: this setting was changed elsewhere. To replace it, apply again."
    with drafts.confirming("apply", pickings, refusal) as draft:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            strategy = _choose("Strategy", plan.strategies, leader and leader.strategy, job.id)
            model = models[_choose("Model", list(models), leader and leader.model, job.id)]
            first = list(known).index(current.name) if current and current.name in known else 0
            project = known[st.selectbox("Apply to", known, first)]
            applying = st.button("Apply", type="primary")
        present = projects.model_of(project)
        plain.text(f"At present it picks by {project.strategy}, with the model {present}.", "muted")
        if applying:
            seen = draft.seen.get(project.id)
            model = priors.apply_simulated(database(), project, strategy, model, seen)
            draft.done(f"“{project.name}” now picks by {strategy}, with the model {model}.")


def _choose(label: str, options: Sequence[str], first: object, job_id: int) -> str:
    """Each run has a box of its own, so that a choice made for one is not kept for the next."""
    index = options.index(str(first)) if first in options else 0
    return st.selectbox(label, options, index, key=f"{label} of run {job_id}")
