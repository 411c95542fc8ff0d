"""The nine pages, the screens that are their tabs, and which projects each screen suits."""

from typing import NamedTuple

import streamlit as st

from gpal.paths import APP_DIR
from gpal.service import Project

#: The title and icon of each script in `pages/`, in the sidebar's order.
PAGES = {
    "projects": ("Projects", "home"),
    "dashboard": ("Dashboard", "monitoring"),
    "edit": ("Post-edit", "edit_note"),
    "review": ("Review", "rate_review"),
    "files": ("Files", "folder"),
    "people": ("People", "group"),
    "quote": ("Quote", "request_quote"),
    "lab": ("Lab", "science"),
    "settings": ("Settings", "tune"),
}


class Screen(NamedTuple):
    """What one address shows: a page, or one of its tabs."""

    name: str
    path: str
    script: str
    title: str
    without_project: bool = False
    for_rating: bool = True
    for_simulated: bool = True
    is_listed: bool = True

    def suits(self, project: Project | None) -> bool:
        if project is None:
            return self.without_project
        for_task = self.for_rating or not project.targets
        return for_task and (self.for_simulated or not project.simulated)

    def page(self) -> st.Page:
        script = APP_DIR / "pages" / f"{self.script}.py"
        return st.Page(script, title=self.title, url_path=self.path, default=not self.path)


HOME = Screen("projects", "", "projects", "Projects", without_project=True)
SCREENS = (
    HOME,
    Screen("dashboard", "dashboard", "dashboard", "Dashboard"),
    Screen("edit", "edit", "edit", "Post-edit", for_simulated=False),
    Screen("review", "review", "review", "Review", for_simulated=False),
    Screen("questions", "questions", "review", "Review", is_listed=False),  # opens that tab of it
    Screen("upload", "import", "files", "Import", without_project=True),
    Screen("brief", "brief", "files", "Brief", for_rating=False, for_simulated=False),
    Screen("export", "export", "files", "Export"),
    Screen("people", "people", "people", "People", without_project=True),
    Screen("team", "team", "people", "Team", for_rating=False),
    Screen("timesheet", "timesheet", "people", "Timesheet"),
    Screen("quote", "quote", "quote", "Quote", without_project=True, for_rating=False),
    Screen("simulate", "simulate", "lab", "Simulate", without_project=True),
    Screen("model", "model", "lab", "Model", without_project=True, for_rating=False),
    Screen("compare", "compare", "lab", "Compare", without_project=True, for_rating=False),
    Screen("settings", "settings", "settings", "Settings"),
)
NAMED = {screen.name: screen for screen in SCREENS}


def tabs(script: str, project: Project | None) -> list[Screen]:
    """Return the screens of one page that suit the open project."""
    listed = (screen for screen in SCREENS if screen.script == script and screen.is_listed)
    return [screen for screen in listed if screen.suits(project)]
