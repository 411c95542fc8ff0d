"""Personal links, and what their holders may reach."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain
from urllib.parse import urlsplit

from gpal.errors import InputError, NotFoundError, check_unchanged
from gpal.names import name_key
from gpal.service import projects
from gpal.service.people import grants
from gpal.store import projects as stored
from gpal.store.database import Database, Transaction
from gpal.store.schema import Link, Project, Role

DEFAULT_ADDRESS = "http://localhost:8501"
#: A link that the server printed may linger in a terminal or a log, so it runs out.
PRINTED_LINK_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Invitation:
    """A new link and its token, seen only this once: the database keeps a hash."""

    link: str
    token: str


@dataclass(frozen=True)
class Visitor:
    """Someone signed in. `links` has what each of their tokens opens, oldest sign-in first."""

    links: dict[str, list[Link]]

    @property
    def manager_link(self) -> Link | None:
        return self._newest(None)

    @property
    def is_manager(self) -> bool:
        return self.manager_link is not None

    def link_in(self, project_id: int) -> Link | None:
        """Return the link by which they work in a project, or None if they may not."""
        return self._newest(project_id) or self.manager_link

    def name_in(self, project_id: int) -> str | None:
        return link.name if (link := self.link_in(project_id)) else None

    def own_links(self, project_id: int | None = None) -> list[Link]:
        """Return all that one token opens: the newest, or the newest that opens the project.

        The other tokens in a shared browser may be other people's.
        """
        for links in reversed(self.links.values()):
            if project_id is None or any(link.project_id == project_id for link in links):
                return links
        return []

    def _newest(self, project_id: int | None) -> Link | None:
        links = chain.from_iterable(reversed(self.links.values()))
        return next((link for link in links if link.project_id == project_id), None)


def identify(db: Database, tokens: Sequence[str]) -> Visitor:
    hashes = {token: _hash(token) for token in tokens}
    with db.glance() as tx:
        live = stored.live_links(tx, list(hashes.values()))
    opened = {token: [x for x in live if x.token_hash == hashes[token]] for token in hashes}
    # One link a project, and one as a manager: a later sign-in replaces an earlier one.
    kept = {link.project_id: token for token, links in opened.items() for link in links}
    return Visitor({token: opened[token] for token in opened if token in kept.values()})


def tokens_after_sign_in(db: Database, before: Visitor, token: str) -> list[str]:
    """Return a browser's tokens once it takes another.

    A link that has a project in common with the new one, under another name, is somebody else's.
    It goes whole, so that the newcomer gets none of that person's other projects.
    """
    names = {x.project_id: name_key(x.name) for x in identify(db, [token]).own_links()}
    kept = [
        held
        for held, links in before.links.items()
        if all(names.get(link.project_id) in (None, name_key(link.name)) for link in links)
    ]
    return list(identify(db, [*(held for held in kept if held != token), token]).links)


def works_as(db: Database, project_id: int, name: str) -> str | None:
    """Return the name of the project's person whom `name` means, if there is one."""
    with db.glance() as tx:
        person = stored.person(tx, project_id, name)
    return person.name if person else None


def sign_out(db: Database, sign_in_id: str) -> None:
    """End one browser's sign-in. Its links go on working elsewhere."""
    with db.write() as tx:
        stored.set_setting(tx, f"signed out {_hash(sign_in_id)}", {"at": time.time()})


def is_signed_out(db: Database, sign_in_id: str) -> bool:
    with db.glance() as tx:
        return bool(stored.setting(tx, f"signed out {_hash(sign_in_id)}"))


def invite(
    db: Database,
    name: str,
    project: Project | None,
    role: Role = "translator",
    base_url: str | None = None,
    same_as: Project | None = None,
) -> Invitation:
    """Make a link. A manager's opens everything, and any other the project's editor.

    `same_as` says that they are that project's person of this name. Their links then open this
    project too, and the new one opens all of theirs. A name alone never joins two projects.
    """
    name = projects.clean_name(name, role)
    address = _checked(base_url) if base_url else server_address(db)
    if role == "manager":
        if same_as:
            raise InputError("A manager's link opens every project already.")
        return _issue(db, Link(name=name, role=role), address)
    if project is None:
        raise InputError(f"Say which project the {role} is to work on.")
    invitation = _new_token(address)
    with db.write() as tx:
        name = grants.enrol(tx, project, name)
        token_hash = _hash(invitation.token)
        theirs = grants.tokens_of(tx, same_as, name) if same_as else set()
        for link in stored.live_links(tx, theirs):
            if link.project_id != project.id:
                grants.grant(tx, [token_hash], link.project_id, link.name, link.role)
        grants.grant(tx, {*theirs, token_hash}, project.id, name, role)
    return invitation


def replace_link(db: Database, link_id: int) -> Invitation:
    """Make a link that opens what a lost one does, which stops working."""
    invitation = _new_token(server_address(db))
    with db.write() as tx:
        for link in stored.all_links(tx, grants.live(tx, link_id).token_hash):
            link.token_hash = _hash(invitation.token)
    return invitation


def note_address(db: Database, address: str) -> None:
    """Record where a starting server listens."""
    with db.write() as tx:
        stored.set_setting(tx, "listening", {"address": address})


def printed_link(db: Database, address: str) -> str:
    """Make the manager's link that a starting server prints."""
    expires_at = time.time() + PRINTED_LINK_SECONDS
    return _issue(db, Link(name="Manager", role="manager", expires_at=expires_at), address).link


def list_links(db: Database, project: Project | None) -> list[Link]:
    """Return the live links of a project's people or, with no project, of the managers."""
    project_id = project.id if project else None
    with db.read() as tx:
        return [link for link in stored.live_links(tx) if link.project_id == project_id]


def links_of(db: Database, project: Project | None, name: str) -> list[Link]:
    """Return those of `list_links` that belong to the person whom `name` means."""
    with db.read() as tx:
        return grants.links_of(tx, project.id if project else None, name)


def revoke(db: Database, link_id: int, *, everywhere: bool = False, seen: object = None) -> None:
    """Take one project off a link. With `everywhere`, end all of its person's links.

    Segments that were reserved through those links are free at once. `seen` is the set of the
    ids of the projects that the link was shown to open.
    """
    with db.write() as tx:
        link = tx.get(Link, link_id)
        if link is None:
            raise NotFoundError("There is no such link.")
        check_unchanged(seen, {x.project_id for x in stored.live_links(tx, [link.token_hash])})
        grants.withdraw(tx, grants.all_of_holder(tx, link) if everywhere else [link])


def server_address(db: Database) -> str:
    """Return what links start with: the manager's setting, or where the server last listened."""
    with db.read() as tx:
        return _address(tx)


def set_server_address(db: Database, address: str, seen: str | None = None) -> None:
    """Set what links start with. An empty address goes back to the default."""
    value = {"address": _checked(address)} if address.strip() else {}
    with db.write() as tx:
        stored.lock_setting(tx, "public")
        check_unchanged(seen, _address(tx), value.get("address"))
        stored.set_setting(tx, "public", value)


def _address(tx: Transaction) -> str:
    setting = stored.setting(tx, "public") or stored.setting(tx, "listening")
    return str(setting.get("address", DEFAULT_ADDRESS))


def _issue(db: Database, link: Link, address: str) -> Invitation:
    invitation = _new_token(address)
    link.token_hash = _hash(invitation.token)
    with db.write() as tx:
        tx.add(link)
    return invitation


def _new_token(address: str) -> Invitation:
    token = secrets.token_hex(24)
    return Invitation(f"{address}/signin?token={token}", token)


def _hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def _checked(address: str) -> str:
    address = address.strip().rstrip("/")
    try:
        parts = urlsplit(address)
        sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        sound &= address.lower() == f"{parts.scheme}://{parts.netloc}".lower()
    except ValueError:
        sound = False
    if not sound or any(character.isspace() or character == "@" for character in address):
        raise InputError(
            f"“{address}” is not a server's address. Write it like http://office-pc:8501 or "
            "https://gpal.example.com, with nothing after the name or port."
        )
    return address
