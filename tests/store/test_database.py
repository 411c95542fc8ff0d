import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from gpal.errors import ConflictError, InputError, UnavailableError
from gpal.service import projects
from gpal.service.editing import claims
from gpal.store.backends import base
from gpal.store.backends.locations import file_of, locate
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
    with pytest.raises(ConflictError), db.write() as tx:
        first = tx.get(Claim, held.claim)
        same = ("project_id", "segment_id", "person_id", "picked_by", "expires_at")
        tx.add(Claim(id="second", **{name: getattr(first, name) for name in same}))


def test_only_one_trainer_has_the_lock(db):
    other = Database(db.url)
    with db.exclusive("trainer") as first, other.exclusive("trainer") as second:
        assert (first(), second()) == (True, False)
    with other.exclusive("trainer") as later:
        assert later()


def test_a_database_from_a_newer_release_is_refused_untouched(db):
    with db.write() as tx:
        tx.execute(text("UPDATE gpal_version SET version_num = '9999'"))
    db.close()
    before = db.path and db.path.read_bytes()
    with pytest.raises(InputError, match="newer gpal"):
        Database(db.url)
    assert (db.path and db.path.read_bytes()) == before


def test_other_files_are_not_taken_for_a_database(tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database. " * 100)
    with closing(sqlite3.connect(tmp_path / "shop.db")) as raw:
        raw.execute("CREATE TABLE orders (id)")
    with pytest.raises(InputError, match=r"notes\.txt: file is not a database"):
        Database(str(tmp_path / "notes.txt"))
    with pytest.raises(InputError, match="another program's tables"):
        Database(str(tmp_path / "shop.db"))


@pytest.mark.parametrize(
    "location",
    [
        *("sqlite://", "sqlite:///:memory:", ":memory:", "mysql://host/db", "://", "sqlite:a.db"),
        *("postgresql:/ana:s3cret@host/db", "postgresql//host/db", "postgres:db", "host:5432/db"),
        *("ana:s3cret@host/db", "ana@host/db", "hots=x password=s3cret", "Host=x;Database=y"),
        *("host='unclosed", "'host=x dbname=y'", "jdbc:postgresql://host/db"),
    ],
)
def test_a_location_that_cannot_work_is_explained(location, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="Give the database as") as refusal:
        Database(location)
    assert "s3cret" not in str(refusal.value) and not any(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["12:30.sqlite", "run=1/gpal.db", "./host=x", "me@work.db", "a b"])
def test_an_odd_name_is_still_a_file(name):
    assert file_of(locate(name)) == Path(name).resolve()


@pytest.mark.parametrize("keywords", ["user=me dbname=work.db", "dbname = work.db"])
def test_keywords_that_end_like_a_file_name_are_postgresql(keywords):
    assert file_of(locate(keywords)) is None


def test_a_locked_project_says_so(db, monkeypatch):
    monkeypatch.setattr(base, "BUSY_TIMEOUT", 0.05)
    project, impatient = make_project(db), Database(db.url)
    with db.write() as tx:
        projects.lock(tx, project.id)
        with pytest.raises(UnavailableError, match="locked by another program"):
            claims.claim_next(impatient, project, "Ana")
    assert claims.claim_next(impatient, project, "Ana").source


def test_a_path_is_taken_literally(tmp_path):
    path = tmp_path / "100% sure? #1" / "a%20b.sqlite"
    make_project(Database(Database(str(path)).url))
    assert len(projects.list_projects(Database(str(path)))) == 1


def test_a_server_that_refuses_is_explained_without_the_password(postgres_server):
    with pytest.raises(InputError, match=r'database "missing" does not exist') as refusal:
        Database(postgres_server.url("missing"))
    assert "s3cret" not in str(refusal.value)


def test_servers_that_start_together_build_the_schema_once(postgres_server):
    url = postgres_server.new_database()
    command = [sys.executable, "-c", f"from gpal.service import Database; Database({url!r})"]
    assert [each.wait() for each in [subprocess.Popen(command) for _ in range(3)]] == [0] * 3
