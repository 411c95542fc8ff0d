import shutil
import sqlite3
import threading
import time
from contextlib import closing

import pytest
from sqlalchemy import select

from gpal.errors import InputError
from gpal.paths import APP_DIR
from gpal.service import people, projects
from gpal.service.editing import claims
from gpal.store import backups, migrations, schema
from gpal.store.backends import sqlite
from gpal.store.database import Database
from gpal.store.schema import Label, Row
from tests.projects import exported, make_project, post_edit
from tests.store.released import open_released


def fill_newer_tables(db):
    """Give a row to each table that the release did not have."""
    with db.write() as tx:
        label = tx.scalars(select(Label).where(Label.person_id.is_not(None))).first()
        project = {"project_id": label.project_id}
        segment = project | {"segment_id": label.segment_id}
        person = segment | {"person_id": label.person_id}
        texts = {"outcome": "corrected", "before": "Zu", "text": "Schließen", "comment": "Formal"}
        tx.add(memory := schema.Memory(**project, name="old.tmx", complete=True))
        tx.add(stage := schema.HiddenProject(slug="stage", name="stage", seed=0, alive_at=0))
        stage.alive_at = time.time()
        tx.flush()
        tx.add_all(
            [
                schema.Review(**person, **texts, active=3.0, seconds=3.0, seen=False),
                schema.Replacement(person_id=label.person_id, request_id="1", changes=[]),
                schema.Question(**person, request_id="1", text="Which lid?"),
                schema.Dismissal(**segment, warning="numbers:0"),
                schema.Term(**project, source="lid", target="Deckel"),
                schema.MemoryEntry(memory_id=memory.id, source="Shut it", target="Schließen"),
                schema.SentQuote(**project, quote={"seconds": 9.0}, terms={}, offer={}, scope={}),
                schema.Forecast(**project, spent=1.0, seconds=8.0, low=6.0, high=11.0),
                schema.Piece(file_id=label.segment.file_id, data=bytes(range(256))),
            ]
        )


def contents(db):
    with db.read() as tx:
        tables = Row.metadata.sorted_tables
        return {t.name: tx.execute(select(t).order_by(*t.primary_key)).all() for t in tables}


def test_a_backup_made_during_editing_is_whole_and_restores(db, tmp_path):
    project, stop, done = make_project(db, 3000), threading.Event(), []

    def edit():
        while not stop.is_set():
            done.append(post_edit(db, project).segment)

    done.append(post_edit(db, project).segment)
    (editor := threading.Thread(target=edit)).start()
    try:
        for number in range(3):
            before = len(done)
            backups.back_up(db, tmp_path / f"{number}.backup")
    finally:
        stop.set()
        editor.join()
    assert sorted(p.name for p in tmp_path.glob("*backup*")) == [f"{n}.backup" for n in range(3)]

    with closing(Database(str(tmp_path / "restored.sqlite"))) as restored:
        backups.restore(tmp_path / "2.backup", restored)
        rows = exported(restored, project, labelled=True)
        assert before <= len(rows) and {row["segment"] for row in rows} == set(done[: len(rows)])
        assert len(contents(restored)["edits"]) == len(rows)


def test_every_row_survives_a_restore_and_a_backup_and_work_goes_on(db, tmp_path):
    people.printed_link(db, "http://localhost:1")
    with closing(open_released("0001", tmp_path)) as original:
        fill_newer_tables(original)
        backups.restore(original.path, db)
        assert not [name for name, rows in contents(original).items() if not rows]
        assert contents(db) == contents(original)
        backups.back_up(db, tmp_path / "again.sqlite")
        with closing(Database(str(tmp_path / "again.sqlite"))) as again:
            assert contents(again) == contents(original)
    post_edit(db, projects.get_project(db, "manual"), "Newcomer")
    assert claims.claim_next(db, make_project(db), "Ana").source


def test_nothing_is_overwritten_and_bad_files_are_named(db, tmp_path):
    make_project(db)
    backups.back_up(db, good := tmp_path / "good.sqlite")
    (tmp_path / "notes.txt").write_text("Not a database. " * 100)
    before = contents(db)
    for action, reason in (
        (lambda: backups.back_up(db, good), "exists already"),
        (lambda: backups.back_up(db, tmp_path / "no" / "x.sqlite"), r"Cannot write .*x\.sqlite"),
        (lambda: backups.restore(good, db), "has projects in it"),
        (lambda: backups.restore(tmp_path / "missing", db), "There is no database at"),
        (
            lambda: backups.restore(tmp_path / "notes.txt", db),
            r"notes\.txt: file is not a database",
        ),
    ):
        with pytest.raises(InputError, match=reason):
            action()
    assert contents(db) == before


NEXT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{latest}"

def upgrade():
    with op.batch_alter_table("projects", recreate="always") as table:
        table.add_column(sa.Column("client", sa.Text))
    {last_step}
"""


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    def install(last_step="pass"):
        shutil.copytree(APP_DIR / "db/versions", tmp_path / "app/db/versions")
        shutil.copy(APP_DIR / "db/env.py", tmp_path / "app/db")
        script = NEXT.format(latest=migrations.SCHEMA_VERSION, last_step=last_step)
        (tmp_path / "app/db/versions/9000.py").write_text(script)
        monkeypatch.setattr(migrations, "APP_DIR", tmp_path / "app")
        for module in (migrations, sqlite):
            monkeypatch.setattr(module, "SCHEMA_VERSION", "9000")

    return install


def dump(path):
    with closing(sqlite3.connect(path)) as raw:
        return list(raw.iterdump())


def test_a_migration_runs_at_start_after_a_backup_and_keeps_every_row(tmp_path, next_release):
    with closing(open_released("0001", tmp_path)) as old:
        rows, before = contents(old), dump(old.path)
    latest = migrations.SCHEMA_VERSION
    next_release()
    with closing(Database(old.url)) as upgraded:
        assert contents(upgraded) == rows and dump(old.path) != before
    assert dump(f"{old.path}.{latest}.backup") == before


def test_a_migration_that_would_orphan_rows_changes_nothing(tmp_path, next_release):
    with closing(open_released("0001", tmp_path)) as old:
        before = dump(old.path)
    next_release('op.execute("DELETE FROM people")')
    with pytest.raises(InputError, match="Nothing was changed"):
        Database(old.url)
    assert dump(old.path) == before
