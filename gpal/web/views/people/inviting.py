"""The form that makes a personal link, and the new link."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NoReturn
from urllib.parse import urlsplit
from uuid import uuid4

import streamlit as st

from gpal.service import Link, Project, Role, people, projects
from gpal.service.people import Invitation, grants
from gpal.service.people.grants import Grant
from gpal.service.projects.tasks import task_words
from gpal.service.wording import count
from gpal.web import session
from gpal.web.runtime import database
from gpal.web.views import frame, plain


@dataclass
class _Shown:
    """The last link made. It stays until the manager leaves the page, since nothing stores it."""

    invitation: Invitation
    name: str
    warning: str | None


def offer_invitation(role: Role, project: Project | None) -> None:
    memory = session.page_memory()
    # A new key empties the field. `clear_on_submit` would send a double click's second half empty.
    field = memory.setdefault(f"{role} field", uuid4().hex)
    look: Literal["primary", "secondary"] = "primary" if role == "translator" else "secondary"
    called = _called(role, project)
    with (
        st.form(f"invite-{role}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input(f"{called.capitalize()}'s name", key=field)
        asked = st.form_submit_button(f"Invite {called}", type=look)
    shown: _Shown | None = memory.get("invitation")
    if shown and not _is_listed(shown, role, project):
        shown = None
    question = f"namesake {role} {project and project.id}"
    if asked and (name.strip() or not shown):
        memory.pop(question, None)
        with plain.errors_shown():
            if project and grants.namesakes(database(), project, name):
                memory[question] = projects.clean_name(name, called)
            else:
                _keep(_invite(name, role, project, shown), role)
    if project and question in memory:
        with plain.errors_shown():
            _ask_who(question, role, project)
    elif shown:
        _show(shown)


def replace(link: Link) -> None:
    """Replace a lost link, and show the new one."""
    invitation = people.replace_link(database(), link.id)
    _keep(_Shown(invitation, link.name, "The link that it replaces no longer works."), link.role)


def listed(opened: Iterable[Grant]) -> str:
    """Return the projects that a link opens, in words."""
    return ", ".join(
        f"“{each.project.name}” ({_called(each.link.role, each.project)}"
        f"{', archived' * each.project.archived})"
        for each in opened
    )


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1")


def _called(role: Role, project: Project | None) -> str:
    return task_words(project).person if role == "translator" else role


def _keep(shown: _Shown, role: Role) -> NoReturn:
    memory = session.page_memory()
    memory["invitation"] = shown
    memory.pop(f"{role} field", None)
    st.rerun()


def _ask_who(question: str, role: Role, project: Project) -> None:
    """Ask whether a name means somebody who has a link to other projects."""
    memory = session.page_memory()
    name = memory[question]
    plain.notice(f"Somebody called {name} has a link already. Is this the same person?")
    for opened in grants.namesakes(database(), project, name):
        link = opened[0].link
        with st.container(horizontal=True, vertical_alignment="center"):
            plain.text(f"{link.name}, in {listed(opened)}")
            if st.button("Yes, add to this link", key=f"add-{role}-{link.id}"):
                grants.add_project(database(), link.id, project, name, role)
                del memory[question], memory[f"{role} field"]
                memory.pop("invitation", None)
                frame.done(f"The link of {name} now opens “{project.name}” too.")
    with st.container(horizontal=True):
        if st.button("No, make a separate link", key=f"separate-{role}"):
            del memory[question]
            _keep(_invite(name, role, project, None), role)
        if st.button("Cancel", key=f"cancel-{role}", type="tertiary"):
            del memory[question]
            st.rerun()


def _invite(name: str, role: Role, project: Project | None, shown: _Shown | None) -> _Shown:
    """Make a link, unless the one on show is this person's."""
    db = database()
    earlier = people.links_of(db, project, name)
    if shown and earlier and earlier[-1].name == shown.name:
        shown.warning = shown.warning or f"{shown.name} is already invited, by the link above."
        return shown
    known = people.works_as(db, project.id, name) if project else None
    invitation = people.invite(db, name, project, role)
    (link,) = people.identify(db, [invitation.token]).own_links()
    warning = None
    if other := next((each.role for each in earlier if each.role != role), None):
        warning = (
            f"{known or link.name} also has a {other}'s link. A browser works by whichever it "
            "opened last, and nobody is handed their own work to review."
        )
    elif earlier:
        warning = (
            f"{known or link.name} is already invited, with {count(len(earlier), 'other link')}. "
            "Each works until you revoke it. If this is somebody else, revoke the new link and "
            "use another name."
        )
    elif known:
        warning = f"This project already knows {known}: the link carries on their work."
    return _Shown(invitation, link.name, warning)


def _is_listed(shown: _Shown, role: Role, project: Project | None) -> bool:
    """Return whether the link is live, and is for this role and project."""
    links = people.identify(database(), [shown.invitation.token]).own_links()
    return any((link.role, link.project_id) == (role, project and project.id) for link in links)


def _show(shown: _Shown) -> None:
    with st.container(key="invitation", gap="xsmall"):
        plain.notice(f"Send this link to {shown.name}. It is shown only once.", "success")
        st.code(shown.invitation.link, language=None, wrap_lines=True)
        if shown.warning:
            plain.notice(shown.warning, "warning")
        if is_local(shown.invitation.link):
            plain.text("It works only on this computer: see “The server's address”.", "muted")
