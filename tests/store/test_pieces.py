"""Files are written a piece to a transaction, and read whole."""

from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import pytest
from sqlalchemy import func, select

from gpal import formats
from gpal.formats import MtRecord
from gpal.service import exporting, importing, jobs, projects
from gpal.service.files.request import FileRequest
from gpal.store import segments
from gpal.store.files import pieces
from gpal.store.schema import Piece
from tests.projects import exported, make_record, start_import, tagged_xliff
from tests.service.importing.test_transactions import after_each_write
from tests.store.released import open_released


def count(db):
    with db.read() as tx:
        return tx.scalar(select(func.count(Piece.id)))


@pytest.fixture
def counts(db, monkeypatch):
    """The number of pieces after each write."""
    monkeypatch.setattr(pieces, "SIZE", 300)
    seen = [0]
    after_each_write(monkeypatch, db, lambda: seen.append(count(db)))
    yield seen
    assert max(seen) > 3 and seen[-1] == 0
    assert all(b - a <= 1 for a, b in pairwise(seen))


def test_an_original(db, counts):
    file = formats.read_file("a.xlf", tagged_xliff(4))
    project = importing.import_file(db, "Job", file).project
    stored = count(db)
    assert importing.import_file(db, "Job", file).imported == 0 and count(db) == stored
    assert exporting.export(db, project, ".xlf").data == file.original
    importing.remove(db, project, "a.xlf")


def test_an_upload(db, counts, monkeypatch):
    monkeypatch.setattr(jobs.JobKind, "_watch", lambda *_: None)
    files = [("a.xlf", tagged_xliff(3)), ("empty.csv", b""), ("b.xlf", tagged_xliff(2))]
    job_id = start_import(db, "Job", FileRequest(files=files))
    assert jobs.Running(db, job_id).files == files
    jobs.cancel(db, job_id)


def test_a_released_original_read_otherwise_today_gains_only_what_was_skipped(tmp_path):
    with closing(open_released("0001", tmp_path)) as db:
        project = projects.get_project(db, "manual")
        before = exported(db, project)
        with db.read() as tx:
            (stored,) = segments.files(tx, project.id)
            file = formats.read_file(stored.name, pieces.original(tx, stored))
        first, changed, *rest = file.records
        unseen = make_record("unseen", "Once skipped", "Einst", seconds=3.0)
        records = [first, changed._replace(mts=(MtRecord("Read otherwise"),)), unseen, *rest]
        result = importing.import_file(db, "manual", replace(file, records=records))
        assert (result.imported, result.labelled) == (1, 1)
        after = {row["segment"]: row["mt"] for row in exported(db, project)}
        assert after.items() > {row["segment"]: row["mt"] for row in before}.items()
