"""How each table was read, so that its new version is read alike."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("files", sa.Column("layout", sa.JSON(none_as_null=True)))
