import pytest
from playwright.sync_api import expect

from gpal.service.comparisons import COMPARISON, start_comparison
from gpal.service.comparisons.wording import in_figures
from gpal.service.files.request import FileRequest
from gpal.service.jobs import Upload
from tests.browser import manager_steps as steps
from tests.comparisons import table, trial
from tests.projects import make_project


def test_an_uploaded_table_is_compared(server, new_context):
    project, engine = make_project(server.db, 2), "<b>*Deep*L</b>"
    page = steps.sign_in(new_context(), server.manager_link)
    page.goto(f"{server.url}/compare?project={project.slug}")
    expect(page.get_by_text("There are none yet.")).to_be_visible()
    page.get_by_text("A table", exact=True).click()
    expect(page.get_by_text("Tables of times")).to_be_visible()
    rows = trial(150, {"scratch": 1, engine: 0.5, "Google": 0.8})
    steps.pick_file(page, ("trial.tsv", table(rows)))
    steps.choose(page, "Baseline", "Google")
    steps.settle(page)
    steps.button(page, "Compare").click()

    ratios = page.get_by_role("table", name="Ratios")
    expect(ratios).to_contain_text(engine, timeout=180_000)
    result = COMPARISON.get(server.db, COMPARISON.saved(server.db)[0].id).result
    assert result.baseline == "Google"
    for each in result.conditions:
        expect(page.get_by_text(each.verdict)).to_be_visible()
        expect(ratios).to_contain_text(in_figures(each.total))
    expect(steps.chart(page, "ratios").locator(".point")).to_have_count(2)
    drawn = steps.curve(page, "ratios", "Ratio of hours")
    assert drawn["x"] == [each.ratio for each in result.conditions]
    with page.expect_download() as saved:
        steps.button(page, "CSV").first.click()
    points = saved.value.path().read_text("utf-8-sig").splitlines()[1:]
    assert [float(point.split(",")[1]) for point in points] == pytest.approx(drawn["x"])
    steps.choose(page, "In detail", "scratch")
    people = page.get_by_role("table", name="By person")
    expect(people).to_contain_text(in_figures(result.conditions[1].by_person[0]))

    other = make_project(server.db, 2)
    files = FileRequest(files=[Upload("own.tsv", table(rows))])
    elsewhere = start_comparison(server.db, other, files, "Google")
    page.goto(f"{server.url}/compare?project={project.slug}&run={elsewhere}")  # as after a switch
    expect(page.get_by_text("There are none yet.")).to_be_visible()
    expect(page.get_by_text("may have been deleted")).to_have_count(0)
    COMPARISON.wait(server.db, elsewhere)
