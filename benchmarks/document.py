"""Reading and searching a large document. The sentences are spliced, and half are finished."""

import argparse
import sqlite3
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.common import languages, print_table, spliced
from gpal.service import importing
from tests.browser.chromium import launch
from tests.server import Server

POOL, WORD = "en-de", "AUSWÄHLEN"
#: From the key that opens the document to the frame after its rows have come from the server.
OPENING = """async () => {
  const rows = () => document.querySelector("#gpal-document > *");
  const frame = () => new Promise(requestAnimationFrame);
  const press = () => document.activeElement.dispatchEvent(
    new KeyboardEvent("keydown", { key: "F3", bubbles: true }));
  const start = performance.now();
  press();
  for (const stale = rows(); rows() === stale; ) await frame();
  await frame();
  const seconds = (performance.now() - start) / 1000;
  press();
  return seconds;
}"""


def timed(work, times=7):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return median(once() for _ in range(times))


def like_scan(records):
    """The peer: SQLite's LIKE over the same texts in memory. It folds the case of ASCII only."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE TABLE t (source, mt, post_edit)")
        texts = ((each.source, each.mt, each.mt if each.labels else None) for each in records)
        db.executemany("INSERT INTO t VALUES (?, ?, ?)", texts)
        query = "SELECT count(*) FROM t WHERE source LIKE :q OR mt LIKE :q OR post_edit LIKE :q"
        return timed(lambda: db.execute(query, {"q": f"%{WORD}%"}).fetchone())


def request_times(client, path, size):
    def page(times=7, **query):
        query["limit"] = 60
        return timed(lambda: client.get(f"{path}/segments", params=query).raise_for_status(), times)

    def preview():
        wanted = {"find": WORD, "replacement": "wählen"}
        client.post(f"{path}/replacements/preview", json=wanted).raise_for_status()

    return {
        "The last page": page(around=size),
        "Filter by state": page(state="free"),
        "Filter by person": page(person="Ana"),
        "First search, which builds the index": page(1, q=WORD),
        "Later searches": page(q=WORD),
        "Preview a replacement": timed(preview),
    }


def opening_time(link):
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        page.goto(link)
        page.get_by_test_id("source").wait_for(timeout=120_000)
        return median(page.evaluate(OPENING) for _ in range(7))


def run(size):
    file = spliced(POOL, size, size // 2)
    records = [
        each._replace(
            labels=tuple(x._replace(post_edit=each.mt, translator="Ana") for x in each.labels)
        )
        for each in file.records
    ]
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), None, "--no-trainer") as on:
        file = replace(file, records=records)
        project = importing.import_file(on.db, "Job", file, **languages(POOL)).project
        invitation = on.invite("Ana", project)
        with on.client(invitation.token) as client:
            client.timeout = 120
            times = request_times(client, f"/projects/{project.slug}", size)
        peer = like_scan(records)
        times = {"Open the view in Chromium": opening_time(invitation.link)} | times
    times["SQLite's LIKE"] = peer
    return [(name, f"{1000 * each:,.0f}", f"{each / peer:.1f}") for name, each in times.items()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000)
    print_table(("Step", "ms", "Ratio to LIKE"), run(parser.parse_args().size))
