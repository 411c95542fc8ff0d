"""The one lock round an SQLite file's writes and checkpoints."""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from filelock import FileLock, Timeout
from sqlalchemy import text

from gpal.errors import UnavailableError
from gpal.service import projects
from gpal.store import backups
from gpal.store.backends import base, files
from gpal.store.database import Database
from tests.projects import make_project, post_edit
from tests.server import wait_for
from tests.store.released import open_released


@pytest.fixture
def file(sqlite_template, tmp_path):
    with closing(Database(str(shutil.copy(sqlite_template, tmp_path)))) as opened:
        yield opened


def is_held(path, name="write"):
    with suppress(Timeout), FileLock(f"{path}.{name}.lock", timeout=0):
        return False
    return True


def test_every_commit_and_checkpoint_is_under_the_lock(tmp_path, monkeypatch):
    seen, connect = [], files.connect

    def traced(path, *arguments, **options):
        def note(statement):
            if statement.startswith(("BEGIN IMMEDIATE", "COMMIT", "PRAGMA wal_checkpoint")):
                seen.append((statement, is_held(path)))

        connection = connect(path, *arguments, **options)
        connection.set_trace_callback(note)
        return connection

    monkeypatch.setattr(files, "connect", traced)
    with closing(open_released("0001", tmp_path)) as old:
        post_edit(old, make_project(old))
        backups.back_up(old, tmp_path / "backup")
        backups.restore(tmp_path / "backup", str(tmp_path / "restored"))
        old.path.rename(tmp_path / "moved")
        with pytest.raises(UnavailableError, match="moved"):
            old.check()
    checkpoints = {f"PRAGMA wal_checkpoint({mode})" for mode in ("PASSIVE", "TRUNCATE")}
    assert set(seen) == {(each, True) for each in {"BEGIN IMMEDIATE", "COMMIT", *checkpoints}}


def test_closing_makes_no_checkpoint_during_anothers_write(file):
    other = Database(file.url)
    make_project(other)
    before = file.path.stat().st_mtime_ns
    with file.write():
        other.close()
        assert file.path.stat().st_mtime_ns == before


@pytest.mark.parametrize("way", ["read", "glance"])
def test_a_reader_cannot_write(file, way):
    with pytest.raises(UnavailableError, match="readonly"), getattr(file, way)() as tx:
        tx.execute(text("DELETE FROM settings"))


def test_a_waiting_writer_comes_before_the_one_that_has_just_written(file):
    with closing(Database(file.url)) as other, ThreadPoolExecutor() as pool:
        for turn in range(5):
            with file.write():
                pool.submit(projects.create, other, f"Waiting {turn}", None, None)
                wait_for(lambda: is_held(file.path, "next"))
            projects.create(file, f"Again {turn}", None, None)
    names = [each.name for each in sorted(projects.list_projects(file), key=lambda p: p.id)]
    assert names == [f"{who} {turn}" for turn in range(5) for who in ("Waiting", "Again")]


@pytest.mark.slow
def test_a_writer_outwaits_a_long_transaction_that_is_getting_on(file, monkeypatch):
    monkeypatch.setattr(base, "BUSY_TIMEOUT", 3.0)
    with closing(Database(file.url)) as other, ThreadPoolExecutor() as pool:
        with file.write() as tx:
            tx.execute(text("CREATE TABLE bulk (data)"))
            waiting = pool.submit(projects.create, other, "Patient", None, None)
            for _ in range(30):
                tx.execute(text("INSERT INTO bulk VALUES (zeroblob(3000000))"))
                time.sleep(0.2)
        assert waiting.result().name == "Patient"


def test_a_killed_holder_frees_the_lock(file):
    hold = (
        "from gpal.store.database import Database\n"
        f"with Database({file.url!r}).write(): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold], **pipes) as holder:
        holder.stdout.readline()
        assert is_held(file.path)
        holder.kill()
    assert projects.create(file, "After", None, None).name == "After"


def test_a_deleted_folder_is_not_made_again(tmp_path):
    gone = Database(str(tmp_path / "data" / "gpal.sqlite"))
    shutil.rmtree(tmp_path / "data")
    with pytest.raises(UnavailableError, match="deleted"):
        projects.create(gone, "Lost", None, None)
    gone.close()
    assert not any(tmp_path.iterdir())
