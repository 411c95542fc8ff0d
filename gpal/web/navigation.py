"""Which pages a visitor is offered."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

import streamlit as st

from gpal.errors import NotFoundError
from gpal.service import Project
from gpal.service.people import Visitor
from gpal.web import session
from gpal.web.views import frame, plain
from gpal.web.views.projects.lifecycle import show_gone
from gpal.web.views.watcher import watch


class _Screen(NamedTuple):
    path: str
    script: str
    title: str
    icon: str
    #: Whether a rating project has it too.
    for_rating: bool = True


#: The sidebar's sections.
SECTIONS = {
    "Job": (
        _Screen("", "dashboard", "Dashboard", "monitoring"),
        _Screen("overview", "overview", "Overview", "table_rows"),
        _Screen("import", "upload", "Import", "upload_file"),
        _Screen("brief", "brief", "Brief", "menu_book", for_rating=False),
        _Screen("export", "export", "Export", "download"),
        _Screen("settings", "settings", "Settings", "tune"),
    ),
    "Editing": (
        _Screen("edit", "edit", "Post-edit", "edit_note"),
        _Screen("review", "review", "Review", "rate_review", for_rating=False),
        _Screen("questions", "questions", "Questions", "forum"),
    ),
    "Staff": (
        _Screen("people", "people", "People", "group"),
        _Screen("team", "team", "Team", "diversity_3", for_rating=False),
        _Screen("timesheet", "timesheet", "Timesheet", "schedule"),
    ),
    "Estimates": (
        _Screen("quote", "quote", "Quote", "request_quote", for_rating=False),
        _Screen("compare", "compare", "Compare", "balance", for_rating=False),
        _Screen("model", "model", "Model", "query_stats", for_rating=False),
        _Screen("simulate", "simulate", "Simulate", "science"),
    ),
}
SCREENS = tuple(screen for screens in SECTIONS.values() for screen in screens)
_POST_EDITING_ONLY = {screen.path for screen in SCREENS if not screen.for_rating}
_RATING_SECTIONS = {"Editing": "Rating", "Estimates": "Lab"}


def main() -> None:
    st.set_page_config(page_icon=str(frame.STATIC / "icon.svg"), layout="wide")
    with plain.errors_shown():
        visitor = session.visitor()
        in_view = session.project_in_view()
        page = st.navigation(
            _pages(visitor, rating=bool(in_view and in_view.targets)),
            position="sidebar" if visitor.is_manager else "hidden",
            expanded=True,
        )
        st.set_page_config(page_title=f"{page.title} · gpal")
        session.enter_page(page.url_path)
        projects = session.reachable_projects()
        if visitor.is_manager:
            frame.apply_style()
            try:
                current = session.current_project()
            except NotFoundError as error:
                watch(visitor, None)
                frame.sidebar(projects, None)
                show_gone(str(error), projects)
                return
            watch(visitor, current)
            frame.sidebar(projects, current)
            if current and current.targets and page.url_path in _POST_EDITING_ONLY:
                _show_unsuited(page.title, current)
                return
        elif len(projects) > 1:
            frame.sidebar(projects, session.current_project())
        page.run()


def _show_unsuited(title: str, project: Project) -> None:
    frame.project_heading(title, project)
    plain.notice(f"This page is for post-editing projects, and “{project.name}” is for rating.")
    frame.link("dashboard", "Open its dashboard", project.slug)


def _pages(visitor: Visitor, *, rating: bool) -> dict[str, list[st.Page]]:
    """Every address has a page, so that nobody meets Streamlit's "page not found"."""
    screens = {screen.path: screen for screen in SCREENS}
    pages = {
        _RATING_SECTIONS.get(name, name) if rating else name: [
            _page(visitor, screen, rating=rating, listed=screen.for_rating or not rating)
            for screen in section
        ]
        for name, section in SECTIONS.items()
    }
    asked = urlsplit(st.context.url or "").path.strip("/")
    if asked not in screens and re.fullmatch(r"[\w.-]+", asked):
        home = screens[""]._replace(path=asked)
        pages["Job"].append(_page(visitor, home, rating=rating, listed=False))
    return pages


def _page(visitor: Visitor, screen: _Screen, *, rating: bool, listed: bool) -> st.Page:
    script, title = screen.script, screen.title
    if not visitor.is_manager and visitor.links and script == "timesheet":
        title = "My hours"
    elif not visitor.is_manager:
        editing = visitor.links and screen.path in ("", "edit") and "link" not in st.query_params
        script, title = ("edit", "Post-edit") if editing else ("welcome", "Welcome")
    return st.Page(
        frame.script(script),
        title="Rate" if rating and script == "edit" else title,
        icon=f":material/{screen.icon}:",
        url_path=screen.path,
        default=not screen.path,
        visibility="visible" if listed else "hidden",
    )
