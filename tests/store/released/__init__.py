"""Dumps of databases that releases wrote, by schema version. A dump is never changed.

Their sentences are generated or model-written, and all their times synthetic, even those stored as
measured. Each has a JSON file beside it, of what the release itself read from it. Commit 62d8a69
wrote schema 0001, and da3b920 schema 0005. In 0005-stopped, an update and a removal had committed
and none of their rows had moved; its JSON has the rows once that release had finished them.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from gpal.paths import APP_DIR
from gpal.service import Database

FOLDER = Path(__file__).parent


def recorded(version):
    return json.loads((FOLDER / f"{version}.json").read_text(encoding="utf-8"))


def write_released(version, path):
    with closing(sqlite3.connect(path)) as raw:
        raw.executescript((FOLDER / f"{version}.sql").read_text(encoding="utf-8"))
    return path


def open_released(version, folder):
    return Database(str(write_released(version, folder / f"released-{version}.sqlite")))


def copy_to_postgres(path, url):
    """Give an empty PostgreSQL database an SQLite file's schema version and rows."""
    source = sa.create_engine(f"sqlite:///{path}", poolclass=sa.NullPool)
    url = sa.make_url(url).set(drivername="postgresql+psycopg")
    with source.connect() as reader, sa.create_engine(url, poolclass=sa.NullPool).begin() as writer:
        config = Config(attributes={"connection": writer})
        config.set_main_option("script_location", str(APP_DIR / "db"))
        command.upgrade(config, reader.scalar(sa.text("SELECT version_num FROM gpal_version")))
        (schema := sa.MetaData()).reflect(reader)
        for table in schema.sorted_tables:
            for column in table.c:
                if isinstance(column.type, sa.JSON):
                    column.type = sa.JSON(none_as_null=True)
            rows = list(map(dict, reader.execute(table.select()).mappings()))
            if rows and table.name != "gpal_version":
                writer.execute(table.insert(), rows)
            if (serial := table.autoincrement_column) is not None and not serial.foreign_keys:
                sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
                writer.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
