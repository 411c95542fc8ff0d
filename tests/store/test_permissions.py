import os
import sqlite3
import sys
from contextlib import closing

import pytest

from gpal.store import backups
from gpal.store.database import Database
from gpal.text import cache
from tests.projects import make_project
from tests.store.released import open_released

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it has no permission bits")


@pytest.fixture(autouse=True)
def careless_umask():
    usual = os.umask(0)
    yield
    os.umask(usual)


def modes(folder):
    return {file.name: file.stat().st_mode & 0o777 for file in folder.iterdir()}


def test_every_new_file_is_private(tmp_path):
    with closing(Database(str(tmp_path / "a"))) as new, new.exclusive("trainer"):
        make_project(new)
        backups.back_up(new, tmp_path / "backup")
        (tmp_path / "b").write_text("Damaged")
        backups.replace(tmp_path / "backup", str(tmp_path / "b"))
        assert {"a", "a-wal", "a-shm", "a.write.lock", "backup", "b"} < modes(tmp_path).keys()
        assert set(modes(tmp_path).values()) == {0o600}


def test_the_files_that_a_release_left_become_private(tmp_path):
    name = "released-0001.sqlite"
    for ending in (".upgrade.lock", ".replaced-20260101-120000", ".txt"):
        (tmp_path / f"{name}{ending}").touch(0o644)
    with closing(open_released("0001", tmp_path)):
        found = modes(tmp_path)
    assert found.pop(f"{name}.txt") == 0o644 and f"{name}.0001.backup" in found
    assert set(found.values()) == {0o600}


def test_the_log_of_a_running_release_becomes_private(sqlite_template, tmp_path):
    (path := tmp_path / "a[1]").write_bytes(sqlite_template.read_bytes())
    with closing(sqlite3.connect(path)) as running:
        running.execute("SELECT * FROM projects")
        assert modes(tmp_path)["a[1]-wal"] == 0o666
        Database(str(path)).close()
        assert set(modes(tmp_path).values()) == {0o600}


def test_a_database_that_was_given_to_a_group_stays_with_it(tmp_path):
    (path := tmp_path / "a").touch(0o660)
    with closing(Database(str(path))) as shared:
        make_project(shared)
        assert set(modes(tmp_path).values()) == {0o660}


def test_the_cache_of_texts_is_private_in_a_shared_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GPAL_CACHE", str(tmp_path))
    cache._ask("SELECT * FROM results", [()])
    assert modes(tmp_path) == {"texts.sqlite": 0o600}
