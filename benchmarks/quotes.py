"""Quotes with walk-aways among the labels, and for a very large job."""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from benchmarks.common import languages, print_table, read_pool
from gpal.formats import write_table
from gpal.service import Database, importing, projects
from gpal.service.estimating.quotes import computing
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.jobs import Upload

POOLS = ("en-es", "fr-en", "en-de")


def seconds(record):
    return record.labels[0].seconds


def as_request(file, rows):
    records = [file.records[row] for row in rows]
    headers = ["id", "source", "mt", "mt_tokens", *records[0].features]
    cells = ([r.id, r.source, r.mt, r.mts[0].tokens, *r.features.values()] for r in records)
    return QuoteRequest(files=[Upload("job.jsonl", write_table(".jsonl", headers, cells))])


def walk_aways(options):
    rows = []
    for name in options.pools:
        file, quotes = read_pool(name), []
        order = np.random.default_rng(options.seed).permutation(len(file.records))
        labels = [file.records[row] for row in order[:500]]
        job = as_request(file, order[500:1500])
        away = [r._replace(labels=(r.labels[0]._replace(seconds=3600.0),)) for r in labels[:10]]
        spoilt = away + labels[10:]
        for records in (labels, spoilt):
            with tempfile.TemporaryDirectory() as folder:
                db, history = Database(f"{folder}/gpal.sqlite"), replace(file, records=records)
                project = importing.import_file(db, name, history, **languages(name)).project
                quoter = computing.prepare(job, projects.model_of(project), (db, project))
                quotes.append(dict(quoter.quick_quote()))
                db.close()
        moves = (quotes[1][key] / quotes[0][key] - 1 for key in ("seconds", "low", "high"))
        flat = sum(map(seconds, spoilt)) / sum(map(seconds, labels)) - 1
        rows.append([name, *(f"{move:+.1%}" for move in (*moves, flat))])
    print_table(["Pool", "Quote", "Low", "High", "An unfiltered flat rate"], rows)


def large_job(options):
    """Each segment joins halves of two of en-de's, so that hardly any is repeated."""
    records, rng = read_pool("en-de").records, np.random.default_rng(options.seed)

    def splice(first, second):
        first, second = first.split(), second.split()
        return " ".join(first[: (len(first) + 1) // 2] + second[len(second) // 2 :])

    def write(path, headers, rows):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([headers, *rows])

    pairs = ((records[a], records[b]) for a, b in rng.integers(len(records), size=(100_000, 2)))
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        job, train = Path(folder, "job.csv"), Path(folder, "train.csv")
        write(
            job,
            ["source", "mt"],
            ((splice(a.source, b.source), splice(a.mt, b.mt)) for a, b in pairs),
        )
        write(train, ["source", "mt", "seconds"], ((r.source, r.mt, seconds(r)) for r in records))
        for more in [[], ["--out", f"{folder}/quote.xlsx"]][: 1 + options.workbook]:
            result, *costs = measure(["quote", job, "--train", train, "--json", *more])
            hours = "{:.0f} ({:.0f}–{:.0f})".format(
                *(result[key] / 3600 for key in ("seconds", "low", "high"))
            )
            rows.append(["--out" if more else "--json", hours, *(f"{cost:.0f}" for cost in costs)])
    print_table(["100,000 segments", "Hours", "Wall, s", "CPU, s", "Peak memory, MB"], rows)


def measure(arguments):
    start, cpu, peak = time.perf_counter(), 0.0, 0
    with psutil.Popen([sys.executable, "-m", "gpal", *arguments], stdout=subprocess.PIPE) as child:
        while child.poll() is None:
            with suppress(psutil.Error):
                cpu, peak = sum(child.cpu_times()[:2]), max(peak, child.memory_info().rss)
            time.sleep(0.02)
        return json.load(child.stdout), time.perf_counter() - start, cpu, peak / 2**20


PARTS = {"walk-aways": walk_aways, "large": large_job}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--pools", nargs="+", default=POOLS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workbook", action="store_true", help="also time the large job's XLSX")
    arguments = parser.parse_args()
    for part in arguments.only:
        PARTS[part](arguments)
