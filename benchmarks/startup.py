"""What the light commands cost, beside a process that only imports Typer.

python -m benchmarks.startup
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from importlib.resources import files
from pathlib import Path
from statistics import median

from benchmarks.common import print_table

REPEATS = 5
SAMPLE = files("gpal.service.files") / "sample" / "sample.tsv"
COMMANDS = [
    "--help",
    "status --help",
    "simulate --help",
    "status --project timed",
    "status --project untimed",
    "invite Ana --project untimed",
    "export --project timed --out {}.csv",
    "backup {}.sqlite",
]


def seconds(*arguments):
    """The CPU and wall seconds of a Python process."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - started
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall


def measure(folder):
    os.environ["GPAL_DB"] = str(folder / "gpal.sqlite")
    (folder / "job.csv").write_text("source,mt\nUna frase.,A sentence.\n")
    seconds("-m", "gpal", "import", str(folder / "job.csv"), "--project", "untimed")
    seconds("-m", "gpal", "import", str(SAMPLE), "--project", "timed")
    seconds("-m", "gpal", "status", "--project", "timed")  # the one fit
    runs = {'python -c "import typer"': ["-c", "import typer"]}
    runs |= {f"gpal {line}": ["-m", "gpal", *line.split()] for line in COMMANDS}
    found = {name: [] for name in runs}
    for repeat in range(REPEATS):  # in turns, so that a busy moment falls on all alike
        for name, arguments in runs.items():
            found[name].append(seconds(*(a.format(folder / str(repeat)) for a in arguments)))
    return {name: [*map(median, zip(*times, strict=True))] for name, times in found.items()}


def main():
    with tempfile.TemporaryDirectory() as folder:
        found = measure(Path(folder))
    bare, _ = next(iter(found.values()))
    rows = [
        [f"`{name.format('FILE')}`", f"{cpu:.2f}", f"{wall:.2f}", f"{cpu / bare:.1f}"]
        for name, (cpu, wall) in found.items()
    ]
    print_table(["Command", "CPU seconds", "Wall seconds", "CPU over Typer's"], rows)
    print(f"Medians of {REPEATS} runs. Load average: {os.getloadavg()[0]:.1f}.")


if __name__ == "__main__":
    main()
