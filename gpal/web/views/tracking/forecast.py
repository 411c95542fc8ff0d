"""The dashboard's hours spent and forecast, against the quote that was sent."""

from collections.abc import Sequence

import streamlit as st

from gpal.service import Project
from gpal.service.pricing.tracking import wording
from gpal.service.pricing.tracking.results import TrackedQuote, Tracking
from gpal.service.pricing.tracking.sending import withdraw
from gpal.service.pricing.tracking.standing import forecasts_of
from gpal.service.wording import chance, duration, interval, moment, shortened
from gpal.web.charts.component import show_chart
from gpal.web.charts.forecast import forecast_chart
from gpal.web.runtime import database
from gpal.web.views import frame, plain
from gpal.web.views.plain import Tile


def show_forecast(project: Project, jobs: Sequence[Tracking]) -> None:
    """Show the latest quote's job and list the earlier. With no quote, fold the forecast away."""
    job, quote = jobs[0], jobs[0].quote
    points = forecasts_of(database(), project, job)
    if not quote and len(points) < 2:
        return
    box = st.container(border=True) if quote else frame.fold("Forecast of the hours")
    with box, st.container(key="forecast"):
        with st.container():  # so that the chart keeps its place
            if quote:
                _show_heading(project, job, quote)
                plain.tiles(_tiles(job, quote))
                if notes := wording.notes(job, quote):
                    plain.notice(" ".join(notes))
            else:
                plain.text(f"The whole job: {wording.forecast(job)}.", "strong")
        if job.finished or not quote:
            show_chart(
                forecast_chart(points, quote.editing_seconds if quote else None, project.slug),
                key="forecast",
                label="Hours spent and forecast" + ", synthetic times" * job.synthetic,
            )
            plain.text(wording.what_counts(job), "muted")
        if any(each.awaiting_mt for each in jobs):
            frame.link("upload", "Fetch the MT", project.slug)
        if not (quote or job.is_finished or project.archived):
            frame.link("quote", "Mark a quote as sent, to see it here", project.slug)
        _show_earlier(jobs[1:])


def _show_heading(project: Project, job: Tracking, quote: TrackedQuote) -> None:
    about = f"{shortened(quote.name, 80)} · {wording.offered(quote)} · sent {moment(quote.sent_at)}"
    with st.container(horizontal=True):
        frame.section("Against the quote", about + " · synthetic times" * job.synthetic)
        if project.archived:
            return
        with st.popover("Withdraw", key=f"withdraw-{quote.id}"):
            plain.text("The quote and its forecasts go. An earlier quote stands again.", "muted")
            # A withdrawn quote's id may be given to a new one.
            if st.button(
                "Withdraw the quote",
                key=f"really-withdraw-{quote.id} {quote.sent_at}",
                type="primary",
            ):
                with plain.errors_shown():
                    withdraw(database(), project, quote.id)
                    frame.done("The quote is withdrawn.")


def _tiles(job: Tracking, quote: TrackedQuote) -> list[Tile]:
    tiles = [
        Tile("Quoted", duration(quote.editing_seconds), f"90%: {interval(quote.predicted)}"),
        Tile("Spent", duration(job.spent.seconds), f"on {job.finished:,} of {job.segments:,}"),
    ]
    if job.is_finished:
        tiles.append(Tile("Outcome", "Finished", wording.outcome(job, quote)))
    elif total := job.forecast:
        gap = f"forecast {wording.difference(total.seconds, quote.editing_seconds)} the quote"
        if abs(total.seconds / quote.editing_seconds - 1) < 0.01:
            gap = "forecast as quoted"
        tiles.append(Tile("Forecast", duration(total.seconds), f"90%: {interval(total)}"))
        tiles.append(Tile("Chance of an overrun", chance(quote.overrun_chance), gap))
    if quote.deadline_chance is not None:
        label = "Deadline" if job.is_finished else "Meeting the deadline"
        tiles.append(Tile(label, wording.deadline(job, quote), wording.due(quote)))
    return tiles


def _show_earlier(jobs: Sequence[Tracking]) -> None:
    rows = [
        (
            shortened(quote.name, 60),
            moment(quote.sent_at),
            wording.offered(quote),
            duration(job.spent.seconds),
            wording.forecast(job),
            wording.outcome(job, quote),
        )
        for job in jobs
        if (quote := job.quote)
    ]
    headers = ("Other quote", "Sent", "Offer", "Spent", "Forecast or actual", "Outcome")
    plain.table("Other quotes", headers, rows)
