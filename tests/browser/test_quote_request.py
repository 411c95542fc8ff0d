from playwright.sync_api import expect

from gpal.service import projects
from gpal.service.estimating import quotes
from gpal.service.estimating.stated_shares import StatedShares
from tests.browser import manager_steps as steps
from tests.projects import make_project, make_record, sentence_pairs, timed_records
from tests.service.pricing.tracking.examples import add_file


def test_the_chosen_team_and_shares_count_and_a_switch_closes_the_quote(server, new_context):
    other = make_project(server.db, 2)
    timed = timed_records(30, {"Ana": 0.3, "Ben": 0.6})
    project = make_project(server.db, timed, source_lang="en", target_lang="en")
    pairs = [(f"Neu {source[::-1]}", mt) for source, mt in sentence_pairs(10, seed=1)] * 2
    rows = [make_record(str(n), *pair) for n, pair in enumerate(pairs)]
    add_file(server.db, project, "offer.tsv", rows)
    page = steps.sign_in(new_context(), server.manager_link)
    page.goto(f"{server.url}/quote?project={project.slug}")
    page.get_by_text("Team and matches").click()
    steps.choose(page, "Who will do it?", "Ana")
    page.keyboard.press("Escape")
    page.get_by_label("Repeats, % of the time", exact=True).fill("20")
    page.keyboard.press("Enter")
    steps.settle(page)
    steps.button(page, "Get the quote").click()

    page.get_by_text("Where the time goes").click(timeout=180_000)
    (job,) = quotes.QUOTE.saved(server.db, project.id)
    quote = quotes.QUOTE.wait(server.db, job.id)
    assert [person.name for person in quote.translators] == ["Ana"]
    assert [(band.segments, band.share) for band in quote.bands] == [(10, 0.2), (10, 1)]
    assert StatedShares.of(projects.get_project(server.db, project.slug)).repeats == 0.2
    page.get_by_label("Source words an hour, from scratch").fill("100000")
    page.keyboard.press("Enter")
    expect(page.get_by_role("table", name="Triage")).to_contain_text("Neu ")

    steps.settle(page)
    steps.choose(page, "Project", other.name)
    expect(page.get_by_label("Repeats, % of the time", exact=True)).to_have_value("30")
    expect(page.get_by_text("may have been deleted")).to_have_count(0)
