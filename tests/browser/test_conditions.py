"""A live comparison as its manager, a translator and a reviewer meet it."""

from playwright.sync_api import expect

from gpal.service import projects
from tests.browser.manager_steps import save, settle, sign_in
from tests.browser.test_review import open_editor
from tests.compared import beta_of, compared_project, stored_labels, with_shares

PAIRS = [
    ("Open the ⟦1⟧lid⟦/1⟧ of the machine.", "Öffne das ⟦1⟧Lid⟦/1⟧ der Maschine."),
    ("Close the door.", "Schließe das Tor."),
    ("Wash the filter.", "Wasche das Filter."),
    ("Dry it.", "Trockne es."),
]


def test_a_sentence_from_scratch_and_one_of_another_engine(server, new_context):
    project = compared_project(server.db, PAIRS, {"scratch": 1}, source_lang="en", target_lang="de")
    projects.set_strategy(server.db, project, "document-order")
    ana = open_editor(new_context, server.invite("Ana", project).link)
    page, badge = ana.page, ana.page.get_by_test_id("badge")
    ana.prefetched()
    with_shares(server.db, project, {"Beta": 1})
    expect(ana.text).to_have_value("")
    expect(badge).to_contain_text("from scratch")
    expect(ana.button("Restore MT")).to_have_count(0)
    expect(page.get_by_test_id("diff")).to_be_hidden()
    expect(page.get_by_test_id("tag-state")).to_contain_text("is missing")
    ana.spend(2)
    ana.press("Control+Enter")
    expect(page.get_by_text("The translation is empty.")).to_be_visible()

    ana.button("Document").click()
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(4)
    assert not any(word in page.content() for word in ("Maschine", "Schließe", "Trockne"))
    ana.press("Escape")
    ana.sentence()
    for text in ("Öffne den ", "Deckel"):
        page.keyboard.type(text)
        ana.press("F8")
    expect(page.get_by_test_id("tag-state")).to_have_text("All tags are in place.")
    ana.append(" der Maschine.")
    ana.submit()
    expect(ana.text).to_have_value("")  # it was claimed before the shares changed
    ana.finish("Schließe die Tür.")

    ana.sentence()
    expect(ana.text).to_have_value(beta_of(PAIRS[2][1]))
    expect(badge).to_be_hidden()
    expect(ana.button("Restore MT")).to_be_visible()
    ana.finish(beta_of("Wasche den Filter."))
    ana.saved()
    assert not any(name in page.content() for name in ("Alpha", "Beta"))
    labels = stored_labels(server.db, project)
    assert [label.condition for label in labels] == ["scratch", "scratch", "Beta"]
    assert labels[0].post_edit == "Öffne den ⟦1⟧Deckel⟦/1⟧ der Maschine."

    rita = open_editor(new_context, server.invite("Rita", project, "reviewer").link)
    notes = rita.page.get_by_test_id("review-notes")
    for _ in range(2):
        expect(notes).to_have_text("Translated from scratch")
        rita.spend(2)
        rita.submit()
    expect(notes.locator("ins")).to_have_text("den")


def test_the_manager_starts_changes_and_stops_a_comparison(server, new_context):
    project = compared_project(server.db, PAIRS, {})
    page = sign_in(new_context(), server.invite("Mo", role="manager").link)
    page.goto(f"{server.url}/compare?project={project.slug}")
    page.get_by_role("link", name="Share the work among conditions").click()
    sharing = page.get_by_text("Share the work among them")
    sharing.click()
    expect(page.get_by_label("Share of Alpha")).to_be_visible()
    save(page)
    expect(page.get_by_text("Now: Alpha 33.3%, Beta 33.3%, scratch 33.3%.")).to_be_visible()
    settle(page)
    for name, percent in {"Alpha": "0", "Beta": "80", "scratch": "20"}.items():
        page.get_by_label(f"Share of {name}").fill(percent)
    save(page)
    expect(page.get_by_text("Now: Beta 80%, scratch 20%.")).to_be_visible()
    settle(page)
    sharing.click()
    save(page)
    expect(page.get_by_text("Nothing is being compared.")).to_be_visible()
    assert projects.get_project(server.db, project.slug).conditions == {}
