"""A simulation's curves, verdicts and final scores."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from gpal.learning.simulation import Plan
from gpal.service import Job
from gpal.web.chart import show_chart
from gpal.web.figures import AXIS_TITLES, comparison
from gpal.web.views import frame, plain, runs
from gpal.web.views.scores import MEANINGS, ask_axis
from gpal.web.views.wording import count, duration

#: Each of `summarise`'s series by its name. None for one that has no curve yet.
_Named = Mapping[str, Mapping[str, Any] | None]


def plan_of(job: Job) -> Plan:
    return Plan.from_json(job.params["plan"])


def describe(job: Job) -> str:
    plan = plan_of(job)
    return (
        f"{', '.join(map(str, plan.models))} with {', '.join(plan.strategies)} · "
        f"first {plan.initial:,}, budget {plan.budget:,}, batch {plan.batch:,} · "
        f"{count(plan.repeats, 'repeat')}, seed {plan.seed}"
    )


def show_comparison(job: Job) -> None:
    runs.heading(job, describe(job))
    series = job.result["series"] if job.result else []
    if not series and job.state != "running":
        return
    named = _named(plan_of(job), series)
    synthetic = bool(job.result and job.result["about"]["synthetic"])
    with st.container(border=True):
        _show_curves(named, f"run {job.id}", synthetic=synthetic)
    if series:
        with st.container(border=True):
            _show_verdicts(job, series, synthetic=synthetic)
            _show_final_scores(named, synthetic=synthetic)


def _named(plan: Plan, series: Sequence[Mapping[str, Any]]) -> _Named:
    found = {(each["model"], each["strategy"]): each for each in series}
    models = list(map(str, plan.models))
    return {
        f"{strategy}, {model}" if len(models) > 1 else strategy: found.get((model, strategy))
        for model in models
        for strategy in plan.strategies
    }


def _show_curves(named: _Named, view: str, *, synthetic: bool) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        chosen = st.segmented_control(
            "Score",
            MEANINGS,
            default="nlpd",
            required=True,
            format_func=lambda metric: MEANINGS[metric][0],
            key="metric",
            label_visibility="collapsed",
        )
        axis = ask_axis()
    metric = chosen or "nlpd"
    name, meaning = MEANINGS[metric]
    figure = comparison(named, metric, axis, view, y_title=name, synthetic=synthetic)
    show_chart(figure, key="comparison", label=f"{name} against {AXIS_TITLES[axis].lower()}")
    plain.text(
        f"{meaning} Lines are means over the repeats, scored on sentences that were set aside. "
        "Bands are 90% intervals for comparing one model's strategies, which share their repeats.",
        "muted",
    )


def _show_verdicts(job: Job, series: Sequence[Mapping[str, Any]], *, synthetic: bool) -> None:
    caveat = " The times are synthetic, so this says nothing about real translators." * synthetic
    frame.section(
        "The verdict so far" if job.state == "running" else "The verdict",
        f"Each strategy against random picks with the same model, judged by NLPD.{caveat}",
    )
    judged = [each for each in series if each["verdict"]]
    several = len(plan_of(job).models) > 1
    with st.container(gap="xsmall", key="verdicts"):
        for each in judged:
            plain.text(f"Model {each['model']}: " * several + each["verdict"]["text"])
        if not judged:
            plain.text("A verdict needs curves both for random and for another strategy.")


def _show_final_scores(named: _Named, *, synthetic: bool) -> None:
    time = "Time (synthetic)" if synthetic else "Time"
    numbers = ["Repeats", "Labels", time, *(name for name, _ in MEANINGS.values())]
    rows = [
        [
            name,
            f"{each['repeats']:,}",
            f"{each['labels'][-1]:,}",
            duration(3600 * each["hours"][-1]),
            *("–" if (last := each[m]["mean"][-1]) is None else f"{last:.3f}" for m in MEANINGS),
        ]
        for name, each in named.items()
        if each
    ]
    plain.table("At the last label", ["At the last label", *numbers], rows, numbers)
