"""Which screen an address opens for a visitor, and the sidebar and tabs that lead to the others."""

import re
from urllib.parse import urlsplit

import streamlit as st

from gpal.errors import NotFoundError
from gpal.service import Project
from gpal.service.people import Visitor
from gpal.service.projects.tasks import task_words
from gpal.web import session
from gpal.web.screens import HOME, NAMED, PAGES, SCREENS, Screen, tabs
from gpal.web.views import frame, plain
from gpal.web.views.projects.lifecycle import show_gone
from gpal.web.views.watcher import watch

#: In pixels. A small laptop has room beside it for the three curves in a row.
_SIDEBAR_WIDTH = 220


def main() -> None:
    icon = str(frame.STATIC / "icon.svg")
    st.set_page_config(page_icon=icon, layout="wide", initial_sidebar_state=_SIDEBAR_WIDTH)
    with plain.errors_shown():
        visitor = session.visitor()
        shown = {screen.path: _shown_to(visitor, screen) for screen in _addresses()}
        page = st.navigation([screen.page() for screen in shown.values()], position="hidden")
        screen = shown[page.url_path]
        title = _titled(screen.title, session.project_in_view())
        st.set_page_config(page_title=f"{title} · gpal")
        session.enter_page(screen.name)
        if visitor.is_manager:
            if _show_frame(visitor, screen):
                page.run()
            return
        if len(projects := session.reachable_projects()) > 1:
            with st.sidebar:
                _choose_project(projects, session.current_project())
                _offer_sign_out()
        page.run()


def _addresses() -> list[Screen]:
    """Return the screens, and one for an unknown address in place of "page not found"."""
    asked = urlsplit(st.context.url or "").path.strip("/")
    if any(screen.path == asked for screen in SCREENS) or not re.fullmatch(r"[\w.-]+", asked):
        return list(SCREENS)
    meant = next((screen for screen in SCREENS if screen.script == asked), HOME)
    return [*SCREENS, meant._replace(path=asked)]


def _shown_to(visitor: Visitor, screen: Screen) -> Screen:
    """Return what the visitor gets at the screen's address. Only managers get every screen."""
    if visitor.is_manager:
        return screen
    if visitor.links and screen.name == "timesheet":
        return screen._replace(title="My hours")
    if visitor.links and screen.path in ("", "edit") and "link" not in st.query_params:
        return NAMED["edit"]._replace(path=screen.path)
    return HOME._replace(path=screen.path, title="Welcome")


def _show_frame(visitor: Visitor, screen: Screen) -> bool:
    """Show a manager's sidebar and tabs. Return whether the screen itself can be shown."""
    frame.apply_style()
    projects = session.reachable_projects()
    if screen.name == HOME.name:
        if slug := st.query_params.get("project"):
            frame.go("dashboard", slug)
        if not session.project_in_view():
            session.forget_project()
        watch(visitor, None)
        _show_sidebar(screen, projects, session.project_in_view())
        return True
    try:
        project = session.current_project()
    except NotFoundError as error:
        watch(visitor, None)
        _show_sidebar(screen, projects, None)
        show_gone(str(error), projects)
        return False
    watch(visitor, project)
    _show_sidebar(screen, projects, project)
    if len(siblings := tabs(screen.script, project)) > 1:
        with st.container(key="tabs", horizontal=True, gap=None):
            for tab in siblings:
                _link(tab, tab.title, project, is_open=tab.name == screen.name)
    if project and project.targets and not screen.for_rating:
        frame.project_heading(screen.title, project)
        plain.notice(f"This page is for post-editing projects, and “{project.name}” is for rating.")
        frame.link("dashboard", "Open its dashboard", project.slug)
        return False
    return True


def _show_sidebar(screen: Screen, projects: list[Project], project: Project | None) -> None:
    with st.sidebar:
        with st.container():
            _choose_project(projects, project)
        with st.container(key="pages", gap=None):
            for script, (title, icon) in PAGES.items():
                if suited := tabs(script, project):
                    label, is_open = _titled(title, project), script == screen.script
                    _link(suited[0], label, project, is_open=is_open, icon=f":material/{icon}:")
        _offer_sign_out()


def _link(
    screen: Screen, label: str, project: Project | None, *, is_open: bool, icon: str | None = None
) -> None:
    query = {"project": project.slug} if project and screen is not HOME else None
    place = "page" if icon else "tab"
    with st.container(
        key=f"open-{place}" if is_open else None, width="stretch" if icon else "content"
    ):
        st.page_link(screen.page(), label=label, icon=icon, query_params=query, width="stretch")


def _titled(title: str, project: Project | None) -> str:
    return "Rate" if title == "Post-edit" and project and project.targets else title


def _choose_project(projects: list[Project], current: Project | None) -> None:
    if not current:
        return
    listed = sorted(projects, key=lambda project: (project.archived, -project.id))
    names = {project.slug: project.name + " (archived)" * project.archived for project in listed}

    def switch() -> None:
        st.query_params["project"] = st.session_state["switcher"]

    st.session_state["switcher"] = current.slug
    st.selectbox("Project", names, format_func=names.__getitem__, key="switcher", on_change=switch)
    _offer_own_name(current)


def _offer_own_name(project: Project) -> None:
    """Remind a manager who has taken somebody's link to the project, and let them give it up."""
    visitor = session.visitor()
    link = visitor.link_in(project.id)
    if visitor.is_manager and link and link.role != "manager":
        work = "review" if link.role == "reviewer" else task_words(project).verb
        plain.notice(f"In this project you {work} as {link.name}.", "warning")
        address = f"/signout?project={project.slug}"
        st.html(f'<a class="gpal-muted" href="{address}" target="_self">Use your own name</a>')


def _offer_sign_out() -> None:
    st.html('<a class="gpal-muted" href="/signout" target="_self">Sign out</a>')
