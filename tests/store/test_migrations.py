import shutil
import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from gpal.errors import ConflictError
from gpal.normal_forms import digest
from gpal.service import Database, importing, people, projects
from gpal.service.editing import choosing, claims
from gpal.service.people import merging
from gpal.service.projects import bands
from gpal.service.projects.status import project_status
from gpal.service.trainer import label_cache
from gpal.store import backups, models
from gpal.store.schema import Claim, Label, Pick, Row, Segment
from tests.projects import exported, post_edit, submit
from tests.store.released import FOLDER, copy_to_postgres, open_released, recorded, write_released


@pytest.fixture
def released(tmp_path):
    """The released database at schema 0001. One project's times are marked as people's."""
    path = tmp_path / "0001.sqlite"
    with closing(sqlite3.connect(path)) as raw, raw:
        raw.executescript((FOLDER / "0001.sql").read_text(encoding="utf-8"))
        manual = "project_id = (SELECT id FROM projects WHERE slug = 'manual')"
        raw.execute(f"UPDATE labels SET timing = 'measured' WHERE {manual}")
        first = f"SELECT min(id) FROM labels WHERE {manual}"
        raw.execute(f"UPDATE labels SET timing = 'imported' WHERE id = ({first})")
        # What the dump lacks: an overlap's claim, a second visit, and an unfinished repeat.
        raw.execute("UPDATE claims SET repeat = 1 WHERE id = (SELECT min(id) FROM claims)")
        columns = "label_id, post_edit, active, idle, away, gaps, created_at"
        raw.execute(f"INSERT INTO edits ({columns}) SELECT {columns} FROM edits WHERE id = 1")
        done = f"SELECT segment_id FROM labels WHERE id = ({first})"
        raw.execute(
            f"UPDATE segments SET source = (SELECT source FROM segments WHERE id = ({done})) "
            f"WHERE id = (SELECT max(id) FROM segments WHERE {manual} AND state = 'free')"
        )
    return path


def assert_ready_for_review(db):
    manual = projects.get_project(db, "manual")
    with db.read() as tx:
        context = MigrationContext.configure(
            tx.connection(), opts={"version_table": "gpal_version"}
        )
        assert compare_metadata(context, Row.metadata) == []
        kinds = Counter(tx.scalars(sa.select(Claim.kind)))
        assert kinds.keys() == {"edit", "overlap"} and kinds["overlap"] == 1
        labels = tx.scalars(sa.select(Label).order_by(Label.id)).all()
        assert any(len(label.edits) > 1 for label in labels)
        for label in labels:
            starts = [label.started_from, *(edit.started_from for edit in label.edits)]
            assert starts == ["mt", "mt"] + ["post-edit"] * (len(label.edits) - 1)
        segments = tx.scalars(sa.select(Segment).order_by(Segment.id)).all()
        assert all(each.source_hash == digest(each.source) for each in segments)
    done = next(label for label in labels if label.project_id == manual.id)
    repeat = [each for each in segments if (each.project_id, each.state) == (manual.id, "free")][-1]
    claim = choosing.claim(db, manual, "Newcomer", segment=repeat.id)
    assert claim.suggestion == done.post_edit
    claims.release(db, claim.claim)

    link = people.invite(db, "Rita", manual, role="reviewer")
    assert people.identify(db, [link.token]).name_in(manual.id) == "Rita"
    submit(db, choosing.claim(db, manual, "Rita", "reviewer", segment=done.segment_id))
    (row,) = (r for r in exported(db, manual) if r["segment"] == done.segment_id and r["delivered"])
    assert (row["review"], row["reviewer"]) == ("approved", "Rita")


def assert_filled_in(db):
    assert_ready_for_review(db)
    with db.read() as tx:
        labels = tx.scalars(sa.select(Label).order_by(Label.id)).all()
        assert set(tx.execute(sa.select(Pick.probability, Pick.weight))) == {(None, None)}
    assert {"measured", "imported", "synthetic"} == {label.timing for label in labels}
    assert {"model", "random"} <= {label.picked_by for label in labels}
    done = Counter()
    for label in labels:
        done[label.person_id] += 1
        assert label.order == (done[label.person_id] if label.timing == "measured" else None)
        assert label.weight == (label.picked_by != "model")

    manual = projects.get_project(db, "manual")
    before = sum(row["translator"] == "Ana" for row in exported(db, manual))
    segment = post_edit(db, manual, "Ana").segment
    (new,) = (
        r for r in exported(db, manual) if (r["segment"], r["translator"]) == (segment, "Ana")
    )
    assert new["order"] == before + 1 > 1


def test_an_sqlite_file_is_brought_up_to_date(released, tmp_path):
    with closing(Database(str(shutil.copy(released, tmp_path / "live.sqlite")))) as db:
        assert_filled_in(db)


def test_a_postgres_database_is_brought_up_to_date(released, postgres_server):
    copy_to_postgres(released, url := postgres_server.new_database())
    with closing(Database(url)) as db:
        assert_filled_in(db)


def test_an_old_backup_is_brought_up_to_date_as_it_is_restored(released, db):
    before = released.read_bytes()
    backups.restore(released, db)
    assert_filled_in(db)
    assert released.read_bytes() == before


@pytest.mark.parametrize("kind", ["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def test_imports_that_stopped_after_their_commit_are_finished(kind, tmp_path, request):
    """One project's update and another's removal: the release's own result is recorded."""
    url = str(write_released("0005-stopped", tmp_path / "stopped.sqlite"))
    if kind == "postgres":
        path, url = url, request.getfixturevalue("postgres_server").new_database()
        copy_to_postgres(path, url)
    with closing(Database(url)) as db:
        claims.extend_all(db)
        for discarded in (False, True):
            if discarded:
                importing.discard_abandoned(db)
            for name, then in recorded("0005-stopped").items():
                project = projects.get_project(db, name)
                rows = exported(db, project)
                assert [{key: row.get(key) for key in then[0]} for row in rows] == then
                status = project_status(db, project)
                assert (status.segments, status.held) == ({"update": 10, "removal": 3}[name], 1)
        update = projects.get_project(db, "update")
        assert merging.label_counts(db, update) == {"Ana": 3, "Bo": 0, "Cy": 1, "Rita": 0}
        numbers = [post_edit(db, update, "Dee").number for _ in range(5)]
        assert sorted(numbers) == [1, 2, 5, 8, 10]
        assert claims.claim_next(db, update, "Dee") == "reserved"


@pytest.mark.parametrize("kind", ["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def test_old_times_get_bands_and_old_markup_is_no_tokens(kind, tmp_path, request):
    url = str(write_released("0005", tmp_path / "old.sqlite"))
    with closing(sqlite3.connect(url)) as raw, raw:
        plain = "SELECT labels.id, segment_id FROM labels JOIN segments ON segments.id = segment_id"
        plain += " WHERE started_from = 'mt' AND labels.condition IS NULL AND match IS NULL"
        rows = raw.execute(f"{plain} GROUP BY source_hash HAVING count(*) = 1").fetchall()
        (matched, one), (tagged, two), (counted, three), (piloted, _) = rows[-4:]
        raw.execute(f"UPDATE segments SET match = 100 WHERE id = {one}")
        raw.execute(f"UPDATE segments SET mt = '<b>Auf</b>', tokens = 8 WHERE id = {two}")
        raw.execute(f"UPDATE segments SET mt = '<b>Auf</b>', tokens = 5 WHERE id = {three}")
        raw.execute(f"UPDATE labels SET seconds = 301 WHERE id = {tagged}")
        raw.execute(f"UPDATE labels SET condition = 'google' WHERE id = {piloted}")
        undrawn = "SELECT id FROM claims WHERE condition IS NULL LIMIT 1"
        raw.execute(f"UPDATE edits SET claim_id = ({undrawn}) WHERE label_id = {piloted}")
    if kind == "postgres":
        path, url = url, request.getfixturevalue("postgres_server").new_database()
        copy_to_postgres(path, url)
    with closing(Database(url)) as db, db.read() as tx:
        labels = {label.id: label for label in tx.scalars(sa.select(Label))}
        assert (labels[matched].band, labels[counted].band) == (bands.EXACT, bands.MT)
        assert {x.band for x in labels.values() if x.condition == "scratch"} == {bands.NO_MT}
        assert labels[piloted].condition is None
        assert (labels[tagged].mt.tokens, labels[tagged].segment.tokens) == (1, 1)
        assert (labels[tagged].flag, labels[counted].mt.tokens) == ("too-long", 5)


def test_released_models_still_know_their_labels(tmp_path):
    with closing(open_released("0001", tmp_path)) as db, db.read() as tx:
        for project in projects.list_projects(db):
            (cached := label_cache.LabelCache()).update(tx, project)
            model = models.history(tx, project.id)[-1]
            seen = label_cache.up_to(cached.training, model.last_label_id)
            assert seen and label_cache.digest(seen) == model.labels_digest


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def running_release(request, released):
    """A database at an old schema, and an idle connection such as that release's server has."""
    if request.param == "sqlite":
        raw, url = sqlite3.connect(released), str(released)
        raw.execute("PRAGMA journal_mode = WAL")
        raw.execute("SELECT * FROM projects").fetchall()
    else:
        copy_to_postgres(released, url := request.getfixturevalue("postgres_server").new_database())
        raw = psycopg.connect(url, autocommit=True)
        public = "(SELECT oid::int FROM pg_namespace WHERE nspname = 'public')"
        raw.execute(f"SELECT pg_advisory_lock_shared({0x6770616F}, {public})")
    with closing(raw):
        yield url, raw


def test_nothing_is_upgraded_under_a_running_release(running_release, tmp_path):
    url, server = running_release
    with pytest.raises(ConflictError, match=r"is in use\. Stop gpal.*from schema 0001"):
        Database(url)
    assert server.execute("SELECT * FROM gpal_version").fetchall() == [("0001",)]
    assert not list(tmp_path.glob("*.backup"))

    server.close()
    with ThreadPoolExecutor() as pool:  # new processes do not take one another for old ones
        opened = list(pool.map(Database, [url] * 3))
    assert all(projects.get_project(each, "manual") for each in opened)
