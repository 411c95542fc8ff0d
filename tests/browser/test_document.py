"""The whole document in the editor: reading, searching, choosing and replacing."""

import pytest
from playwright.sync_api import expect

from gpal.service import projects
from tests.browser.editor_tab import Tab
from tests.projects import exported, post_edit, sentence_pairs

pytest_plugins = ["tests.browser.editor_job"]

PAIRS = [
    ("Cross the street.", "Überquere die Straße."),
    ("Wash the <b>filter</b>.", "Wasche das Filter."),
    ("Cross the street.", "Überquere die Straße."),
    ("A long street.", "Eine lange Straße."),
    ("No street here.", "Keine Straße hier."),
    *sentence_pairs(145),
]


@pytest.fixture
def job(new_job):
    job = new_job(PAIRS, languages=("en", "de"))
    projects.set_strategy(job.server.db, job.project, "document-order")
    return job


def finish(job, *names):
    for name in names:
        post_edit(job.server.db, job.project, name)


def texts(job):
    return [row["post_edit"] for row in exported(job.server.db, job.project)[:5]]


def search(tab, text=""):
    """Open the document and type. Return its rows."""
    tab.press("F3")
    expect(tab.page.get_by_label("Search the document")).to_be_focused()
    tab.page.keyboard.type(text)
    return tab.page.get_by_role("listbox", name="Sentences").get_by_role("option")


def test_a_search_takes_no_time_and_a_chosen_sentence_is_recorded_as_chosen(job):
    tab = job.open()
    first = tab.sentence()
    tab.append(" Jetzt.")
    rows = search(tab, "STRASSE")
    expect(rows.locator(".found")).to_have_text(["Straße"] * 4)
    tab.spend(100)
    tab.press("ArrowDown")
    tab.press("ArrowDown")
    expect(rows.nth(2)).to_have_attribute("aria-selected", "true")
    tab.press("Enter")
    assert tab.sentence(other_than=first) == "A long street."
    tab.text.fill("Eine lange Gasse.")
    tab.submit()
    expect(rows.filter(has_text="Gasse")).to_contain_text("Translated")
    tab.spend(100)
    tab.press("Escape")
    assert tab.sentence() == first
    expect(tab.text).to_have_value("Überquere die Straße. Jetzt.")
    tab.submit()
    assert all(edit["raw"] < 100 for edit in job.edits(2))
    labels = job.sql("SELECT picked_by FROM labels WHERE project_id = :project ORDER BY id")
    assert [label["picked_by"] for label in labels] == ["chosen", "order"]


def test_filters_lead_to_ones_own_and_skipped_sentences_but_not_to_a_colleagues(job):
    finish(job, "Ana", "Ben")
    tab = job.open()
    skipped = tab.sentence()
    tab.append(" Vielleicht")
    tab.press("Control+Shift+Enter")
    tab.press("1")
    tab.press("Enter")
    tab.sentence(other_than=skipped)
    rows = search(tab)
    tab.press("Control+End")
    expect(rows.last).to_contain_text(PAIRS[-1][0])

    tab.page.get_by_label("Person").select_option("Ben")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text("<b>filter</b>")
    rows.click()
    expect(tab.page.get_by_text("Ben finished this sentence")).to_be_visible()
    tab.page.get_by_label("Person").select_option("")
    tab.page.get_by_label("State").select_option("skipped")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text("Skipped by you")
    rows.click()
    expect(tab.text).to_have_value("Überquere die Straße. Vielleicht")


def test_a_replacement_changes_what_is_ticked_in_ones_own_work(job):
    finish(job, "Ana", "Ana", "Ana", "Ana", "Ben")
    tab = job.open()
    tab.sentence()
    search(tab, "straße")
    tab.page.get_by_role("button", name="Replace", exact=True).click()
    tab.page.keyboard.type("Gasse")
    expect(tab.page.locator(".preview ins")).to_contain_text(["Gasse"] * 3)
    tab.page.get_by_label("Change sentence 3").uncheck()
    assert texts(job) == [mt for _, mt in PAIRS[:5]]
    tab.button("Replace in 2 sentences").dblclick()
    expect(tab.page.get_by_text("Changed 2 sentences.")).to_be_visible()
    assert ["Gasse" in text for text in texts(job)] == [True, False, False, True, False]
    assert [edit["raw"] for edit in job.edits(7)[5:]] == [0, 0]


def test_a_correction_is_offered_to_its_repeats(job):
    finish(job, "Ana", "Ana", "Ana")
    tab = job.open()
    waiting = tab.sentence()
    expect(search(tab, "cross")).to_have_count(2)
    tab.press("Enter")
    tab.sentence(other_than=waiting)
    tab.text.fill("Geh über die Straße.")
    tab.submit()
    expect(tab.page.get_by_text("Sentence 1 has 1 repeat with another text.")).to_be_visible()
    tab.press("Control+F3")
    expect(tab.button("Correct 1 sentence")).to_be_enabled()
    tab.press("Tab")
    tab.press("Enter")
    assert tab.sentence() == waiting
    assert texts(job)[0] == texts(job)[2] == "Geh über die Straße."


def test_the_open_repeat_follows_a_correction_and_a_replacement(job):
    finish(job, "Ana", "Ana")
    tab = job.open()
    assert tab.sentence() == "Cross the street."
    tab.press("F2")
    tab.press("2")
    tab.text.fill("Geh über die Straße.")
    tab.press("Control+Enter")
    expect(tab.page.get_by_text("Source 3")).to_be_visible()
    expect(tab.text).to_have_value("Geh über die Straße.")
    search(tab, "straße")
    tab.page.get_by_role("button", name="Replace", exact=True).click()
    tab.page.keyboard.type("Gasse")
    expect(tab.page.locator(".preview ins")).to_contain_text("Gasse")
    tab.button("Replace in 1 sentence").click()
    expect(tab.text).to_have_value("Geh über die Gasse.")


def test_a_reviewers_replacement_reaches_the_sentences_in_hand(job):
    finish(job, "Ana", "Ana", "Ana", "Ana")
    tab = Tab(job.context.new_page())
    tab.page.goto(job.server.invite("Rita", job.project, "reviewer").link)
    tab.finish("Geh über die Straße.")
    tab.finish("Wasche den <b>Filter</b>.")
    expect(tab.text).to_have_value("Überquere die Straße.")
    search(tab, "straße")
    tab.page.get_by_role("button", name="Replace", exact=True).click()
    tab.page.keyboard.type("Gasse")
    expect(tab.page.locator(".preview ins")).to_contain_text(["Gasse"] * 3)
    tab.button("Replace in 3 sentences").click()
    expect(tab.text).to_have_value("Überquere die Gasse.")
    tab.press("F3")
    tab.sentence()
    tab.press("F2")
    tab.press("2")
    expect(tab.page.get_by_text("Source 1")).to_be_visible()
    expect(tab.text).to_have_value("Geh über die Gasse.")
    tab.button("Cancel").click()
    expect(tab.text).to_have_value("Überquere die Gasse.")
    tab.text.fill("Geh über die Gasse.")
    tab.press("Control+Enter")
    expect(tab.page.get_by_text("Source 1")).to_be_visible()  # it awaits review again


def test_a_reviewer_finds_a_sentence_by_its_warning_and_corrects_it(job):
    finish(job, "Ana", "Ana", "Ana")
    post_edit(job.server.db, job.project, "Ana", post_edit="")
    tab = Tab(job.context.new_page())
    tab.page.goto(job.server.invite("Rita", job.project, "reviewer").link)
    waiting = tab.sentence()
    rows = search(tab)
    tab.page.get_by_label("Warning", exact=True).select_option("empty")
    expect(rows).to_have_count(1)
    rows.click()
    assert tab.sentence(other_than=waiting) == "A long street."
    tab.text.fill("Eine lange Gasse.")
    tab.submit()
    expect(tab.page.get_by_text("No sentences")).to_be_visible()
    tab.page.get_by_label("Warning", exact=True).select_option("")
    expect(rows.filter(has_text="Gasse")).to_contain_text("Reviewed")


def test_enter_waits_for_a_slow_search_and_opens_its_result(job):
    tab, held = job.open(), []
    first = tab.sentence()
    expect(search(tab).first).to_be_visible()
    tab.page.route("**/segments?*", lambda route: held.append(route))
    tab.page.keyboard.insert_text("keine")
    tab.press("Enter")
    expect(tab.page.get_by_text("Loading…")).to_be_visible()
    held[0].continue_()
    assert tab.sentence(other_than=first) == "No street here."


def test_right_to_left_text_fits_a_phone(new_job):
    pairs = [("Peace be with you. " + "x" * 80, "السَّلام عليكم."), ("Thank you.", "شكرا لك.")]
    job = new_job(pairs, languages=("en", "ar"), viewport={"width": 360, "height": 720})
    tab = job.open()
    tab.sentence()
    rows = search(tab, "عليكم")
    expect(rows).to_have_count(1)
    expect(rows.locator("[lang=ar]")).to_have_css("direction", "rtl")
    fits = "node => node.scrollWidth <= node.clientWidth"
    assert rows.evaluate(fits) and tab.page.get_by_label("The document", exact=True).evaluate(fits)
