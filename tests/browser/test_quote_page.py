from playwright.sync_api import expect

from gpal.service import projects
from gpal.service.estimating import quotes
from tests.browser import manager_steps as steps
from tests.projects import make_project, make_record, sentence_pairs


def test_a_table_is_quoted_with_the_chosen_columns_and_encoding(server, new_context):
    pairs = enumerate(sentence_pairs(30))
    timed = [make_record(str(n), s, mt, seconds=len(mt) * (1 + n % 3 / 5)) for n, (s, mt) in pairs]
    project = make_project(server.db, timed, source_lang="en", target_lang="en")
    page = steps.sign_in(new_context(), server.manager_link)
    page.goto(f"{server.url}/quote?project={project.slug}")
    expect(page.get_by_text("Files to quote")).to_be_visible()

    table = "source,left,right\nYes,x,Ναι\nGood morning,y,Καλημέρα\n"
    steps.pick_file(page, ("offer.csv", table.encode("cp737")))
    page.get_by_label("Encoding").fill("cp737")
    page.keyboard.press("Enter")
    expect(page.get_by_role("table", name="Preview")).to_contain_text("Καλημέρα")
    expect(steps.button(page, "Get the quote")).to_be_disabled()
    steps.choose(page, "Machine translation", "right")
    steps.button(page, "Get the quote").click()

    expect(page.get_by_text("Post-editing 2 segments")).to_be_visible(timeout=180_000)
    steps.settle(page)
    page.get_by_label("Source words an hour, from scratch").fill("100000")
    page.keyboard.press("Enter")
    expect(page.get_by_role("table", name="Triage")).to_contain_text("Καλημέρα")


def test_a_new_manager_gets_a_quote_with_no_project(own_server, new_context):
    page = steps.sign_in(new_context(), own_server.manager_link)
    steps.button(page, "Quote a file").click()
    expect(page.get_by_text("Files to quote")).to_be_visible()
    rows = [("source", "mt"), *sentence_pairs(30)]
    steps.pick_file(page, ("offer.tsv", "\n".join(map("\t".join, rows)).encode()))
    expect(page.get_by_test_id("stSelectbox").first).to_be_visible()
    steps.settle(page)
    page.get_by_label("Your team's usual words an hour").fill("600")
    steps.button(page, "Get the quote").click()

    grounds = page.get_by_role("alert").filter(has_text="It rests on")
    expect(grounds).to_contain_text("a usual pace of 600 words an hour", timeout=180_000)
    (job,) = quotes.QUOTE.saved(own_server.db)
    assert job.project_id is None
    assert not projects.list_projects(own_server.db)

    make_project(own_server.db, 2)
    page.goto(f"{own_server.url}/quote")
    expect(page.locator(".st-key-saved-runs")).to_contain_text("offer.tsv")
