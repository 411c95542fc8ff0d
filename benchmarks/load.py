"""A hundred translators at once, with a dashboard open and refits running. Times are synthetic."""

import argparse
import http.client
import json
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.common import languages, print_table, spliced
from benchmarks.hosting import DATABASES, hosted, training, watching_memory
from gpal.service import importing
from gpal.store import models
from tests.browser.chromium import launch
from tests.projects import exported
from tests.server import wait_for

POOL, SEGMENTS, EVERY = "en-de", 10_000, 5.0


def translator(server, project, token, start, end):
    """Like the editor, it holds the next sentence while it works on one."""
    rng, waits, sent, errors = random.Random(start), {"claims": [], "edits": []}, [], []
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def post(path, **body):
        began = time.perf_counter()
        connection.request("POST", f"/api/v1{path}", json.dumps(body).encode(), headers)
        reply = connection.getresponse()
        content = reply.read()
        waits[path.rpartition("/")[2]].append(1000 * (time.perf_counter() - began))
        if reply.status != 200:
            errors.append(content)
            return None
        return json.loads(content)

    held = []
    for turn, moment in enumerate(np.arange(start, end, EVERY)):
        time.sleep(max(0, moment + rng.uniform(-0.5, 0.5) - time.time()))
        if len(held) == 2:
            claim = held.pop(0)
            seconds = round(len(claim["mt"].split()) * rng.lognormvariate(0.7, 0.6), 3)
            edit = {"id": str(turn), "post_edit": claim["mt"], "seconds": seconds}
            if post(f"/claims/{claim['claim']}/edits", **edit) is not None:
                sent.append((claim["segment"], seconds))
        held += filter(None, [post(f"/projects/{project.slug}/claims", id=str(turn))])
        connection.close()  # a server drops one that is idle for so long
    return waits, sent, errors


def run(kind, clients, seconds):
    with hosted(kind) as server, sync_playwright() as playwright:
        db, file = server.db, spliced(POOL, SEGMENTS, labelled=0)
        project = importing.import_file(db, "Load", file, **languages(POOL)).project
        tokens = [server.invite(f"Client {n}", project).token for n in range(clients)]
        wait_for(lambda: training(db, project).revision, 120)
        dashboard = launch(playwright).new_page()
        dashboard.goto(server.manager_link)
        dashboard.goto(f"{server.url}/dashboard")
        dashboard.get_by_text("Who is working").wait_for()
        now = time.time() + 1

        def work(number):
            start = now + EVERY * number / clients
            return translator(server, project, tokens[number], start, start + seconds + 2 * EVERY)

        with watching_memory(server) as memory, ThreadPoolExecutor(clients) as pool:
            results = pool.map(work, range(clients))
            dashboard.wait_for_timeout(1000 * seconds)
            waits, sent, errors = zip(*results, strict=True)
        rows, behind = exported(db, project, labelled=True), training(db, project).trained_on
        with db.read() as tx:
            refits = len(models.history(tx, project.id)) - 1

    stored = Counter((row["segment"], row["seconds"]) for row in rows)
    acknowledged = Counter(edit for each in sent for edit in each)
    picked = Counter(row["picked_by"] for row in rows)
    column = {"Edits": f"{acknowledged.total():,}", "Refits": refits}
    for route in ("claims", "edits"):
        own = np.percentile([wait for each in waits for wait in each[route]], (50, 95, 100))
        column[f"{route.title()}, ms: median / 95% / longest"] = " / ".join(f"{x:.0f}" for x in own)
    column["Errors"] = sum(map(len, errors))
    column["Lost or doubled"] = ((stored - acknowledged) + (acknowledged - stored)).total()
    by_model = picked["model"] / (picked["model"] + picked["fallback"])
    column["Picks by the model, not the fallback"] = f"{by_model:.1%}"
    column["Labels not yet learnt at the end"] = len(rows) - picked["evaluation"] - behind
    for role in ("web", "trainer"):
        peaks = (f"{part.max():,.0f}" for part in np.array_split(memory[role], 5))
        column[f"Peak MB in each fifth, {role}"] = " / ".join(peaks)
    print(kind, column, file=sys.stderr)
    return column


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
    parser.add_argument("--clients", type=int, default=100)
    parser.add_argument("--seconds", type=int, default=300)
    options = parser.parse_args()
    columns = [run(kind, options.clients, options.seconds) for kind in options.databases]
    print_table(["", *options.databases], ([key, *(c[key] for c in columns)] for key in columns[0]))
