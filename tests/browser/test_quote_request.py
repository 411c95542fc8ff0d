from playwright.sync_api import expect

from gpal.service import projects
from gpal.service.estimating import quotes
from gpal.service.estimating.stated_shares import StatedShares
from tests.browser import manager_steps as steps
from tests.projects import make_project, sentence_pairs, timed_records


def test_the_chosen_team_and_shares_count_and_a_switch_closes_the_quote(server, new_context):
    other = make_project(server.db, 2)
    timed = timed_records(30, {"Ana": 0.3, "Ben": 0.6})
    project = make_project(server.db, timed, source_lang="en", target_lang="en")
    page = steps.sign_in(new_context(), server.manager_link)
    page.goto(f"{server.url}/quote?project={project.slug}")
    expect(page.get_by_text("Files to quote")).to_be_visible()
    steps.choose(page, "Who will do it?", "Ana")
    page.keyboard.press("Escape")
    page.get_by_label("Repeats, % of the MT's time").fill("20")
    page.keyboard.press("Enter")
    rows = [f"{source}\t{mt}\tBen" for source, mt in sentence_pairs(10, seed=1)]
    table = "\n".join(["source\tmt\ttranslator", *rows, *rows]).encode()
    for name in ("job.tsv", "copy.tsv"):
        steps.pick_file(page, (name, table))
        expect(page.get_by_text(name).first).to_be_visible()
        steps.settle(page)
    steps.button(page, "Get the quote").click()

    expect(page.get_by_text("copy.tsv is the same file as job.tsv")).to_be_visible(timeout=180_000)
    (job,) = (job for job in quotes.QUOTE.saved(server.db) if job.project_id == project.id)
    quote = quotes.QUOTE.wait(server.db, job.id)
    assert [person.name for person in quote.translators] == ["Ana"]
    assert [(band.segments, band.share) for band in quote.bands] == [(10, 0.2), (10, 1)]
    assert StatedShares.of(projects.get_project(server.db, project.slug)).repeats == 0.2

    steps.settle(page)
    steps.choose(page, "Project", other.name)
    expect(page.get_by_label("Repeats, % of the MT's time")).to_have_value("30")
    expect(page.get_by_text("may have been deleted")).to_have_count(0)
