"""The parts of a rating project's dashboard: its averages, its correlations and its raters."""

from collections.abc import Mapping

import streamlit as st

from gpal.service import Project
from gpal.service.projects.averages import GroupAverages
from gpal.service.projects.status import ProjectStatus
from gpal.service.projects.target_status import TargetStatus
from gpal.web.charts.component import show_chart
from gpal.web.charts.rows import correlation_map, interval_chart
from gpal.web.views import frame, plain

#: In pixels, of a group in a chart, and of what surrounds the groups.
_ROW, _MARGINS = 24, 90


def ask_target(project: Project, status: ProjectStatus) -> TargetStatus:
    """Return the target whose curves and groups are shown."""
    targets = {each.target.name: each for each in status.targets}
    if len(targets) == 1:
        return status.targets[0]
    return targets[st.selectbox("Target", targets, key=f"target {project.id}", width=260)]


def show_averages(project: Project, status: ProjectStatus, chosen: TargetStatus) -> None:
    frame.section("What is the average?", _about_averages(status))
    rows = [
        (
            each.target.name + f": {name}" * bool(name),
            each.number(average.value),
            each.interval(average),
            f"{each.averages.rated:,}",
        )
        for each in status.targets
        if each.averages
        for name, average in zip(each.target.classes or [""], each.averages.averages, strict=True)
    ]
    kinds = sorted({"share" if each.target.classes else "mean" for each in status.targets})
    headers = ("Target", " or ".join(kinds).capitalize(), "90% interval", "Texts rated")
    with st.container():
        plain.table("Averages", headers, rows, numbers=headers[1:])
    with st.container():
        if chosen.averages and chosen.averages.by:
            column = _ask_class(project, chosen)
            divisions = chosen.averages.by
            for division, box in zip(
                divisions, st.columns(len(divisions), border=True), strict=True
            ):
                with box:
                    _show_groups(project, chosen, column, division, status.group_counts[division])


def _about_averages(status: ProjectStatus) -> str:
    known = [each.averages for each in status.targets if each.averages]
    if not known:
        return "It appears once the model has read the first ratings."
    if all(each.rated == each.texts for each in known):
        return "Every text is rated, so these are the plain averages."
    return (
        f"What rating all {known[0].texts:,} texts would give. The model stands in for the "
        "unrated ones, corrected by its errors on the rated ones."
    )


def _ask_class(project: Project, chosen: TargetStatus) -> int:
    """Return the place of the class whose shares are drawn, or 0 for a scale."""
    if not (classes := chosen.target.classes):
        return 0
    key = f"class {project.id} {chosen.target.name}"
    return classes.index(st.selectbox("Class", classes, key=key, width=260))


def _show_groups(
    project: Project, chosen: TargetStatus, column: int, division: str, count: int
) -> None:
    assert chosen.averages
    target, groups = chosen.target, _in_order(chosen.averages.by[division], column)
    title = f"{target.name}: {target.classes[column]}" if target.classes else target.name
    plain.text(f"{title}, by {division}", "strong")
    unit = 100 if target.classes else 1
    rows = [
        (name, unit * own.value, unit * own.low, unit * own.high)
        for name, group in groups.items()
        for own in [group.averages[column]]
    ]
    figure = interval_chart(
        rows,
        "Share, %" if target.classes else "Mean",
        view=f"{project.slug} {title}",
        height=_MARGINS + _ROW * len(rows),
        line_at=unit * chosen.averages.averages[column].value,
    )
    show_chart(figure, key=f"by-{division}", label=f"{title}, by {division}")
    some = f"These are the {len(rows)} most rated of {count:,}. " * (count > len(rows))
    plain.text(
        f"{some}Bars are 90% intervals, and the line is the overall average. Where two bars "
        "overlap much, the order may yet change.",
        "muted",
    )


def _in_order(groups: Mapping[str, GroupAverages], column: int) -> dict[str, GroupAverages]:
    return dict(sorted(groups.items(), key=lambda item: -item[1].averages[column].value))


def show_correlations(project: Project, status: ProjectStatus) -> None:
    scores = status.rating_scores
    if len(scores.scales) > 1:
        with frame.card(
            "How the targets go together",
            "The correlations that the model has learned. Near 1, a text that is high on one is "
            "high on the other, so a rating of either teaches it both.",
        ):
            figure = correlation_map(scores.scales, scores.correlations, project.slug)
            show_chart(figure, key="correlations", label="Correlations between the targets")


def offset_of(name: str, status: ProjectStatus, chosen: TargetStatus) -> str:
    """Return how far above a typical rater a person rates, on the chosen scale."""
    offset = status.rating_scores.offsets.get(name, {}).get(chosen.target.name)
    return "–" if offset is None else "+" * (offset > 0) + chosen.number(offset)
