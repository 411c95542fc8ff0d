"""Many active projects on one server, from a cold start: its memory, and who made the picks.

Each project has 3,000 spliced segments and 500 synthetic times. One translator in each claims a
segment every few seconds, from the moment that the server answers, whether or not it has a queue.
"""

import argparse
import tempfile
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import chain, cycle
from pathlib import Path

import psutil

from benchmarks.common import languages, print_table, spliced
from gpal.service import Database, importing
from gpal.store import models
from gpal.store.editing import claims
from gpal.store.schema import Claim
from tests.projects import post_edit
from tests.server import Server

POOL, SEGMENTS, LABELS = "en-de", 3000, 500
FIRST = 12  # picks of a project, on which a slow start weighs most


@contextmanager
def watching(server):
    """The peak of the summed resident memory, by process at that moment, and CPU seconds."""
    peak, cpu, stop = [], {}, threading.Event()

    def watch():
        while not stop.wait(0.25):
            with suppress(psutil.NoSuchProcess):
                processes = psutil.Process(server.process.pid), *server.children()
                sizes = [round(process.memory_info().rss / 1e6) for process in processes]
                peak[:] = max(peak, sizes, key=sum)
                cpu.update({process.pid: sum(process.cpu_times()[:2]) for process in processes})

    (thread := threading.Thread(target=watch)).start()
    try:
        yield peak, cpu
    finally:
        stop.set()
        thread.join()


def work(db, projects, pause, seconds):
    """Return who picked each of a project's claims, in order, and when it first had a queue."""
    picked, began, started = {p.id: [] for p in projects}, {}, time.monotonic()
    for turn, project in enumerate(cycle(projects)):
        time.sleep(max(0, started + turn * pause / len(projects) - time.monotonic()))
        if (now := time.monotonic() - started) >= seconds:
            break
        with db.read() as tx:
            for each in projects:
                if each.id not in began and claims.queue(tx, each.id, 1):
                    began[each.id] = now
        done = post_edit(db, project, seconds=30.0 + len(picked[project.id]) % 20)
        with db.read() as tx:
            picked[project.id].append(tx.get(Claim, done.claim).picked_by)
    return picked, began


def least_share(picked, first=None):
    """Return the model's least share of a project's training picks, or of its `first` ones."""
    training = ([by for by in each if by != "evaluation"][:first] for each in picked.values())
    return f"{min(each.count('model') / max(len(each), 1) for each in training):.0%}"


def main(count, pause, seconds):
    file = spliced(POOL, SEGMENTS, LABELS)
    with tempfile.TemporaryDirectory() as folder:
        db = Database(f"{folder}/gpal.sqlite")
        projects = [
            importing.import_file(db, f"Job {n}", file, **languages(POOL)).project
            for n in range(count)
        ]
        with Server(Path(folder), db) as server, watching(server) as (peak, cpu):
            picked, began = work(db, projects, pause, seconds)
        with db.read() as tx:
            fitted = sum(
                any(model.fitted_on for model in models.history(tx, p.id)) for p in projects
            )
        errors = server.log.read_text().count("Traceback")
    last = f", the last after {max(began.values()):.0f} s" if began else ""
    figures = {
        "Peak of all processes, MB": f"{sum(peak):,} ({' + '.join(map(str, peak))})",
        "Projects with a queue": f"{len(began)} of {count}{last}",
        "Projects with a fitted model": fitted,
        "Claims": dict(Counter(chain.from_iterable(picked.values()))),
        "The model's least share of a project's training picks": least_share(picked),
        f"The same, of its first {FIRST}": least_share(picked, FIRST),
        "The server's CPU seconds": f"{sum(cpu.values()):.0f}",
        "Tracebacks in its log": errors,
    }
    print_table([f"{count} projects for {seconds:g} s", ""], figures.items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--projects", type=int, default=20)
    parser.add_argument("--pause", type=float, default=10, help="between a person's claims")
    parser.add_argument("--seconds", type=float, default=600)
    options = parser.parse_args()
    main(options.projects, options.pause, options.seconds)
