"""Alembic's entry point. `gpal.store.migrations` supplies the connection and its transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="gpal_version")
context.run_migrations()
