"""Personal links: the address that they start with, revoking them, and merging people."""

from urllib.parse import urlsplit

import streamlit as st

from gpal.service import Link, Project, Role, people
from gpal.service.people import grants, merging
from gpal.service.people.grants import Grant
from gpal.service.projects.tasks import task_words
from gpal.service.wording import count, moment
from gpal.web import session
from gpal.web.runtime import database, listens_on_loopback
from gpal.web.views import drafts, frame, plain
from gpal.web.views.people.excluding import offer_exclusion
from gpal.web.views.people.inviting import is_local, listed, offer_invitation, replace


def show_people(project: Project | None) -> None:
    frame.heading("People", "Everybody signs in by a personal link, which you can revoke.")
    with st.container(border=True, key="translators"):
        _show_translators(project)
    with st.container():  # reserved, so that the forms below do not remount
        if project and not (project.simulated or project.targets):
            about = "They approve, correct or send back finished segments."
            with frame.fold("Reviewers", about), st.container(key="reviewers"):
                _show_members(project, "reviewer")
    about = "Their links open every page of every project."
    with frame.fold("Managers", about, is_open=not project), st.container(key="managers"):
        _show_managers()
    with frame.fold("The server's address", "New links start with it. Empty it for the default."):
        _show_address(project)
    if project and project.targets:
        offer_exclusion(project)
    if project:
        _offer_merging(project)


def _show_translators(project: Project | None) -> None:
    words = task_words(project)
    title = f"{words.person.capitalize()}s"
    if project is None:
        frame.section(title, "A translator is invited to a project.")
        frame.main_link("upload", "Import a file")
    elif project.simulated:
        frame.section(title, f"“{project.name}” is a simulation: nobody works in it.")
    else:
        frame.section(title, f"They {words.verb} “{project.name}”, and see their own hours.")
        if project.archived:
            plain.notice("The project is archived. Restore it in Settings to invite anybody.")
        _show_members(project, "translator")


def _show_members(project: Project, role: Role) -> None:
    if not project.archived:
        offer_invitation(role, project)
    for opened in grants.by_link(database()).values():
        for each in opened:
            if (each.project.id, each.link.role) == (project.id, role):
                _show_member(each, opened)


def _show_member(here: Grant, opened: list[Grant]) -> None:
    link, several = here.link, len(opened) > 1
    opens = listed(opened) if several else "only this project"
    with st.container(horizontal=True, vertical_alignment="center", key=f"link-{link.id}"):
        plain.entry(link.name, f"Invited {moment(link.created_at)}. The link opens {opens}.")
        if not here.project.archived and st.button("Replace link", key=f"replace-{link.id}"):
            replace(link)
        if not several:
            if st.button("Revoke", key=f"revoke-{link.id}"):
                _revoke_here(here, f"The link of {link.name} no longer works. Their work is kept.")
            return
    refusal = "Nothing was revoked: the projects that this link opens have changed. Check them."
    with (
        drafts.confirming(
            f"link {link.id}", {each.project.id for each in opened}, refusal
        ) as draft,
        st.container(horizontal=True),
    ):
        # The key of “Revoke”: a click counts even if the link has gained or lost a project since.
        if st.button("Revoke here", key=f"revoke-{link.id}"):
            _revoke_here(here, f"The link of {link.name} no longer opens “{here.project.name}”.")
        if st.button("Revoke everywhere", key=f"revoke-everywhere-{link.id}"):
            people.revoke(database(), link.id, everywhere=True, seen=draft.seen)
            frame.done(f"The links of {link.name} no longer work. Their work is kept.")


def _revoke_here(here: Grant, message: str) -> None:
    people.revoke(database(), here.link.id)
    if others := people.links_of(database(), here.project, here.link.name):
        message += f" They still have {count(len(others), 'other link')} to this project."
    frame.done(message)


def _show_managers() -> None:
    offer_invitation("manager", None)
    own = {link.id for links in session.visitor().links.values() for link in links}
    links = people.list_links(database(), None)
    printed = [link for link in links if link.expires_at and link.id not in own]
    for link in links:
        if link not in printed:
            _show_link(link, own=link.id in own)
    if printed:
        with st.container(horizontal=True, vertical_alignment="center"):
            days = people.PRINTED_LINK_SECONDS // 86400
            plain.entry(
                f"{count(len(printed), 'other link')} printed by the server",
                f"It prints one at each start, and each expires after {days} days.",
            )
            if st.button("Revoke printed links"):
                for link in printed:
                    people.revoke(database(), link.id)
                frame.done(f"Revoked {count(len(printed), 'printed link')}.")


def _show_link(link: Link, *, own: bool = False) -> None:
    about = f"Link made {moment(link.created_at)}"
    if link.expires_at:
        about += f", expires {moment(link.expires_at)}"
    with st.container(horizontal=True, vertical_alignment="center", key=f"link-{link.id}"):
        plain.entry(link.name, f"{about}. You are signed in with it." if own else f"{about}.")
        if not own and st.button("Revoke", key=f"revoke-{link.id}"):
            people.revoke(database(), link.id)
            frame.done(f"The link of {link.name} no longer works. Their work is kept.")


def _show_address(project: Project | None) -> None:
    label = f"Address that {task_words(project).person}s use"
    address = people.server_address(database())
    newer = f"The address is now {address}."
    with drafts.form("address", address, newer) as draft:
        typed = st.text_input(label, address, key=f"address {draft.key}")
        if st.form_submit_button("Save address"):
            people.set_server_address(database(), typed, draft.seen)
            draft.done(f"New links start with {people.server_address(database())}.")
    own = urlsplit(st.context.url or "")
    if own.scheme != "https":
        _show_how_to_open(address)
    elif address != (secure := f"https://{own.netloc}"):
        plain.notice(f"You reach gpal at {secure}, but new links do not start with it.", "warning")


def _show_how_to_open(address: str) -> None:
    port = st.get_option("server.port")
    if listens_on_loopback():
        plain.notice("At present gpal accepts connections from this computer only.")
        st.write("To open it to your office network (LAN), stop it and start it again with:")
        st.code(f"gpal serve --host 0.0.0.0 --port {port}", language=None, wrap_lines=True)
    elif is_local(address):
        plain.notice("gpal is open to the network, but its links name this computer.", "warning")
    else:
        plain.notice("gpal is open to the network.", "success")
    st.write(
        f"Set the address above to the computer's name or IP address, like `http://office-pc:{port}`"
        ", and let that port through its firewall. Plain HTTP is not encrypted: beyond a network "
        "that you trust, put an HTTPS proxy in front."
    )


def _offer_merging(project: Project) -> None:
    counts = merging.label_counts(database(), project)
    if len(counts) < 2 or project.archived:
        return
    twice = "Two times on one segment become their sum."
    twice = "Of two ratings of one text, the later stands." if project.targets else twice
    about = f"Merging keeps every edit and link. {twice} It cannot be undone."
    groups = merging.twins(database(), project)
    if groups:  # remembered, so that merging them does not close the fold
        st.session_state[f"had twins {project.id}"] = True
    is_open = f"had twins {project.id}" in st.session_state
    with frame.fold("One person, two names", about, is_open=is_open), st.container(key="merging"):
        _offer_twins(project, groups)
        _offer_pair(project, counts)


def _offer_twins(project: Project, groups: list[list[str]]) -> None:
    if not groups:
        return
    listed = "\n".join(", ".join(f"“{name}”" for name in group) for group in groups)
    plain.notice(f"These names differ only in case, spacing or Unicode form:\n{listed}", "warning")
    refusal = "Nothing was merged: the names above have changed. Check them, and merge again."
    with drafts.confirming(f"twins {project.id}", groups, refusal) as draft:
        if st.button("Merge the twins"):
            merged = merging.merge_twins(database(), project, seen=draft.seen)
            draft.done(f"Merged {count(len(merged), 'name')}. All their work is kept.")


def _offer_pair(project: Project, counts: dict[str, int]) -> None:
    # Streamlit knows an option by its text, so that must not change as labels come in.
    name, into = (
        st.selectbox(label, counts, index=None, key=f"{label} {project.id}")
        for label in ("Merge this person", "Into this person")
    )
    ready = name and into and name != into
    labels = counts.get(name or "", 0)
    work = count(labels, task_words(project).text)
    if ready:
        plain.text(f"The work of {name} on {work} will go to {into}.", "muted")
    refusal = f"Nothing was merged: {name} has now worked on {work}."
    with drafts.confirming(f"merge {project.id} {name}", labels, refusal) as draft:
        if st.button("Merge", disabled=not ready) and name and into:
            merging.merge(database(), project, name, into, seen=draft.seen)
            draft.done(f"{name} is merged into {into}. All their work is kept.")
