"""Assigning a file to a translator, who gets its segments first and in reading order.

Other people get only those that the translator skips. Claims that are open stay with their holders.
"""

from gpal.errors import InputError, NotFoundError, check_unchanged
from gpal.service import projects
from gpal.service.projects.tasks import check_post_editing
from gpal.store import projects as stored
from gpal.store import segments
from gpal.store.database import Database
from gpal.store.schema import Person, Project


def candidates(db: Database, project: Project) -> list[str]:
    """Return the names of the people who can be given a file: those with a translator's link."""
    with db.read() as tx:
        invited = stored.invited(tx, project.id, "translator")
        return [person.name for person in stored.people(tx, project.id) if person.id in invited]


def assign(
    db: Database, project: Project, file: str, name: str | None, seen: str | None = None
) -> str:
    """Give a file to a person or, with no name, to everyone. Return what to tell the manager.

    `seen` is the name of the person that it was shown to have, or "" for nobody.
    """
    check_post_editing(project, "Assigning a file")
    with db.write() as tx:
        project = projects.lock(tx, project.id)
        files = {each.name: each for each in segments.files(tx, project.id)}
        if file not in files:
            names = ", ".join(files) or "none"
            raise NotFoundError(f"“{project.name}” has no file “{file}”. It has: {names}.")
        person = stored.person(tx, project.id, name) if name else None
        if name and not (person and person.id in stored.invited(tx, project.id, "translator")):
            raise InputError(
                f"“{name}” has no translator's link to “{project.name}”. Invite them first."
            )
        before = tx.get_one(Person, id_).name if (id_ := files[file].person_id) else ""
        check_unchanged(seen, before, person.name if person else "")
        files[file].person_id = person.id if person else None
        return f"{file} is assigned to {person.name}." if person else f"{file} is open to everyone."
