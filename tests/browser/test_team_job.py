"""One job from import to delivered file, with two translators and a reviewer."""

from lxml import etree
from playwright.sync_api import expect

from gpal.service import projects
from tests.browser import manager_steps as steps
from tests.browser.editor_tab import Tab
from tests.browser.test_page_access import revoke
from tests.projects import exported

UNITS = [
    ("Open the lid.", "Öffne das Lid."),
    ("Open the lid.", "Öffne das Lid."),
    ('Press <g id="1">Start</g>.', 'Presse <g id="1">Start</g>.'),
    ("Add 250 ml of water.", "Gib 350 ml Wasser dazu."),
    ("Wash the filter.", "Wasche das Filter."),
]
COMMENT = "The source says 250."


def xliff():
    units = "".join(
        f'<trans-unit id="u{n}"><source>{source}</source>'
        f'<target state="needs-review-translation">{mt}</target></trans-unit>\n'
        for n, (source, mt) in enumerate(UNITS)
    )
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        '<file original="kettle.html" source-language="en" target-language="de" datatype="html">'
        f"<body>\n{units}</body></file></xliff>"
    ).encode()


def open_editor(new_context, link):
    context = new_context()
    context.clock.install()
    tab = Tab(context.new_page())
    tab.page.goto(link)
    return tab


def confirm(tab, number, text=None):
    """Wait for the sentence of this number, read it or write `text`, and press Ctrl+Enter."""
    expect(tab.page.locator("[data-part=number]")).to_have_text(f"Source {number}")
    tab.sentence()
    if text:
        tab.text.fill(text)
    tab.spend(5)
    tab.press("Control+Enter")


def deliver(manager):
    """Return the text and the state of each target in the downloaded file."""
    steps.go_to(manager, "Export")
    with manager.expect_download() as started:
        steps.button(manager, "Download the file").click()
    targets = etree.parse(started.value.path()).findall(".//{*}target")
    return [("|".join(target.itertext()), target.get("state")) for target in targets]


def test_two_translators_and_a_reviewer_take_a_file_to_delivery(server, new_context):
    manager = steps.sign_in(new_context(), server.manager_link)
    steps.upload(manager, ("kettle.xlf", xliff()), "Kettle")
    project = projects.get_project(server.db, "kettle")
    projects.set_strategy(server.db, project, "document-order")
    links = [steps.invite(manager, *who) for who in (["Ana"], ["Bo"], ["Rita", "reviewer"])]

    # Ana types a sentence once, meets its repeat, and goes back to correct it.
    ana = open_editor(new_context, links[0])
    confirm(ana, 1, "Öffne den Deckel.")
    expect(ana.page.get_by_test_id("badge")).to_contain_text("Repeat")
    expect(ana.text).to_have_value("Öffne den Deckel.")
    confirm(ana, 2)
    confirm(ana, 3, "Drücke auf ⟦1⟧Start⟦/1⟧.")
    ana.sentence(other_than="Press ⟦1⟧Start⟦/1⟧.")
    ana.press("F2")
    ana.press("1")
    confirm(ana, 3, "Drücke ⟦1⟧Start⟦/1⟧.")
    expect(ana.source).to_have_text(UNITS[3][0])
    ana.saved()
    ana.page.goto("about:blank")
    revoke(server.db, links[0].partition("token=")[2])

    # Bo takes over what she left open, and submits in spite of a warning.
    bo = open_editor(new_context, links[1])
    expect(bo.page.get_by_test_id("warnings")).to_contain_text("250 has become 350")
    confirm(bo, 4)
    expect(bo.page.get_by_text("Not submitted")).to_contain_text("350")
    confirm(bo, 4)
    confirm(bo, 5, "Wasche den Filter.")
    expect(bo.curtain).to_contain_text("All done")

    rita = open_editor(new_context, links[2])
    for number in (1, 2, 3):
        confirm(rita, number)
    expect(rita.page.get_by_test_id("warnings")).to_contain_text("250 has become 350")
    rita.press("Shift+F4")
    rita.page.keyboard.type(COMMENT)
    rita.press("Shift+F4")
    confirm(rita, 5, "Spüle den Filter.")
    expect(rita.curtain).to_contain_text("Nothing to review")
    rita.saved()

    lid, press = ("Öffne den Deckel.", "signed-off"), ("Drücke |Start|.", "signed-off")
    rinse = "Spüle den Filter.", "signed-off"
    sent_back = UNITS[3][1], "needs-review-translation"
    assert deliver(manager) == [lid, lid, press, sent_back, rinse]
    for warning in ("Sent back, and not yet corrected: 1 of 5", "250 has become 350"):
        expect(manager.get_by_text(warning).first).to_be_visible()

    bo.spend(30)
    bo.button("See what was sent back").click()
    feedback = bo.page.get_by_test_id("feedback")
    expect(feedback.get_by_role("listitem")).to_contain_text([COMMENT, "Corrected by Rita"])
    expect(feedback.locator("ins")).to_have_text("Spüle")
    bo.press("Enter")
    confirm(bo, 4, "Gib 250 ml Wasser dazu.")
    expect(bo.curtain).to_contain_text("All done")
    rita.spend(10)
    rita.start()
    confirm(rita, 4)
    expect(rita.curtain).to_contain_text("All reviewed")

    steps.go_to(manager, "Dashboard")
    expect(manager.locator(".gpal-steps li").first).to_have_text("5 reviewed")
    assert deliver(manager) == [lid, lid, press, ("Gib 250 ml Wasser dazu.", "signed-off"), rinse]
    names = [row["translator"] for row in exported(server.db, project)]
    assert names == ["Ana", "Ana", "Ana", "Bo", "Bo"]
