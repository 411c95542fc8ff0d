"""The kind of error that stopped a job."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("error", sa.Text()))
    op.execute("""
        UPDATE jobs SET error = CASE
            WHEN message LIKE 'Something went wrong in gpal itself%' THEN 'internal'
            WHEN message LIKE 'The work was interrupted%' THEN 'unavailable'
            ELSE 'input' END
        WHERE state IN ('failed', 'cancelled')""")
