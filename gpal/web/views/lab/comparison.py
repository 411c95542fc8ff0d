"""A simulation's curves, verdicts and final scores."""

from collections.abc import Mapping, Sequence

import streamlit as st

from gpal.learning.simulation.plan import SimulationPlan
from gpal.learning.simulation.results import TOTAL_ERROR, Series, best
from gpal.service.lab import DatasetFacts, SavedSimulation
from gpal.service.wording import duration
from gpal.web.charts.component import show_chart
from gpal.web.charts.curves import AXIS_TITLES, Axis
from gpal.web.charts.rows import correlation_map
from gpal.web.charts.simulation import Named, comparison
from gpal.web.views import frame, plain
from gpal.web.views.projects.scores import MEANINGS, ask_axis

_OF_TARGETS = {
    "r": ("Correlation r", "How well the model tells high values from low. Higher is better."),
    "mae": ("MAE", "The average error, in the targets' own units. Lower is better."),
    "nlpd": ("NLPD", "How surprised the model is, on average over the targets. Lower is better."),
}
_OF_TOTAL = (
    "Error of the total",
    "How far the quote for all the unlabelled sentences is from the time that they took, in per "
    "cent. Lower is better. The flat rate is the labels' seconds per token.",
)


def show_comparison(job: SavedSimulation, series: Sequence[Series], about: DatasetFacts) -> None:
    named = _named(job.request.plan, series)
    answer = st.container()  # first on the page, though it follows the score chosen below
    with st.container(border=True):
        metric = _show_curves(named, about, f"run {job.id}")
        _show_final_scores(named, about)
    if series:
        with answer, st.container(border=True):
            _show_verdicts(job, series, about, metric)
        _show_correlations(named, about, f"run {job.id}")


def _meanings(named: Named, about: DatasetFacts) -> Mapping[str, tuple[str, str]]:
    if about.classes:
        return {"accuracy": ("Accuracy", "The share of texts put in the right class.")}
    if about.targets:
        return _OF_TARGETS
    scored = [each.scores for each in named.values() if each]
    meanings = MEANINGS | {TOTAL_ERROR: _OF_TOTAL}
    return {name: meanings[name] for name in meanings if all(name in each for each in scored)}


def _named(plan: SimulationPlan, series: Sequence[Series]) -> Named:
    found = {(each.model, each.strategy): each for each in series}
    models = list(map(str, plan.models))
    return {
        f"{strategy}, {model}" if len(models) > 1 else strategy: found.get((model, strategy))
        for model in models
        for strategy in plan.strategies
    }


def _show_curves(named: Named, about: DatasetFacts, view: str) -> str:
    """Draw the score that the user chooses, and return its name."""
    meanings = _meanings(named, about)
    first = next(iter(meanings))
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        chosen = st.segmented_control(
            "Score",
            meanings,
            default=first,
            required=True,
            format_func=lambda metric: meanings[metric][0],
            key=f"metric of {' '.join(meanings)}",
            label_visibility="collapsed",
        )
        axis: Axis = "labels" if about.targets else ask_axis()
    metric = chosen or first
    name, meaning = meanings[metric]
    is_total = metric == TOTAL_ERROR
    y_title, scored = name + " (%)" * is_total, ", scored on sentences that were set aside"
    figure = comparison(named, metric, axis, view, y_title=y_title, synthetic=about.synthetic)
    show_chart(figure, key="comparison", label=f"{name} against {AXIS_TITLES[axis].lower()}")
    plain.text(
        f"{meaning} Lines are means over the repeats{scored * (not is_total)}. "
        "Bands are 90% intervals for comparing one model's strategies, which share their repeats.",
        "muted",
    )
    return metric


def _show_verdicts(
    job: SavedSimulation, series: Sequence[Series], about: DatasetFacts, metric: str
) -> None:
    if not any(metric in each.verdicts for each in series):  # such as the total
        metric = "accuracy" if about.classes else "nlpd"
    synthetic, judge = about.synthetic, metric if metric in ("r", "accuracy") else metric.upper()
    caveat = " The times are synthetic, so this says nothing about real translators." * synthetic
    frame.section(
        "The verdict so far" if job.state == "running" else "The verdict",
        f"Each strategy against random picks with the same model, judged by {judge}.{caveat}",
    )
    judged = [(s.model, s.verdicts[metric]) for s in series if s.verdicts]
    several = len(job.request.plan.models) > 1
    with st.container(gap="xsmall", key="verdicts"):
        for model, verdict in judged:
            plain.text(f"Model {model}: " * several + verdict.text)
        if not judged:
            plain.text("A verdict needs curves both for random and for another strategy.")
    if totals := [(each.model, each.total_verdict) for each in series if each.total_verdict]:
        frame.section(
            "The job's total", "The same, judged by the quote's error for the hours spent."
        )
        with st.container(gap="xsmall", key="total-verdicts"):
            for model, total in totals:
                plain.text(f"Model {model}: " * several + total.text)


def _show_final_scores(named: Named, about: DatasetFacts) -> None:
    meanings = _meanings(named, about)
    time = [] if about.targets else ["Time (synthetic)" if about.synthetic else "Time"]
    numbers = ["Repeats", "Labels", *time, *(name for name, _ in meanings.values())]
    rows = [
        [
            name,
            f"{each.repeats:,}",
            f"{each.labels[-1]:,}",
            *(duration(3600 * hours) for hours in (each.hours or [])[-1:]),
            *(_figure(metric, each.final_scores[metric]) for metric in meanings),
        ]
        for name, each in named.items()
        if each
    ]
    plain.table("At the last label", ["At the last label", *numbers], rows, numbers)


def _figure(metric: str, value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value:.1%}" if metric == TOTAL_ERROR else f"{value:.3f}"


def _show_correlations(named: Named, about: DatasetFacts, view: str) -> None:
    known = {name: each for name, each in named.items() if each and each.correlations}
    leader = best(known.values())
    name = next((name for name, each in known.items() if each is leader), None)
    if name is None:
        return
    with frame.card(
        "How the targets go together",
        "The learned correlations between the parts of the targets that the text explains. "
        f"They are from the last fit of {name}, which has the best NLPD, over its repeats.",
    ):
        figure = correlation_map(about.targets, known[name].correlations or [], view)
        show_chart(figure, key="correlations", label="Correlations between the targets")
