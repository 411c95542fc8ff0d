"""Queries on projects, their people and the installation's settings."""

import time
from collections.abc import Collection, Sequence

from sqlalchemy import bindparam, delete, or_, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import defer

from gpal.names import name_key
from gpal.store.database import Transaction
from gpal.store.schema import (
    Job,
    JobPart,
    JobState,
    Json,
    Label,
    Link,
    Person,
    Project,
    Role,
    Setting,
)

# Those that every request runs are built once, as in `prepared`.
_BY_SLUG = select(Project).where(Project.slug == bindparam("slug"))
_TOUCH = (
    update(Project)
    .where(Project.id == bindparam("project"))
    .values(revision=Project.revision + 1)
    .returning(Project)
    .execution_options(synchronize_session=False, populate_existing=True)
)
_PERSON = select(Person).where(
    Person.project_id == bindparam("project"), Person.name == bindparam("name")
)
_LIVE_LINKS = (
    select(Link)
    .where(Link.revoked_at.is_(None))
    .where(or_(Link.expires_at.is_(None), Link.expires_at > bindparam("now")))
    .order_by(Link.id)
)
_OF_TOKENS = _LIVE_LINKS.where(Link.token_hash.in_(bindparam("hashes", expanding=True)))


def every(tx: Transaction) -> Sequence[Project]:
    return tx.scalars(select(Project).order_by(Project.id)).all()


def by_slug(tx: Transaction, slug: str) -> Project | None:
    return tx.scalar(_BY_SLUG, {"slug": slug})


def hold(tx: Transaction, project_id: int) -> Project | None:
    """Lock the project for this transaction. Rows that refer to it can still be added."""
    return tx.get(Project, project_id, with_for_update={"key_share": True}, populate_existing=True)


def touch(tx: Transaction, project_id: int) -> Project | None:
    """Lock the project and raise its revision, so that the trainer looks again."""
    return tx.scalar(_TOUCH, {"project": project_id})


def person(tx: Transaction, project_id: int, name: str) -> Person | None:
    """Return the person with exactly this name, or else the one whom another spelling means."""
    if exact := tx.scalar(_PERSON, {"project": project_id, "name": name}):
        return exact
    person_id = _spellings(tx, project_id).get(name_key(name))
    return tx.get(Person, person_id) if person_id else None


def add_person(tx: Transaction, project_id: int, name: str) -> Person:
    added = Person(project_id=project_id, name=name)
    tx.add(added)
    tx.flush()
    _spellings(tx, project_id).setdefault(name_key(name), added.id)
    return added


def former_names(tx: Transaction, project_id: int) -> dict[str, int]:
    """Return the names of people who were merged into others, each with that other's id."""
    return setting(tx, f"former names {project_id}")


def set_former_names(tx: Transaction, project_id: int, names: dict[str, int]) -> None:
    key = f"former names {project_id}"
    if names:
        set_setting(tx, key, names)
    else:
        tx.execute(delete(Setting).where(Setting.key == key))
    tx.info.pop(("spellings", project_id), None)


def _spellings(tx: Transaction, project_id: int) -> dict[str, int]:
    """Return people's ids by `name_key`. Of twins, the older has the key.

    It is read once a transaction, since an import may look up thousands of new names.
    """
    if ("spellings", project_id) not in tx.info:
        query = select(Person.name, Person.id).where(Person.project_id == project_id)
        present = tx.execute(query.order_by(Person.id.desc())).all()
        names = [*present, *former_names(tx, project_id).items()]
        tx.info["spellings", project_id] = {name_key(name): id_ for name, id_ in names}
    ids: dict[str, int] = tx.info["spellings", project_id]
    return ids


def people(tx: Transaction, project_id: int) -> Sequence[Person]:
    return tx.scalars(
        select(Person).where(Person.project_id == project_id).order_by(Person.name)
    ).all()


def invited(tx: Transaction, project_id: int, role: Role) -> set[int]:
    """Return the ids of the project's people who have a live link in this role."""
    links = _LIVE_LINKS.with_only_columns(Link.name).filter_by(project_id=project_id, role=role)
    exact = {person.name: person.id for person in people(tx, project_id)}
    spellings = _spellings(tx, project_id)
    names = tx.scalars(links, {"now": time.time()})
    return {id_ for name in names if (id_ := exact.get(name) or spellings.get(name_key(name)))}


def translators(tx: Transaction, project_id: int) -> Sequence[Person]:
    """Return the people who have a translator's link, or have been given segments or times."""
    timed = select(Label.id).where(Label.person_id == Person.id).exists()
    known = Person.id.in_(invited(tx, project_id, "translator")) | (Person.claims_made > 0) | timed
    query = select(Person).where(Person.project_id == project_id, known)
    return tx.scalars(query.order_by(Person.name)).all()


def live_links(tx: Transaction, token_hashes: Collection[str] | None = None) -> Sequence[Link]:
    if token_hashes is None:
        return tx.scalars(_LIVE_LINKS, {"now": time.time()}).all()
    return tx.scalars(_OF_TOKENS, {"now": time.time(), "hashes": list(token_hashes)}).all()


def all_links(tx: Transaction, token_hash: str | None = None) -> Sequence[Link]:
    """Return the rows of one link or of all, oldest first, with the revoked and the expired."""
    query = select(Link).order_by(Link.id)
    return tx.scalars(query.filter_by(token_hash=token_hash) if token_hash else query).all()


def jobs(tx: Transaction, kind: str, project_id: int | None) -> Sequence[Job]:
    """Return the jobs of a kind, newest first, without their results."""
    query = select(Job).where(Job.kind == kind).options(defer(Job.result))
    if project_id is not None:
        query = query.where(Job.project_id == project_id)
    return tx.scalars(query.order_by(Job.id.desc())).all()


def job_state(tx: Transaction, job_id: int) -> JobState | None:
    return tx.scalar(select(Job.state).where(Job.id == job_id))


def job_parts(tx: Transaction, job_id: int) -> Sequence[Json]:
    query = select(JobPart.value).where(JobPart.job_id == job_id).order_by(JobPart.id)
    return tx.scalars(query).all()


def setting(tx: Transaction, key: str) -> Json:
    row = tx.get(Setting, key)
    return row.value if row else {}


def set_setting(tx: Transaction, key: str, value: Json) -> None:
    _upsert_setting(tx, key, value, {"value": value})


def delete_settings(tx: Transaction, project_id: int) -> None:
    """Delete a project's own settings, whose keys end in a space and its id."""
    tx.execute(delete(Setting).where(Setting.key.endswith(f" {project_id}")))


def lock_setting(tx: Transaction, key: str) -> None:
    """Hold a setting's row until the transaction ends. A missing one is added, empty."""
    _upsert_setting(tx, key, {}, {"key": key})


def _upsert_setting(tx: Transaction, key: str, value: Json, changes: Json) -> None:
    insert = (sqlite if tx.get_bind().dialect.name == "sqlite" else postgresql).insert(Setting)
    upsert = insert.on_conflict_do_update(index_elements=[Setting.key], set_=changes)
    tx.execute(upsert.values(key=key, value=value))
