"""Brings a database to today's schema."""

from contextlib import closing

from filelock import FileLock
from sqlalchemy import Connection, Engine, inspect, text

from gpal.errors import InputError
from gpal.paths import APP_DIR
from gpal.store.schema import SCHEMA_VERSION


def upgrade(reader: Engine, writer: Engine) -> None:
    with reader.connect() as connection:
        if _version(connection) == SCHEMA_VERSION:
            return
    with FileLock(f"{reader.url.database}.upgrade.lock"):
        # Readers and a writer then work side by side. The file remembers the mode.
        with closing(reader.raw_connection()) as raw:
            raw.cursor().execute("PRAGMA journal_mode = WAL")
        with writer.begin() as connection:
            _migrate(connection)


def _version(connection: Connection) -> str | None:
    """None for an empty database. Refuses one that this release must not touch."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    where = connection.engine.url.database
    if "gpal_version" not in tables:
        raise InputError(f"The database {where} holds another program's tables.")
    version = str(connection.scalar(text("SELECT version_num FROM gpal_version")))
    if version > SCHEMA_VERSION:
        raise InputError(
            f"The database {where} was written by a newer gpal (schema {version}; this one "
            f"knows {SCHEMA_VERSION}). Upgrade gpal. Nothing was changed."
        )
    return version


def _migrate(connection: Connection) -> None:
    from alembic import command  # slow to import, and seldom needed
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(APP_DIR / "db").replace("%", "%%"))
    command.upgrade(config, "head")
