"""Each translator's work, and what the model has learned about them."""

import streamlit as st

from gpal.service import Project, projects
from gpal.service.people.team import Member, TeamReport, team_report
from gpal.service.projects.tasks import task_words
from gpal.service.wording import count, duration
from gpal.web.charts.component import show_chart
from gpal.web.charts.rows import correlation_map, interval_chart
from gpal.web.runtime import database
from gpal.web.views import drafts, frame, plain

_HEADERS = (
    *("Translator", "Labels", "Time", "Segments an hour", "MT tokens an hour"),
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
    if not project.simulated:
        with st.container(border=True):
            frame.section(
                "Overlap",
                "Giving some sentences to several people shows how they differ, and costs their "
                "time. It applies to sentences finished from now on, and the first version is the "
                f"one delivered. Done by several so far: {count(report.overlap, 'segment')}.",
            )
            ask_overlap(project)


def _show_work(project: Project, report: TeamReport) -> None:
    with frame.card(
        "Work so far",
        "Times are of post-editing MT: those that are flagged, excluded, from scratch or from a "
        "repeat are left out. Edit distance is the tokens changed, as a share of the post-edit.",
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
        shown(member.tokens_per_hour, ",.0f"),
        shown(member.edit_rate, ".0%"),
        f"{speed.value:.2f} ({speed.low:.2f}–{speed.high:.2f})" if speed else "–",
    ]


def ask_overlap(project: Project) -> None:
    texts = f"{task_words(project).text}s"
    share, people = stored = project.overlap_share, project.overlap_people
    newer = f"The overlap is now {100 * share:g}% of the {texts}, with {people} people for each."
    with drafts.form(f"overlap {project.id}", stored, newer) as draft:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            percent = st.number_input(
                f"Share of {texts}, %", 0, 100, round(100 * share), key=f"share {draft.key}"
            )
            people = st.number_input(
                "People for each", 2, projects.MAX_OVERLAP_PEOPLE, people, key=f"people {draft.key}"
            )
            saving = st.form_submit_button("Save the overlap")
        if saving:
            projects.set_overlap(database(), project, percent / 100, people, draft.seen)
            draft.done("The overlap is saved.")
