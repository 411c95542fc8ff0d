"""`gpal quote --out` and `gpal predict` on a large job of spliced sentences, as whole commands."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.common import languages, print_table, spliced
from gpal import formats
from gpal.service import Database, importing
from gpal.service.trainer.stand_in import catch_up

POOL, LABELS = "en-de", 500
COMMANDS = {"quote": "quote.xlsx", "predict": "times.csv"}


def timed(*arguments):
    """Return the command's wall and CPU seconds, and its peak resident memory in MB."""
    started, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "gpal", *map(str, arguments)]
    before = sum(os.times()[2:4])
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - started, sum(os.times()[2:4]) - before, peak / 1e6


def main(size, commands):
    records = spliced(POOL, size, labelled=0).records
    table = ["id", "source", "mt"], [[each.id, each.source, each.mt] for each in records]
    with tempfile.TemporaryDirectory() as name:
        job, db = Path(name) / "job.csv", Database(f"{name}/gpal.sqlite")
        job.write_bytes(formats.write_table(".csv", *table))
        past = spliced(POOL, 3000, LABELS)
        project = importing.import_file(db, "Past", past, **languages(POOL)).project
        catch_up(db, project)
        sources = {f"{LABELS} labels": ["--project", project.slug], "The prior alone": []}
        rows = []
        for command in commands:
            for source, options in sources.items():
                out = job.with_name(COMMANDS[command])
                times = timed(command, job, "--out", out, "--db", db.url, *options)
                rows.append([f"{command}, {out.suffix}", source, *(f"{t:.0f}" for t in times)])
                print(*rows[-1], file=sys.stderr)
    print_table([f"{size:,} segments", "From", "Wall, s", "CPU, s", "Peak, MB"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    options = parser.parse_args()
    main(options.size, options.commands)
