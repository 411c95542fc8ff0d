"""Brings a database to today's schema."""

from functools import partial

from sqlalchemy import Connection, inspect, text

from gpal.errors import ConflictError, InputError
from gpal.paths import APP_DIR
from gpal.store.backends.base import Backend
from gpal.store.schema import SCHEMA_VERSION


def upgrade(backend: Backend, *, create: bool) -> None:
    """Migrate, all or nothing, unless the database is in use. An SQLite file is copied first."""
    version = partial(_version, backend.name)
    with backend.reader.connect() as connection:
        found = version(connection)
    if found is None and not create:
        raise InputError(f"There is no database of gpal's at {backend.name}.")
    backend.adopt()
    if found != SCHEMA_VERSION:
        try:
            with backend.migrating(version) as connection:
                _migrate(connection)
        except ConflictError as error:
            raise ConflictError(
                f"{error} This gpal must upgrade it from schema {found} to {SCHEMA_VERSION}, which "
                "an older one cannot use. Nothing was changed."
            ) from error
    backend.check()


def _version(where: str, connection: Connection) -> str | None:
    """Return the schema's version, or None if empty. Refuse a foreign or newer database."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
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
