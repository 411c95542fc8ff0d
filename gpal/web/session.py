"""Who is looking at a page, and at which project. Every page starts with one of these guards."""

from typing import Any

import streamlit as st

from gpal.errors import NotFoundError
from gpal.service import Project, projects
from gpal.service.people import Visitor
from gpal.web.runtime import database
from gpal.web.signin import visitor_from_cookies


def visitor() -> Visitor:
    """Checked against the database each time: the cookie is only a snapshot."""
    return visitor_from_cookies(st.context.cookies)


def require_manager() -> None:
    if not visitor().is_manager:
        st.error("This page is for managers. If your link was revoked, ask for a new one.")
        st.stop()


def reachable_projects() -> list[Project]:
    who = visitor()
    return [project for project in projects.list_projects(database()) if who.name_in(project.id)]


def current_project() -> Project | None:
    """The one in the address, or else the one last looked at, or else the newest in use.

    If a manager's is gone, `NotFoundError` says so: no other takes its place in silence.
    """
    asked = st.query_params.get("project")
    if st.session_state.pop("project is gone", False) and not asked:
        forget_project()  # they have been told, and have moved on
    last_slug, last_id = st.session_state.get("project") or (None, None)
    slug, project = asked or last_slug, project_in_view()
    # A new project may have been given a deleted one's slug.
    if slug and (project is None or (slug == last_slug and project.id != last_id)):
        st.session_state["project is gone"] = True
        if not asked:
            st.query_params["project"] = slug
        if visitor().is_manager:
            raise NotFoundError(f"The project “{slug}” was deleted, or its address is wrong.")
        st.error("There is no such project, or your link does not open it.")
        st.stop()
    if project and not asked:
        st.query_params["project"] = project.slug
    st.session_state["project"] = project and (project.slug, project.id)
    return project


def project_in_view() -> Project | None:
    """Return the project that `current_project` will, with no complaint and no change of state."""
    last_slug, _ = st.session_state.get("project") or (None, None)
    if slug := st.query_params.get("project") or last_slug:
        return next((project for project in reachable_projects() if project.slug == slug), None)
    return max(reachable_projects(), key=lambda p: (not p.archived, p.id), default=None)


def forget_project() -> None:
    st.session_state["project"] = None


def enter_page(screen: str) -> None:
    if open_screen() != screen:
        st.session_state.update({"page": screen, "page memory": {}})


def open_screen() -> str | None:
    """Return the name of the screen that is being drawn."""
    return st.session_state.get("page")


def page_memory() -> dict[str, Any]:
    """Return a store that lasts through reruns, until the visitor goes to another page."""
    state: dict[str, Any] = st.session_state["page memory"]
    return state
