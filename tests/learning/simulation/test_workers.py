"""Real worker processes, and a real Dask scheduler on the loopback address."""

import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

from gpal.errors import InputError
from gpal.learning.simulation import cluster
from gpal.learning.simulation.workers import simulate
from tests.learning.simulation.pools import LONG, small_plan, synthetic_pool

# A scheduler serves HTTP even without a dashboard, by default on a fixed port.
LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
}


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def in_order(curves):
    return sorted(curves, key=lambda curve: (curve.repeat, curve.strategy))


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            found += [process] * (process.status() != psutil.STATUS_ZOMBIE)
    return found


def workers_of(process):
    return [child for child in alive(process.children()) if "LokyProcess" in str(child.cmdline())]


@pytest.fixture(scope="module")
def expected():
    return in_order(simulate(synthetic_pool(), small_plan(), jobs=1))


@pytest.fixture(scope="module")
def scheduler():
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as running:
        yield running.scheduler_address


def test_all_cores_give_the_same_curves_and_leave_no_worker(expected):
    # With fewer repeats than workers, the strategies are shared out.
    assert in_order(simulate(synthetic_pool(), small_plan(repeats=1), jobs=2)) == expected[:2]
    wait_until(lambda: not workers_of(psutil.Process()))


def test_a_workers_error_keeps_its_message():
    pool = synthetic_pool()
    pool.sentences.given.clear()
    with pytest.raises(InputError, match="no feat_"):
        list(simulate(pool, small_plan(), jobs=2))


def test_closing_the_curves_stops_the_workers(recwarn):
    curves = simulate(synthetic_pool(10_000), LONG, jobs=2)
    next(curves)
    workers = workers_of(psutil.Process())
    assert len(workers) == 2
    curves.close()
    wait_until(lambda: not alive(workers))
    assert not recwarn


def test_no_process_outlives_a_killed_parent_or_warns_of_leaks():
    code = (
        "from tests.learning.simulation.pools import LONG, synthetic_pool\n"
        "from gpal.learning.simulation.workers import simulate\n"
        "for curve in simulate(synthetic_pool(10_000), LONG, jobs=2): print(flush=True)"
    )
    root = Path(__file__).parents[3]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=root, **pipes) as parent:
        parent.stdout.readline()
        process = psutil.Process(parent.pid)
        workers, family = workers_of(process), process.children(recursive=True)
        parent.kill()
        wait_until(lambda: not alive(family))
        assert b"leaked" not in parent.stderr.read()
    assert len(workers) == 2


def test_a_cluster_gives_the_same_curves(scheduler, expected):
    assert in_order(simulate(synthetic_pool(), small_plan(), scheduler=scheduler)) == expected


def test_closing_the_curves_frees_the_cluster(scheduler):
    curves = simulate(synthetic_pool(10_000), LONG, scheduler=scheduler)
    next(curves)
    with Client(scheduler, set_as_default=False) as client:

        def is_busy():
            return any(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())

        assert is_busy()
        curves.close()
        wait_until(lambda: not is_busy())


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(InputError, match=f"No Dask scheduler answers at {address}"):
            next(simulate(synthetic_pool(), small_plan(), scheduler=address))


def test_a_scheduler_without_workers_says_so(monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.3)
    with (
        LocalCluster(n_workers=0, **LOOPBACK) as empty,
        pytest.raises(InputError, match="has no workers"),
    ):
        next(simulate(synthetic_pool(), small_plan(), scheduler=empty.scheduler_address))


def test_without_dask_the_message_has_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"pip install 'gpal\[cluster\]'"):
        simulate(synthetic_pool(), small_plan(), scheduler="")
