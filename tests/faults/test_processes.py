import os
import subprocess
import sys
from pathlib import Path
from urllib.request import url2pathname

import psutil
import pytest

from gpal.paths import APP_DIR
from gpal.service.projects.status import project_status
from gpal.service.trainer.scheduling.fitting import WORKERS
from tests.projects import make_project, post_edit
from tests.server import Server, trainers, wait_for, wait_until_gone


def fit_workers_of(process):
    return [child for child in process.children() if "LokyProcess" in str(child.cmdline())]


#: Stands in for a trainer whose fits never end: the model's first use in the worker sleeps.
ENDLESS_FITS = """
import os, time
from gpal.service.trainer.scheduling.fitting import fit_workers

class Endless:
    def residuals(self, *_):
        print(os.getpid(), flush=True)
        time.sleep(600)

with fit_workers(600) as fit:
    while True:
        try:
            fit(None, Endless(), None, None, 0)
        except RuntimeError as error:
            print(error, flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it looks for semaphores in /dev/shm")
def test_a_dead_fit_worker_is_replaced_and_a_kill_in_mid_fit_leaves_nothing():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", ENDLESS_FITS], **pipes) as parent:
        try:
            first = psutil.Process(int(parent.stdout.readline()))
            first.kill()
            assert parent.stdout.readline() == "the process that was fitting it stopped\n"
            assert int(parent.stdout.readline()) != first.pid
            family = psutil.Process(parent.pid).children(recursive=True)
            semaphores = list(Path("/dev/shm").glob(f"sem.loky-{parent.pid}-*"))
        finally:
            parent.kill()
        assert parent.communicate(timeout=60) == ("", "")
    wait_until_gone(family)
    assert semaphores and not any(path.exists() for path in semaphores)


def test_a_killed_trainer_comes_back_and_none_outlives_the_server(own_server, db):
    project = make_project(db, 200)
    for _ in range(16):
        post_edit(db, project)
    wait_for(lambda: "last tuned on 12" in project_status(db, project).summary)
    first = own_server.children()
    (trainer,) = trainers(own_server.process)
    fitting = fit_workers_of(trainer)
    assert len(fitting) == WORKERS
    # Both give way, but neither waits for an idle processor: on a busy machine it could not end.
    assert trainer.nice() == min(os.nice(0) + 5, 19)
    wait_for(lambda: {worker.nice() for worker in fitting} == {min(os.nice(0) + 10, 19)})
    assert {os.sched_getscheduler(child.pid) for child in first} == {os.sched_getscheduler(0)}

    trainer.kill()
    for _ in range(8):
        post_edit(db, project)
    wait_for(lambda: "last tuned on 18" in project_status(db, project).summary)
    wait_until_gone(first)

    second = own_server.children()
    own_server.kill()
    wait_until_gone(second)
    wait_for(lambda: "not running" in project_status(db, project).summary)


class StreamlitRun(Server):
    def command(self):
        script, port = str(APP_DIR / "app.py"), f"--server.port={self.port}"
        return [sys.executable, "-m", "streamlit", "run", script, port]


def test_streamlit_run_listens_on_loopback_and_opens_the_link(tmp_path, db, monkeypatch):
    opened = tmp_path / "opened"
    browser = tmp_path / "browser.py"
    browser.write_text(f"import sys; open({str(opened)!r}, 'w').write(sys.argv[1])")
    monkeypatch.setenv("BROWSER", f"{sys.executable} {browser} %s")
    monkeypatch.setenv("STREAMLIT_SERVER_HEADLESS", "false")
    monkeypatch.setenv("GPAL_DB", db.url)
    monkeypatch.chdir(tmp_path)
    with StreamlitRun(tmp_path, db) as server:
        address = wait_for(lambda: opened.exists() and opened.read_text())
        page = Path(url2pathname(address.removeprefix("file://")))
        assert f'url={server.manager_link}"' in page.read_text() and "token" not in address
        assert page.parent.stat().st_mode & 0o077 == 0
        sockets = psutil.Process(server.process.pid).net_connections()
        assert [s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
