"""Instructions, translation memory and questions, from the manager's pages to the editor."""

import pytest
from playwright.sync_api import expect

from gpal.service import projects
from gpal.service.editing import claims
from gpal.service.references import questions
from tests.browser import manager_steps as steps
from tests.browser.editor_job import editor_server, new_job  # noqa: F401
from tests.service.references.test_memories import tmx

RED, BLUE, LID = "Press the red button twice.", "Press the blue button twice.", "Close the lid."
PAIRS = [(RED, "Rot zweimal."), (BLUE, "Blau zweimal."), (LID, "Deckel zu."), ("End.", "Ende.")]
RULES = "Use <b>Sie</b>.\n*Never* du."
MEMORY = tmx(
    {
        "en": 'Press the green <ph x="1">&lt;br/&gt;</ph>button twice.',
        "de": "Grün<ph x='1'/>drücken.",
    },
    {"en": LID, "de": "Schließen Sie den &lt;Deckel&gt;."},
)


def test_the_brief_reaches_the_editor_and_a_question_gets_its_answer(new_job, new_context):  # noqa: F811
    job = new_job(PAIRS, languages=("en", "de"))
    projects.set_strategy(job.server.db, job.project, "document-order")
    manager = steps.sign_in(new_context(), job.server.invite("Mo", role="manager").link)
    manager.goto(f"{job.server.url}/brief?project={job.project.slug}")
    manager.get_by_label("Instructions", exact=True).fill(RULES)
    steps.button(manager, "Save the instructions").click()
    expect(manager.get_by_text("The instructions are saved.")).to_be_visible()
    steps.settle(manager)
    section = manager.locator(".st-key-memories")
    steps.pick_file(section, ("old <b>.tmx", MEMORY))
    expect(section.get_by_text("old <b>.tmx")).to_be_visible()
    steps.settle(manager)
    steps.button(section, "Import the memory").click()
    expect(section.get_by_text("Entries: 2")).to_be_visible(timeout=90_000)

    tab = job.open()
    region = lambda name: tab.page.get_by_role("region", name=name, exact=True)  # noqa: E731
    expect(region("Instructions")).to_contain_text(RULES)
    expect(tab.source).to_be_hidden()
    tab.spend(100)
    tab.press("Escape")
    assert tab.sentence() == RED
    tab.press("Shift+F2")
    tab.page.keyboard.type("Du or Sie?\n1 <i>")
    tab.press("Control+Enter")
    expect(region("Questions")).to_contain_text("Ana: Du or Sie?")
    expect(tab.text).to_have_value("Rot zweimal.")
    tab.spend(2)
    tab.finish("Rot zweimal drücken.")

    matches = region("Matches").get_by_role("button")
    expect(matches).to_have_count(2)
    own = matches.filter(has_text="80%Sentence 1 · Ana")
    expect(own.locator("del, ins")).to_have_text(["red", "blue"])
    matches.filter(has_text="old <b>.tmx").click()
    expect(tab.text).to_have_value("Grün drücken.")
    tab.text.evaluate("box => box.setSelectionRange(5, 12)")
    tab.press("F7")
    expect(region("Concordance").locator("mark")).to_have_text(["drücken"] * 2)
    expect(tab.source).to_be_visible()
    tab.press("Escape")
    tab.spend(2)
    tab.finish("Blau zweimal drücken.")
    expect(matches).to_contain_text(["100%"])
    tab.press("Shift+F7")
    tab.press("1")
    expect(tab.text).to_have_value("Schließen Sie den <Deckel>.")
    tab.spend(2)
    tab.finish("Schließen Sie den Deckel.")
    edits = job.edits(3)
    assert [edit["started_from"] for edit in edits] == ["mt", "memory", "repeat"]
    assert edits[0]["raw"] == pytest.approx(tab.seen(RED), abs=1)

    steps.go_to(manager, "Dashboard")
    expect(manager.get_by_role("link", name="Settings")).to_be_visible()
    manager.get_by_role("link", name="Answer questions").click()
    expect(manager.get_by_role("table", name="The sentence")).to_contain_text(
        f"{RED}Rot zweimal drücken."
    )
    manager.get_by_label("Answer", exact=True).fill("**Sie**, always.")
    steps.button(manager, "Send the answer").click()
    expect(manager.get_by_text("0 open, 1 answered.")).to_be_visible()
    tab.spend(20)
    expect(region("Answer")).to_contain_text("Mo: **Sie**, always.")
    tab.press("Control+Shift+F2")
    expect(tab.button("Open the sentence")).to_be_focused()
    tab.press("Enter")
    expect(tab.text).to_have_value("Rot zweimal drücken.")
    expect(region("Questions")).to_contain_text("Mo: **Sie**, always.")
    expect(region("Answer")).to_be_hidden()

    job.sql("UPDATE projects SET instructions = 'Use du.' WHERE id = :project")
    tab.spend(25)
    expect(region("Instructions")).to_contain_text("The instructions have changedUse du.")
    tab.page.reload()
    assert tab.sentence() == RED
    tab.press("Shift+F1")
    expect(region("Instructions")).to_be_visible()


def test_the_next_sentence_does_not_wait_for_a_lookup(new_job):  # noqa: F811
    job, unanswered = new_job(PAIRS), []
    for lookup in ("**/matches", "**/questions", "**/answers"):
        job.context.route(lookup, lambda route: unanswered.append(route.request.url))
    tab = job.open()
    for text in ("One.", "Two.", "Three."):
        with tab.page.expect_request("**/matches"):
            tab.sentence()
            tab.spend(2)
            tab.finish(text)
    assert len(job.edits(3)) == 3
    assert any(url.endswith("/matches") for url in unanswered)


def test_a_phone_shows_a_colleagues_answered_question_with_the_sentence(new_job):  # noqa: F811
    job = new_job(PAIRS[:1], viewport={"width": 360, "height": 640}, has_touch=True)
    db, project = job.server.db, job.project
    claim = claims.claim_next(db, project, "Ben").claim
    questions.ask(db, claim, "q", "Du or Sie?")
    claims.release(db, claim)
    (asked,) = questions.list_questions(db, project).questions
    questions.answer(db, project, asked.question, "Sie, always.", "Mo")
    tab = job.open()
    answer = tab.page.get_by_text("Sie, always.")
    for part in (answer, tab.source, tab.text):
        expect(part).to_be_in_viewport(ratio=1)
    assert answer.bounding_box()["y"] < tab.source.bounding_box()["y"]
