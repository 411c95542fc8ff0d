import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import exc

from gpal.errors import InputError, UnavailableError
from gpal.service import claims, projects
from gpal.store import database
from gpal.store.database import Database
from gpal.store.schema import SCHEMA_VERSION, Claim, Row
from tests.projects import make_project


def test_the_migrations_build_the_declared_schema(db):
    with db.read() as tx:
        context = MigrationContext.configure(
            tx.connection(), opts={"version_table": "gpal_version"}
        )
        assert context.get_current_revision() == SCHEMA_VERSION
        assert compare_metadata(context, Row.metadata) == []


def test_a_failed_transaction_leaves_nothing(db):
    with pytest.raises(ZeroDivisionError), db.write() as tx:
        projects.add(tx, "Half")
        raise ZeroDivisionError
    assert projects.list_projects(db) == []


def test_the_schema_itself_refuses_a_second_holder(db):
    held = claims.claim_next(db, make_project(db), "Ana")
    with pytest.raises(exc.IntegrityError), db.write() as tx:
        first = tx.get(Claim, held.claim)
        same = ("project_id", "segment_id", "person_id", "picked_by", "expires_at")
        tx.add(Claim(id="second", **{name: getattr(first, name) for name in same}))


def test_only_one_trainer_has_the_lock(db):
    other = Database(db.url)
    with db.trainer_lock() as first, other.trainer_lock() as second:
        assert (first, second) == (True, False)
    with other.trainer_lock() as later:
        assert later


def test_a_database_from_a_newer_release_is_refused_untouched(tmp_path):
    path = tmp_path / "new.sqlite"
    Database(str(path)).close()
    with closing(sqlite3.connect(path)) as raw, raw:
        raw.execute("UPDATE gpal_version SET version_num = '9999'")
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer gpal"):
        Database(str(path))
    assert path.read_bytes() == before


def test_other_files_are_not_taken_for_a_database(tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database. " * 100)
    with closing(sqlite3.connect(tmp_path / "shop.db")) as raw:
        raw.execute("CREATE TABLE orders (id)")
    with pytest.raises(InputError, match=r"notes\.txt: file is not a database"):
        Database(str(tmp_path / "notes.txt"))
    with pytest.raises(InputError, match="another program's tables"):
        Database(str(tmp_path / "shop.db"))


@pytest.mark.parametrize("location", ["sqlite://", "sqlite:///:memory:", "mysql://host/db", "://"])
def test_a_location_that_cannot_work_is_explained(location):
    with pytest.raises(InputError, match="Give the database as"):
        Database(location)


def test_a_locked_database_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_TIMEOUT", 0.05)
    db = Database(str(tmp_path / "busy.sqlite"))
    with closing(sqlite3.connect(db.path, isolation_level=None)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        with pytest.raises(UnavailableError, match="locked by another program"):
            make_project(db)
    assert make_project(db).slug
