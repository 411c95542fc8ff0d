"""Ever larger pools with 2,000 labels. The sentences are spliced, and their times synthetic."""

import argparse
import sys
import time

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.common import languages, print_table, spliced
from benchmarks.hosting import DATABASES, hosted, training, watching_memory
from gpal.service import importing
from gpal.service.projects.status import project_status
from gpal.web.screens import SCREENS
from tests.browser.chromium import launch
from tests.browser.manager_steps import settle
from tests.projects import post_edit
from tests.server import wait_for

POOL, LABELS = "en-de", 2000


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def pick_times(db, project):
    """From an edit to the queue that has learnt from it."""
    times = []
    while len(times) < 12:
        before = training(db, project).trained_on
        _, spent = timed(lambda: post_edit(db, project, seconds=40))
        start = time.perf_counter() - spent
        while time.perf_counter() - start < 5 and training(db, project).trained_on == before:
            time.sleep(0.01)
        if training(db, project).trained_on > before:  # else it was of the evaluation sample
            times.append(time.perf_counter() - start)
        time.sleep(0.5)
    return times


def page_times(server, project):
    """From the address to the end of the page's script, in a browser that has been there."""
    with sync_playwright() as playwright:
        page, times = launch(playwright).new_page(), {}
        page.goto(server.manager_link)
        page.locator("h1").first.wait_for()
        page.goto(f"{server.url}/dashboard")
        page.get_by_text("Who is working").wait_for()
        for screen in SCREENS:
            start = time.perf_counter()
            page.goto(
                f"{server.url}/{screen.path}" + f"?project={project.slug}" * bool(screen.path)
            )
            page.locator("h1").first.wait_for()
            settle(page)
            times[screen.title] = time.perf_counter() - start
    return times


def run(kind, size):
    file = spliced(POOL, size, LABELS)
    with hosted(kind) as server, watching_memory(server) as memory:
        db = server.db
        imported, storing = timed(
            lambda: importing.import_file(db, "Pool", file, **languages(POOL))
        )
        project = imported.project
        _, starting = timed(lambda: wait_for(lambda: training(db, project).trained_on, 900, 0.1))
        wait_for(lambda: training(db, project).fitted_on > 0.8 * LABELS, 900, 0.5)
        wait_for(lambda: project_status(db, project).remaining, 900, 0.5)
        picking, pages = np.median(pick_times(db, project)), page_times(server, project)
    slowest = max(pages, key=pages.get)
    figures = f"{storing:.1f}", f"{starting:.1f}", f"{1000 * picking:.0f}"
    row = kind, f"{size:,}", *figures, f"{max(memory['trainer']):,.0f}"
    print(*row, pages, file=sys.stderr)
    return *row, f"{pages[slowest]:.1f} ({slowest})"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000, 100_000])
    options = parser.parse_args()
    headers = "Database", "Segments", "Import, s", "Features and first picks, s"
    headers += "Edit to new pick, ms", "Trainer's peak, MB", "Slowest page, s"
    print_table(headers, [run(kind, size) for kind in options.databases for size in options.sizes])
