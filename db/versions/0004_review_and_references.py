"""Reviews, repeats, questions, the glossary, memories, dismissed warnings and files in pieces."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from gpal.normal_forms import digest

revision = "0004"
down_revision = "0003"

_BATCH = 5000


def upgrade() -> None:
    _add_columns()
    _add_tables()
    _hash_sources()
    with op.batch_alter_table("links") as links:
        links.drop_constraint(op.f("ck_links_role"), type_="check")
        links.create_check_constraint(
            op.f("ck_links_role"),
            "role = 'manager' OR (role IN ('translator', 'reviewer') AND project_id IS NOT NULL)",
        )
    _partial_index("ix_segments_repeats", "source_hash", "state = 'done'")
    _partial_index(
        "ix_segments_to_review", "position", "state = 'done' AND review IS NULL AND NOT history"
    )


def _add_columns() -> None:
    op.add_column("projects", _required("instructions", sa.Text(), server_default=""))
    op.add_column("projects", _required("checks", sa.JSON(), server_default="{}"))
    op.add_column("segments", _required("source_hash", sa.BigInteger(), server_default="0"))
    op.add_column("segments", _required("history", sa.Boolean(), server_default=sa.false()))
    op.add_column("segments", sa.Column("review", sa.Text()))
    op.add_column("segments", sa.Column("reviewed_text", sa.Text()))
    op.add_column("claims", _required("kind", sa.Text(), server_default="edit"))
    op.add_column("claims", sa.Column("draft", sa.JSON(none_as_null=True)))
    op.execute("UPDATE claims SET kind = 'overlap' WHERE repeat")
    op.drop_column("claims", "repeat")
    for table in ("labels", "edits"):
        op.add_column(table, _required("started_from", sa.Text(), server_default="mt"))
    op.execute(
        "UPDATE edits SET started_from = 'post-edit' "
        "WHERE id > (SELECT min(id) FROM edits AS first WHERE first.label_id = edits.label_id)"
    )


def _add_tables() -> None:
    _table(
        "reviews",
        {"project_id": "projects", "segment_id": "segments", "person_id": "people"},
        sa.Column("translator_id", sa.Integer()),
        _foreign_key("reviews", "translator_id", "people"),
        sa.Column("claim_id", sa.Text()),
        _foreign_key("reviews", "claim_id", "claims"),
        sa.Column("request_id", sa.Text()),
        *(_required(name, sa.Text()) for name in ("outcome", "before", "text", "comment")),
        *(_required(name, sa.Double()) for name in ("active", "idle", "away", "seconds")),
        _required("gaps", sa.JSON()),
        sa.Column("keystrokes", sa.Integer()),
        _required("seen", sa.Boolean()),
        _required("created_at", sa.Double()),
        sa.UniqueConstraint("claim_id", "request_id", name=op.f("uq_reviews_claim_id_request_id")),
    )
    op.create_index("ix_reviews_translator_id_seen", "reviews", ["translator_id", "seen"])
    _table(
        "questions",
        {"project_id": "projects", "segment_id": "segments", "person_id": "people"},
        *(_required(name, sa.Text()) for name in ("request_id", "text")),
        *(sa.Column(name, sa.Text()) for name in ("answer", "answered_by")),
        sa.Column("answered_at", sa.Double()),
        _required("seen", sa.Boolean()),
        _required("created_at", sa.Double()),
    )
    _table("dismissals", {"project_id": "projects", "segment_id": "segments"}, _text("warning"))
    _table(
        "terms",
        {"project_id": "projects"},
        *map(_text, ("source", "target", "note")),
        _required("forbidden", sa.Boolean()),
    )
    _table(
        "memories",
        {"project_id": "projects"},
        _text("name"),
        _required("complete", sa.Boolean()),
        _required("created_at", sa.Double()),
    )
    _table("memory_entries", {"memory_id": "memories"}, _text("source"), _text("target"))
    owners = {"file_id": "files", "job_id": "jobs"}
    _table("pieces", owners, _required("data", sa.LargeBinary()), optional=True)


def _hash_sources() -> None:
    segments = sa.table("segments", *map(sa.column, ("id", "source", "source_hash")))
    hashed = sa.bindparam("hash", type_=sa.BigInteger)
    update = (
        segments.update().where(segments.c.id == sa.bindparam("row")).values(source_hash=hashed)
    )
    query = sa.select(segments.c.id, segments.c.source).order_by(segments.c.id).limit(_BATCH)
    connection, last = op.get_bind(), 0
    while rows := connection.execute(query.where(segments.c.id > last)).all():
        connection.execute(update, [{"row": id_, "hash": digest(source)} for id_, source in rows])
        last = rows[-1].id


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _text(name: str) -> sa.Column[Any]:
    return _required(name, sa.Text())


def _foreign_key(table: str, column: str, parent: str) -> sa.ForeignKeyConstraint:
    name = op.f(f"fk_{table}_{column}")
    return sa.ForeignKeyConstraint([column], [f"{parent}.id"], name=name, ondelete="CASCADE")


def _table(name: str, parents: dict[str, str], *more: Any, optional: bool = False) -> None:
    """Create a table with an id, and with an indexed foreign key to each of its parents."""
    op.create_table(
        name,
        _required("id", sa.Integer()),
        *(sa.Column(column, sa.Integer(), nullable=optional) for column in parents),
        *(_foreign_key(name, column, parent) for column, parent in parents.items()),
        *more,
        sa.PrimaryKeyConstraint("id", name=op.f(f"pk_{name}")),
        sqlite_autoincrement=True,
    )
    for column in parents:
        op.create_index(f"ix_{name}_{column}", name, [column])


def _partial_index(name: str, column: str, where: str) -> None:
    only = sa.text(where)
    op.create_index(
        name, "segments", ["project_id", column], sqlite_where=only, postgresql_where=only
    )
