"""Whom a file is assigned to, and whether its approved segments are work."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    included = sa.Column("include_approved", sa.Boolean, nullable=False, server_default=sa.false())
    with op.batch_alter_table("files") as files:
        files.add_column(included)
        files.add_column(sa.Column("person_id", sa.Integer))
        files.create_foreign_key(
            "fk_files_person_id", "people", ["person_id"], ["id"], ondelete="SET NULL"
        )
    op.create_index("ix_files_person_id", "files", ["person_id"])
