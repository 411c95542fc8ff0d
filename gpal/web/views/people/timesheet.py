"""The timesheet: everybody's for a manager, and their own for a translator or a reviewer."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import get_args

import streamlit as st

from gpal.errors import InputError
from gpal.service import Project
from gpal.service.people import merging, timesheets
from gpal.service.people.timesheets import Period, Periods, Timesheet, WorkedSeconds, clock
from gpal.service.people.timesheets.results import TIME_HEADERS
from gpal.service.people.timesheets.workbook import FLAGGED, workbook
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import frame, plain
from gpal.web.views.downloads import download

_MOST_ROWS = 500
_EARLIEST = date(2020, 1, 1)


def show_timesheet(project: Project) -> None:
    frame.heading("Timesheet", "The time that people spent in the editor.")
    with plain.errors_shown():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            only = None if _all_projects(by_default=False) else project
            person = _choose_person(only)
            periods = _choose_periods()
        sheet = timesheets.timesheet(database(), periods, only, person)
        _show_sheet(sheet, only, names=True)


def show_own_timesheet(project: Project) -> None:
    frame.apply_style()
    links = session.visitor().own_links(project.id)
    frame.heading("My hours", f"{session.visitor().name_in(project.id)}. Your clock is stopped.")
    frame.link("edit", "Back to the editor", project.slug)
    with plain.errors_shown():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            only = None if len(links) > 1 and _all_projects(by_default=True) else project
            periods = _choose_periods()
        links = [link for link in links if not only or link.project_id == only.id]
        sheet = timesheets.own_timesheet(database(), periods, links)
        _show_sheet(sheet, only, names=False)


def offer_own_timesheet(project: Project) -> None:
    """Show a button, not a link: beside a new tab, the editor's clock would run on."""
    if st.button("My hours", icon=":material/schedule:", type="tertiary"):
        frame.go("timesheet", project.slug)


def _all_projects(*, by_default: bool) -> bool:
    options = "This project", "All projects"
    return st.selectbox("Hours in", options, index=int(by_default), width=150) == options[1]


def _choose_person(project: Project | None) -> str | None:
    chosen = [project] if project else session.reachable_projects()
    names = {name for each in chosen for name in merging.label_counts(database(), each)}
    name: str | None = st.selectbox(
        "Person", sorted(names), index=None, placeholder="Everybody", width=180
    )
    return name


def _choose_periods() -> Periods:
    period = st.selectbox("By", get_args(Period), index=1, format_func=str.capitalize, width=110)
    with st.container(horizontal=True, width="content"):  # the two wrap together
        first, last = (
            st.date_input(label, None, min_value=_EARLIEST, format="YYYY-MM-DD", width=140)
            for label in ("From", "To")
        )
    try:
        zone = Periods(time_zone=st.context.timezone or "UTC").time_zone
    except InputError:  # a browser may name a zone that the server does not know
        zone = "UTC"
    return Periods(period, first, last, zone)


def _show_sheet(sheet: Timesheet, project: Project | None, *, names: bool) -> None:
    where = f"“{project.name}”" if project else "All projects"
    plain.text(
        f"{where}, in the time zone {sheet.time_zone}. Imported and simulated times are nobody's "
        "hours.",
        "muted",
    )
    if not sheet.rows:
        days = " on these days" if sheet.first or sheet.last else " yet"
        plain.notice(f"No time has been recorded in the editor{days}.")
        return
    plain.tiles(
        plain.Tile(header, clock(seconds), f"{seconds / 3600:,.2f} hours")
        for header, seconds in zip(TIME_HEADERS, sheet.total.columns, strict=True)
    )
    if sheet.total.flagged:
        plain.text(FLAGGED, "muted")
    first, last = min(x.first for x in sheet.rows), max(x.last for x in sheet.rows)
    name = f"timesheet-{sheet.first or first}-to-{sheet.last or last}.xlsx"
    download("Download the workbook", name, partial(workbook, sheet), primary=True)
    if names:
        _show_people(sheet, projects=not project)
    _show_rows(sheet, names=names, projects=not project)


def _show_people(sheet: Timesheet, *, projects: bool) -> None:
    frame.section("By person")
    totals = [([x.person, *[", ".join(x.projects)] * projects], x) for x in sheet.people]
    _table("By person", ["Person", *["Projects"] * projects], totals)
    if len({x.person for x in sheet.people}) < len(sheet.people):
        plain.text(
            "People who have the same name but separate links are listed apart.",
            "muted",
        )


def _show_rows(sheet: Timesheet, *, names: bool, projects: bool) -> None:
    title = f"By {sheet.period}"
    frame.section(title)
    # The project stands under its days, so that a phone has room for the total.
    rows = [
        ([*[x.person] * names, _days(x.first, x.last) + f"\n{x.project}" * projects], x)
        for x in sheet.rows[:_MOST_ROWS]
    ]
    _table(title, [*["Person"] * names, "Days"], rows)
    if len(sheet.rows) > _MOST_ROWS:
        plain.notice(f"These are {_MOST_ROWS} of {len(sheet.rows):,} rows. The workbook has all.")


def _table(title: str, headers: list[str], rows: Sequence[tuple[list[str], WorkedSeconds]]) -> None:
    cells = ([*texts, *map(clock, times.columns)] for texts, times in rows)
    plain.table(title, [*headers, *TIME_HEADERS], cells, numbers=TIME_HEADERS)


def _days(first: date, last: date) -> str:
    start = f"{first.day}–" if first.month == last.month else f"{first.day} {first:%b} – "
    return f"{start * (first != last)}{last.day} {last:%b %Y}"
