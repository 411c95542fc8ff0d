"""The stored time is the time that the sentence was on show."""

import json

from playwright.sync_api import expect
from pytest import approx

from tests.browser.editor_text import MT

pytest_plugins = ["tests.browser.editor_job"]


def test_time_is_within_100_ms_on_the_real_clock(new_job):
    job = new_job(real_clock=True)
    tab = job.open()
    first = tab.sentence()
    tab.page.wait_for_timeout(700)
    tab.append(" Yes")
    tab.press("Control+Enter")
    second = tab.sentence(other_than=first)
    tab.page.wait_for_timeout(1100)
    tab.press("Control+Enter")

    edited, accepted = job.edits(2)
    assert edited["counted"] == approx(tab.seen(first), abs=0.1)
    assert (edited["post_edit"], edited["keystrokes"]) == (f"{MT} Yes", 5)
    # Accepting the MT stores the reading time, and none of the time that it waited unseen.
    assert accepted["counted"] == approx(tab.seen(second), abs=0.1)
    assert accepted["counted"] > 1
    assert (accepted["post_edit"], accepted["keystrokes"]) == (MT, 0)


def test_ten_seconds_a_reload_and_five_seconds_make_fifteen(new_job):
    job = new_job()
    tab = job.open()
    source = tab.sentence()
    tab.spend(10)
    tab.append(" One.")
    editor = tab.page.url
    tab.page.reload()
    assert tab.sentence() == source
    tab.page.goto(f"{job.server.url}/api/v1/health")
    tab.spend(600)
    tab.page.goto(editor)
    assert tab.sentence() == source
    tab.spend(5)
    tab.page.keyboard.type(" Two.")
    tab.press("Control+Enter")

    (edit,) = job.edits(1)
    assert edit["post_edit"] == f"{MT} One. Two."
    assert 15 <= edit["counted"] == approx(tab.seen(source), abs=3 * 0.3)  # shown three times


def test_a_look_up_counts_and_a_walk_away_does_not(new_job):
    job = new_job()
    tab = job.open()
    first = tab.sentence()
    tab.set_hidden(True)
    tab.spend(30)
    tab.set_hidden(False)
    tab.append("a")
    tab.set_focused(False)
    tab.spend(3)
    tab.set_focused(True)
    tab.finish("Looked up.")

    second = tab.sentence()
    tab.spend(125)
    expect(tab.curtain).to_contain_text("Paused while you were away")
    expect(tab.source).to_be_hidden()
    tab.set_hidden(True)
    tab.spend(3600)
    tab.set_hidden(False)
    tab.press("Escape")
    tab.finish("After lunch.")

    look_up, walk_away = job.edits(2)
    assert look_up["counted"] == approx(tab.seen(first), abs=0.2)
    assert [gap["away"] for gap in json.loads(look_up["gaps"])] == approx([31, 4], abs=1.1)
    (gap,) = json.loads(walk_away["gaps"])
    assert (walk_away["source"], gap["idle"] >= 125, gap["away"] >= 3600) == (second, True, True)
    assert walk_away["counted"] < walk_away["active"] + 10


def test_neither_a_jump_of_the_clock_nor_sleep_counts_and_typing_ends_the_pause(new_job):
    job = new_job()
    tab = job.open()
    tab.sentence()
    tab.press("Control+End")
    started = tab.page.evaluate("performance.now()")

    def jump(seconds):
        """Move the wall clock while the monotonic clock and the timers stand still."""
        tab.clock.set_system_time(tab.page.evaluate("Date.now()") / 1000 + seconds)

    for seconds in (60, -3600):
        jump(seconds)
        tab.page.keyboard.type("!")
    jump(7200)
    expect(tab.curtain).to_contain_text("Paused while you were away")
    expect(tab.text).to_be_hidden()
    tab.page.keyboard.type(" Awake")
    tab.submit()
    passed = (tab.page.evaluate("performance.now()") - started) / 1000

    tab.sentence()
    tab.spend(125)
    expect(tab.source).to_be_hidden()
    tab.page.keyboard.insert_text("猫")
    tab.press("Escape")
    tab.page.keyboard.type("s ")
    expect(tab.text).to_have_value(f"猫s {MT}")

    (edit,) = job.edits(1)
    assert edit["post_edit"] == f"{MT}!! Awake"
    assert edit["raw"] < passed + 5


def test_a_pause_hides_the_text_and_stops_the_clock_even_across_a_reload(new_job):
    job = new_job()
    tab = job.open()
    source = tab.sentence()
    tab.spend(4)
    tab.press("Escape")
    expect(tab.button("Resume")).to_be_focused()
    shown = tab.page.locator("body").inner_text()
    assert "gato" not in shown and "cat" not in shown
    expect(tab.text).to_be_hidden()
    tab.spend(50)
    tab.press("Control+Enter")
    tab.page.reload()
    expect(tab.button("Resume")).to_be_focused()
    tab.spend(50)
    tab.press("Enter")
    tab.finish("Back.")

    (edit,) = job.edits(1)
    assert 4 <= edit["raw"] == approx(tab.seen(source), abs=0.2)


def test_a_reopened_sentence_adds_up_and_the_one_set_aside_stands_still(new_job):
    job = new_job()
    tab = job.open()
    tab.sentence()
    tab.spend(8)
    first = tab.finish("First try.")
    second = tab.sentence()
    tab.append(" Draft")
    tab.press("F2")
    tab.press("1")
    assert tab.sentence(other_than=second) == first
    expect(tab.text).to_have_value("First try.")
    tab.spend(20)
    tab.finish("Second try.")
    expect(tab.text).to_have_value(f"{MT} Draft")
    tab.finish("Done.")

    one, again, other = job.edits(3)
    assert (again["claim_id"], again["post_edit"]) == (one["claim_id"], "Second try.")
    assert 28 <= again["counted"] == approx(tab.seen(first), abs=0.2)
    assert other["counted"] == approx(tab.seen(second), abs=0.2)
    expect(tab.page.get_by_test_id("progress")).to_contain_text("2 done")


def test_waiting_for_a_slow_server_is_nobodys_time(new_job):
    job = new_job()
    held = []
    job.context.route("**/claims", lambda route: held.append(route))
    tab = job.open()
    expect(tab.curtain).to_contain_text("Getting the next sentence")
    tab.spend(15)
    job.context.unroute("**/claims")
    tab.start()
    source = tab.finish("At last.")

    assert held
    assert job.edits(1)[0]["raw"] == approx(tab.seen(source), abs=0.2)
