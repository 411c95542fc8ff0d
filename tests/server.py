"""A real gpal server on loopback, for tests and benchmarks."""

import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from gpal.service import Database, people


def wait_for(condition, timeout=120.0, every=0.05):
    """The condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not true after {timeout} s"
        time.sleep(every)
    return value


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_until_gone(processes):
    """A failure names those that live on."""
    with suppress(AssertionError):
        wait_for(lambda: all(map(is_gone, processes)), timeout=60)
    assert [(p.cmdline(), p.status()) for p in processes if not is_gone(p)] == []


def trainers(process):
    with suppress(psutil.NoSuchProcess):
        return [
            c for c in psutil.Process(process.pid).children() if c.cmdline()[-1:] == ["trainer"]
        ]
    return []


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """`db` is the test's own connection to the server's database."""

    def __init__(self, folder: Path, db: Database | None = None, *options):
        self.db = db or Database(str(folder / "gpal.sqlite"))
        self.port, self.options = free_port(), options
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / f"server-{self.port}.log"
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def command(self):
        serve = ["serve", "--no-browser", "--port", str(self.port), "--db", self.db.url]
        return [sys.executable, "-m", "gpal", *serve, *self.options]

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command(), stdout=log, stderr=log, start_new_session=True
            )
        wait_for(self._answers)

    def kill(self):
        """As `kill -9` does."""
        self.process.kill()
        self.process.wait()

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    @property
    def manager_link(self):
        """The one that the server printed."""
        return re.findall(r"http\S+token=\w+", self.log.read_text())[-1]

    def invite(self, name, project=None, role="translator"):
        return people.invite(self.db, name, project, role, self.url)

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=30)

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            socket.create_connection(("127.0.0.1", self.port)).close()  # far cheaper than a client
            return httpx.get(f"{self.url}/api/v1/health").status_code == 200
        except (OSError, httpx.TransportError):
            return False
