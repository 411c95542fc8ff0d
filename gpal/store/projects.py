"""Queries on projects, their people and the installation's settings."""

import time
from collections.abc import Collection, Sequence

from sqlalchemy import or_, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import defer

from gpal.store.database import Transaction
from gpal.store.schema import Job, JobPart, JobState, Json, Link, Person, Project, Setting


def every(tx: Transaction) -> Sequence[Project]:
    return tx.scalars(select(Project).order_by(Project.id)).all()


def by_slug(tx: Transaction, slug: str) -> Project | None:
    return tx.scalar(select(Project).where(Project.slug == slug))


def hold(tx: Transaction, project_id: int) -> Project | None:
    """Takes the project's lock for this transaction. Rows that refer to it can still be added."""
    return tx.get(Project, project_id, with_for_update={"key_share": True}, populate_existing=True)


def touch(tx: Transaction, project_id: int) -> Project | None:
    """Takes its lock, and tells the trainer to look again."""
    project = hold(tx, project_id)
    if project:
        project.revision += 1
    return project


def person(tx: Transaction, project_id: int, name: str) -> Person | None:
    return tx.scalar(select(Person).where(Person.project_id == project_id, Person.name == name))


def people(tx: Transaction, project_id: int) -> Sequence[Person]:
    return tx.scalars(
        select(Person).where(Person.project_id == project_id).order_by(Person.name)
    ).all()


def live_links(tx: Transaction, token_hashes: Collection[str] | None = None) -> Sequence[Link]:
    query = select(Link).where(
        Link.revoked_at.is_(None), or_(Link.expires_at.is_(None), Link.expires_at > time.time())
    )
    if token_hashes is not None:
        query = query.where(Link.token_hash.in_(token_hashes))
    return tx.scalars(query.order_by(Link.id)).all()


def jobs(tx: Transaction, kind: str, project_id: int | None) -> Sequence[Job]:
    """Newest first, without their results."""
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
    insert = (sqlite if tx.get_bind().dialect.name == "sqlite" else postgresql).insert(Setting)
    upsert = insert.on_conflict_do_update(index_elements=[Setting.key], set_={"value": value})
    tx.execute(upsert.values(key=key, value=value))
