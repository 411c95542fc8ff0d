"""Review as reviewers, translators and managers meet it."""

from playwright.sync_api import expect

from gpal.service import projects
from gpal.service.editing import choosing
from gpal.service.projects.status import project_status
from tests.browser.editor_tab import Tab
from tests.browser.manager_steps import button, go_to, invite, sign_in, unfold
from tests.projects import make_project, post_edit, submit
from tests.server import wait_for

PAIRS = [
    ("Open the lid.", "Öffne das Lid."),
    ("Close the door.", "Schließe das Tor."),
    ("Wash the filter.", "Wasche das Filter."),
    ("Dry it.", "Trockne es."),
]
POST_EDITS = ["Öffne den Deckel.", "Schließe die Tür.", "Wasche den Filter."]
COMMENT = "1 <b>Sie</b>, please"


def started_job(db):
    project = make_project(db, PAIRS, source_lang="en", target_lang="de")
    projects.set_strategy(db, project, "document-order")
    for text in POST_EDITS:
        post_edit(db, project, post_edit=text)
    return project


def open_editor(new_context, link, **options):
    context = new_context(**options)
    context.clock.install()
    tab = Tab(context.new_page())
    tab.page.goto(link)
    tab.sentence()
    return tab


def test_a_sentence_goes_back_and_forth_until_it_is_approved(server, new_context):
    project = started_job(server.db)
    rita = open_editor(new_context, server.invite("Rita", project, "reviewer").link)
    notes, comment = rita.page.get_by_test_id("review-notes"), rita.page.get_by_label("Comment")
    expect(notes.locator("ins")).to_have_text("den Deckel")

    # It is not sent back without a comment, none of which reaches the text, even after a pause.
    rita.press("Shift+F4")
    rita.press("Shift+F4")
    expect(rita.page.get_by_text("first say what should change")).to_be_visible()
    rita.page.keyboard.type(COMMENT[:4])
    rita.spend(130)
    expect(rita.curtain).to_be_visible()
    rita.page.keyboard.type(COMMENT[4:])
    expect(rita.text).to_have_value(POST_EDITS[0])
    rita.page.reload()
    expect(comment).to_have_value(COMMENT)
    rita.text.fill("Öffnen Sie den Deckel.")
    rita.button("Send back").click()
    rita.sentence(other_than=PAIRS[0][0])
    expect(comment).to_have_count(0)
    rita.finish("Schließen Sie die Tür.")
    rita.sentence()
    rita.press("Shift+F4")
    rita.page.keyboard.type("Good.")
    rita.spend(2)
    rita.press("Control+Enter")
    expect(rita.page.get_by_text("This would approve the sentence")).to_be_visible()
    rita.spend(2)
    rita.press("Control+Enter")
    expect(rita.curtain).to_contain_text("Nothing to review")

    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
    ana = open_editor(new_context, server.invite("Ana", project).link, **phone)
    banner, feedback = map(ana.page.get_by_test_id, ("feedback-banner", "feedback"))
    expect(banner).to_contain_text("1 sent back, 2 to read")
    expect(banner).to_contain_text(COMMENT)
    banner.get_by_role("button").tap()
    expect(feedback.get_by_role("listitem").nth(1).locator("ins")).to_have_text("Schließen Sie")
    expect(feedback.get_by_role("listitem").nth(2)).to_contain_text("Approved by RitaWash")
    assert ana.page.evaluate("document.querySelector('.gpal-editor').scrollWidth") <= 360
    ana.button("Mark 2 as read").tap()
    expect(feedback.get_by_role("listitem")).to_have_count(1)
    ana.press("Enter")
    expect(ana.text).to_have_value(POST_EDITS[0])
    expect(ana.page.get_by_test_id("review-notes")).to_contain_text(COMMENT)
    ana.button("Use the reviewer's text").tap()
    ana.press("Control+Enter")
    expect(ana.source).to_have_text(PAIRS[3][0])
    ana.saved()
    expect(banner).to_be_hidden()

    rita.spend(30)
    rita.start()
    expect(rita.text).to_have_value("Öffnen Sie den Deckel.")
    expect(notes).to_contain_text(f"Sent back by Rita{COMMENT}")
    rita.press("Shift+F3")
    versions = rita.page.get_by_test_id("versions").locator(".caption > span")
    expect(versions).to_have_text(["Edited by Ana", "Sent back by Rita", "Edited by Ana"])
    expect(rita.page.get_by_test_id("versions").locator("time")).to_have_count(1)  # only her own
    rita.press("Escape")
    rita.spend(2)
    rita.button("Approve").click()
    wait_for(lambda: project_status(server.db, project).delivery.reviewed == 3)


def test_a_send_back_is_never_answered_unread_nor_hidden_by_all_done(server, new_context):
    project = make_project(server.db, PAIRS[:1], source_lang="en", target_lang="de")
    ana = open_editor(new_context, server.invite("Ana", project).link)
    ana.finish(POST_EDITS[0])
    expect(ana.curtain).to_contain_text("All done")
    ana.press("F2")
    ana.press("1")
    ana.text.fill("Öffne die Klappe.")

    review = choosing.claim(server.db, project, "Rita", "reviewer")
    submit(server.db, review, post_edit=POST_EDITS[0], send_back=True, comment=COMMENT)
    with ana.page.expect_response("**/desk") as desk:
        ana.spend(30)
    desk.value.finished()
    ana.page.wait_for_function("Object.values(localStorage).join().includes('returned')")
    ana.press("Control+Enter")
    expect(ana.page.get_by_role("alert").filter(has_text="Not submitted")).to_contain_text(COMMENT)

    ana.button("Cancel").click()
    expect(ana.curtain).to_contain_text("sent back to you")
    ana.button("See what was sent back").click()
    ana.button("Open").click()
    expect(ana.page.get_by_test_id("badge")).to_have_text("Sent back to you")
    ana.finish("Öffnen Sie den Deckel.")
    expect(ana.curtain).to_contain_text("All done")


def test_on_a_phone_the_buttons_stay_in_reach_and_a_skip_keeps_the_comment(server, new_context):
    source, mt = "Fill ⟦1⟧the tank⟦/1⟧ with 250 ml. " * 4, "املأ ⟦1⟧الخزان⟦/1⟧ بـ 350 مل. " * 4
    project = make_project(server.db, [(source, mt)], source_lang="en", target_lang="ar")
    post_edit(server.db, project, post_edit=f"{mt}جدًا")
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
    rita = open_editor(new_context, server.invite("Rita", project, "reviewer").link, **phone)
    comment = rita.page.get_by_label("Comment")
    expect(rita.page.get_by_test_id("warnings")).to_be_visible()
    expect(rita.button("Approve")).to_be_in_viewport(ratio=1)
    rita.button("Send back").tap()
    rita.page.keyboard.type(COMMENT)
    field, approve = comment.bounding_box(), rita.button("Approve").bounding_box()
    assert 0 < field["y"] < field["y"] + field["height"] <= approve["y"] < 640
    rita.button("More").tap()
    expect(rita.button("Versions")).to_be_in_viewport()

    button(rita.page, "Skip").tap()
    rita.button("It needs more context").tap()
    rita.button("Return to a skipped sentence").tap()
    expect(rita.source).to_be_visible()
    expect(comment).to_have_value(COMMENT)


def test_a_manager_invites_a_reviewer_reviews_and_follows_the_progress(server, new_context):
    project, context = started_job(server.db), new_context()
    context.clock.install()
    page = sign_in(context, server.manager_link)
    invite(page, "Rita", "reviewer")
    expect(button(page.locator(".st-key-reviewers"), "Revoke")).to_have_count(1)
    expect(page.locator(".st-key-translators")).not_to_contain_text("Rita")

    go_to(page, "Review")
    tab = Tab(page)
    tab.sentence()
    tab.spend(20)
    page.get_by_role("tab", name="All times").click()
    expect(page.get_by_label("Search", exact=True)).to_be_visible()
    expect(tab.source).to_have_count(0)
    tab.spend(100)
    page.get_by_role("tab", name="Post-edits").click()
    tab.finish("Öffnen Sie den Deckel.")
    tab.saved()
    assert 20 <= project_status(server.db, project).delivery.review_seconds < 100

    go_to(page, "Dashboard")
    steps = ["1 reviewed", "2 awaiting review", "0 sent back", "1 not post-edited"]
    expect(page.locator(".gpal-steps li")).to_have_text(steps)
    unfold(page, "Who is working")
    expect(page.get_by_role("table", name="Reviewers")).to_contain_text("Rita")
    expect(page.get_by_role("table", name="Translators")).not_to_contain_text("Rita")
