"""Replace in the editor: nothing changes by accident, and what did change is said and undone."""

import pytest
from playwright.sync_api import expect

from gpal.service import projects
from tests.browser.editor_tab import Tab
from tests.browser.test_document import finish, search
from tests.projects import exported, sentence_pairs

pytest_plugins = ["tests.browser.editor_job"]


@pytest.fixture
def cables(new_job):
    """Makes a job whose first sentences, all by Ana, have the word "Kabel"."""

    def make(count, source="Cable {}.", **options):
        pairs = [(source.format(n), f"Das Kabel {n} ist rot.") for n in range(count)]
        job = new_job([*pairs, *sentence_pairs(4)], languages=("en", "de"), **options)
        projects.set_strategy(job.server.db, job.project, "document-order")
        finish(job, *["Ana"] * count)
        job.before = delivered(job)
        return job

    return make


def delivered(job):
    rows = exported(job.server.db, job.project)
    return [row["post_edit"] for row in rows if row["post_edit"] is not None]


def having(job, word):
    """The numbers of the sentences that are delivered with the word."""
    return [number for number, text in enumerate(delivered(job), 1) if word in text]


def review(job, number, **body):
    with job.server.client(job.server.invite("Rita", job.project, "reviewer").token) as rita:
        base = f"/projects/{job.project.slug}"
        segment = rita.get(f"{base}/segments").json()["segments"][number - 1]["segment"]
        claim = rita.post(f"{base}/claims", json={"segment": segment}).json()
        edit = {"id": f"review {number}", "post_edit": claim["post_edit"], "seconds": 3} | body
        rita.post(f"/claims/{claim['claim']}/edits", json=edit).raise_for_status()


def replace(tab, old="Kabel", new="Stromkabel", key="Enter"):
    tab.sentence()
    search(tab)
    tab.page.get_by_role("button", name="Replace", exact=True).click()
    tab.page.keyboard.type(old)
    tab.press(key)
    expect(tab.page.get_by_label("Replace with")).to_be_focused()
    tab.page.keyboard.type(new)
    return tab


def says(tab, text):
    expect(tab.page.get_by_text(text)).to_be_visible()


def writes(tab):
    """A list that gains each request to replace."""
    sent = []
    tab.page.on("request", lambda each: each.url.endswith("/replacements") and sent.append(each))
    return sent


@pytest.mark.parametrize("key", ["Enter", "Tab"])
def test_the_new_term_goes_into_its_field_and_stray_keys_change_nothing(cables, key):
    job = cables(3)
    tab = replace(job.open(), new="", key=key)
    sent = writes(tab)
    expect(tab.button("Replace in 3 sentences")).to_be_enabled()
    tab.page.keyboard.type("\n\nrote Band\n")
    expect(tab.page.get_by_label("Replace with")).to_have_value("rote Band")
    expect(tab.page.locator(".preview ins").last).to_contain_text("Band")
    for stray in ("Enter", "Space", "Control+Enter", "x", "Enter"):
        tab.press(stray)
    assert not sent
    for each in ("Tab", "Enter", "Enter", "Space"):
        tab.press(each)
    says(tab, "Changed 3 sentences.")
    assert having(job, "ote Band") == [1, 2, 3]
    assert len(sent) == 1


@pytest.mark.parametrize("new", ["", " "])
def test_replacing_by_nothing_asks_first(cables, new):
    job = cables(2)
    tab = replace(job.open(), old="ist rot", new=new)
    sent = writes(tab)
    tab.button("Replace in 2 sentences").dblclick()
    says(tab, "Delete “ist rot”, and put")
    for key in ("Enter", "Space", "Escape"):
        tab.press(key)
    tab.button("Replace in 2 sentences").click()
    tab.button("Keep it").click()
    tab.button("Replace in 2 sentences").click()
    tab.page.get_by_label("Change sentence 1").uncheck()
    tab.button("Replace in 1 sentence").click()
    assert not sent
    tab.button("Yes, in 1 sentence").click()
    says(tab, "Changed 1 sentence.")
    assert having(job, "rot") == [1]


def test_a_preview_that_is_out_of_date_cannot_be_applied(cables):
    job = cables(2)
    tab = replace(job.open(), new="Lei")
    expect(tab.page.locator(".preview ins")).to_have_text(["Lei"] * 2)
    tab.page.route("**/replacements/preview", lambda route: None)
    tab.page.keyboard.type("tung")
    tab.page.get_by_label("Change sentence 1").uncheck()
    sent = writes(tab)
    expect(tab.button("Replace in 1 sentence")).to_be_disabled()
    tab.button("Replace in 1 sentence").click(force=True)
    assert not sent


def test_unticked_rows_stay_unticked(cables):
    job = cables(4)
    review(job, 4, send_back=True, comment="Which cable?")
    tab = replace(job.open(), new="Strom")
    expect(tab.page.locator(".preview ins")).to_have_text(["Strom"] * 3)
    second = tab.page.get_by_label("Change sentence 2")
    second.uncheck()

    def is_still_unticked():
        expect(tab.button("Replace in 2 sentences")).to_be_enabled()
        expect(second).not_to_be_checked()

    tab.page.get_by_label("Replace with").fill("Stromkabel")
    is_still_unticked()
    tab.page.get_by_label("Whole word").check()
    is_still_unticked()
    tab.page.get_by_label("Whole word").uncheck()
    tab.page.get_by_label("Search the document").fill("rot")
    expect(tab.button("Replace in 3 sentences")).to_be_enabled()
    tab.page.get_by_label("Search the document").fill("kabel")
    is_still_unticked()
    tab.press("F3")
    tab.sentence()
    tab.press("F3")
    is_still_unticked()
    tab.page.locator(".preview").get_by_role("button", name="Open").click()
    tab.finish("Die Leitung 3 ist rot.")
    is_still_unticked()
    tab.button("Replace in 2 sentences").click()
    says(tab, "Changed 2 sentences.")
    assert having(job, "Stromkabel") == [1, 3]

    tab.press("F3")
    tab.press("F3")
    expect(tab.page.locator(".preview .row")).to_have_count(1)  # the new text holds the old
    expect(tab.button("Replace in 0 sentences")).to_be_disabled()


def test_one_undo_takes_back_every_page_after_a_reload(cables):
    job = cables(203)
    tab = replace(job.open(), new="Seil")
    expect(tab.page.locator(".preview ins").first).to_have_text("Seil")
    tab.page.get_by_label("Change sentence 7", exact=True).uncheck()
    tab.button("Replace in 199 sentences").dblclick(delay=200)
    tab.page.get_by_label("Change sentence 202").uncheck()
    tab.press("F3")
    tab.press("F3")
    tab.button("Replace in 2 sentences").click()
    says(tab, "Changed 201 sentences.")
    assert having(job, "Kabel") == [7, 202]

    review(job, 5)
    tab.page.reload()
    replace(tab, old="", new="")
    tab.button("Undo").dblclick()
    says(tab, "Restored 200 sentences. Edited or reviewed since, and left as they are: no. 5.")
    expect(tab.button("Undo")).to_be_hidden()
    job.before[4] = "Das Seil 4 ist rot."
    assert delivered(job) == job.before


def test_a_replacement_whose_answer_was_lost_can_be_undone_and_made_again(cables):
    job = cables(2)
    tab = replace(job.open())
    tab.page.route("**/replacements", lambda route: (route.fetch(), route.abort()), times=1)
    expect(tab.page.locator(".preview ins")).to_have_text(["Stromkabel"] * 2)
    tab.button("Replace in 2 sentences").click()
    says(tab, "some changes may have been stored")
    tab.page.route("**/undo", lambda route: route.abort(), times=1)
    tab.button("Undo").click()
    says(tab, "Press Undo again.")
    tab.button("Undo").click()
    says(tab, "Restored 2 sentences.")
    assert delivered(job) == job.before
    tab.button("Replace in 2 sentences").click()
    says(tab, "Changed 2 sentences.")
    assert having(job, "Das Stromkabel") == [1, 2]
    expect(tab.page.get_by_text("Restored")).to_be_hidden()


def test_a_translator_is_told_which_sentences_keep_the_old_text(cables):
    job = cables(5)
    review(job, 2)
    review(job, 3)
    tab = replace(job.open(), new="Seil")
    marked = tab.page.locator(".preview .row", has_text="old text is delivered until")
    expect(marked.locator(".number")).to_have_text(["2", "3"])
    tab.button("Replace in 5 sentences").click()
    says(tab, "Changed 3 sentences. In 2 other sentences, the old text is still delivered")
    assert having(job, "Kabel") == [2, 3]


def test_a_reviewers_undo_reaches_the_sentence_in_hand(cables):
    job = cables(2)
    tab = Tab(job.context.new_page())
    tab.page.goto(job.server.invite("Rita", job.project, "reviewer").link)
    replace(tab, new="Seil")
    says(tab, "does not approve it")
    tab.button("Replace in 2 sentences").click()
    expect(tab.text).to_have_value("Das Seil 0 ist rot.")
    tab.button("Undo").click()
    expect(tab.text).to_have_value("Das Kabel 0 ist rot.")
    tab.press("F3")
    tab.finish("Das Kabel 0 ist rot.")
    tab.saved()
    assert delivered(job) == job.before
    assert exported(job.server.db, job.project)[0]["review"] == "approved"


def test_the_preview_of_repeats_keeps_its_ticks_ignores_typing_and_is_undone(cables):
    job = cables(3, source="The cable is red.")
    tab = job.open()
    waiting = tab.sentence()
    expect(search(tab, "cable")).to_have_count(3)
    tab.press("Enter")
    tab.sentence(other_than=waiting)
    tab.finish("Das Seil ist rot.")
    says(tab, "Sentence 1 has 2 repeats with another text.")
    sent = writes(tab)
    tab.press("Control+F3")
    expect(tab.button("Correct 2 sentences")).to_be_enabled()
    tab.page.keyboard.type("noch ein Wort\n")
    assert not sent
    tab.page.get_by_label("Change sentence 2").uncheck()
    tab.press("Escape")
    tab.button("Show them").click()
    tab.button("Correct 1 sentence").click()
    assert tab.sentence() == waiting
    says(tab, "Changed 1 sentence.")
    assert having(job, "Seil") == [1, 3]
    tab.button("Undo").click()
    says(tab, "Restored 1 sentence.")
    assert having(job, "Seil") == [1]
    expect(tab.text).to_be_focused()
