"""Finding, creating and locking projects, and finding their people by name."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import count

from gpal import languages
from gpal.errors import ConflictError, InputError, NotFoundError
from gpal.names import name_key
from gpal.normal_forms import folded, single_spaced
from gpal.store import projects as stored
from gpal.store.database import Database, Transaction
from gpal.store.schema import Person, Project

MAX_NAME = 100


def list_projects(db: Database) -> Sequence[Project]:
    with db.read() as tx:
        return stored.every(tx)


def get_project(db: Database, name: str) -> Project:
    """Return the project with this slug or name."""
    with db.glance() as tx:
        if project := find(tx, name):
            return project
        known = ", ".join(project.slug for project in stored.every(tx))
    hint = f"The projects are: {known}." if known else "Import a file to create one."
    raise NotFoundError(f"There is no project “{name}”. {hint}")


def create(db: Database, name: str, source_lang: str | None, target_lang: str | None) -> Project:
    with db.write() as tx:
        project = add(tx, name)
        project.source_lang, project.target_lang = (
            languages.checked(source_lang),
            languages.checked(target_lang),
        )
    return project


def find(tx: Transaction, name: str) -> Project | None:
    """Return the project with this slug, or else this name.

    The slug comes first because it never changes: no later project can take over its address.
    """
    return (name.isprintable() and stored.by_slug(tx, name)) or named(tx, name)


def address(db: Database, typed: str) -> str:
    """Return what to look up for a name or slug that a person typed. An exact name comes first."""
    with db.glance() as tx:
        project = named(tx, typed)
    return project.slug if project and project.name == single_spaced(typed) else typed


def check_name_is_free(tx: Transaction, name: str, owner: Project | None = None) -> None:
    """Refuse a name that a project other than `owner` has."""
    if (other := named(tx, name)) and other is not owner:
        raise InputError(f"There is already a project “{other.name}”. Choose another name.")


def add(tx: Transaction, name: str, *, seed: int = 0, simulated: bool = False) -> Project:
    name = clean_name(name, "project")
    check_name_is_free(tx, name)
    if not 0 <= seed < 2**32:
        raise InputError(f"The seed must be between 0 and {2**32 - 1}, not {seed}.")
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    stem = "-".join(re.findall(r"[a-z0-9]+", letters)) or "project"
    slugs = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
    slug = next(slug for slug in slugs if not find(tx, slug))
    project = Project(slug=slug, name=name, seed=seed, simulated=simulated)
    tx.add(project)
    tx.flush()
    return project


def unused_name(tx: Transaction, name: str) -> str:
    names = (name if n == 1 else f"{name} {n}" for n in count(1))
    return next(name for name in names if not find(tx, name))


def lock(tx: Transaction, project_id: int, *, even_archived: bool = False) -> Project:
    """Lock and return the project, unless it is archived.

    Every change starts here, so that they happen one at a time.
    """
    project = stored.touch(tx, project_id)
    if project is None:
        raise NotFoundError("The project does not exist any more.")
    if not even_archived:
        check_not_archived(project)
    return project


def check_not_archived(project: Project) -> None:
    if project.archived:
        raise ConflictError(
            f"“{project.name}” is archived: nothing in it can change until a manager restores it."
        )


def member(tx: Transaction, project: Project, name: str) -> Person:
    """Return the project's person of that name, however it is spelled, added if new."""
    return stored.person(tx, project.id, name) or stored.add_person(
        tx, project.id, single_spaced(name)
    )


def clean_name(name: str, what: str) -> str:
    name = single_spaced(name)
    if not name_key(name):
        raise InputError(f"Give the {what} a name.")
    if len(name) > MAX_NAME:
        raise InputError(f"The {what}'s name has {len(name)} characters; the limit is {MAX_NAME}.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError(f"The {what}'s name holds a character that cannot be shown: {name!r}.")
    return name


def named(tx: Transaction, name: str) -> Project | None:
    """Return the project of that name, in any case or Unicode form. An exact match comes first.

    Spaces count, unlike in people's names: “Job 1 2” is not “Job 12”.
    """
    name = single_spaced(name)
    alike = [project for project in stored.every(tx) if folded(project.name) == folded(name)]
    return min(alike, key=lambda project: project.name != name, default=None)
