import re
from pathlib import Path

import docx
from lxml import etree
from openpyxl import load_workbook
from playwright.sync_api import expect

from gpal.service import projects
from gpal.service.people.team import team_report
from gpal.service.pricing.tracking.standing import track
from tests.browser import manager_steps as steps
from tests.browser.editor_tab import Tab
from tests.formats.documents.office_files import paragraph, with_body
from tests.projects import make_project, make_record, sentence_pairs, tagged_xliff
from tests.server import wait_for

MARKUP = "<b>Bo</b> *007*"


def download(page, label, folder):
    with page.expect_download() as started:
        steps.button(page, label).click()
    path = Path(folder) / started.value.suggested_filename
    started.value.save_as(path)
    return path


def figure(page, label):
    return page.locator("dl").filter(has=page.get_by_text(label, exact=True)).locator(".value")


def follow(page, label):
    page.get_by_role("link", name=label).click()
    steps.settle(page)


def enter(page, label, value):
    steps.settle(page)
    page.get_by_label(label, exact=True).fill(value)
    page.keyboard.press("Enter")


def price_and_send(page, rate):
    """From an import's summary on. Returns the price that was shown."""
    page.get_by_role("link", name="See the price").click()
    steps.button(page, "Get the quote").click()
    expect(steps.button(page, "Mark as sent")).to_be_visible(timeout=180_000)
    enter(page, "Hourly rate", rate)
    expect(page.get_by_text(f"h × {rate}")).to_be_visible()
    steps.settle(page)
    price = figure(page, "Price to quote").inner_text()
    steps.button(page, "Mark as sent").dblclick()
    expect(page.get_by_text("Sent on these terms")).to_be_visible()
    return price


def test_a_word_file_is_uploaded_once_priced_translated_watched_and_delivered(
    own_server, new_context, tmp_path
):
    sentences = ["Open the valve.", "Close the lid firmly.", "Wait for the green light."]
    manager = steps.sign_in(new_context(), own_server.manager_link)
    steps.go_to(manager, "Quote")
    follow(manager, "Upload the files")
    steps.pick_file(manager, ("letter.docx", with_body("".join(map(paragraph, sentences)))))
    steps.finish_import(manager, "Acme", "en", "de")
    price = price_and_send(manager, "450")
    (project,) = projects.list_projects(own_server.db)
    (job,) = track(own_server.db, project)
    assert (job.quote.name, job.segments, job.not_imported) == ("letter.docx", 3, [])

    follow(manager, "Invite translators")
    tab = Tab(new_context().new_page())
    tab.page.goto(steps.invite(manager, "Ana"))
    steps.go_to(manager, "Dashboard")
    against = manager.locator(".st-key-forecast")
    expect(against).to_contain_text(price)
    for done in range(1, 4):
        tab.text.fill(tab.sentence().upper())
        tab.submit() if done < 3 else tab.press("Control+Enter")
        expect(against).to_contain_text(f"on {done} of 3")
    expect(figure(manager, "Outcome")).to_have_text("Finished")

    steps.go_to(manager, "Export")
    delivered = docx.Document(download(manager, "Download the file", tmp_path))
    assert [each.text for each in delivered.paragraphs] == [each.upper() for each in sentences]


def test_a_tagged_xliff_is_post_edited_quoted_and_delivered(server, new_context, tmp_path):
    original = tagged_xliff(20)
    manager = steps.sign_in(new_context(), server.manager_link)
    assert "20 segments" in steps.upload(manager, ("manual.xlf", original), "Manual")
    tab = Tab(new_context().new_page())
    tab.page.goto(steps.invite(manager, "Ana"))
    for turn in range(12):
        tab.finish(f"Nr. {turn} & ⟦2/⟧ ⟦1⟧drücken⟦/1⟧")
    tab.saved()

    steps.go_to(manager, "Quote")
    steps.button(manager, "Get the quote").click()
    expect(steps.button(manager, "Mark as sent")).to_be_visible(timeout=180_000)
    enter(manager, "Hourly rate", "40")
    expect(manager.get_by_text("h × 40")).to_be_visible()
    steps.unfold(manager, "Discounts, risk and working hours")
    enter(manager, "Working hours until the deadline", "5")
    expect(figure(manager, "Meeting the deadline")).to_have_text("over 99%")
    steps.unfold(manager, "Where the time goes")
    expect(manager.get_by_role("table", name="By document")).to_contain_text("manual.html")
    steps.settle(manager)
    book = load_workbook(download(manager, "Download the internal workbook", tmp_path))
    summary = dict(book["Summary"].values)
    assert (summary["Hourly rate"], summary["Segments"]) == (40, 8)

    steps.go_to(manager, "Export")
    path = download(manager, "Download the file", tmp_path)
    assert path.name == "manual.xlf"
    delivered = path.read_bytes()
    outside = [re.sub(rb"<target.*?</target>", b"", data) for data in (original, delivered)]
    assert outside[0] == outside[1]
    edited = etree.fromstring(delivered).findall(".//{*}target[@state='translated']")
    assert sorted(target.text for target in edited) == sorted(f"Nr. {n} & " for n in range(12))
    for target in edited:
        codes = [(etree.QName(code).localname, code.get("id"), code.text) for code in target]
        assert codes == [("x", "2", None), ("bpt", "1", "<b>"), ("ept", "1", "</b>")]


def test_files_of_different_languages_are_pointed_out_before_importing(server, new_context):
    page = steps.sign_in(new_context(), server.manager_link)
    steps.go_to(page, "Import")
    steps.pick_file(page, ("de.xlf", tagged_xliff(1)))
    expect(page.get_by_role("table", name="Files")).to_be_visible()
    steps.pick_file(page, ("fr.xlf", tagged_xliff(1).replace(b'"de"', b'"fr"')))
    steps.expect_notice(page, "different languages")


def test_the_team_page_and_the_life_of_a_project(server, new_context):
    records = [
        make_record(str(n), source, mt, seconds=slowness * (len(mt) + n % 7), translator=name)
        for n, (source, mt) in enumerate(sentence_pairs(20))
        for name, slowness in (("Ana", 0.3), (MARKUP, 0.9))
    ]
    project = make_project(server.db, [*records, make_record("last", "uno", "one")], "Crew")
    wait_for(lambda: team_report(server.db, project).similarity, timeout=180, every=0.3)
    page = steps.sign_in(new_context(), server.manager_link)
    expect(figure(page, "Time left")).to_have_text(re.compile(r"\d"), timeout=120_000)

    steps.go_to(page, "Team")
    expect(page.get_by_role("table", name="Team")).to_contain_text(MARKUP)
    for name in ("speed", "similarity"):
        expect(steps.chart(page, name).locator(".ytick")).to_contain_text([MARKUP])

    steps.go_to(page, "Settings")
    page.get_by_label("Project name", exact=True).fill("Old crew")
    steps.unfold(page, "Overlap")
    page.get_by_label("Share of sentences, %").fill("15")
    steps.save(page)
    expect(page.get_by_text("Saved: the name, the overlap.")).to_be_visible()
    assert projects.get_project(server.db, "crew").overlap_share == 0.15
    steps.unfold(page, "Archive or delete")
    steps.button(page, "Archive the project").click()
    expect(page.get_by_text("Archived", exact=True)).to_be_visible()
    steps.button(page, "Delete the project").click()
    steps.expect_notice(page, "Nothing was deleted")
    page.get_by_label("Type the project's name to confirm").fill("Old crew")
    steps.button(page, "Delete the project").click()
    expect(page.get_by_text("“Old crew” is deleted.")).to_be_visible()
    assert "crew" not in [each.slug for each in projects.list_projects(server.db)]
