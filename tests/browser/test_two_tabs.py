"""Two tabs on one project: a save acts on what was seen, and what was typed stays."""

import pytest
from playwright.sync_api import expect

from gpal.glossary import GlossaryEntry
from gpal.service import people, projects
from gpal.service.checks import CHECKS, switches
from gpal.service.editing import claims, verdicts
from gpal.service.files.request import FileRequest
from gpal.service.people import merging
from gpal.service.pricing.saved import change_terms, saved_terms
from gpal.service.pricing.tracking.sending import sent_moments
from gpal.service.references import glossary, instructions, memories, questions
from tests.browser import manager_steps as steps
from tests.browser.manager_steps import button
from tests.projects import exported, make_project, post_edit
from tests.service.pricing.tracking.examples import records, save_quote

REFUSED = "Not saved: this was changed elsewhere."


@pytest.fixture
def project(server, request):
    return make_project(server.db, getattr(request, "param", 12))


@pytest.fixture
def open_tab(server, new_context, project):
    context = new_context()
    steps.sign_in(context, server.manager_link).close()

    def open_tab(path, query=""):
        page = context.new_page()
        page.goto(f"{server.url}/{path}?project={project.slug}{query}")
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        steps.settle(page)
        return page

    return open_tab


@pytest.fixture
def stored(server, project):
    return lambda: projects.get_project(server.db, project.slug)


def alert(page, text):
    return page.get_by_role("alert").filter(has_text=text)


def expect_toast(page, text):
    expect(page.locator(".gpal-toast")).to_contain_text(text)
    steps.settle(page)


def clash(tabs, label, save, values, newer, saved, read):
    """Both tabs type. The second saves first, and the first has to save twice."""
    for page, value in zip(tabs, values, strict=True):
        if label.endswith("language"):
            steps.choose(page, label, value)
        else:
            page.get_by_label(label, exact=True).fill(value)
            page.get_by_label(label, exact=True).blur()
        steps.settle(page)
    mine, theirs = tabs
    button(theirs, save).click()
    expect_toast(theirs, saved)
    before = read()
    button(mine, save).dblclick(delay=300)
    expect(alert(mine, REFUSED)).to_contain_text(newer)
    steps.settle(mine)
    expect(mine.get_by_label(label, exact=True)).to_have_value(values[0])
    expect(mine.locator(".gpal-toast")).to_have_count(0)
    assert read() == before
    button(mine, save).click()
    expect_toast(mine, saved)
    expect(alert(mine, REFUSED)).to_have_count(0)
    return read()


def test_settings(open_tab, stored, project):
    tabs = mine, theirs = open_tab("settings"), open_tab("settings")
    for page in tabs:
        for title in ("Strategy and model", "Compare engines", "Pauses"):
            steps.unfold(page, title)
    name = f"{project.name} mine"
    settings = {
        "Limit, in seconds": (("45", "300"), "now 300 seconds", "Saved: the rule for pauses."),
        "Target language": (("German", "French"), "no language to French", "Saved: the languages."),
        "Project name": ((name, f"*{name}*"), f"“*{name}*”", "Saved: the name."),
    }

    def read():
        return stored().idle_limit, stored().target_lang, stored().name

    for label, rest in settings.items():
        clash(tabs, label, "Save", *rest, read)
    assert read() == (45, "de", name)
    # The other tab's fields are untouched again, and so follow.
    expect(theirs.get_by_label("Project name", exact=True)).to_have_value(name)
    expect(theirs.get_by_label("Limit, in seconds")).to_have_value("45")

    for page, strategy in ((mine, "document-order"), (theirs, "random")):
        page.get_by_text(strategy, exact=True).click()
        page.get_by_text("Share the work among them").click()
        expect(page.get_by_label("Share of scratch, %")).to_be_visible()
    mine.get_by_label("Share of scratch, %").fill("12.5")
    steps.save(theirs)
    expect_toast(theirs, "Saved: the strategy and model, the comparison.")
    steps.save(mine)
    expect(alert(mine, REFUSED)).to_contain_text(["now picks by random", "scratch 50%"])
    steps.save(mine)
    expect_toast(mine, "Saved: the strategy and model, the comparison.")
    assert (stored().strategy, stored().conditions["scratch"]) == ("document-order", 0.2)

    theirs.get_by_text("Share the work among them").click()
    steps.save(theirs)
    expect(alert(theirs, REFUSED)).to_contain_text("scratch 20%")
    assert stored().conditions


def test_brief(server, open_tab, stored, project):
    db, files = server.db, FileRequest(files=[("old.tsv", b"source\ttarget\nLid\tDeckel\n")])
    glossary.add_term(db, project, GlossaryEntry("pump", "Pumpe"))
    memories.import_memories(db, project, files)
    tabs = mine, theirs = open_tab("brief"), open_tab("brief")
    form = (
        "Instructions",
        "Save the instructions",
        ("Say du.", "Say <b>Sie</b>."),
        "Say <b>Sie</b>.",
    )
    assert clash(tabs, *form, "instructions are saved", lambda: stored().instructions) == "Say du."

    # A draft outlasts a save of another form, and each tab's switches add up.
    mine.get_by_label("Instructions", exact=True).fill("Half a thought")
    instructions.set_instructions(db, project, "Newest.")
    before, (first, second, *_) = switches.switches_of(project), CHECKS
    for page, name in ((mine, first), (theirs, second)):
        steps.unfold(page, "Which checks to run")
        page.locator(".st-key-checks").get_by_text(CHECKS[name].title, exact=True).click()
    for page in (theirs, mine):
        button(page, "Save the checks").click()
        expect_toast(page, "checks are saved")
    assert switches.switches_of(stored()) == before | {n: not before[n] for n in (first, second)}
    expect(mine.get_by_label("Instructions", exact=True)).to_have_value("Half a thought")
    expect(theirs.get_by_label("Instructions", exact=True)).to_have_value("Newest.")

    mine.get_by_role("button", name="Clear the glossary").click()
    expect(button(mine, "Remove every term")).to_be_visible()
    steps.settle(mine)
    glossary.add_term(db, project, GlossaryEntry("valve", "Ventil"))
    button(mine, "Remove every term").click()
    expect(alert(mine, "Nothing was removed")).to_contain_text("2 terms")
    mine.locator(".st-key-memories").get_by_role("button", name="Remove").click()
    expect(button(mine, "Remove for good")).to_be_visible()
    steps.settle(mine)
    memories.import_memories(db, project, files)
    button(mine, "Remove for good").click()
    expect(alert(mine, "replaced by a newer file")).to_be_visible()
    assert (len(glossary.list_terms(db, project)), len(memories.list_memories(db, project))) == (
        2,
        1,
    )


def test_an_answer_that_moves_off_the_page(server, open_tab, project):
    claim = claims.claim_next(server.db, project, "Ana").claim
    for number in range(22):
        questions.ask(server.db, claim, f"q{number}", f"Question {number}?")
    asked = questions.list_questions(server.db, project).questions[0].question
    page = open_tab("questions")
    card = page.locator(f".st-key-question-{asked}")
    card.get_by_label("Answer", exact=True).fill("Formal.")
    steps.settle(page)
    questions.answer(server.db, project, asked, "Informal.", "Mo")
    card.get_by_role("button", name="Send the").click()
    expect(alert(card, REFUSED)).to_contain_text("Mo has answered:\nInformal.")
    steps.settle(page)
    expect(alert(card, REFUSED)).to_be_in_viewport()
    expect(card.get_by_label("Answer", exact=True)).to_have_value("Formal.")
    button(card, "Send the correction").click()
    expect_toast(page, "on its way")
    assert questions.list_questions(server.db, project).questions[-1].answer == "Formal."


def test_merging_removing_and_deleting_ask_again_after_more_work(server, open_tab, project):
    db = server.db
    post_edit(db, project, "Ana")
    post_edit(db, project, "Ben")
    page = open_tab("people")
    steps.unfold(page, "One person, two names")
    steps.choose(page, "Merge this person", "Ben")
    steps.choose(page, "Into this person", "Ana")
    expect(page.get_by_text("The work of Ben on 1 sentence will go to Ana")).to_be_visible()
    steps.settle(page)
    post_edit(db, project, "Ben")
    post_edit(db, project, "Cy")
    button(page, "Merge").click()
    expect(alert(page, "Nothing was merged")).to_contain_text("2 sentences")
    assert merging.label_counts(db, project)["Ben"] == 2
    button(page, "Merge").click()
    expect_toast(page, "Ben is merged into Ana")

    steps.unfold(page, "The server's address")
    address = people.server_address(db)
    page.get_by_label("Address that translators use").fill(address)
    steps.settle(page)
    people.set_server_address(db, "http://office")
    page.get_by_label("Address that translators use").fill("http://mine")
    page.keyboard.press("Enter")
    expect(alert(page, REFUSED)).to_contain_text("http://office")
    people.set_server_address(db, "")

    page, settings = open_tab("import"), open_tab("settings")
    steps.unfold(page, "Remove a file")
    steps.choose(page, "File to remove", "job.tsv")
    expect(alert(page, "3 by Ana")).to_be_visible()
    steps.settle(page)
    post_edit(db, project, "Ana")
    button(page, "Remove the file and their work").dblclick(delay=300)
    expect(alert(page, "Nothing was removed")).to_be_visible()
    expect(alert(page, "4 by Ana")).to_be_visible()

    steps.unfold(settings, "Archive or delete")
    settings.get_by_label("Type the project's name to confirm").fill(project.name)
    button(settings, "Delete the project").click()
    expect(alert(settings, "Nothing was deleted")).to_contain_text("5 times")
    assert len(exported(db, project, labelled=True)) == 5
    button(page, "Remove the file and their work").click()
    expect_toast(page, "Removed job.tsv")
    button(settings, "Delete the project").click()
    expect(alert(settings, "Nothing was deleted")).to_contain_text("0 times")
    button(settings, "Delete the project").click()
    expect_toast(settings, "is deleted")


def test_an_import_whose_preview_is_out_of_date(server, open_tab, project):
    page = open_tab("import")
    steps.pick_file(page, ("more.tsv", b"source\tmt\nLid\tDeckel\nPump\tPumpe\n"))
    expect(page.get_by_text("Would import 2 segments")).to_be_visible()
    steps.settle(page)
    make_project(server.db, [("Lid", "Deckel"), ("Valve", "Ventil")], project.name, "more.tsv")
    button(page, "Import").click()
    expect(alert(page, "Nothing was imported")).to_contain_text("has changed")
    expect(page.get_by_text("Would import 1 segment ")).to_be_visible()
    assert exported(server.db, project)[-1]["source"] == "Valve"
    assert "Imported 1 segment" in steps.finish_import(page)


def test_a_quotes_terms_and_marking_it_as_sent(server, open_tab, project):
    db = server.db
    job = save_quote(db, {"job.tsv": records(3)}, 3600, project, asked_at=1_790_000_000.0)
    page = open_tab("quote", f"&run={job}")
    rate = page.get_by_label("Hourly rate")
    rate.fill("50")
    change_terms(db, job, hourly_rate=40)
    rate.press("Enter")
    expect(alert(page, REFUSED)).to_contain_text("Hourly rate is now 40")
    expect(rate).to_have_value("50")
    expect(button(page, "Mark as sent")).to_be_disabled()
    assert saved_terms(db, job).hourly_rate == 40
    button(page, "Save mine").click()
    expect(page.get_by_text("h × 50")).to_be_visible()
    steps.settle(page)

    change_terms(db, job, hourly_rate=30)
    button(page, "Mark as sent").click()
    expect(alert(page, "Not marked")).to_be_visible()
    steps.settle(page)
    expect(rate).to_have_value("30.00")
    assert not sent_moments(db, project)
    rate.fill("35")  # and straight to the button
    button(page, "Mark as sent").click()
    expect_toast(page, "marked as sent")
    assert saved_terms(db, job).hourly_rate == 35


@pytest.mark.parametrize("project", [[("Yes.", "Ja.")] * 2], indirect=True)
def test_a_flagged_time_and_a_flagged_repeat_are_excluded_in_one_press(server, open_tab, project):
    for _ in range(2):
        post_edit(server.db, project, seconds=900)
    mine, theirs = (open_tab("review", "&tab=Flagged+times") for _ in range(2))
    for left in (2, 1):
        expect(button(theirs, "Exclude")).to_have_count(left)
        button(theirs, "Exclude").first.click()
    expect(theirs.get_by_text("Excluded · A repeat's time")).to_be_visible()
    expect(button(theirs, "Exclude")).to_have_count(0)
    button(mine, "Restore").first.click()
    expect(alert(mine, "Nothing was changed")).to_be_visible()
    assert [label.excluded for label in verdicts.list_labels(server.db, project)] == [True, True]
