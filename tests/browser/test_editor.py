"""Working in the editor: keys, scripts and screens."""

import random

from playwright.sync_api import expect

from gpal.service import projects
from tests.browser.editor_text import MT, PAIRS

pytest_plugins = ["tests.browser.editor_job"]


def test_context_diff_and_an_undoable_restore(new_job):
    tab = new_job().open()
    sources = [source for source, _ in PAIRS]
    at = sources.index(tab.sentence())
    before, after = sources[max(at - 2, 0) : at], sources[at + 1 : at + 3]
    expect(tab.page.get_by_test_id("before")).to_have_text(" ".join(before))
    expect(tab.page.get_by_test_id("after")).to_have_text(" ".join(after))

    edited = "The cat sits on the mat."
    tab.text.fill(edited)
    diff = tab.page.get_by_test_id("diff")
    expect(diff.locator("del")).to_have_text(["sit"])
    expect(diff.locator("ins")).to_have_text(["sits", "the"])
    for undo in ("F4", "Control+z"):
        tab.press("F4")
        expect(tab.text).to_have_value(MT)
        tab.press(undo)
        expect(tab.text).to_have_value(edited)

    tab.finish("The first sentence.")
    tab.sentence()
    tab.press("Control+z")
    expect(tab.text).to_have_value(MT)
    expect(tab.text).to_be_focused()

    rng = random.Random(0)
    pieces = ["a", "cat", " ", " ", ".", "猫", "é", "👩‍💻", "\n", "قط"]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(15))) for _ in range(600)]
    texts += ["a b " * 2000, "c a " * 2000]
    pairs = list(zip(texts[::2], texts[1::2], strict=True))
    diffs = tab.page.evaluate(
        """async pairs => {
            const { diff } = await import("/assets/gpal/editor/diff.js");
            return pairs.map(([before, after]) => diff(before, after));
        }""",
        [list(pair) for pair in pairs],
    )
    for pair, runs in zip(pairs, diffs, strict=True):
        sides = ("".join(r["text"] for r in runs if r["kind"] != kind) for kind in ("ins", "del"))
        assert tuple(sides) == pair


def test_in_reading_order_finished_translations_stand_round_the_box_without_the_server(new_job):
    job = new_job([(f"Frase {n}.", f"Sentence {n}.") for n in "ABCDE"])
    projects.set_strategy(job.server.db, job.project, "document-order")
    tab = job.open()
    before, after = (tab.page.get_by_test_id(f"translated-{side}") for side in ("before", "after"))
    tab.sentence()
    expect(before).to_be_hidden()
    assert tab.page.get_by_test_id("after").bounding_box()["y"] < tab.text.bounding_box()["y"]

    tab.page.route("**/edits", lambda route: route.abort())
    for text in ("One.", "Two."):
        tab.prefetched()
        tab.finish(text)
    assert tab.sentence() == "Frase C."
    expect(before).to_have_text("One. Two.")
    place = tab.text.bounding_box()["y"] - tab.source.bounding_box()["y"]
    tab.page.unroute("**/edits")
    tab.saved()
    assert tab.text.bounding_box()["y"] - tab.source.bounding_box()["y"] == place

    tab.press("F2")
    tab.page.get_by_role("dialog").get_by_role("button", name="One.").click()
    expect(after).to_have_text("Two.")
    tab.press("Escape")
    expect(before).to_have_text("One. Two.")


def test_no_sentence_is_seen_early_or_submitted_by_accident(new_job):
    job = new_job([(f"La frase {n} no se lee de un vistazo.", f"Sentence {n}.") for n in range(6)])
    tab = job.open()
    first = tab.sentence()
    upcoming = tab.prefetched()
    assert upcoming["mt"] not in tab.page.content()
    tab.clock.pause_at(tab.page.evaluate("Date.now()") / 1000 + 20)

    # A double press, and then a key held down.
    tab.press("Control+Enter")
    expect(tab.source).to_have_text(upcoming["source"])
    tab.clock.run_for(600)
    tab.page.keyboard.down("Control")
    for _ in range(3):
        tab.page.keyboard.down("Enter")
        tab.clock.run_for(500)
    tab.page.keyboard.up("Enter")
    tab.page.keyboard.up("Control")
    assert tab.source.text_content() == upcoming["source"]

    tab.text.fill("")
    tab.press("Control+Enter")
    tab.press("Control+Enter")
    expect(tab.page.get_by_role("alert")).to_contain_text("empty")
    assert tab.source.text_content() == upcoming["source"]
    tab.clock.run_for(1000)
    tab.press("Control+Enter")
    edits = job.edits(2)
    assert [edit["source"] for edit in edits] == [first, upcoming["source"]]
    assert edits[1]["post_edit"] == ""


def test_keys_belong_to_the_input_method_while_it_composes(new_job):
    job = new_job([("The cat.", "猫"), ("The dog.", "猫")], languages=("en", "ja"))
    tab = job.open()
    source = tab.sentence()
    tab.press("End")
    browser = job.context.new_cdp_session(tab.page)
    browser.send(
        "Input.imeSetComposition", {"text": "です", "selectionStart": 2, "selectionEnd": 2}
    )
    for key, modifiers in (("Enter", 0), ("Enter", 2), ("Escape", 0)):  # 2 is Ctrl
        event = {"type": "rawKeyDown", "key": key, "modifiers": modifiers}
        browser.send("Input.dispatchKeyEvent", event)
    assert tab.sentence() == source
    browser.send("Input.insertText", {"text": "です"})
    expect(tab.page.get_by_test_id("diff").locator("ins")).to_have_text("です")
    tab.press("Control+Enter")
    assert job.edits(1)[0]["post_edit"] == "猫です"


def test_on_a_phone_an_arabic_target_is_rtl_and_a_tap_stores_the_last_character(new_job):
    pairs = [(f"The iPhone {n} is new.", "iPhone هاتف جديد") for n in "XY"]
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    job = new_job(pairs, languages=("en", None), **phone)
    tab = job.open()
    source = tab.sentence()
    expect(tab.text).to_have_css("direction", "rtl")
    expect(tab.source).to_have_css("direction", "ltr")
    for control in [tab.text, *tab.page.locator(".gpal-editor button:visible").all()]:
        box = control.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 360 and box["height"] >= 44

    # A phone's keyboard is still composing the last word when the finger lands.
    tab.press("Control+End")
    composition = {"text": " جدا", "selectionStart": 4, "selectionEnd": 4}
    job.context.new_cdp_session(tab.page).send("Input.imeSetComposition", composition)
    tab.button("Submit").tap()
    assert job.edits(1)[0]["post_edit"] == "iPhone هاتف جديد جدا"
    tab.sentence(other_than=source)
    expect(tab.text).to_have_value("iPhone هاتف جديد")


def test_markup_is_shown_and_stored_as_text(new_job):
    markup = "<img src=x> **b** &amp; </textarea>"
    pairs = [(f"{markup}  {n}", f"{markup}\r\nend") for n in range(3)]
    job = new_job(pairs, name=markup, translator=markup)
    tab = job.open()
    source = tab.sentence()
    assert source in dict(pairs)
    tab.spend(2)
    tab.submit()
    tab.sentence(other_than=source)
    tab.append("<img src=y>")
    tab.press("F2")
    expect(tab.page.get_by_role("dialog")).to_contain_text(markup)
    expect(tab.page.locator(".gpal-editor h1")).to_contain_text(markup)
    expect(tab.page.locator(".gpal-editor").locator("img, strong")).to_have_count(0)
    assert job.edits(1)[0]["post_edit"] == f"{markup}\r\nend"
