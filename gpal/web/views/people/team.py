"""Each translator's work, and what the model has learned about them."""

import streamlit as st

from gpal.service import Project
from gpal.service.people.team import Member, TeamReport, team_report
from gpal.service.wording import count, duration
from gpal.web.charts.component import show_chart
from gpal.web.charts.rows import correlation_map, interval_chart
from gpal.web.runtime import database
from gpal.web.views import frame, plain

_HEADERS = (
    *("Translator", "Segments", "Time", "Segments an hour", "Source words an hour"),
    *("Edit distance", "Speed (90%)"),
)


def show_team(project: Project) -> None:
    report = team_report(database(), project)
    frame.heading("Team", project.name, frame.marks(project, synthetic=report.synthetic))
    if any(member.labels for member in report.members):
        _show_work(project, report)
    else:
        plain.notice("Nobody has post-edited anything under their name yet.")
        frame.link("people", "Invite translators", project.slug)
    if report.overlap:
        plain.text(f"Done by several people so far: {count(report.overlap, 'segment')}.", "muted")
    if not project.simulated and len(report.members) > 1:
        frame.link(
            "settings", "Give some sentences to several people", project.slug, part="Overlap"
        )


def _show_work(project: Project, report: TeamReport) -> None:
    with frame.card(
        "Work so far",
        "Times are of post-editing MT: those that are flagged, excluded, from scratch or from a "
        "repeat are left out. Edit distance is the share of words and punctuation changed.",
    ):
        plain.table("Team", _HEADERS, map(_row, report.members), _HEADERS[1:])
    if report.similarity is None:
        plain.notice(
            "Speeds and similarities appear once the default model has learned from two people."
        )
        return
    speed, similarity = st.columns(2, border=True)
    with speed:
        frame.section(
            "Speed, relative to the team",
            "At 2, a person takes half the team's time on the same sentences. Lines are 90% "
            "intervals. Speed is not quality.",
        )
        rows = [(m.name, s.value, s.low, s.high) for m in report.members if (s := m.speed)]
        figure = interval_chart(
            rows, "Times the team's speed", project.slug, max(270, 22 * len(rows))
        )
        show_chart(figure, key="speed", label="Each translator's speed relative to the team")
    with similarity:
        frame.section(
            "Similarity",
            "How far two people find the same sentences slow, whatever their speed: 1 is exactly "
            f"alike. {report.similarity.note or ''}",
        )
        figure = correlation_map(
            report.similarity.names, report.similarity.correlations, project.slug
        )
        show_chart(figure, key="similarity", label="Similarity between translators")


def _row(member: Member) -> list[str]:
    def shown(value: float | None, form: str) -> str:
        return "–" if value is None else format(value, form)

    speed = member.speed
    return [
        member.name,
        f"{member.labels:,}",
        duration(3600 * member.hours),
        shown(member.segments_per_hour, ",.0f"),
        shown(member.words_per_hour, ",.0f"),
        shown(member.edit_rate, ".0%"),
        f"{speed.value:.2f} ({speed.low:.2f}–{speed.high:.2f})" if speed else "–",
    ]
