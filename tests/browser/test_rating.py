"""The rating form, worked as a rater would, and setting a rating project up on the page."""

import pytest
from playwright.sync_api import expect

from gpal.service import projects
from gpal.service.editing.desk import editor_state
from gpal.service.projects.tasks import targets_of
from gpal.store import labels
from gpal.targets import Target
from tests.browser.editor_tab import PLAIN_HTTP, Tab
from tests.browser.manager_steps import (
    finish_import,
    invite,
    pick_file,
    sign_in,
    start_project,
)
from tests.projects import make_rating_project, submit_ratings

pytest_plugins = ["tests.browser.editor_job"]

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


class Rater(Tab):
    def __init__(self, server, context, project):
        super().__init__(context.new_page())
        self.db, self.project = server.db, project
        self.page.goto(server.invite("Ana", project).link)

    def read(self):
        """Take a second over the text on show, with the next one in hand, and return it."""
        expect(self.source).to_be_visible()
        self.prefetched()
        self.spend(1)
        return self.source.text_content()

    def choice(self, target, value):
        group = self.page.get_by_role("radiogroup", name=target, exact=True)
        return group.get_by_role("radio", name=str(value), exact=True)

    def stored(self):
        """The ratings on disk, by text, once the outbox is empty."""
        self.saved()
        with self.db.read() as tx:
            found = labels.changed_since(tx, self.project.id, -1)
            return {label.segment.source: label.ratings for label in found}


@pytest.fixture
def new_rater(editor_server, new_context):
    errors = []

    def make(*targets, rows=12, context=(), **options):
        project = make_rating_project(editor_server.db, rows, *targets, **options)
        profile = new_context(**dict(context))
        profile.clock.install()
        profile.add_init_script(PLAIN_HTTP)
        profile.on("weberror", lambda error: errors.append(error.error.stack))
        return Rater(editor_server, profile, project)

    yield make
    assert [error for error in errors if "/assets/gpal/" in error] == []


def test_one_key_rates_a_text_and_no_slip_of_the_finger_rates_the_next(new_rater):
    tab = new_rater("quality=1:poor..5:good", instructions="Judge the <b>style</b>.")
    keys, first = tab.page.keyboard, tab.read()
    expect(tab.page).to_have_title("Rate · gpal")
    expect(tab.page.get_by_text("Judge the <b>style</b>.")).to_be_visible()
    expect(tab.page.get_by_role("radio", checked=True)).to_have_count(0)
    expect(tab.page.locator("textarea")).to_have_count(0)
    tab.clock.pause_at(tab.page.evaluate("Date.now() / 1000 + 30"))  # so no press is late
    keys.down("4")
    second = tab.source.text_content()
    keys.press("5")  # under the same finger
    keys.up("4")
    keys.press("5")  # a bounce
    tab.choice("quality", 3).dispatch_event("click", {"detail": 2})  # a double tap, as things move
    expect(tab.page.get_by_text("looked like a double press")).to_be_visible()
    tab.clock.resume()
    assert tab.read() == second != first
    keys.press("9")
    expect(tab.page.get_by_text("No choice has the key 9.")).to_be_visible()
    keys.down("2")
    third = tab.read()
    keys.down("2")  # held
    keys.up("2")
    assert tab.stored() == {first: {"quality": 4}, second: {"quality": 2}}

    tab.press("Backspace")
    tab.press("Backspace")
    expect(tab.source).to_have_text(first)
    expect(tab.choice("quality", 4)).to_be_checked()
    tab.press("1")
    assert tab.read() == third
    tab.press("Escape")
    tab.press("3")  # ends the pause, and rates nothing
    assert tab.read() == third
    tab.page.get_by_role("button", name="Skip", exact=True).click()
    assert tab.read() != third
    assert tab.stored() == {first: {"quality": 1}, second: {"quality": 2}}


def test_several_targets_by_keyboard_through_a_reload_and_an_outage(new_rater):
    kinds = ",".join(f"kind {n}" for n in range(1, 15))
    tab = new_rater("mood=-2..2", "score=0..100", "share=-0.5..0.5", f"kind={kinds}")
    score, share = (tab.page.get_by_label(name, exact=True) for name in ("score", "share"))
    first = tab.read()
    tab.press("a")
    tab.press("Enter")
    expect(tab.page.get_by_text("Give a number from 0 to 100.")).to_be_visible()
    tab.page.keyboard.type("140\n")
    expect(tab.page.get_by_text("Give a number from 0 to 100, not “140”.")).to_be_visible()
    expect(score).to_have_attribute("aria-invalid", "true")
    tab.page.keyboard.type("141")  # over the number that was refused

    tab.page.reload()
    assert tab.read() == first
    expect(tab.choice("mood", -2)).to_be_checked()
    expect(score).to_have_value("141")
    tab.page.keyboard.type("0\n-0,5\n")
    tab.press("Backspace")  # to the target above, and not to the text before
    tab.page.keyboard.type("-0,25\nb")
    expect(share).to_have_value("-0,25")
    tab.page.route("**/edits", lambda route: route.abort())
    tab.press("Enter")
    expect(tab.save_state).to_contain_text("1 waiting to be sent")
    tab.page.reload()
    expect(tab.source).not_to_have_text(first)
    expect(score).to_be_empty()
    tab.page.unroute("**/edits")
    assert tab.stored() == {first: {"mood": -2, "score": 0, "share": -0.25, "kind": "kind 12"}}


def test_a_pair_is_rated_on_a_phone_from_right_to_left(new_rater):
    rows = [{"source": f"Sentence {n}.", "mt": f"هذه هي الجملة رقم {n}."} for n in range(5)]
    targets = "الجودة=0:سيئة..10:ممتازة", "الدقة=0..100"
    tab = new_rater(*targets, rows=rows, texts=("source", "mt"), context=PHONE)
    first = tab.read()
    expect(tab.source).to_have_css("direction", "ltr")
    expect(tab.page.get_by_test_id("second-text")).to_have_css("direction", "rtl")
    low, high = (tab.choice("الجودة", value).bounding_box() for value in (0, 5))
    assert 0 < high["x"] < low["x"] < 360 - low["width"]
    tab.choice("الجودة", 7).tap()
    tab.button("Submit").tap()
    expect(tab.page.get_by_text("Give a number from 0 to 100.")).to_be_visible()
    tab.page.locator("[type=range]").tap()  # in the middle, where its hidden thumb rests
    expect(tab.page.get_by_label("الدقة")).to_have_value("50")
    tab.page.get_by_label("الدقة").fill("٨٥")
    tab.button("Submit").tap()
    assert tab.stored() == {first: {"الجودة": 7, "الدقة": 85}}


def test_a_rating_that_was_changed_elsewhere_is_not_overwritten_unasked(new_rater):
    tab = new_rater("topic=news,sport,arts")
    first = tab.read()
    tab.choice("topic", "news").click()
    tab.read()
    tab.button("Back").click()
    tab.saved()
    (rated,) = editor_state(tab.db, tab.project, "Ana").recent
    submit_ratings(tab.db, rated, {"topic": "sport"})
    tab.press("3")
    expect(tab.page.get_by_test_id("refused")).to_contain_text("Newer versiontopic: sport")
    tab.button("Replace it with mine").click()
    assert tab.stored() == {first: {"topic": "arts"}}


def test_a_table_of_texts_becomes_the_rating_project_that_its_preview_showed(
    editor_server, new_context
):
    page = sign_in(new_context(), editor_server.manager_link)
    start_project(page)
    rows = "".join(f"Storm {n} hits the coast,{n if 1 < n < 5 else ''}\n" for n in range(9))
    pick_file(page, ("news.csv", f"headline,fear\n{rows}".encode()))
    page.get_by_label("The high end means").fill("terrified")
    page.get_by_role("textbox", name="Instructions").fill("Go by your first feeling.")
    page.get_by_text("What raters will see").click()
    preview = page.locator(".gpal-editor")
    expect(preview).to_contain_text("terrified")
    expect(preview).to_contain_text("Go by your first feeling.")
    preview.get_by_role("radio", name="2").click()
    expect(preview.get_by_test_id("source")).to_have_text("Storm 1 hits the coast")
    assert "Imported 9 texts into “News”: 3 with ratings" in finish_import(page, "News")
    project = projects.get_project(editor_server.db, "News")
    assert targets_of(project) == [Target("fear", 1, 5, high_label="terrified")]
    assert project.instructions == "Go by your first feeling."
    expect(page.locator(".st-key-pages").get_by_role("link", name="Quote")).to_have_count(0)

    rater = new_context().new_page()
    rater.goto(invite(page, "Ana", "rater"))
    expect(rater.get_by_test_id("source")).to_contain_text("hits the coast")
