from playwright.sync_api import expect

from gpal.learning.models.priors import read_prior
from gpal.service import projects
from tests.browser import manager_steps as steps
from tests.browser.lab_steps import PATIENCE, tick
from tests.projects import make_project, timed_records

ENGLISH = {"source_lang": "en", "target_lang": "en"}


def test_settings_learn_keep_download_and_replace_a_prior(server, new_context):
    past = make_project(server.db, timed_records(40, {"Ana": 1, "Sam": 3}), **ENGLISH)
    project = make_project(server.db, 5, **ENGLISH)
    page = steps.sign_in(new_context(), server.manager_link)
    page.goto(f"{server.url}/settings?project={project.slug}")
    section = page.get_by_test_id("stMain")

    def model():
        steps.settle(page)
        return projects.model_of(projects.get_project(server.db, project.slug))

    steps.unfold(page, "Starting point")
    tick(page, "Past projects")
    steps.choose(page, "Learn from", past.name)
    page.keyboard.press("Escape")
    steps.save(page)
    expect(section).to_contain_text("a prior from 1 past project", timeout=1000 * PATIENCE)
    learned = model().prior
    assert learned.projects == (past.slug,)

    page.get_by_label("Your team's usual words an hour").fill("700")
    steps.save(page)
    expect(page.get_by_text("Saved: the usual pace.")).to_be_visible()
    steps.unfold(page, "Strategy and model")
    for name, said in (("constant", "takes no prior"), ("default", "In use: a prior")):
        tick(page, name)
        steps.save(page)
        expect(section).to_contain_text(said)
        steps.settle(page)
    assert (model().prior, model().words_per_hour) == (learned, 700)

    with page.expect_download() as download:
        steps.button(page, "Download the prior").click()
    data = download.value.path().read_bytes()
    assert read_prior("", data).paces == learned.paces

    tick(page, "No prior")
    steps.save(page)
    expect(section).to_contain_text("In use: no prior.")
    tick(page, "A prior file")
    steps.pick_file(page, ("wrong.json", b"{}"))
    steps.expect_notice(section, "wrong.json is not a prior")
    steps.pick_file(page, ("agency.json", data))
    expect(page.get_by_role("alert")).to_have_count(0)
    steps.save(page)
    expect(section).to_contain_text("In use: a prior from agency.json (40 times).")
    assert (model().prior.paces, model().words_per_hour) == (learned.paces, 700)
