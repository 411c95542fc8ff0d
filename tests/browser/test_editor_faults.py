"""Nothing typed is lost, and nothing is stored twice."""

from playwright.sync_api import expect
from pytest import approx

from tests.browser.editor_tab import PREFETCHED
from tests.browser.editor_text import MT, PAIRS

pytest_plugins = ["tests.browser.editor_job"]


def texts(edits):
    return [edit["post_edit"] for edit in edits]


def test_typing_goes_on_through_an_outage_and_a_restart(new_job):
    job = new_job(real_clock=True)
    tab = job.open()
    tab.sentence()
    tab.prefetched()
    job.server.kill()
    try:
        tab.finish("Sent late.")
        expect(tab.save_state).to_contain_text("1 waiting to be sent. The server cannot be reached")
        source = tab.sentence()
        # Left to itself, Streamlit opens a dialog that takes the keyboard after about 3 s.
        tab.page.wait_for_timeout(5000)
        expect(tab.page.get_by_role("dialog")).to_have_count(0)
        tab.append(" During.")
    finally:
        job.server.start()
    tab.saved()
    expect(tab.page.get_by_test_id("stApp")).to_have_attribute(
        "data-test-connection-state", "CONNECTED"
    )
    assert tab.sentence() == source
    tab.page.keyboard.type(" After.")
    tab.press("Control+Enter")

    edits = job.edits(2)
    assert texts(edits) == ["Sent late.", f"{MT} During. After."]
    assert edits[1]["raw"] == approx(tab.seen(source), abs=0.3)


def test_a_remount_keeps_the_draft_the_caret_and_the_clock(new_job):
    job = new_job()
    tab = job.open()
    source = tab.sentence()
    tab.append(" Before")
    tab.spend(10)
    # What Streamlit does when an element appears above a component: a new parent, a new call.
    tab.page.evaluate("""async () => {
        const { mount } = await import("/assets/gpal/editor/main.js");
        const [, slug, person] = Object.keys(localStorage).find((key) => key.endsWith(":work"))
            .split(":");
        const old = document.querySelector(".gpal-editor").parentNode;
        const cleanUp = await mount(old, { slug, person });
        const parent = old.cloneNode();
        old.replaceWith(parent);
        cleanUp();
        await mount(parent, { slug, person });
    }""")
    assert tab.sentence() == source
    tab.page.keyboard.type(" after")
    tab.press("Control+Enter")

    (edit,) = job.edits(1)
    assert edit["post_edit"] == f"{MT} Before after"
    assert 10 <= edit["raw"] == approx(tab.seen(source), abs=0.2)


def test_work_done_offline_arrives_after_the_page_was_closed_and_the_claims_expired(new_job):
    job = new_job()
    tab = job.open()
    tab.sentence()
    tab.prefetched()
    job.context.set_offline(True)
    done = [tab.finish("One."), tab.finish("Two.")]
    expect(tab.save_state).to_contain_text("2 waiting to be sent")
    expect(tab.curtain).to_contain_text("Waiting for the server")
    tab.page.close()
    job.expire_claims()
    job.context.set_offline(False)

    tab = job.open()
    assert tab.sentence() not in done
    tab.saved()
    assert texts(job.edits(2)) == ["One.", "Two."]


def test_an_edit_stays_in_the_outbox_until_gpal_itself_acknowledges_it(new_job):
    job = new_job()
    tab = job.open()

    def answer(handler, message):
        job.context.route("**/edits", handler)
        tab.spend(3)
        expect(tab.save_state).to_have_text(f"1 waiting to be sent. {message}")

    def full_disk(route):
        route.fulfill(status=503, json={"error": "The server's disk is full."})

    def lose_reply(route):
        route.fetch()
        route.abort()

    job.context.route("**/edits", full_disk)
    tab.finish("Once.")
    answer(full_disk, "The server's disk is full.")
    answer(lambda route: route.fulfill(body="<h1>Hotel wifi</h1>"), "The server cannot be reached.")
    answer(full_disk, "The server's disk is full.")
    answer(lose_reply, "The server cannot be reached.")
    job.edits(1)
    job.context.unroute_all(behavior="wait")
    tab.spend(3)
    tab.saved()
    assert texts(job.edits(1)) == ["Once."]


def test_a_refused_edit_stays_in_view_blocks_nothing_and_can_be_corrected(new_job):
    job = new_job()
    tab = job.open()
    too_long = "word " * 9000
    first = tab.finish(too_long)
    refused = tab.page.get_by_test_id("refused")
    expect(refused).to_contain_text("Not accepted")
    tab.finish("The next one.")
    assert texts(job.edits(1)) == ["The next one."]
    tab.page.reload()
    expect(refused).to_contain_text(too_long)
    expect(tab.save_state).to_have_text("1 not accepted.")

    third = tab.sentence()
    tab.press("F2")
    tab.page.get_by_role("dialog").get_by_text(first).click()
    assert tab.sentence(other_than=third) == first
    tab.finish("Shorter.")
    tab.saved()
    assert texts(job.edits(3)) == ["The next one.", "Shorter.", "Shorter."]


def test_two_tabs_share_one_draft_and_one_clock(new_job):
    job = new_job()
    one = job.open()
    source = one.sentence()
    one.spend(10)
    one.append(" One.")
    two = job.open()
    assert two.sentence() == source
    expect(one.curtain).to_contain_text("Open in another tab")
    one.press("Control+Enter")
    two.spend(20)
    two.append(" Two.")
    one.button("Continue here").click()
    expect(two.curtain).to_contain_text("Open in another tab")
    one.sentence()
    one.append(" Three.")
    one.press("Control+Enter")

    (edit,) = job.edits(1)
    assert edit["post_edit"] == f"{MT} One. Two. Three."
    assert 30 <= edit["raw"] <= one.seen(source) + two.seen(source) + 0.2 < 60


def test_a_lost_claim_is_finished_if_typed_in_and_dropped_if_unseen(new_job):
    job = new_job(PAIRS[:2])
    tab = job.open()
    source = tab.sentence()
    tab.prefetched()
    tab.append(" Mine")
    with job.colleague() as colleague:
        taken = job.take_over(colleague, 2)
        tab.spend(101)
        tab.page.wait_for_function(f"!({PREFETCHED})()")
        expect(tab.page.get_by_text("Someone else now has this sentence too")).to_be_visible()
        theirs = next(claim for claim in taken if claim["source"] == source)
        body = {"id": "1", "post_edit": "Theirs.", "seconds": 5}
        colleague.post(f"/claims/{theirs['claim']}/edits", json=body)
        tab.append(".")
        tab.spend(101)
        expect(tab.page.get_by_text("Someone else has finished this sentence")).to_be_visible()
        tab.finish("Still mine.")
        expect(tab.page.get_by_test_id("refused")).to_contain_text("the version by Colleague")
        expect(tab.curtain).to_contain_text("The remaining sentences are reserved")
        assert texts(job.edits(2)) == ["Theirs.", "Still mine."]

        for claim in taken:
            colleague.post(f"/claims/{claim['claim']}/release")
    tab.spend(6)
    tab.start()
    assert tab.finish("Freed.") != source
    expect(tab.curtain).to_contain_text("All done")


def test_at_the_limit_of_open_claims_no_sentence_is_shown_twice(new_job):
    job = new_job()
    job.context.route("**/edits", lambda route: route.fulfill(status=503, json={"error": "Busy."}))
    tab = job.open()
    assert len({tab.finish(f"Edit {n}.") for n in range(8)}) == 8
    with tab.page.expect_response("**/claims"):
        tab.spend(3)
    expect(tab.curtain).to_contain_text("Busy.")
    job.context.unroute_all(behavior="wait")
    tab.spend(3)
    tab.start()
    tab.finish("Edit 8.")
    assert len({edit["source"] for edit in job.edits(9)}) == 9


def test_full_browser_storage_and_a_revoked_link_are_explained_and_lose_nothing(new_job):
    job = new_job()
    tab = job.open()
    tab.sentence()
    tab.prefetched()
    tab.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    job.context.set_offline(True)
    tab.finish("Kept.")
    job.sql("UPDATE links SET revoked_at = 1 WHERE project_id = :project")
    job.context.set_offline(False)
    expect(tab.save_state).to_contain_text("1 waiting to be sent.")
    expect(tab.save_state).to_contain_text("link")
    expect(tab.save_state).to_contain_text("keep the page open")
    job.sql("UPDATE links SET revoked_at = NULL WHERE project_id = :project")
    tab.spend(21)
    assert texts(job.edits(1)) == ["Kept."]


def test_an_editor_left_open_lets_its_claims_run_out(new_job):
    job = new_job(PAIRS[:2])
    tab = job.open()
    tab.sentence()
    tab.prefetched()
    tab.press("Escape")
    tab.spend(400)
    with job.colleague() as colleague:
        (taken,) = job.take_over(colleague, 1)
    renewals = []
    tab.page.on("request", lambda call: call.url.endswith("/renew") and renewals.append(call))
    tab.spend(400)
    tab.saved()
    assert renewals == []

    tab.press("Escape")
    tab.page.wait_for_function(f"!({PREFETCHED})()")
    assert tab.sentence() != taken["source"]
