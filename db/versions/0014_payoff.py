"""What more labels would add, and the setting that turns to reading order when that is little."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column(
        "projects",
        sa.Column("auto_finish", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.add_column("training", sa.Column("payoff", sa.JSON(none_as_null=True)))
