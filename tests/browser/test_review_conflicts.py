"""Two people on one sentence: nothing is settled unread, and nothing typed is lost."""

from playwright.sync_api import expect

from gpal.service.editing import versions
from gpal.service.editing.desk import editor_state
from tests.browser.manager_steps import button, go_to, sign_in
from tests.browser.test_review import COMMENT, PAIRS, POST_EDITS, open_editor, started_job
from tests.projects import expire, make_project, submit
from tests.server import wait_for
from tests.service.document.test_document import page as listed
from tests.service.document.test_document import take
from tests.service.editing.test_versions import comments, review


def test_a_reviewer_sees_the_newest_text_and_a_refused_send_back_keeps_its_comment(
    server, new_context
):
    db, project = server.db, started_job(server.db)
    rita = open_editor(new_context, server.invite("Rita", project, "reviewer").link)
    rita.spend(10)
    submit(db, take(db, project, 2), post_edit="Schließe die Pforte.")
    rita.finish(POST_EDITS[0])
    expect(rita.text).to_have_value("Schließe die Pforte.")

    rita.sentence()
    rita.press("Shift+F4")
    rita.page.keyboard.type(COMMENT)
    rita.spend(20)
    second = take(db, project, 2)
    submit(db, second, post_edit="Mach die Tür zu.")
    rita.press("Shift+F4")
    card = rita.page.locator(".decision")
    expect(card).to_contain_text("Newer versionMach die Tür zu.")
    expect(card).to_contain_text(f"Your comment{COMMENT}")
    rita.button("Review it again").click()
    expect(card).to_have_count(0)
    expect(rita.text).to_have_value("Mach die Tür zu.")
    expect(rita.page.get_by_label("Comment")).to_have_value(COMMENT)
    rita.button("Send back").click()
    wait_for(lambda: comments(db, project) == [COMMENT])
    last = versions.history(db, project, second.segment)[-1]
    assert (last.kind, last.text) == ("returned", "Mach die Tür zu.")
    assert editor_state(db, project, "Rita", "reviewer").seconds >= 30


def test_a_submit_just_after_a_send_back_shows_the_comment_and_keeps_the_text(server, new_context):
    db = server.db
    project = make_project(db, PAIRS[:1], source_lang="en", target_lang="de")
    ana = open_editor(new_context, server.invite("Ana", project).link)
    ana.finish(POST_EDITS[0])
    expect(ana.curtain).to_contain_text("All done")
    ana.saved()
    ana.press("F2")
    ana.press("1")
    ana.page.route("**/desk", lambda route: route.abort())
    review(db, project, 1, send_back=True, comment="First.")
    review(db, project, 1, "Rolf", send_back=True, comment=COMMENT)
    ana.finish("Öffne die Klappe.")
    expect(ana.page.locator(".decision")).to_contain_text(COMMENT)
    assert comments(db, project) == ["First.", COMMENT]
    ana.page.unroute("**/desk")
    ana.button("Go on with my version").click()
    expect(ana.text).to_have_value("Öffne die Klappe.")
    expect(ana.page.get_by_test_id("review-notes")).to_contain_text("Sent back by RitaFirst.")
    ana.spend(2)
    ana.finish("Öffnen Sie die Klappe.")
    wait_for(lambda: comments(db, project) == [])


def test_deliver_this_acts_on_the_versions_that_were_on_the_page(server, new_context):
    db = server.db
    project = make_project(db, PAIRS[:1])
    late = take(db, project, 1, "Ben")
    expire(db, late)
    submit(db, take(db, project, 1), post_edit="First")
    submit(db, late, post_edit="Second")
    page = sign_in(new_context(), server.manager_link)
    go_to(page, "Review")
    page.get_by_role("tab", name="Versions").click()
    expect(button(page, "Deliver this")).to_be_visible()
    submit(db, take(db, project, 1, "Ben"), post_edit="Second, changed")
    button(page, "Deliver this").click()
    expect(page.get_by_text("have changed since they were shown")).to_be_visible()
    expect(page.get_by_text("Second, changed")).to_be_visible()
    assert listed(db, project).segments[0].delivered == "First"
    button(page, "Deliver this").click()
    wait_for(lambda: listed(db, project).segments[0].delivered == "Second, changed")
