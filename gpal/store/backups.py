"""Whole copies of a database. A backup is an SQLite file, whichever kind it was made from."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import delete, func, insert, select, text

from gpal.errors import GpalError, InputError
from gpal.store.backends import files, postgres
from gpal.store.backends.locations import file_of, locate
from gpal.store.database import Database, Transaction, cause_of
from gpal.store.schema import File, Job, Piece, Project, Row

_BATCH = 2000  # rows; those that hold a file's bytes go one at a time


def back_up(db: Database, path: Path) -> None:
    """Write a verified snapshot of the database to a new file, while people go on working."""
    with _explained(f"Cannot write {path}"):
        if path.exists():
            raise InputError(
                f"{path} exists already. A backup never overwrites: name another file."
            )
        with db.read() as tx:
            if db.path:
                files.copy(db.path, path)
            else:
                _write_file(tx, db.name, path)


def restore(path: Path, target: Database | str | None) -> None:
    """Copy a backup, all or nothing, into a database that is new or has no projects.

    Given as a location, the target is created only once the backup is known to be sound.
    """
    location = target.url if isinstance(target, Database) else target
    with (
        _opened(path) as source,
        closing(Database(location)) as db,
        source.read() as reader,
        db.write() as writer,
    ):
        if not db.path:
            writer.execute(text(f"LOCK TABLE {Project.__tablename__}"))
        if writer.scalar(select(func.count(Project.id))):
            raise InputError(
                "That database has projects in it. Restore into a new, empty one, or replace what "
                "it holds."
            )
        _copy(reader, writer)


def replace(path: Path, location: str | None) -> Path | None:
    """Put a backup in the place of a database that is not in use, even of a damaged file.

    Return the file that keeps the old one, if there was one: for PostgreSQL, in this folder.
    """
    target = file_of(locate(location))
    with _opened(path) as source, _explained("Cannot replace the database"):
        if target is None:
            return _replace_rows(source, location)
        if target.is_dir():
            raise InputError(f"{target} is a folder, not a database.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as folder:
            back_up(source, new := Path(folder, "new"))
            return files.replace(target, new)


def _replace_rows(source: Database, location: str | None) -> Path:
    with closing(Database(location)) as db, source.read() as reader, db.write() as writer:
        postgres.shut_out_others(writer.connection(), db.name)
        _write_file(writer, db.name, aside := files.aside_name(Path("gpal.sqlite").resolve()))
        _copy(reader, writer)
    return aside


@contextmanager
def _opened(path: Path) -> Iterator[Database]:
    """Open a verified copy of a backup, since opening may upgrade it."""
    with TemporaryDirectory() as folder:
        with _explained(f"Cannot read {path}"):
            if not path.is_file() or not path.stat().st_size:
                raise InputError(f"There is no database at {path}.")
            files.copy(path, copy := Path(folder, "copy").resolve())
        try:
            source = Database(str(copy), create=False)
        except GpalError as error:
            raise InputError(str(error).replace(str(copy), str(path))) from error
        with closing(source):
            yield source


def _write_file(reader: Transaction, origin: str, path: Path) -> None:
    with (
        files.whole(path, origin) as partial,
        closing(Database(str(partial.resolve()))) as copy,
        copy.write() as writer,
    ):
        _copy(reader, writer)


def _copy(reader: Transaction, writer: Transaction) -> None:
    tables = Row.metadata.sorted_tables
    for table in reversed(tables):
        writer.execute(delete(table))
    for table in tables:
        size = 1 if table in (File.__table__, Job.__table__, Piece.__table__) else _BATCH
        rows = reader.execute(select(table).execution_options(yield_per=size))
        for batch in rows.mappings().partitions():
            writer.execute(insert(table), list(map(dict, batch)))
        serial = table.autoincrement_column
        if serial is not None and writer.get_bind().dialect.name == "postgresql":
            sequence = func.pg_get_serial_sequence(table.name, serial.name)
            # Never backwards, since a rollback would not undo it.
            last = func.greatest(func.max(serial), func.nextval(sequence))
            writer.execute(select(func.setval(sequence, last)))


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise InputError(f"{failure}: {cause_of(error)}.") from error
