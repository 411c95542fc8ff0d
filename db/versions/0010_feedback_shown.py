"""How far each person has been shown their feedback."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    shown = sa.Column("feedback_shown", sa.BigInteger(), nullable=False, server_default="0")
    op.add_column("people", shown)
