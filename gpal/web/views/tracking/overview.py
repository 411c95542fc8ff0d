"""All projects on one page: those under way, past quotes, and past work."""

from collections.abc import Sequence
from datetime import date

import streamlit as st

from gpal.service.pricing.tracking import wording
from gpal.service.pricing.tracking.overview import Overview, TrackedProject, overview
from gpal.service.pricing.tracking.results import Tracking
from gpal.service.wording import chance, duration, interval, moment, shortened
from gpal.web.runtime import database
from gpal.web.views import frame, plain
from gpal.web.views.plain import LinkCell

_Row = tuple[TrackedProject, Tracking]
_RISKS = {"overrun": "Likely overrun", "deadline": "Likely late"}


def show_overview() -> None:
    found = overview(database())
    rows = [
        (project, job)
        for project in reversed(found.projects)
        for job in project.jobs
        if not (job.quote and job.quote.state == "replaced")
    ]
    under_way = sorted(filter(_is_under_way, rows), key=_urgency)
    ended = [(p, job) for p, job in rows if job.quote and (job.is_finished or p.archived)]
    listed = {project.slug for project, _ in under_way + ended}
    with st.container(border=True):
        _show_under_way(under_way)
    if ended:
        with st.container(border=True):
            _show_past_quotes(found, ended)
    if past := [project for project in reversed(found.projects) if project.slug not in listed]:
        with st.container(border=True):
            _show_past_work(past)


def _is_under_way(row: _Row) -> bool:
    project, job = row
    has_more = job.unquoted and job is project.jobs[0]
    return not project.archived and bool(has_more or job.finished < job.segments)


def _urgency(row: _Row) -> tuple[bool, date]:
    quote = row[1].quote
    return not (quote and quote.warnings), (quote and quote.deadline) or date.max


def _show_under_way(rows: Sequence[_Row]) -> None:
    frame.section("Under way", "" if rows else "No work is waiting.")
    cells: list[Sequence[plain.ShownCell]] = []
    for project, job in rows:
        quote, progress = job.quote, _progress(job)
        against = ["–", "–", "–"]
        if quote:
            against = [duration(quote.editing_seconds), chance(quote.overrun_chance), "–"]
            if quote.deadline_chance is not None:
                against[2] = f"{wording.due(quote)}: {wording.deadline(job, quote)}"
        spent = duration(job.spent.seconds) if job.spent.seconds else "–"
        cells.append((_named(project, job), progress, spent, wording.forecast(job), *against))
    headers = ["Project", "Progress", "Spent", "Forecast", "Quoted", "Chance of an overrun"]
    headers.append("Meeting the deadline")
    # After the project and its progress, only the columns that say something.
    shown = [n for n in range(len(headers)) if n < 2 or any(row[n] != "–" for row in cells)]
    cells = [[row[n] for n in shown] for row in cells]
    numbers = "Spent", "Quoted", "Chance of an overrun"
    plain.table("Under way", [headers[n] for n in shown], cells, numbers)


def _show_past_quotes(found: Overview, ended: Sequence[_Row]) -> None:
    frame.section("How past quotes turned out")
    if found.past.quotes:
        plain.text(wording.summary(found.past))
    if found.past_simulated.quotes:
        plain.text(f"Simulated or synthetic: {wording.summary(found.past_simulated)}")
    cells = [
        (
            _named(project, job),
            shortened(quote.name, 50),
            duration(quote.editing_seconds),
            interval(quote.predicted),
            duration(job.spent.seconds),
            wording.outcome(job, quote),
            wording.deadline(job, quote) if job.is_finished else "–",
        )
        for project, job in ended
        if (quote := job.quote)
    ]
    headers = ("Project", "Quote", "Quoted", "90% interval", "Actual", "Outcome", "Deadline")
    plain.table("Past quotes", headers, cells, numbers=headers[2:5])


def _show_past_work(projects: Sequence[TrackedProject]) -> None:
    frame.section("Other projects", "With no sent quote, and finished, archived or empty.")
    cells = [
        (
            _named(project, job),
            _progress(job),
            duration(job.spent.seconds) if job.spent.seconds else "–",
            moment(job.last_finished_at) if job.last_finished_at else "–",
        )
        for project in projects
        for job in project.jobs
    ]
    headers = ("Project", "Progress", "Spent", "Last segment")
    plain.table("Other projects", headers, cells, numbers=headers[2:])


def _named(project: TrackedProject, job: Tracking) -> LinkCell:
    marks = frame.marks(project, synthetic=job.synthetic)
    marks += [_RISKS[risk] for risk in job.quote.warnings] if job.quote else []
    return LinkCell(project.name, f"/dashboard?project={project.slug}", marks)


def _progress(job: Tracking) -> str:
    if not job.segments:
        return "–"
    said = f"{100 * job.finished // job.segments}% of {job.segments:,}"
    if job.not_imported:
        said += ", not all imported" if job.finished else ", to be imported"
    return said + (f", and {job.unquoted:,} outside the quote" if job.unquoted else "")
