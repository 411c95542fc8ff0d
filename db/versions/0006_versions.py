"""The order of claims, edits and reviews, what each claim showed, and replacements to undo."""

import heapq
from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_CLAIMS = """
    SELECT 'claims' AS "table", id, segment_id, created_at, kind FROM claims
    WHERE project_id = :project ORDER BY created_at"""
_EDITS = """
    SELECT 'edits' AS "table", edits.id, segment_id, created_at, claim_id, edits.post_edit AS text,
        request_id
    FROM edits JOIN labels ON labels.id = label_id WHERE project_id = :project ORDER BY edits.id"""
_REVIEWS = """
    SELECT 'reviews' AS "table", id, segment_id, created_at, claim_id, request_id,
        CASE WHEN outcome = 'returned' THEN "before" ELSE text END AS text
    FROM reviews WHERE project_id = :project ORDER BY id"""


def upgrade() -> None:
    for table in ("claims", "labels", "edits", "reviews"):
        op.add_column(
            table, sa.Column("version", sa.BigInteger(), nullable=False, server_default="0")
        )
    op.add_column("claims", sa.Column("post_edit", sa.Text()))
    op.add_column("labels", sa.Column("shelved", sa.JSON(none_as_null=True)))
    op.add_column(
        "segments", sa.Column("changed", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "replacements",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("request_id", sa.Text(), nullable=False),
        sa.Column("changes", sa.JSON(), nullable=False),
        sa.Column("undone", sa.JSON(none_as_null=True)),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name=op.f("fk_replacements_person_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_replacements")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_replacements_person_id", "replacements", ["person_id"])

    op.execute("""
        UPDATE segments SET changed = TRUE
        WHERE reviewed_text IS NOT NULL AND (review IS NULL OR review = 'returned'
            AND reviewed_text != (
                SELECT "before" FROM reviews WHERE segment_id = segments.id ORDER BY id DESC LIMIT 1
            ))""")
    db = op.get_bind()
    for project in db.scalars(sa.text("SELECT id FROM projects")).all():
        _number(db, project)
    op.execute("""
        UPDATE labels SET version = (SELECT MAX(version) FROM edits WHERE label_id = labels.id)
        WHERE id IN (SELECT label_id FROM edits WHERE version > 0)""")


def _number(db: sa.Connection, project: int) -> None:
    """Number a project's work. Each table keeps its own order, and the clock interleaves them."""
    tables = [
        db.execute(sa.text(query), {"project": project}).all()
        for query in (_CLAIMS, _EDITS, _REVIEWS)
    ]
    versions: dict[str, list[dict[str, Any]]] = defaultdict(list)
    newest: dict[int, str | None] = {}
    shown: dict[str, str | None] = {}
    version = 0
    for row in heapq.merge(*tables, key=lambda row: row.created_at):
        if row.table != "claims":
            newest[row.segment_id] = row.text
            if row.claim_id:
                shown[row.claim_id] = row.text
        elif row.kind in ("review", "correction"):
            shown.setdefault(row.id, newest.get(row.segment_id))
        if row.table == "claims" or row.request_id:  # else it was imported
            version += 1
            versions[row.table].append({"id": row.id, "version": version})
    for table, rows in versions.items():
        db.execute(sa.text(f"UPDATE {table} SET version = :version WHERE id = :id"), rows)
    if shown:
        texts = [{"id": id_, "text": text} for id_, text in shown.items()]
        db.execute(sa.text("UPDATE claims SET post_edit = :text WHERE id = :id"), texts)
    db.execute(
        sa.text("UPDATE projects SET revision = :version WHERE id = :id AND revision < :version"),
        {"id": project, "version": version},
    )
