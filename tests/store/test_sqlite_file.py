"""What people and disks do to an SQLite file."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from gpal.errors import ConflictError, GpalError, InputError, UnavailableError
from gpal.service import projects
from gpal.store import backups
from gpal.store.database import Database
from tests.projects import exported, make_project, post_edit


@pytest.fixture
def live(tmp_path):
    """Two edits: one in the file, in `old.copy` and in `old.backup`; one in the log alone."""
    db = Database(str(tmp_path / "gpal.sqlite"))
    post_edit(db, project := make_project(db, name="Job"))
    backups.back_up(db, tmp_path / "old.backup")
    db.close()
    shutil.copy(db.path, tmp_path / "old.copy")
    projects.set_strategy(db, project, "random")
    db.close()
    post_edit(db, project)
    with closing(db):
        yield db


def edits_in(path):
    with closing(Database(str(path), create=False)) as db:
        return len(exported(db, projects.get_project(db, "job"), labelled=True))


def crashed(db, folder):
    """The files as `kill -9` leaves them. A process of its own, so that we keep our locks."""
    copy = f"import shutil; shutil.copytree({str(db.path.parent)!r}, {str(folder)!r})"
    subprocess.run([sys.executable, "-S", "-c", copy], check=True)
    return folder / db.path.name


@pytest.mark.parametrize("old", ["old.backup", "old.copy"])
def test_a_file_copied_over_another_is_not_mixed_with_its_log(live, tmp_path_factory, old):
    assert edits_in(crashed(live, tmp_path_factory.mktemp("a") / "sound")) == 2
    path = crashed(live, tmp_path_factory.mktemp("b") / "mixed")
    shutil.copy(old := path.with_name(old), path)
    with pytest.raises(InputError, match=r"gpal\.sqlite-wal, belongs to the earlier file"):
        Database(str(path))
    assert backups.replace(old, str(path)).read_bytes() == old.read_bytes()
    assert edits_in(path) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be removed there")
@pytest.mark.parametrize("fate", ["deleted", "moved", "replaced", "overwritten", "-wal"])
def test_nothing_is_acknowledged_once_the_file_is_lost(live, tmp_path, fate):
    path, backup, moved = live.path, tmp_path / "old.backup", tmp_path / "moved"
    before = backup.read_bytes()
    with pytest.raises(UnavailableError, match=fate), live.write() as tx:
        projects.add(tx, "Lost")
        {
            "deleted": path.unlink,
            "moved": lambda: path.rename(moved),
            "replaced": lambda: backup.replace(path),
            "overwritten": lambda: shutil.copy(backup, path),
            "-wal": (tmp_path / "gpal.sqlite-wal").unlink,
        }[fate]()
    with pytest.raises(UnavailableError, match=fate):
        live.check()
    live.close()
    if fate in ("replaced", "overwritten"):
        assert path.read_bytes() == before
    elif fate == "deleted":
        assert not path.exists()
    else:
        assert edits_in(moved if fate == "moved" else path) == 2


def spoil_page(path, name):
    with closing(sqlite3.connect(path)) as raw:
        [(page,)] = raw.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [name])
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


def swap(old, new):
    return lambda path: path.write_bytes(path.read_bytes().replace(old, new))


DAMAGE = {
    "table": lambda path: spoil_page(path, "labels"),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:50_000]),
    "schema": swap(b"CREATE TABLE people", b"CREATE \xff\xffBLE people"),
    "text": swap(b"job.tsv", b"j\xff\xfe.tsv"),
    "json": swap(b"{}uncertainty", b"{{uncertainty"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_named_and_nothing_is_written(live, tmp_path, kind):
    DAMAGE[kind](path := tmp_path / "old.copy")
    for action in (
        lambda: backups.back_up(Database(str(path)), tmp_path / "new"),
        lambda: backups.restore(path, str(tmp_path / "new")),
        lambda: backups.replace(path, str(tmp_path / "new")),
        lambda: edits_in(path),
    ):
        with pytest.raises(GpalError, match=r"is damaged\. \S+old\.copy: "):
            action()
    assert not list(tmp_path.glob("*new*"))


def test_a_damaged_file_can_be_replaced(live, tmp_path):
    DAMAGE["cut short"](path := tmp_path / "old.copy")
    assert backups.replace(tmp_path / "old.backup", str(path)).stat().st_size == 50_000
    assert edits_in(path) == 1


def test_a_database_is_replaced_only_when_idle_and_is_kept(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    post_edit(db, project := make_project(db, name="Job"))
    backups.back_up(db, backup := tmp_path / "monday")
    post_edit(db, project)
    with pytest.raises(ConflictError, match="is in use"):
        backups.replace(backup, db.url)
    db.close()
    aside = backups.replace(backup, db.url)
    assert (edits_in(db.url), edits_in(aside)) == (1, 2)
    post_edit(Database(db.url), project)
