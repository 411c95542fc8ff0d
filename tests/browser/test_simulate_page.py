import csv
import re
from statistics import fmean

import pytest
from playwright.sync_api import expect

from gpal.service import projects
from gpal.service.lab import SIMULATION
from tests.browser.lab_steps import MARKUP, PATIENCE, labelled_rows, labelled_table, open_run, tick
from tests.browser.manager_steps import (
    button,
    chart,
    choose,
    curve,
    expect_notice,
    go_to,
    pick_file,
    save,
    settle,
    sign_in,
    unfold,
)
from tests.projects import make_project
from tests.server import wait_for


def start(page, **numbers):
    unfold(page, "Models and budget")
    for label, value in ({"First labels": 10, "Budget": 12, "Repeats": 3} | numbers).items():
        page.get_by_label(label, exact=True).fill(str(value))
        page.keyboard.press("Enter")
        settle(page)
    button(page, "Run the simulation").click()


def x_range(page):
    return chart(page, "comparison").evaluate("(plot) => plot.layout.xaxis.range")


def test_the_sample_runs_with_no_project_and_keeps_its_zoom_until_cancelled(
    own_server, new_context
):
    db, page = own_server.db, sign_in(new_context(), own_server.manager_link)
    go_to(page, "Simulate")
    start(page, Budget=5)
    expect_notice(page, "The budget includes the first 10 labels")
    start(page, Repeats=1000)
    expect(page.locator(".gpal-mark")).to_have_text("Synthetic times")
    expect(button(page, "Run the simulation")).to_be_hidden()
    wait_for(lambda: curve(page, "comparison", "random")["x"], PATIENCE, every=0.2)
    expect(button(page, "Cancel")).to_be_in_viewport()
    expect(chart(page, "comparison")).to_contain_text("Labels (synthetic times)")

    area, whole = chart(page, "comparison").locator(".nsewdrag"), x_range(page)
    area.hover(position={"x": 50, "y": 30})
    page.mouse.down()
    area.hover(position={"x": 300, "y": 150}, force=True)
    page.mouse.up()
    wait_for(lambda: x_range(page) != whole)
    zoomed, before = x_range(page), curve(page, "comparison", "random")["y"]
    wait_for(lambda: curve(page, "comparison", "random")["y"] != before, every=0.2)
    button(page, "Cancel").click()
    expect(page.get_by_text("This run was cancelled")).to_be_visible()
    expect(page.get_by_role("link", name="Import a file to post-edit")).to_be_visible()
    assert x_range(page) == zoomed

    address = page.url
    button(page, "Delete").click()
    button(page, "Delete for good").click()
    expect(button(page, "Run the simulation")).to_be_visible()
    assert SIMULATION.saved(db) == []
    page.goto(address)
    expect_notice(page, "There is no such run")


def test_a_table_is_simulated_saved_downloaded_and_applied(server, new_context):
    db, project = server.db, make_project(server.db)
    page = sign_in(new_context(), server.manager_link)
    go_to(page, "Simulate")
    tick(page, "A table")
    expect(button(page, "Run the simulation")).to_be_disabled()
    pick_file(page, (f"{MARKUP}.tsv", labelled_table(time_header="how long")))
    expect(page.get_by_text("Choose the column that holds the time")).to_be_visible()
    choose(page, "Time taken", "how long")
    tick(page, "uncertainty")
    unfold(page, "Models and budget")
    tick(page, "Advanced")
    choose(page, "Kernel", "se")
    start(page)
    expect(page.get_by_role("heading", name="The verdict", exact=True)).to_be_visible(
        timeout=1000 * PATIENCE
    )

    page.reload()
    job = open_run(page, db)
    expect(page.get_by_role("heading", name=f"Run {job.id}: {MARKUP}.tsv")).to_be_visible()
    expect(page.locator(".gpal-mark")).to_have_count(0)
    chosen, random = job.result["series"]
    expect(page.locator(".st-key-verdicts")).to_have_text(chosen["verdicts"]["nlpd"]["text"])
    wait_for(lambda: curve(page, "comparison", "variance-reduction")["y"] == chosen["nlpd"]["mean"])
    assert curve(page, "comparison", "Constant")["y"] == random["baseline"]["nlpd"]
    page.get_by_text("Translator hours").click()
    wait_for(lambda: curve(page, "comparison", "random")["x"] == random["hours"])
    expect(page.locator(".st-key-total-verdicts")).to_have_text(chosen["total_verdict"]["text"])
    page.get_by_role("radio", name="Error of the total").click()
    flat = [100 * error for error in random["baseline"]["total_error"] if error is not None]
    wait_for(lambda: curve(page, "comparison", "Flat rate")["y"] == flat)

    with page.expect_download() as download:
        button(page, "Download CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert len(rows) == 2 * 3 * 3  # strategies, repeats, steps
    last = [row for row in rows if (row["strategy"], row["labels"]) == ("random", "12")]
    constant = fmean(float(row["constant_nlpd"]) for row in last)
    assert constant == pytest.approx(random["baseline"]["nlpd"][-1])

    lowest = min((chosen, random), key=lambda each: each["nlpd"]["mean"][-1])["strategy"]
    button(page, "Apply").click()
    expect_notice(page, f"now picks by {lowest}", role="status")
    project = projects.get_project(db, project.slug)
    assert (project.strategy, projects.model_of(project).kernel) == (lowest, "se")


def test_a_shared_tasks_files_are_checked_and_then_run(server, new_context):
    page = sign_in(new_context(), server.manager_link)
    go_to(page, "Simulate")
    tick(page, "Shared-task files")
    tick(page, "milliseconds")
    sources, mts, seconds = zip(*labelled_rows(), strict=True)
    times = [str(1000 * time) for time in seconds]
    features = [f"{len(source)} {len(source.split())}" for source in sources]
    for position, lines in enumerate((sources, mts, times, features[:-1])):
        pick_file(page, (f"file{position}", "\n".join(lines).encode()), position)
        expect(button(page, f"Remove file{position}")).to_be_visible()
        settle(page)
    expect_notice(page, "file0 ends at line 40 but file3 at line 39")
    pick_file(page, ("features", "\n".join(features).encode()), 3)
    expect(page.get_by_text("It has 2 features of your own")).to_be_visible()
    expect(page.get_by_role("table", name="Preview")).to_contain_text(f"{seconds[0]} s")
    unfold(page, "Models and budget")
    tick(page, "thesis")
    start(page, Repeats=1)
    expect(button(page, "Download CSV")).to_be_visible(timeout=1000 * PATIENCE)
    expect(page.locator(".st-key-verdicts")).to_contain_text("Model thesis: Too few repeats")
    hours = open_run(page, server.db).result["series"][0]["hours"]
    assert 12 * min(seconds) <= 3600 * hours[-1] <= 12 * max(seconds)
    wait_for(lambda: curve(page, "comparison", "random, thesis")["x"] == [10, 11, 12])


def test_settings_choose_a_projects_strategy_and_model(server, new_context):
    project = make_project(server.db)
    page = sign_in(new_context(), server.manager_link)
    go_to(page, "Settings")
    unfold(page, "Strategy and model")
    tick(page, "per-second")
    tick(page, "thesis")
    tick(page, "Advanced")
    page.get_by_label("Parallel corpus").fill("nowhere.tsv")
    page.keyboard.press("Enter")
    save(page)
    expect_notice(page, "no corpus at nowhere.tsv")
    choose(page, "Features", "given")
    save(page)
    expect_notice(page, "reads feat_* columns")
    assert projects.get_project(server.db, project.slug).strategy == "uncertainty"

    choose(page, "Features", "text")
    save(page)
    expect_notice(page, "Saved: the strategy and model.", role="status")
    page.reload()
    unfold(page, "Strategy and model")
    expect(page.get_by_role("radio", name=re.compile("^per-second"))).to_be_checked()
    tick(page, "Advanced")
    expect(page.get_by_role("combobox", name="Features")).to_have_value("text")


def pick(page, label, *options):
    box = page.get_by_test_id("stMultiSelect").filter(has=page.get_by_text(label, exact=True))
    for option in options:
        choose(page, label, option)
        expect(box).to_contain_text(option)
        page.keyboard.press("Escape")
        settle(page)


def test_any_text_is_simulated_with_a_string_kernel_and_a_heat_map(server, new_context):
    page = sign_in(new_context(viewport={"width": 1280, "height": 2400}), server.manager_link)
    go_to(page, "Simulate")
    tick(page, "Any text and targets")
    rows = [f"{mt}\t{len(mt)}\t{-seconds}" for _, mt, seconds in labelled_rows()]
    pick_file(page, ("lines.tsv", "\n".join(["line\tlength\t<b>x</b>", *rows]).encode()))
    pick(page, "Text", "line")
    pick(page, "Targets", "length", "<b>x</b>")
    expect(page.get_by_text("Reads “line” as text, and learns numbers.")).to_be_visible()
    unfold(page, "Models and budget")
    tick(page, "Advanced")
    expect(page.get_by_text("Run the unchanged models too")).to_be_visible()
    pick(page, "Kernels on the text", "string")
    start(page, Repeats=1)
    expect(chart(page, "correlations")).to_contain_text("<b>x</b>", timeout=PATIENCE * 1000)
    assert chart(page, "correlations").evaluate("(plot) => plot.data[0].z[0][1]") < 0
    expect(page.get_by_text("default+string with").first).to_be_visible()
    expect(page.get_by_role("columnheader", name="Time")).to_have_count(0)
    expect(page.get_by_text("with the same model, judged by r.")).to_be_visible()
    expect(page.get_by_text("with variance-reduction, random").first).to_be_visible()
    page.get_by_role("radio", name="MAE").click()
    expect(page.get_by_text("with the same model, judged by MAE.")).to_be_visible()
