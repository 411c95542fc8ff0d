"""The jobs that the release saved must open on their pages, with the same figures."""

import csv
import re
from contextlib import suppress

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.browser.manager_steps import button, expect_notice, settle, sign_in
from tests.released import stored
from tests.server import Server, wait_for

THEN = stored.expected("jobs")
_SHOWN = """() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const named = (items, entry) => Object.fromEntries(items.map(entry));
  const columns = (table) => named(all("thead th", table), (header, n) => [
    header.textContent, all("tbody tr", table).map((row) => row.cells[n].textContent),
  ]);
  return {
    figures: named(all("dl:has(.value)"), (figure) =>
      ["dt", ".value"].map((part) => figure.querySelector(part).textContent)),
    tables: named(all("table[aria-label]"), (table) => [table.ariaLabel, columns(table)]),
    charts: named(all("[data-chart]"), (chart) => [chart.dataset.chart, !!chart.data?.length]),
  };
}"""


@pytest.fixture(scope="module")
def released_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    stored.write_database(folder)
    with Server(folder, None, "--no-trainer") as running:
        yield running


def open_page(server, context, address):
    page = sign_in(context, f"{server.url}/signin?token={THEN['token']}")
    page.goto(server.url + address)
    expect(page.get_by_role("heading", name=re.compile("^Saved (runs|quotes)$"))).to_be_visible()
    settle(page)
    return page


def download(page, label):
    with page.expect_download() as started:
        button(page, label).click()
    return started.value.path()


def columns(rows):
    return {header: list(cells) for header, *cells in zip(*rows, strict=True)}


def workbook_figures(page):
    with download(page, "Download the internal workbook").open("rb") as file:
        sheets = {sheet.title: list(sheet.values) for sheet in load_workbook(file)}
    del sheets["Quote"]
    summary = {name: cell for name, cell in sheets.pop("Summary") if not isinstance(cell, str)}
    return {"Summary": summary} | {title: columns(rows) for title, rows in sheets.items()}


def curves(page):
    header, *rows = csv.reader(download(page, "Download CSV").read_text("utf-8-sig").splitlines())

    def value(cell):
        with suppress(ValueError):
            return float(cell)
        return cell

    return columns([header, *(map(value, row) for row in rows)])


THEN["pages"]["quote"]["workbook"]["Summary"].pop("Flat rate, seconds a token")  # now in words
DOWNLOADS = {"workbook": workbook_figures, "curves": curves}


@pytest.mark.parametrize("name", THEN["pages"])
def test_a_saved_job_shows_and_downloads_what_it_did(name, released_server, new_context):
    then = THEN["pages"][name]
    page = open_page(released_server, new_context(), then["address"])

    def is_drawn():
        drawn = page.evaluate(_SHOWN)
        parts = stored.as_shown_now(then).items()
        return all(drawn[part].get(key) for part, keys in parts for key in keys)

    with suppress(AssertionError):  # the comparison says what is missing
        wait_for(is_drawn, timeout=30)
    stored.assert_same(stored.as_shown_now(then), page.evaluate(_SHOWN), name)
    expect(page.get_by_test_id("stException")).to_have_count(0)
    for kind in DOWNLOADS.keys() & then.keys():
        stored.assert_same(then[kind], DOWNLOADS[kind](page), kind)


def test_a_failed_job_still_says_why(released_server, new_context):
    page = open_page(released_server, new_context(), THEN["failed"]["address"])
    expect_notice(page, THEN["failed"]["message"])
