from playwright.sync_api import expect

from gpal.service import jobs
from gpal.service.estimating.quotes import QUOTE
from gpal.service.pricing.tracking.standing import track
from tests.browser import manager_steps as steps
from tests.projects import make_project, sentence_pairs
from tests.server import wait_for
from tests.service.pricing.tracking.examples import work

NAME = "<b>Acme</b> *manual*"


def test_a_quote_is_sent_overrun_and_looked_back_on(own_server, new_context):
    db, pairs = own_server.db, list(sentence_pairs(24))
    page = steps.sign_in(new_context(), own_server.manager_link)
    project = make_project(db, pairs, NAME)
    page.goto(f"{own_server.url}/quote")
    page.get_by_label("Your team's usual words an hour").fill("2000")
    steps.button(page, "Get the quote").click()
    mark = steps.button(page, "Mark as sent")
    expect(mark).to_be_enabled(timeout=180_000)
    steps.settle(page)
    mark.dblclick()
    page.get_by_role("link", name="Follow it on the dashboard").click()
    box = page.locator(".st-key-forecast")
    expect(box).to_contain_text("Against the quote")
    assert len(track(db, project)) == 1
    jobs.delete_job(db, QUOTE.saved(db)[0].id)
    work(db, project, 12, 60)
    expect(page.get_by_role("alert").filter(has_text="is overrun already")).to_be_visible()
    expect(steps.chart(page, "forecast")).to_be_visible(timeout=180_000)
    wait_for(lambda: steps.curve(page, "forecast", "Spent")["y"][-1:] == [0.2])
    quoted = track(db, project)[0].quote.editing_seconds / 3600
    assert set(steps.curve(page, "forecast", "Quoted")["y"]) == {quoted}

    other = page.context.new_page()
    other.goto(f"{own_server.url}/overview")
    expect(other.get_by_role("table", name="Under way")).to_contain_text(f"{NAME}Likely overrun")
    work(db, project, 12, 60)
    other.reload()
    expect(other.get_by_text("0 of 1 ended inside their 90% interval")).to_be_visible()
    past = other.get_by_role("table", name="Past quotes")
    expect(past).to_contain_text("above the interval")
    other.close()

    steps.button(box, "Withdraw").click()
    steps.button(page, "Withdraw the quote").click()
    expect(page.get_by_text("Against the quote")).to_have_count(0)
    assert track(db, project)[0].quote is None
