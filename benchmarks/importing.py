"""A large import's time and peak memory, and how long edits wait for it. The rows are synthetic.

Each case runs in a process of its own, while this one edits in a project of 20,000 segments. All
but `new` change that project. Linux only: the memory is the kernel's high-water mark.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from gpal.errors import NotFoundError, UnavailableError
from gpal.service import Database, importing, projects
from gpal.service.editing import claims
from gpal.service.importing.job import ImportRequest, import_request
from gpal.service.jobs import Upload
from tests.projects import WORDS, make_project, submit

CASES = "new", "add", "update", "remove"


def write_table(path, rows, *, labelled, is_update):
    """About 100 bytes a row. An update has a new first row, which moves all, and other MTs."""
    rng = random.Random(0)
    with path.open("w") as out:
        out.write("source,mt,seconds,translator,post_edit\n" if labelled else "source,mt\n")
        out.write("One more,Eine mehr\n" * is_update)
        for n in range(rows - 1):
            text = f"{' '.join(rng.choices(WORDS, k=4 if labelled else 7))} {n}"
            work = f",{n % 50 + 1},T{n % 9},{text}" if labelled else ""
            out.write(f"{text[::-1]},{text}{'!' * is_update}{work}\n")


def run_case(case, url, path):
    """Return the CPU seconds, the longest transaction's CPU and wall seconds, and the peak MB."""
    db, spans = Database(url), []
    write = db.write

    @contextmanager
    def timed_write(*args):
        with write(*args) as tx:
            cpu, wall = time.process_time(), time.perf_counter()
            yield tx
        spans.append((time.process_time() - cpu, time.perf_counter() - wall))

    db.write, start = timed_write, time.process_time()
    if case == "remove":
        importing.remove(db, projects.get_project(db, "Edited"), path.name, confirmed=True)
    else:
        files = [Upload(path.name, path.read_bytes())]
        import_request(db, ImportRequest(files=files, project="New" if case == "new" else "Edited"))
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1024
    return *(f"{each:.1f}" for each in (time.process_time() - start, *max(spans))), peak


def sent(request, waits):
    """Repeat a request until it is taken, as the editor does, and note how long that took."""
    start = time.perf_counter()
    while True:
        try:
            result = request()
        except UnavailableError:
            continue
        waits.append(time.perf_counter() - start)
        return result


def measure(case, db, project, path):
    command = [sys.executable, "-m", "benchmarks.importing", "--run", case, db.url, str(path)]
    waits = []
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        while child.poll() is None:
            work = sent(lambda: claims.claim_next(db, project, "Ana"), waits)
            try:
                sent(lambda work=work: submit(db, work), waits)
            except NotFoundError:  # its file was removed
                assert case == "remove"
            time.sleep(0.25)
        return case, *json.load(child.stdout), len(waits) // 2, f"{max(waits):.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--labelled", action="store_true")
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--run", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.run:
        print(json.dumps(run_case(*options.run[:2], Path(options.run[2]))))
        return
    from benchmarks.common import print_table  # not above, where they would count as memory
    from tests.postgres import Postgres

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = options.postgres and stack.enter_context(Postgres(durable=True)).new_database()
        db, path, rows = Database(url or str(folder / "gpal.sqlite")), folder / "large.csv", []
        stack.callback(db.close)
        project = make_project(db, 20_000, "Edited")
        for case in options.cases:
            write_table(path, options.rows, labelled=options.labelled, is_update=case == "update")
            rows.append(measure(case, db, project, path))
    headers = "Case", "CPU s", "Longest transaction, CPU s", "The same, wall s", "Peak MB"
    print_table([*headers, "Edits meanwhile", "Longest wait, s"], rows)


if __name__ == "__main__":
    main()
