"""How jobs end."""

import time

import pytest

from gpal import errors
from gpal.service import jobs
from gpal.service.files.request import FileRequest
from gpal.service.importing.job import IMPORT
from gpal.service.jobs import endings
from gpal.store.schema import Job
from tests.projects import start_import
from tests.server import wait_for


@pytest.fixture
def job(db, monkeypatch):
    """An import whose process has not been started."""
    monkeypatch.setattr(jobs.JobKind, "_watch", lambda *_: None)
    files = FileRequest(files=[("a.csv", b"source,mt\na,b\n")])
    return jobs.Running(db, start_import(db, "Job", files))


@pytest.mark.parametrize("kind", ["Input", "NotFound", "Conflict", "Unavailable", "Internal"])
def test_an_error_keeps_its_kind(db, job, kind):
    error = getattr(errors, f"{kind}Error")

    def work(_):
        raise error("The reason.")

    if unstored := jobs.run(job, work):
        endings.keep(db, job.id, unstored)
    with pytest.raises(error, match="The reason"):
        IMPORT.wait(db, job.id)


def test_an_ending_is_known_at_once_and_stored_when_it_can_be(db, job, monkeypatch):
    def full(*_):
        raise errors.UnavailableError("The disk is full.")

    monkeypatch.setattr(endings, "_RETRY_SECONDS", 0.01)
    counts = {"imported": 1, "labelled": 0, "skipped": 0, "warnings": [], "project": "job"}
    with monkeypatch.context() as patch:
        patch.setattr(db, "write", full)
        endings.keep(db, job.id, jobs.run(job, lambda _: IMPORT.result.model_construct(**counts)))
        assert jobs.get_job(db, job.id).result["imported"] == 1
        assert [each.state for each in IMPORT.saved(db)] == ["done"]

    def stored_state():
        with db.read() as tx:
            return tx.get(Job, job.id).state

    wait_for(lambda: stored_state() == "done")


@pytest.mark.parametrize("hours", [-24, 24])
def test_a_dead_job_is_interrupted_whichever_way_the_clock_has_moved(db, job, hours):
    with db.write() as tx:
        tx.get(Job, job.id).alive_at = time.time() + 3600 * hours
    with pytest.raises(errors.UnavailableError, match="interrupted"):
        IMPORT.wait(db, job.id)
