"""A full disk, a locked database and a long job, against a real server."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from gpal.learning.models.choice import ModelChoice
from gpal.learning.simulation.plan import SimulationPlan
from gpal.service import Database, jobs, lab
from gpal.service.projects.status import project_status
from tests import texts
from tests.projects import exported, make_project, post_edit
from tests.server import Server, wait_for

EDIT = {"id": "e1", "post_edit": "Done.", "seconds": 4.5}


@pytest.fixture
def holding(tmp_path):
    """A server on SQLite, and a function that sends the one edit of a held claim."""
    db = Database(str(tmp_path / "gpal.sqlite"))
    project = make_project(db, 5)
    with Server(tmp_path, db, "--no-trainer") as server:
        with server.client(server.invite("Ana", project).token) as client:
            claim = client.post(f"/projects/{project.slug}/claims").json()["claim"]
            yield server, lambda: client.post(f"/claims/{claim}/edits", json=EDIT)
        assert [row["seconds"] for row in exported(db, project, labelled=True)] == [4.5]


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="no limit on file sizes here")
def test_a_full_disk_is_named_and_the_edit_can_be_sent_again(holding):
    server, send = holding
    process = psutil.Process(server.process.pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, usual[1]))
    refusal = send()
    assert refusal.status_code == 503 and "disk is full" in refusal.json()["error"]
    process.rlimit(psutil.RLIMIT_FSIZE, usual)
    assert send().is_success


def test_a_locked_database_is_named_and_the_edit_can_be_sent_again(holding):
    server, send = holding
    with closing(sqlite3.connect(server.db.path, isolation_level=None)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        refusal = send()
    assert refusal.status_code == 503 and "locked by another program" in refusal.json()["error"]
    assert send().is_success


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="no limit on file sizes here")
@pytest.mark.parametrize(("obstacle", "reason"), [("disk", "disk is full"), ("lock", "locked")])
def test_an_import_that_meets_one_is_answered_and_the_server_stops(tmp_path, obstacle, reason):
    with Server(tmp_path, None, "--no-trainer") as server, ThreadPoolExecutor() as pool:
        project, web = make_project(server.db, 5), psutil.Process(server.process.pid)
        client = server.client(server.invite("Mo", role="manager").token)
        file = {"file": ("more.csv", "source,mt\na,b\n")}
        reply = pool.submit(client.post, f"/projects/{project.slug}/files", files=file, timeout=120)
        (worker,) = wait_for(web.children, every=0.005)
        with closing(client), closing(sqlite3.connect(server.db.path)) as rival:
            if obstacle == "lock":
                rival.execute("BEGIN IMMEDIATE")
            else:
                for process in (worker, web):
                    process.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
            assert reply.result().status_code == 503 and reason in reply.result().json()["error"]
            assert client.get(f"/projects/{project.slug}/export").is_success
            web.terminate()
            server.process.wait(60)
        assert len(exported(server.db, project)) == 5


def test_one_projects_long_work_starves_no_other(own_server, db):
    large, small = make_project(db, texts.records(3000)), make_project(db, 100)
    plan = SimulationPlan((ModelChoice(),), ("uncertainty",), 100, 2000, repeats=1000)
    job = lab.start_simulation(db, lab.PoolRequest.of_project(large), plan)
    try:
        wait_for(lambda: jobs.get_job(db, job).message.startswith("Computing"))
        for _ in range(20):
            wait_for(lambda: project_status(db, small).next_picks)
            post_edit(db, small)
        wait_for(lambda: "last tuned on" in project_status(db, small).summary)
        assert "fallback" not in {row["picked_by"] for row in exported(db, small, labelled=True)}
        assert jobs.get_job(db, job).state == "running"
    finally:
        jobs.cancel(db, job)
