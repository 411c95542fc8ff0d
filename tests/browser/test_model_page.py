import pytest
from playwright.sync_api import expect

from tests.browser.lab_steps import MARKUP, PATIENCE, labelled_rows, open_run, tick
from tests.browser.manager_steps import button, chart, curve, expect_notice, go_to, sign_in
from tests.projects import make_project, make_record
from tests.server import wait_for


def test_a_projects_labels_are_evaluated_and_shown_again_on_return(server, new_context):
    rows = [*labelled_rows(29), (f"{MARKUP} %{{x}}", "one two three four", 17)]
    records = [
        make_record(f"s{n}", source, mt, seconds=seconds * slow, features={f"feat_{MARKUP}": slow})
        for n, ((source, mt, seconds), slow) in enumerate(zip(rows, [4, 1] * 15, strict=True))
    ]
    make_project(server.db, records)
    page = sign_in(new_context(), server.manager_link)
    go_to(page, "Model")
    button(page, "Evaluate").click()
    expect(chart(page, "calibration")).to_be_visible(timeout=1000 * PATIENCE)
    report = open_run(page, server.db).result

    go_to(page, "Export")
    go_to(page, "Model")
    expect(page.get_by_text("30 labels · model default · started")).to_be_visible()
    mean, error = report["model"]["mean"], report["model"]["error"]
    expect(page.locator(".gpal-figure .value").first).to_have_text(
        f"{mean['nlpd']:.2f} ± {error['nlpd']:.2f}"
    )
    folds = zip(*(report[of]["folds"]["nlpd"] for of in ("model", "baseline")), strict=True)
    won = sum(own < constant for own, constant in folds)
    expect(page.get_by_role("heading", name=f"in {won} of 10 folds")).to_be_visible()
    features = chart(page, "which-features-matter")
    expect(features).to_contain_text(f"feat_{MARKUP}")
    expect(chart(page, "the-warp").locator(".scatterlayer .js-line").last).to_be_visible()
    points = chart(page, "predicted-against-actual")
    dots = points.evaluate("(plot) => plot.data.findIndex((trace) => trace.mode === 'markers')")
    hovered = [{"curveNumber": dots, "pointNumber": 29}]
    points.evaluate("(plot, hovered) => Plotly.Fx.hover(plot, hovered)", hovered)
    expect(points.locator(".hovertext")).to_contain_text(rows[-1][0])

    tick(page, "Hyperparameters, fitted to all the labels")
    expect(page.get_by_role("table", name="Hyperparameters")).to_contain_text("likelihood")

    page.get_by_label("Search").fill("TWO three")
    page.keyboard.press("Enter")
    expect(page.get_by_role("cell", name=rows[-1][0])).to_be_visible()
    expect(page.get_by_text("It took 17.0 s.")).to_be_visible()
    wait_for(lambda: curve(page, "sentence", "Actual time")["x"] == [17, 17])
    drawn = curve(page, "sentence", "Predicted")
    x, y = drawn["x"], drawn["y"]
    area = sum((x[i + 1] - x[i]) * (y[i + 1] + y[i]) / 2 for i in range(len(x) - 1))
    assert area == pytest.approx(1, abs=0.05)
    page.get_by_label("Search").fill("no such words")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No sentence holds that")).to_be_visible()


def test_a_project_with_no_times_says_so_and_the_sample_is_marked(server, new_context):
    make_project(server.db)
    page = sign_in(new_context(), server.manager_link)
    go_to(page, "Model")
    button(page, "Evaluate").click()
    expect_notice(page, "no usable times", timeout=1000 * PATIENCE)

    tick(page, "New evaluation")
    tick(page, "The sample (synthetic times)")
    tick(page, "Choose the model")
    tick(page, "ridge")
    button(page, "Evaluate").click()
    expect(page.get_by_text("Its synthetic time is")).to_be_visible(timeout=1000 * PATIENCE)
    expect(page.locator(".gpal-mark")).to_have_text("Synthetic times")
    assert open_run(page, server.db).params["model"]["name"] == "ridge"
