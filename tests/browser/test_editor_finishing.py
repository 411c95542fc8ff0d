"""Taking a job to its end: skips, repeats, corrections, a second device and review."""

import json
import time

from playwright.sync_api import expect
from pytest import approx

from tests.browser.editor_text import MT, PAIRS
from tests.server import wait_for

pytest_plugins = ["tests.browser.editor_job"]

CLAIMS = "SELECT * FROM claims WHERE project_id = :project ORDER BY created_at"


def test_a_lone_translator_skips_returns_and_cancels_a_reopening(new_job):
    job = new_job(PAIRS[:3])
    tab = job.open()
    first = tab.sentence()
    tab.append(" Half")
    tab.press("Enter")
    expect(tab.page.get_by_role("alert")).to_contain_text("one line")
    tab.spend(20)
    tab.press("Control+Shift+Enter")
    tab.press("Escape")
    assert tab.sentence() == first
    tab.press("Control+Shift+Enter")
    tab.page.keyboard.type("2 words are cut off\n")
    second = tab.sentence(other_than=first)
    expect(tab.text).to_have_value(MT)
    tab.press("Control+Shift+Enter")
    tab.page.keyboard.type("2\n")
    tab.sentence(other_than=second)
    third = tab.finish("Third.")
    expect(tab.curtain).to_contain_text("Only sentences that you skipped are left")
    reasons = [claim["skip_reason"] for claim in job.sql(CLAIMS)]
    assert reasons[:2] == ["2 words are cut off", "It needs more context"]

    tab.button("Return to a skipped sentence").click()
    assert tab.sentence() == first
    expect(tab.text).to_have_value(f"{MT} Half")
    for cancel, text in (("Escape", "Third."), ("Control+Shift+Enter", "A second thought.")):
        tab.press("F2")
        tab.press("1")
        assert tab.sentence(other_than=first) == third
        tab.text.fill(text)
        tab.spend(30)
        tab.press(cancel)
        assert tab.sentence(other_than=third) == first
    tab.finish("Whole.")
    tab.saved()
    tab.press("Control+F2")
    assert tab.finish("Second.") == second
    expect(tab.curtain).to_contain_text("All done")

    edits = job.edits(3)
    assert [edit["post_edit"] for edit in edits] == ["Third.", "Whole.", "Second."]
    assert edits[0]["counted"] < 30
    assert 20 <= edits[1]["counted"] == approx(tab.seen(first), abs=0.4)


def test_a_repeat_opens_with_its_text_before_the_server_has_it(new_job):
    job = new_job([PAIRS[0]] * 3)
    job.sql("UPDATE segments SET note = '<b>Menu</b>', max_length = 6 WHERE project_id = :project")
    tab = job.open()
    tab.sentence()
    tab.prefetched()
    expect(tab.page.get_by_test_id("note")).to_have_text("<b>Menu</b>")
    text = "Cafe\u0301 😀"
    tab.text.fill(text)
    expect(tab.page.get_by_test_id("length")).to_have_text("6 / 6")
    job.context.set_offline(True)
    tab.press("Control+Enter")

    expect(tab.page.get_by_test_id("badge")).to_contain_text("Repeat")
    for shown in (MT, text):
        tab.press("F4")
        expect(tab.text).to_have_value(shown)
    tab.press("Control+Enter")
    job.context.set_offline(False)
    stored = {(edit["post_edit"], edit["started_from"]) for edit in job.edits(2)}
    assert stored == {(text, "mt"), (text, "repeat")}  # either may be the first to get through


def test_an_old_draft_does_not_overwrite_what_another_device_finished(new_job):
    job = new_job(PAIRS[:2])
    tab = job.open()
    tab.sentence()
    tab.prefetched()
    one, two = job.sql(CLAIMS)
    cards = tab.page.get_by_test_id("refused")

    def finish_elsewhere(claim):
        with job.server.client(job.server.invite("Ana", job.project).token) as phone:
            body = {"id": "phone", "post_edit": "From the phone.", "seconds": 5}
            phone.post(f"/claims/{claim['id']}/edits", json=body).raise_for_status()

    # Found out by the next renewal.
    tab.text.fill("An old draft.")
    finish_elsewhere(one)
    tab.spend(101)
    expect(cards).to_contain_text("From the phone.")
    tab.button("Keep the newer version").click()

    # Found out by submitting.
    expect(tab.text).to_have_value(MT)
    tab.text.fill("Better.")
    finish_elsewhere(two)
    tab.press("Control+Enter")
    expect(cards).to_contain_text("A newer version")
    job.edits(2)
    tab.button("Replace it with mine").click()
    assert [edit["post_edit"] for edit in job.edits(3)] == [*["From the phone."] * 2, "Better."]
    expect(cards).to_be_hidden()


def test_a_reload_keeps_the_leases_and_a_closed_tab_gives_them_up(new_job):
    job = new_job()
    tab = job.open()
    source = tab.sentence()
    tab.prefetched()

    def seconds_left():
        return [claim["expires_at"] - time.time() for claim in job.sql(CLAIMS)]

    tab.page.reload()
    assert tab.sentence() == source
    tab.spend(5)
    wait_for(lambda: min(seconds_left()) > 200)
    tab.page.wait_for_timeout(500)
    tab.page.close()
    wait_for(lambda: max(seconds_left()) < 10)
    assert len(seconds_left()) == 2


def test_a_draft_and_an_outbox_of_the_first_release_open_and_send(new_job):
    job = new_job(PAIRS[:3])
    tab = job.open()
    tab.sentence()
    tab.prefetched()
    key, work = tab.page.evaluate(
        "Object.entries(localStorage).find(([key]) => key.endsWith(':work'))"
    )
    tab.page.goto(f"{job.server.url}/api/v1/health")
    fields = ("claim", "segment", "source", "mt", "document", "before", "after")
    work = json.loads(work)
    sent, drafted = ({f: c[f] for f in fields} for c in (work["visit"]["claim"], work["next"]))

    def visit(name, claim, text):
        spent = {"total": 9000, "idle": 0, "away": 0, "gaps": [], "keystrokes": 3}
        rest = {"caret": 0, "replaced": None, "paused": None, "reopened": "post_edit" in claim}
        return {"id": name, "claim": claim, "text": text, "time": spent, **rest}

    body = {"id": "a", "post_edit": "Unsent.", "seconds": 4, "gaps": [], "keystrokes": 1}
    letter = {"id": "a", "order": 1, "action": "edits", "claim": sent, "body": body}
    work = {
        "visit": visit("b", {**sent, "post_edit": "Unsent."}, "Reopened."),
        "parked": visit("c", drafted, "Parked."),
        "next": None,
        "request": None,
    }
    stored = {key: work, key.removesuffix("work") + "outbox:a": letter}
    tab.page.evaluate(
        "all => { for (const key in all) localStorage[key] = JSON.stringify(all[key]); }", stored
    )
    tab.page.goto(job.link)
    for text in ("Reopened.", "Parked."):
        expect(tab.text).to_have_value(text)
        tab.finish(f"{text} Yes.")
    edits = job.edits(3)
    assert [edit["post_edit"] for edit in edits] == ["Unsent.", "Reopened. Yes.", "Parked. Yes."]
    assert edits[2]["raw"] > 9


def test_a_reviewer_approves_and_returns_to_a_skipped_correction(new_job):
    job = new_job(PAIRS[:2])
    with job.colleague() as colleague:
        for _ in range(2):
            claim = colleague.post(f"/projects/{job.project.slug}/claims").json()["claim"]
            body = {"id": "1", "post_edit": "Theirs.", "seconds": 5}
            colleague.post(f"/claims/{claim}/edits", json=body)
    job.link = job.server.invite("Rita", job.project, "reviewer").link
    tab = job.open()
    first = tab.sentence()
    tab.append(" Better.")
    expect(tab.button("Save correction")).to_be_visible()
    tab.press("Control+Shift+Enter")
    tab.page.keyboard.type("1\n")
    tab.sentence(other_than=first)
    tab.spend(2)
    tab.button("Approve").click()
    tab.button("Return to a skipped sentence").click()
    expect(tab.text).to_have_value("Theirs. Better.")
    tab.finish("Theirs, better.")

    expect(tab.curtain).to_contain_text("All reviewed")
    expect(tab.page.get_by_test_id("progress")).to_contain_text("2 reviewed")
    reviews = job.sql("SELECT outcome, text FROM reviews WHERE project_id = :project ORDER BY id")
    assert [tuple(review.values()) for review in reviews] == [
        ("approved", "Theirs."),
        ("corrected", "Theirs, better."),
    ]
