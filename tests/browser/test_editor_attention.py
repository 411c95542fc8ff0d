"""Messages are on screen, a warning stops any submit, and typing and time go where they belong."""

import pytest
from playwright.sync_api import expect
from pytest import approx

from tests.browser.editor_text import MT, PAIRS
from tests.server import wait_for

pytest_plugins = ["tests.browser.editor_job"]

SCREENS = {"phone": (360, 640), "laptop": (1280, 560), "low": (740, 400)}
LONG = [
    (f"El depósito {name} admite 250 ml, " + "y se llena con agua fría cada mañana, " * 3, mt)
    for name, mt in zip("ABCDEF", ["The tank holds 250 ml and is filled daily."] * 6, strict=True)
]
# Whether a point in the element's first line is on screen with nothing over it.
IN_SIGHT = """node => {
  const { x, y, width, height } = node.getBoundingClientRect();
  return node.contains(document.elementFromPoint(x + width / 2, y + Math.min(height / 2, 12)));
}"""
SCROLL = """y => {
  const page = document.querySelector("[data-testid=stMain]");
  page.scrollTop = y;
  return page.scrollTop;
}"""


def in_sight(*locators):
    for locator in locators:
        expect(locator).to_be_visible()
        wait_for(lambda locator=locator: locator.evaluate(IN_SIGHT), timeout=10)


@pytest.mark.parametrize("screen", SCREENS)
def test_messages_are_in_sight_however_the_page_is_scrolled(new_job, screen):
    width, height = SCREENS[screen]
    job = new_job(LONG, viewport={"width": width, "height": height})
    job.sql("UPDATE segments SET note = 'Keep it short.' WHERE project_id = :project")
    tab = job.open()
    page = tab.page
    first = tab.sentence()
    tab.press("Shift+F2")
    page.keyboard.type("Litres?")
    tab.press("Control+Enter")
    tab.text.fill("The tank holds 350 ml. " + "It is filled with cold water. " * 8)
    page.evaluate(SCROLL, 0)
    in_sight(page.get_by_test_id("warnings").get_by_text("has become 350"))
    tab.press("Control+Enter")
    in_sight(page.get_by_text("Not submitted"))

    assert page.evaluate(SCROLL, 9999) > 100
    tab.spend(2)
    tab.press("Control+Enter")
    tab.sentence(other_than=first)
    in_sight(page.get_by_test_id("note"), tab.source)

    tab.append(" Yes.")
    tab.saved()
    page.evaluate(SCROLL, 9999)
    with job.server.client(job.server.invite("Mo", role="manager").token) as manager:
        path = f"/projects/{job.project.slug}/questions"
        (question,) = manager.get(path).json()["questions"]
        body = {"answer": "Millilitres."}
        manager.post(f"{path}/{question['question']}/answer", json=body).raise_for_status()
    tab.spend(20)
    in_sight(page.get_by_text("Millilitres."), tab.button("Mark as read"), tab.text)
    page.evaluate(SCROLL, 9999)
    in_sight(page.get_by_text("Millilitres."), tab.button("Mark as read"))

    conflict = {"error": "There is a newer version.", "post_edit": "Theirs."}
    job.context.route("**/edits", lambda route: route.fulfill(status=409, json=conflict))
    tab.submit()
    in_sight(page.get_by_text(conflict["error"]), page.get_by_text("Theirs."))


@pytest.mark.parametrize("by_key", [True, False])
def test_a_warning_stops_a_submit_that_comes_before_it_and_the_wait_is_not_timed(new_job, by_key):
    job = new_job(LONG)
    tab = job.open()
    source = tab.sentence()
    tab.clock.pause_at(tab.page.evaluate("Date.now()") / 1000 + 20)
    held = []
    tab.page.route("**/warnings", lambda route: held.append(route))
    press = (lambda: tab.press("Control+Enter")) if by_key else tab.button("Submit").click

    tab.text.fill("The tank holds 350 ml.")
    with tab.page.expect_request("**/warnings"):
        press()
    press()  # A double press has not seen the warning either.
    tab.clock.run_for(1500)
    tab.page.unroute("**/warnings")
    expect(tab.page.get_by_text("Not submitted")).to_contain_text("has become 350")
    assert held and tab.source.text_content() == source

    tab.text.fill("The tank holds 450 ml.")
    press()
    expect(tab.page.get_by_text("Not submitted")).to_contain_text("has become 450")
    tab.text.fill("The tank holds 250 ml.")
    press()
    (edit,) = job.edits(1)
    assert edit["post_edit"] == "The tank holds 250 ml."
    assert edit["raw"] == approx(tab.seen(source), abs=0.2)


def test_typing_goes_on_in_its_field_after_any_pause(new_job):
    job = new_job()
    tab = job.open()
    page, type_ = tab.page, tab.page.keyboard.type
    first = tab.sentence()

    def walk_away():
        tab.spend(130)
        expect(tab.curtain).to_contain_text("Paused")

    def click_away():
        walk_away()
        tab.curtain.click(position={"x": 5, "y": 5})

    tab.press("F7")
    for pause in (walk_away, click_away, tab.button("Pause").click):
        type_("la ")
        pause()
        type_("gata ")
        expect(tab.curtain).to_be_hidden()
    walk_away()
    page.keyboard.insert_text("猫")
    walk_away()
    tab.press("Escape")
    type_("!")
    expect(page.get_by_label("Search earlier")).to_have_value("la gata " * 3 + "猫!")
    tab.press("Escape")

    tab.press("Shift+F2")
    type_("Which")
    walk_away()
    type_(" cat?")
    expect(tab.curtain).to_be_hidden()
    expect(page.get_by_label("Your question")).to_have_value("Which cat?")
    tab.press("Escape")
    expect(tab.text).to_have_value(MT)

    tab.press("Control+Shift+Enter")
    type_("2")
    tab.spend(5)
    type_(" words")
    walk_away()
    type_(" are cut off\n")
    tab.sentence(other_than=first)
    expect(tab.text).to_have_value(MT)
    tab.saved()
    reasons = job.sql("SELECT skip_reason FROM claims WHERE project_id = :project")
    assert {"skip_reason": "2 words are cut off"} in reasons


def test_a_search_does_not_spill_into_a_sentence_that_replaces_a_lost_one(new_job):
    job = new_job(PAIRS[:4])
    tab = job.open()
    first = tab.sentence()
    tab.prefetched()
    tab.press("F7")
    ended = {"error": "It is finished.", "reason": "finished"}
    held = job.sql("SELECT id FROM claims WHERE project_id = :project ORDER BY version")[0]["id"]
    job.context.route(f"**/{held}/renew", lambda route: route.fulfill(status=409, json=ended))
    tab.spend(101)
    expect(tab.page.get_by_text("Someone else has finished")).to_be_visible()
    tab.page.keyboard.type("la gata")
    assert tab.start() != first
    expect(tab.text).to_have_value(MT)


def test_a_sentence_that_comes_to_a_waiting_screen_is_timed_from_start(new_job):
    job = new_job(PAIRS[:1])
    with job.colleague() as colleague:
        (claim,) = job.take_over(colleague, 1)
        tab = job.open()
        expect(tab.curtain).to_contain_text("reserved")
        colleague.post(f"/claims/{claim['claim']}/release").raise_for_status()
    tab.spend(6)
    expect(tab.button("Start")).to_be_visible()
    expect(tab.source).to_be_hidden()
    tab.spend(60)
    tab.page.keyboard.type("meant for another window")
    tab.press("Control+Enter")
    tab.page.reload()
    tab.button("Start").click()
    source = tab.sentence()
    expect(tab.text).to_have_value(MT)
    tab.spend(4)
    tab.finish("Seen.")
    assert 4 <= job.edits(1)[0]["raw"] == approx(tab.seen(source), abs=0.2)
