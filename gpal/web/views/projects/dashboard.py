"""How a project stands, kept up to date while the page is open."""

import time
from collections.abc import Sequence

import streamlit as st

from gpal import languages
from gpal.service import Project, people, projects
from gpal.service.lab import replay
from gpal.service.pricing.tracking import wording
from gpal.service.pricing.tracking.standing import track
from gpal.service.projects.progress import DeliveryProgress, ReviewerStatus
from gpal.service.projects.status import ProjectStatus, TranslatorStatus, project_status
from gpal.service.projects.target_status import TargetStatus
from gpal.service.wording import count, duration, interval, moment, shortened
from gpal.web.runtime import database
from gpal.web.views import frame, plain
from gpal.web.views.people.agreement import show_agreement
from gpal.web.views.plain import Tile
from gpal.web.views.projects import ratings
from gpal.web.views.projects.next_step import Step, next_step, show_step
from gpal.web.views.projects.payoff import show_payoff
from gpal.web.views.projects.scores import show_scores, show_target_scores
from gpal.web.views.tracking.forecast import show_forecast
from gpal.web.views.watcher import watch_server

_PICKS_SHOWN = 5
_LARGE_TEAM = 30


def show_dashboard(project: Project) -> None:
    """Show the dashboard. A large team's is redrawn less often, to leave time for their edits."""
    crowded = len(people.list_links(database(), project)) > _LARGE_TEAM
    watch_server()
    frame.live(3.0 if crowded else 1.0)(_show_rating if project.targets else _show)(project)


def _show(project: Project) -> None:
    status = project_status(database(), project)
    jobs = track(database(), project)
    step = next_step(project, status, is_quoted=bool(jobs[0].quote))
    # All that comes and goes is in containers, so that the charts keep their place.
    with st.container():
        _show_head(project, status, step, [x for job in jobs for x in wording.warnings(job)])
    with st.container():
        if status.times:
            show_scores(project, status.curves)
    with st.container():
        if status.segments or status.times:
            plain.tiles(_tiles(status))
        if status.flagged:
            label = f"Check {count(status.flagged, 'flagged time')}"
            frame.link("review", label, project.slug, tab="Flagged times")
        show_payoff(project, status.payoff)
        job = status.delivery
        if (job.post_edited or job.open_questions) and not project.simulated:
            _show_delivery(project, job)
    with st.container():
        show_forecast(project, jobs)
    with frame.fold("Who is working"):
        _show_translators(status)
    with frame.fold("The model and its next picks"):
        _show_model(status)


def _show_rating(project: Project) -> None:
    status = project_status(database(), project)
    with st.container():
        _show_head(project, status, next_step(project, status))
    chosen = status.targets[0]
    with st.container():
        if status.times:
            chosen = ratings.ask_target(project, status)
            show_target_scores(project, chosen)
    with st.container():
        plain.tiles(_rating_tiles(status))
        show_payoff(project, status.payoff)
    with st.container():
        if status.times:
            ratings.show_averages(project, status, chosen)
    with frame.fold("Who is rating"):
        _show_raters(status, chosen)
        show_agreement(project)
    with frame.fold("The model and its next picks"):
        plain.text(status.summary if status.trainer_running else "It is stopped.", "muted")
        picks = [(shortened(pick.source, 110),) for pick in status.next_picks[:_PICKS_SHOWN]]
        plain.table("Next picks", ("Next picks",), picks)
        ratings.show_correlations(project, status)


def _show_head(
    project: Project, status: ProjectStatus, step: Step | None, warnings: Sequence[str] = ()
) -> None:
    """Show the heading and the next step: beside it, or before any label in the curves' place."""
    with st.container(horizontal=True, vertical_alignment="center"):
        _show_heading(project, status)
        if step and status.times:
            frame.main_link(step.screen, step.label, project.slug)
    _show_warnings(status)
    plain.warnings(warnings)
    if project.simulated:
        _show_replay(project)
    elif step and not status.times:
        show_step(project, step)


def _show_heading(project: Project, status: ProjectStatus) -> None:
    about = count(status.segments, "text" if project.targets else "segment")
    if project.source_lang or project.target_lang:
        names = [languages.name(tag) if tag else "?" for tag in projects.languages_of(project)]
        about = f"{' → '.join(names[: len(project.text_columns) or 2])} · {about}"
    frame.heading(project.name, about, frame.marks(project, synthetic=status.synthetic))


def _show_warnings(status: ProjectStatus) -> None:
    workers = "Raters" if status.targets else "Translators"
    if not status.trainer_running:
        plain.notice(status.summary, "warning")
    if status.progress:
        plain.notice(f"{status.progress}. {workers} can carry on meanwhile.")
    if status.warning:
        plain.notice(status.warning, "warning")
    if status.error:
        plain.notice(
            f"The model could not be updated. {workers} can carry on, and their work is safe. "
            f"The cause: {status.error}",
            "warning",
        )


def _show_replay(project: Project) -> None:
    for job in replay.REPLAY.saved(database(), project.id)[:1]:
        if job.state == "running":
            frame.job_progress(job, "Stop the replay")
        elif job.state == "cancelled":
            plain.notice("The replay was stopped.")
        elif job.state == "failed":
            plain.notice(f"The replay ended early. {job.message}", "warning")


def _is_working(person: TranslatorStatus) -> bool:
    """Return whether they hold a claim, or have only just sent an edit."""
    return person.holding > 0 or abs(time.time() - (person.last_edit_at or 0)) < 5


def _time_left(status: ProjectStatus) -> Tile:
    if status.times and status.labelled == status.segments:
        return Tile(
            "Time left", "None", "all is timed" if status.delivery.only_timed else "all is finished"
        )
    if status.remaining:
        spread = f"90%: {interval(status.remaining)}" + ", synthetic" * status.synthetic
        return Tile("Time left", duration(status.remaining.seconds), spread)
    return Tile("Time left", "–", "known once the model has enough times")


def _post_edited(status: ProjectStatus) -> Tile:
    job = status.delivery
    if status.times and not job.segments:
        return Tile("Post-edited", "–", "there is only past work")
    share = 100 * job.post_edited // max(job.segments, 1)
    progress = f"and {job.only_timed:,} only timed" if job.only_timed else f"{share}% finished"
    return Tile("Post-edited", f"{job.post_edited:,} of {job.segments:,}", progress)


def _tiles(status: ProjectStatus) -> list[Tile]:
    working = sum(map(_is_working, status.translators))
    tiles = [
        _post_edited(status),
        Tile(
            "Translator time",
            duration(status.seconds) if status.times else "–",
            "synthetic times" if status.synthetic else "so far",
        ),
        _time_left(status),
        Tile("Working now", f"{working:,}", f"{count(status.held, 'segment')} reserved"),
    ]
    if status.flagged or status.excluded:
        excluded = f"and {status.excluded:,} excluded by hand"
        tiles.append(Tile("Flagged times", f"{status.flagged:,}", excluded))
    return tiles


def _rating_tiles(status: ProjectStatus) -> list[Tile]:
    share = 100 * status.labelled // max(status.segments, 1)
    working = sum(map(_is_working, status.translators))
    excluded = f", and {status.excluded:,} are excluded" if status.excluded else ""
    learned = f"the model learned from {status.trained_on:,}{excluded}"
    return [
        Tile("Texts rated", f"{status.labelled:,} of {status.segments:,}", f"{share}% of them"),
        Tile("Ratings", f"{status.times:,}", learned),
        Tile("Working now", f"{working:,}", f"{count(status.held, 'text')} reserved"),
    ]


def _state(person: TranslatorStatus) -> str:
    return "Working" if _is_working(person) else "Away" if person.labels else "Not started"


def _show_raters(status: ProjectStatus, chosen: TargetStatus) -> None:
    if not status.translators:
        plain.text("No rater is invited yet.", "muted")
    has_offsets = len(status.rating_scores.offsets) > 1 and not chosen.target.classes
    headers = ("Rater", "State", "Ratings", "Offset")[: 3 + has_offsets]
    rows = [
        (p.name, _state(p), f"{p.labels:,}", ratings.offset_of(p.name, status, chosen))
        for p in sorted(status.translators, key=lambda person: not _is_working(person))
    ]
    plain.table("Raters", headers, [row[: len(headers)] for row in rows], numbers=headers[2:])
    if has_offsets:
        plain.text(
            f"An offset is how much higher than a typical rater they rate {chosen.target.name}, "
            "for texts that are alike. The model allows for it.",
            "muted",
        )


def _show_translators(status: ProjectStatus) -> None:
    if not status.translators:
        plain.text("No translator is invited yet.", "muted")
    rows = [
        (
            person.name,
            _state(person),
            moment(person.last_edit_at) if person.last_edit_at else "–",
            f"{person.labels:,}",
            duration(person.seconds),
        )
        for person in sorted(status.translators, key=lambda person: not _is_working(person))
    ]
    headers = ("Translator", "State", "Last edit", "Labels", "Time")
    plain.table("Translators", headers, rows, numbers=("Labels", "Time"))
    _show_reviewers(status.delivery.reviewers)


def _show_model(status: ProjectStatus) -> None:
    plain.text(status.summary if status.trainer_running else "It is stopped.", "muted")
    if status.next_picks:
        rows = [
            (
                shortened(pick.source, 110),
                "random" if pick.uncertainty is None else f"{pick.uncertainty:.3f}",
            )
            for pick in status.next_picks[:_PICKS_SHOWN]
        ]
        plain.table("Next picks", ("Next picks", "Uncertainty"), rows, numbers=("Uncertainty",))
        plain.text(
            "Uncertainty is the standard deviation of the log rate that the model expects: "
            "0.2 is about ±20%.",
            "muted",
        )
    elif 0 < status.labelled == status.segments:
        plain.text("Every segment has a time: there is nothing left to pick.")


def _show_delivery(project: Project, job: DeliveryProgress) -> None:
    spent = f"Review has taken {duration(job.review_seconds)}, apart from the translators' time."
    with st.container(border=True, gap="small", key="delivery"):
        frame.section("Progress to delivery", spent if job.review_seconds else "")
        _show_steps(job)
        if job.open_questions:
            plain.notice(f"Waiting for your answer: {count(job.open_questions, 'question')}.")
        with st.container(horizontal=True):
            if job.awaiting_review:
                frame.link("review", "Review post-edits", project.slug)
            if job.awaiting_review and not job.reviewers:
                frame.link("people", "Invite a reviewer", project.slug)


def _show_reviewers(reviewers: Sequence[ReviewerStatus]) -> None:
    rows = [
        (
            person.name,
            "Working" if person.holding else "Away" if person.segments else "Not started",
            f"{person.segments:,}",
            duration(person.seconds),
        )
        for person in reviewers
    ]
    headers = ("Reviewer", "State", "Segments", "Time")
    plain.table("Reviewers", headers, rows, numbers=headers[2:])


def _show_steps(job: DeliveryProgress) -> None:
    steps = [
        ("reviewed", job.reviewed, "reviewed"),
        ("awaiting", job.awaiting_review, "awaiting review"),
        ("returned", job.sent_back, "sent back"),
        ("unfinished", job.segments - job.post_edited, "not post-edited"),
    ]
    bar = "".join(f'<span class="{look}" style="flex: {n}"></span>' for look, n, _ in steps)
    key = "".join(f'<li class="{look}"><b>{n:,}</b> {words}</li>' for look, n, words in steps)
    st.html(f'<div class="gpal-steps"><div class="bar">{bar}</div><ul>{key}</ul></div>')
