"""Rating projects: their targets, and the values that people give."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    for name in ("targets", "text_columns"):
        op.add_column("projects", sa.Column(name, sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("segments", sa.Column("condition", sa.Text()))
    for table in ("labels", "edits"):
        op.add_column(table, sa.Column("ratings", sa.JSON(none_as_null=True)))
    for name in ("scores", "averages"):
        op.add_column("training", sa.Column(name, sa.JSON(none_as_null=True)))
