"""The projects that a link opens. It gains one only when a manager adds it, never by a name."""

import math
import time
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from gpal.errors import InputError, NotFoundError
from gpal.names import name_key
from gpal.service import projects
from gpal.service.projects.tasks import check_post_editing
from gpal.store import projects as stored
from gpal.store import segments
from gpal.store.database import Database, Transaction
from gpal.store.editing import claims
from gpal.store.schema import Link, Person, Project, Role


@dataclass(frozen=True)
class Grant:
    """A project that a link opens. `link` has the name and the role there."""

    project: Project
    link: Link


def by_link(db: Database) -> dict[str, list[Grant]]:
    """Return what each translator's or reviewer's link opens, by its token's hash, oldest first."""
    found = defaultdict(list)
    with db.read() as tx:
        every = {project.id: project for project in stored.every(tx)}
        for link in stored.live_links(tx):
            if link.project_id in every:
                found[link.token_hash].append(Grant(every[link.project_id], link))
    return dict(found)


def namesakes(db: Database, project: Project, name: str) -> list[list[Grant]]:
    """Return the links of people of this name that do not open the project, newest first."""
    return [
        grants
        for grants in reversed(by_link(db).values())
        if any(name_key(each.link.name) == name_key(name) for each in grants)
        and all(each.project.id != project.id for each in grants)
    ]


def add_project(db: Database, link_id: int, project: Project, name: str, role: Role) -> None:
    """Let a link from another project open this one too, under this name and role."""
    with db.write() as tx:
        name = enrol(tx, project, projects.clean_name(name, role))
        link = live(tx, link_id)
        if "manager" in (role, link.role):
            raise InputError("A manager's link opens every project already.")
        grant(tx, [link.token_hash], project.id, name, role)


def enrol(tx: Transaction, project: Project, name: str) -> str:
    """Add the person to the project if they are new, and return the name for their link."""
    if project.simulated:
        raise InputError(f"“{project.name}” is a simulation: nobody can post-edit in it.")
    person = projects.member(tx, projects.lock(tx, project.id), name)
    # Their browser keeps unsent work under the stored spelling.
    return person.name if name_key(person.name) == name_key(name) else name


def grant(
    tx: Transaction, token_hashes: Collection[str], project_id: int | None, name: str, role: Role
) -> None:
    """Let these tokens open a project. One that does already keeps its name and role there."""
    if role == "reviewer":
        check_post_editing(tx.get_one(Project, project_id), "A reviewer's link")
    opening = {
        x.token_hash for x in stored.live_links(tx, token_hashes) if x.project_id == project_id
    }
    for token_hash in sorted(set(token_hashes) - opening):
        tx.add(Link(token_hash=token_hash, project_id=project_id, name=name, role=role))
    tx.flush()


def withdraw(tx: Transaction, links: Collection[Link]) -> None:
    """Revoke links, and free the claims and files that their holders have no link left for."""
    now = time.time()
    for link in links:
        link.revoked_at = link.revoked_at or now
    for project in stored.every(tx):
        if revoked := _roles(tx, project, links):
            projects.lock(tx, project.id, even_archived=True)
            left = _roles(tx, project, stored.live_links(tx))
            for claim in claims.in_state(tx, project.id, "open"):
                able = {"manager", "reviewer" if claim.kind == "review" else "translator"}
                if claim.person_id in revoked and not able & left[claim.person_id]:
                    claim.end("expired")  # so that someone who is invited again can carry on
            for file in segments.files(tx, project.id):
                if file.person_id in revoked and "translator" not in left[file.person_id]:
                    file.person_id = None


def _roles(tx: Transaction, project: Project, links: Collection[Link]) -> dict[int, set[Role]]:
    """Return the roles that these links give the project's people, by their ids."""
    roles = defaultdict(set)
    for link in links:
        opens = link.project_id in (None, project.id)
        if opens and (person := stored.person(tx, project.id, link.name)):
            roles[person.id].add(link.role)
    return roles


def live(tx: Transaction, link_id: int) -> Link:
    link = tx.get(Link, link_id)
    if link is None or link.revoked_at:
        raise NotFoundError("That link has been revoked, or its project deleted.")
    return link


def links_of(tx: Transaction, project_id: int | None, name: str) -> list[Link]:
    """Return the live links of the project's person, or of the manager, whom `name` means."""

    def person(name: str) -> int | str:
        found = stored.person(tx, project_id, name) if project_id else None
        return found.id if found else name_key(name)

    wanted = person(name)
    links = (link for link in stored.live_links(tx) if link.project_id == project_id)
    return [link for link in links if person(link.name) == wanted]


def all_of_holder(tx: Transaction, link: Link) -> list[Link]:
    """Return a link's live rows, and those of its holder's other links, in any project.

    A link that was merged into them in one project is theirs, and so is all else that it opens.
    """
    if link.project_id is None:
        return [link, *links_of(tx, None, link.name)]
    holder = stored.person(tx, link.project_id, link.name)
    ids = same_people(tx).get(holder.id, ()) if holder else ()
    tokens = {link.token_hash}
    for person in (tx.get_one(Person, id_) for id_ in ids):
        tokens |= {each.token_hash for each in links_of(tx, person.project_id, person.name)}
    return [link, *stored.live_links(tx, tokens)]


def tokens_of(tx: Transaction, project: Project, name: str) -> set[str]:
    """Return the hashes of the tokens that open a project as this person. There must be one."""
    if links := links_of(tx, project.id, name):
        return {link.token_hash for link in links}
    raise NotFoundError(f"Nobody called “{name}” has a link to “{project.name}”.")


def same_people(tx: Transaction) -> dict[int, frozenset[int]]:
    """Return, for each invited person's id, the ids that they have in all their projects.

    People of two projects are one if a link opens both. Somebody with no live link goes by those
    revoked last, so that their past work stays together.
    """
    links: dict[int, list[Link]] = defaultdict(list)
    for link in stored.all_links(tx):
        if link.project_id and (person := stored.person(tx, link.project_id, link.name)):
            links[person.id].append(link)
    first: dict[str, int] = {}
    groups = {id_: frozenset([id_]) for id_ in links}
    for id_, theirs in links.items():
        last = max(link.revoked_at or math.inf for link in theirs)
        for link in (link for link in theirs if (link.revoked_at or math.inf) == last):
            joined = groups[id_] | groups[first.setdefault(link.token_hash, id_)]
            groups |= dict.fromkeys(joined, joined)
    return groups
