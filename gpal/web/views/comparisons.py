"""The Compare page: asking for a comparison, and its ratios in all, by length and by person."""

from collections.abc import Sequence

import streamlit as st

from gpal.service import Project, comparisons
from gpal.service.comparisons import COMPARISON, ComparisonRequest
from gpal.service.comparisons.results import ComparedCondition, Comparison, GroupRatio, Ratio
from gpal.service.comparisons.wording import in_figures
from gpal.service.files.request import FileRequest
from gpal.service.jobs import SavedJob
from gpal.service.wording import shortened
from gpal.web.charts.component import show_chart
from gpal.web.charts.curves import Figure
from gpal.web.charts.rows import interval_chart
from gpal.web.runtime import database
from gpal.web.views import frame, plain, saved_jobs
from gpal.web.views.importing.chooser import ask_how_to_read

_PROJECT, _TABLE = "This project", "A table"
_RATIO = "Ratio of total hours"
_SavedComparison = SavedJob[ComparisonRequest, Comparison]
_POOLED = "A group with few times is shown nearer to the others, since its own figure is unsure."


def show_comparison(project: Project | None) -> None:
    if project:
        frame.project_heading("Compare", project)
    else:
        frame.heading("Compare", "How many hours does the MT save, and which engine saves most?")
    has_own = bool(project and COMPARISON.saved(database(), project.id))
    saved_jobs.show_runs(COMPARISON, project, _ask, _title, _show, open_latest=has_own)


def _ask(project: Project | None) -> None:
    if project and st.radio("Times from", [_PROJECT, _TABLE], horizontal=True) == _TABLE:
        project = None
    with st.container():
        files, names = _own_times(project) if project else _ask_files()
    if not files or len(names) < 2:
        return
    baseline = st.selectbox("Baseline", names, width=320)
    plain.text("Every other condition's hours are divided by the baseline's.", "muted")
    if st.button("Compare", type="primary"):
        with plain.errors_shown():
            saved_jobs.open_job(comparisons.start_comparison(database(), project, files, baseline))


def _own_times(project: Project) -> tuple[FileRequest, list[str]]:
    names = comparisons.timed_in_project(database(), project)
    if len(names) < 2:
        plain.notice(
            "A comparison needs times under two conditions: two engines, or one and scratch. "
            + (f"All of this project's are of “{names[0]}”." if names else "There are none yet.")
        )
        frame.link(
            "settings", "Share the work among conditions", project.slug, part="Compare engines"
        )
    return FileRequest(), names


def _ask_files() -> tuple[FileRequest | None, list[str]]:
    chosen = st.file_uploader("Tables of times", accept_multiple_files=True)
    plain.text(
        "With the columns source, mt, seconds and condition, and if you have them translator, "
        "order and document. They are not added to any project.",
        "muted",
    )
    if files := ask_how_to_read(chosen, needed=["seconds"]):
        with plain.errors_shown():
            key = [file.file_id for file in chosen], files.model_dump()
            if st.session_state.get("conditions read", (None,))[0] != key:
                st.session_state["conditions read"] = key, comparisons.timed_in_files(files)
            if len(names := st.session_state["conditions read"][1]) < 2:
                plain.notice(
                    "A comparison needs times under two conditions. Check the columns of the "
                    "times and of the condition.",
                    "warning",
                )
            return files, names
    return None, []


def _title(job: _SavedComparison) -> saved_jobs.RunTitle:
    files = shortened(", ".join(file.name for file in job.request.files), 80)
    against = f"against {shortened(job.request.baseline, 80)}"
    name = f"Comparison {job.id}: " + (files or "this project's times")
    return saved_jobs.RunTitle(name, against)


def _show(job: _SavedComparison, result: Comparison) -> None:
    with st.container(border=True):
        for each in result.conditions:
            if each.obstacle:
                plain.notice(each.verdict, "warning")
            else:
                plain.text(each.verdict, "strong")
        plain.text(" ".join(result.notes), "muted")
    if not (measured := [each for each in result.conditions if each.total]):
        return
    _show_totals(job.id, result.baseline, measured)
    by_name = {each.name: each for each in measured}
    chosen = measured[0]
    if len(measured) > 1:
        chosen = by_name[st.selectbox("In detail", by_name, key=f"detail {job.id}", width=320)]
    for kind, groups in (("Length", chosen.by_length), ("Person", chosen.by_person)):
        if groups:
            _show_groups(f"{job.id} {chosen.name}", kind, groups, chosen.name, result.baseline)


def _show_totals(job_id: int, baseline: str, measured: Sequence[ComparedCondition]) -> None:
    columns: dict[str, list[Ratio | None]] = {
        _RATIO: [each.total for each in measured],
        "With flagged times": [each.with_flagged for each in measured],
        "Geometric mean": [each.geometric for each in measured],
    }
    columns = {title: ratios for title, ratios in columns.items() if any(ratios)}
    with frame.card(
        "Time over the baseline's",
        "With 90% intervals. A price follows total hours. The geometric mean counts a short "
        "sentence as much as a long one.",
    ):
        totals = [(each.name, total) for each in measured if (total := each.total)]
        figure = _chart(totals, baseline, str(job_id))
        show_chart(figure, key="ratios", label="Each condition's hours over the baseline's")
        rows = [
            [each.name, f"{each.labels:,}", *(in_figures(r) if r else "–" for r in ratios)]
            for each, *ratios in zip(measured, *columns.values(), strict=True)
        ]
        plain.table("Ratios", ["Condition", "Labels", *columns], rows, ["Labels", *columns])


def _show_groups(
    view: str, kind: str, groups: Sequence[GroupRatio], condition: str, baseline: str
) -> None:
    title, numbers = f"By {kind.lower()}", ["Labels", _RATIO]
    with frame.card(title):
        plain.text(f"{condition} over {baseline}. {_POOLED}", "muted")
        figure = _chart([(each.name, each) for each in groups], baseline, view)
        show_chart(figure, key=f"ratios-by-{kind.lower()}", label=f"Ratios {title.lower()}")
        rows = [[each.name, f"{each.labels:,}", in_figures(each)] for each in groups]
        plain.table(title, [kind, *numbers], rows, numbers)


def _chart(named: Sequence[tuple[str, Ratio]], baseline: str, view: str) -> Figure:
    rows = [(name, each.ratio, each.low, each.high) for name, each in named]
    height = 90 + 30 * max(len(rows), 2)
    return interval_chart(rows, f"Hours, where {baseline} takes 1", view, height, "Ratio of hours")
