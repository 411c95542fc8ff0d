"""The learning curves, and what they mean in words."""

from typing import NamedTuple, TypeGuard

import streamlit as st

from gpal.service import Project
from gpal.service.projects.curves import Curves
from gpal.service.projects.status import ENOUGH_EVALUATION
from gpal.service.projects.target_status import TargetStatus
from gpal.service.wording import count
from gpal.web.charts.component import show_chart
from gpal.web.charts.curves import AXIS_TITLES, Axis, learning_curve
from gpal.web.views import frame, plain

#: Each metric's name, and its explanation in a line.
MEANINGS = {
    "nlpd": ("NLPD", "How surprised the model is by the actual times. Lower is better."),
    "mae": ("MAE", "The average error, in seconds per word or punctuation mark. Lower is better."),
    "r": ("Correlation r", "How well it tells slow sentences from quick. Higher is better."),
}


class _Wording(NamedTuple):
    """How the scores of one kind of label are spoken of."""

    meanings: dict[str, tuple[str, str]]
    #: The baseline: in a verdict, and under a score.
    baseline: str
    short_baseline: str
    evaluation: str


_TIMES = _Wording(
    MEANINGS,
    "one constant rate for every sentence",
    "a constant rate",
    "is post-edited: random sentences that it never learns from. Only post-edits of MT count, so "
    "a job that is all translated from scratch has no curves",
)
_SCALES = _Wording(
    {
        "nlpd": ("NLPD", "How surprised the model is by the actual ratings. Lower is better."),
        "mae": ("MAE", "The average error, in points of the scale. Lower is better."),
        "r": ("Correlation r", "How well it tells high ratings from low. Higher is better."),
    },
    "one constant rating for every text",
    "a constant",
    "is rated: random texts that it never learns from",
)
_CLASSES = _Wording(
    {"accuracy": ("Accuracy", "The share of texts whose class it gets right. Higher is better.")},
    "the commonest class for every text",
    "the commonest class",
    _SCALES.evaluation,
)
_VERDICTS = {
    "better": "The model predicts better than {}.",
    "worse": "So far the model predicts worse than {}.",
    "level": "So far the model and {} are level, within noise.",
}


def show_scores(project: Project, curves: Curves | None) -> None:
    """Show a post-editing project's curves, against labels or hours."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        frame.section("How well it predicts", _verdict(curves, _TIMES))
        if not _have_begun(curves):
            return
        axis = ask_axis()
    _show_curves(curves, _TIMES, axis, project.slug)


def show_target_scores(project: Project, chosen: TargetStatus) -> None:
    wording = _CLASSES if chosen.target.classes else _SCALES
    frame.section("How well it predicts", _verdict(chosen.curves, wording))
    if _have_begun(chosen.curves):
        _show_curves(chosen.curves, wording, "labels", f"{project.slug} {chosen.target.name}")


def _have_begun(curves: Curves | None) -> TypeGuard[Curves]:
    return bool(curves and curves.labels)


def _show_curves(curves: Curves, wording: _Wording, axis: Axis, view: str) -> None:
    columns = st.columns(len(wording.meanings))
    for (metric, (name, meaning)), column in zip(wording.meanings.items(), columns, strict=True):
        with column, st.container(gap="xsmall"):
            plain.figure(_tile(name, curves, metric, wording.short_baseline))
            figure = learning_curve(curves, metric, axis, view)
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


def _tile(name: str, curves: Curves, metric: str, baseline: str) -> plain.Tile:
    score, constant = curves.last(metric), curves.last(metric, "baseline")
    if score is None:
        return plain.Tile(name, "–", "not known yet")
    note = f"{baseline} has none" if constant is None else f"{baseline}: {constant:.2f}"
    return plain.Tile(name, f"{score:.2f}", note)


def _verdict(curves: Curves | None, wording: _Wording) -> str:
    if not curves or not curves.verdict:
        return (
            "The curves start once the model has had its first fit and some of the evaluation "
            f"sample {wording.evaluation}."
        )
    scored = (
        f"Scored on {count(curves.evaluated, 'random label')} that the model never learns from."
    )
    if curves.evaluated < ENOUGH_EVALUATION:
        return (
            f"Too early to judge. {scored} With fewer than {ENOUGH_EVALUATION}, it is mostly noise."
        )
    bands = "Bands are 90% intervals: a lead is real where its band is above zero."
    return f"{_VERDICTS[curves.verdict].format(wording.baseline)} {scored} {bands}"
