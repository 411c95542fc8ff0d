"""The learning curves, and what they mean in words."""

import streamlit as st

from gpal.service import Project
from gpal.service.projects.status import ENOUGH_EVALUATION, METRICS, ProjectStatus
from gpal.service.wording import count
from gpal.web.charts.component import show_chart
from gpal.web.charts.curves import AXIS_TITLES, Axis, learning_curve
from gpal.web.views import frame, plain

#: Each metric's name, and its explanation in a line.
MEANINGS = {
    "nlpd": ("NLPD", "How surprised the model is by the actual times. Lower is better."),
    "mae": ("MAE", "The average error, in seconds per token. Lower is better."),
    "r": ("Correlation r", "How well it tells slow sentences from quick. Higher is better."),
}
_VERDICTS = {
    "better": "The model predicts better than one constant rate for every sentence.",
    "worse": "So far the model predicts worse than one constant rate for every sentence.",
    "level": "So far the model and one constant rate for every sentence are level, within noise.",
}


def show_scores(project: Project, status: ProjectStatus) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        frame.section("How well it predicts", _verdict(status))
        axis = ask_axis()
    for metric, column in zip(METRICS, st.columns(len(METRICS), border=True), strict=True):
        name, meaning = MEANINGS[metric]
        with column, st.container(gap="xsmall"):
            plain.figure(_tile(name, status, metric))
            figure = learning_curve(status.curves, metric, axis, project.slug)
            show_chart(figure, key=metric, label=f"{name} against {AXIS_TITLES[axis].lower()}")
            plain.text(meaning, "muted")


def ask_axis() -> Axis:
    chosen = st.segmented_control(
        "Plot against",
        AXIS_TITLES,
        default="labels",
        required=True,
        format_func=AXIS_TITLES.__getitem__,
        key="axis",
        label_visibility="collapsed",
    )
    return chosen or "labels"


def _tile(name: str, status: ProjectStatus, metric: str) -> plain.Tile:
    score, constant = status.score(metric), status.score(metric, "baseline")
    if score is None:
        return plain.Tile(name, "–", "not known yet")
    note = "a constant rate has none" if constant is None else f"a constant rate: {constant:.2f}"
    return plain.Tile(name, f"{score:.2f}", note)


def _verdict(status: ProjectStatus) -> str:
    if not status.curves or not status.curves.verdict:
        return (
            "The curves start once the model has had its first fit and some of the evaluation "
            "sample is post-edited: random sentences that it never learns from."
        )
    evaluated = status.curves.evaluated
    scored = f"Scored on {count(evaluated, 'random label')} that the model never learns from."
    if evaluated < ENOUGH_EVALUATION:
        return (
            f"Too early to judge. {scored} With fewer than {ENOUGH_EVALUATION}, it is mostly noise."
        )
    bands = "Bands are 90% intervals: a lead is real where its band is above zero."
    return f"{_VERDICTS[status.curves.verdict]} {scored} {bands}"
