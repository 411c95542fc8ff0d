"""In Chromium: submit to next sentence, at rest and during a refit, and label to open chart.

With the argument `ratings`: from a rater's key to their next text, with one target and with twelve.
"""

import sys
import time
from dataclasses import replace

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.common import print_table, read_pool
from benchmarks.hosting import hosted, training
from gpal.service import importing
from gpal.service.editing import verdicts
from gpal.service.projects.status import project_status
from tests.browser.chromium import launch
from tests.browser.editor_tab import Tab
from tests.projects import make_rating_project, post_edit
from tests.server import wait_for

LABELS = 1500
SUBMITS = 100
CHART_UPDATES = 30

# From the key's own timestamp to the end of the first frame that shows another sentence.
STOPWATCH = """
window.waits = [];
let latest;
addEventListener("keydown", (event) => {
  if (event.key !== (window.timedKey ?? "Enter")) return;
  latest = event; // A press that a warning stopped is not timed.
  const source = () => document.querySelector("[data-testid=source]")?.textContent;
  const before = source();
  const look = () => event === latest && (source() && source() !== before
    ? setTimeout(() => waits.push(performance.now() - event.timeStamp))
    : requestAnimationFrame(look));
  requestAnimationFrame(look);
}, true);
"""
DRAWN = "JSON.stringify(document.querySelector('.js-plotly-plot')?.data ?? null)"


def submit_once(tab):
    tab.sentence()
    tab.append(" x")
    time.sleep(0.3)
    tab.submit()
    return tab.page.wait_for_function("waits.length && [waits.pop()]").json_value()[0]


def during_refits(tab, db, project):
    """Excluding a label that the model was fitted on starts a refit."""
    labels = iter(verdicts.list_labels(db, project, limit=2 * LABELS)[::-1])
    waits = []
    while len(waits) < SUBMITS:
        if not training(db, project).refitting:
            verdicts.exclude(db, project, next(labels).id)
            time.sleep(0.5)
            continue
        wait = submit_once(tab)
        if training(db, project).refitting:
            waits.append(wait)
    return waits


def label_to_chart(page, db, project):
    page.wait_for_function(f"{DRAWN} !== 'null'")
    waits = []
    for turn in range(CHART_UPDATES):
        time.sleep(2 + turn / CHART_UPDATES)  # at every phase of the page's polling
        page.evaluate(f"window.before = {DRAWN}")
        started = time.perf_counter()
        post_edit(db, project, "Ben", seconds=20.0 + turn)
        page.wait_for_function(f"{DRAWN} !== before", polling=20)
        waits.append(1000 * (time.perf_counter() - started))
    return waits


def rate_once(tab, keys):
    """The last of the keys submits."""
    tab.source.wait_for()
    tab.prefetched()
    tab.page.evaluate("key => window.timedKey = key", keys[-1])
    time.sleep(0.5)
    for key in keys:
        tab.press(key)
    return tab.page.wait_for_function("waits.length && [waits.pop()]").json_value()[0]


def rating_waits():
    rows = [{"source": record.source, "mt": record.mt} for record in read_pool("en-de").records]
    waits = {}
    with hosted("sqlite") as server, sync_playwright() as playwright:
        browser = launch(playwright)
        for count, submitting in ((1, []), (12, ["Enter"])):
            targets = [f"target {n}=1..5" for n in range(count)]
            project = make_rating_project(server.db, rows, *targets, texts=("source", "mt"))
            tab = Tab(browser.new_page())
            tab.page.add_init_script(STOPWATCH)
            tab.page.goto(server.invite("Ana", project).link)
            waits[f"Key to next text, targets: {count}"] = [
                rate_once(tab, [str(turn % 5 + 1)] * count + submitting) for turn in range(SUBMITS)
            ]
            tab.page.close()
    return waits


def post_editing_waits():
    file = read_pool("en-de")
    records = [r if n < LABELS else r._replace(labels=()) for n, r in enumerate(file.records)]
    with hosted("sqlite") as server:
        db = server.db
        project = importing.import_file(db, "Latency", replace(file, records=records)).project
        wait_for(lambda: training(db, project).fitted_on > 0.8 * LABELS, timeout=600)
        wait_for(lambda: project_status(db, project).curves)
        with sync_playwright() as playwright:
            browser = launch(playwright)
            editor = browser.new_page()
            editor.add_init_script(STOPWATCH)
            editor.goto(server.invite("Ana", project).link)
            tab = Tab(editor)
            waits = {"Submit to next sentence": [submit_once(tab) for _ in range(SUBMITS)]}
            waits["The same, during a refit"] = during_refits(tab, db, project)
            wait_for(lambda: not training(db, project).refitting, timeout=600)
            dashboard = browser.new_page()
            dashboard.goto(server.manager_link)
            dashboard.goto(f"{server.url}/dashboard")
            waits["New label to open chart"] = label_to_chart(dashboard, db, project)
    return waits


def main():
    waits = rating_waits() if sys.argv[1:] == ["ratings"] else post_editing_waits()
    print_table(
        ["Milliseconds", "Median", "95th percentile", "Longest", "Count"],
        [
            [name, *(f"{np.percentile(found, p):.0f}" for p in (50, 95, 100)), len(found)]
            for name, found in waits.items()
        ],
    )


if __name__ == "__main__":
    main()
