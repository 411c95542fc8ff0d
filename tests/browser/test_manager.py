import csv
import io

import pytest
from playwright.sync_api import expect

from gpal.service import people, projects
from gpal.service.editing import claims, verdicts
from gpal.service.projects.status import project_status
from tests.browser import manager_steps as steps
from tests.browser.manager_steps import button, expect_notice, go_to
from tests.formats.documents.office_files import report, sources
from tests.projects import make_project, make_record, post_edit

MARKUP = "**b** <b>x</b> [a](b) :smile: $x$ a -> b www.example.com"


@pytest.fixture
def open_page(server, new_context):
    """Signs a manager in. The newest project is the current one."""

    def opened(screen):
        context = new_context(permissions=["clipboard-read", "clipboard-write"])
        page = steps.sign_in(context, server.manager_link)
        go_to(page, screen)
        return page

    return opened


def test_import_explains_errors_and_takes_corrected_columns(server, open_page):
    page = open_page("Import")
    steps.start_project(page)
    steps.pick_file(page, ("**a**.pdf", b"%PDF"))
    expect_notice(page, "**a**.pdf is not a type that gpal reads")

    button(page, "Remove **a**.pdf").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    table = f"source;Vorschlag;seconds\n{MARKUP};Hallo;4,5\nTwo;Zwei;\nThree;;\n"
    steps.pick_file(page, ("job.csv", table.encode()))
    expect_notice(page, "has no “mt” column")
    expect(button(page, "Import")).to_be_disabled()
    steps.choose(page, "Machine translation", "Vorschlag")
    expect(page.get_by_role("cell", name="4.5 s")).to_be_visible()
    expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
    page.get_by_label("Source language").fill("English!")
    page.get_by_role("option", name="English!").click()
    expect_notice(page, "is not a language code")
    steps.choose(page, "Source language", "English")

    summary = steps.finish_import(page, f"Job {MARKUP}", "en", "de")
    assert f"3 segments into “Job {MARKUP}”: 1 with times, 0 skipped, 1 with no MT." in summary
    project = projects.get_project(server.db, f"Job {MARKUP}")
    assert (project.source_lang, project.target_lang) == ("en", "de")
    page.get_by_role("link", name="Open the dashboard").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Job {MARKUP}")


def test_a_wrong_guess_at_the_encoding_can_be_corrected(open_page):
    page = open_page("Import")
    steps.start_project(page)
    steps.pick_file(page, ("old.csv", "source,mt\nDie Tür,The door\n".encode("mac_roman")))
    expect_notice(page, "was guessed")
    steps.unfold(page, "Change how it is read")
    box = page.get_by_role("textbox", name="Encoding")
    box.fill("klingon")
    box.press("Enter")
    expect_notice(page, "“klingon” is not known")
    expect(button(page, "Import")).to_be_disabled()
    box.fill("macroman")
    box.press("Enter")
    expect(page.get_by_role("cell", name="Die Tür")).to_be_visible()
    assert "Imported 1 segment" in steps.finish_import(page, "Old Mac", "de", "en")


def test_aligned_files_join_an_existing_project_and_an_import_can_be_cancelled(server, open_page):
    project = make_project(server.db, 3)
    page = open_page("Import")
    page.get_by_text("Two text files").click()
    expect(page.locator("input[type=file]")).to_have_count(2)
    steps.pick_file(page, ("a.en", b"One\nTwo\n"))
    steps.pick_file(page, ("a.de", b"Eins\nZwei\n"), position=1)
    expect(page.get_by_label("Project name")).to_have_count(0)
    assert project.name in steps.finish_import(page)
    assert project_status(server.db, project).segments == 5

    lines = "".join(f"Sentence number {n}\n" for n in range(300_000)).encode()
    steps.pick_file(page, ("long.en", lines))
    steps.pick_file(page, ("long.de", lines), position=1)
    button(page, "Import").click()
    button(page, "Cancel").click()
    expect(page.get_by_text("Cancelled. Nothing was imported.")).to_be_visible()
    assert "long" not in [each.name for each in projects.list_projects(server.db)]


def test_a_link_is_shown_once_and_can_be_revoked(server, open_page):
    project = make_project(server.db)
    page = open_page("People")
    steps.unfold(page, "The server's address")
    expect(page.get_by_text("gpal serve --host 0.0.0.0")).to_be_visible()
    button(page, "Invite translator").click()
    expect(page.get_by_role("alert")).to_have_text(["Give the translator a name."])
    page.get_by_label("Address that translators use").fill("http://office-pc:8501")
    button(page, "Save address").click()
    expect(page.get_by_text("New links start with http://office-pc:8501.")).to_be_visible()

    link = steps.invite(page, MARKUP)
    people.set_server_address(server.db, "")
    address, token = link.split("/signin?token=")
    assert address == "http://office-pc:8501"
    assert people.identify(server.db, [token]).name_in(project.id) == MARKUP
    page.locator(".st-key-invitation").get_by_role("button").click()
    assert page.evaluate("navigator.clipboard.readText()") == link

    button(page.locator(".st-key-translators"), "Revoke").click()
    expect(page.get_by_text(f"The link of {MARKUP} no longer works")).to_be_visible()
    expect(page.get_by_text(token)).to_have_count(0)
    assert not people.identify(server.db, [token]).links

    printed = people.printed_link(server.db, server.url).partition("=")[2]
    page.reload()
    steps.unfold(page, "Managers")
    button(page, "Revoke printed links").click()
    expect(page.get_by_text("Revoked 1 printed link.")).to_be_visible()
    assert not people.identify(server.db, [printed]).links


def test_review_settings_and_export(server, open_page):
    db = server.db
    records = [
        make_record("slow", MARKUP, "x y", seconds=4000, post_edit="x z", translator="Ana"),
        make_record("twice", "Two", "Zwo", seconds=5, post_edit="Zwei", translator="Ana"),
        make_record("twice", "Two", "Zwo", seconds=6, post_edit="Zwei!", translator="Ben"),
        make_record("open", "Three", "Drei"),
    ]
    project = make_project(db, records)
    claims.skip(db, claims.claim_next(db, project, "Ana").claim, f"Why {MARKUP}")
    page = open_page("Dashboard")
    page.get_by_role("link", name="Check 1 flagged time").click()
    tab = page.get_by_role("tabpanel")
    expect(tab.get_by_text(MARKUP, exact=True)).to_be_visible()
    button(tab, "Restore").click()
    expect(page.get_by_text("segment slow counts again")).to_be_visible()
    assert all(label.used for label in verdicts.list_labels(db, project))

    page.get_by_role("tab", name="Skips").click()
    expect(tab.get_by_text(f"Why {MARKUP}")).to_be_visible()
    page.get_by_role("tab", name="Versions").click()
    button(tab, "Deliver this").click()
    expect(page.get_by_text("in the version you chose")).to_be_visible()
    page.get_by_role("tab", name="All times").click()
    expect(button(tab, "Exclude")).to_have_count(3)
    page.get_by_label("Search", exact=True).fill("zwei!")
    page.keyboard.press("Enter")
    expect(button(tab, "Exclude")).to_have_count(1)
    button(tab, "Exclude").click()
    expect(button(tab, "Restore")).to_be_visible()

    go_to(page, "Settings")
    steps.unfold(page, "Pauses")
    for limit, reply in (("5", "The limit must be from 10"), ("60", "Saved: the rule for pauses")):
        page.get_by_label("Limit, in seconds").fill(limit)
        button(page, "Save").click()  # straight from the field, which has sent nothing yet
        expect(page.get_by_text(reply)).to_be_in_viewport()
    steps.choose(page, "Target language", "Portuguese (Brazil)")
    steps.save(page)
    expect(page.get_by_text("Saved: the languages.")).to_be_visible()
    saved = projects.get_project(db, project.slug)
    assert (saved.idle_limit, saved.target_lang) == (60, "pt-BR")

    go_to(page, "Export")
    expect(page.get_by_text("Unfinished: 1 of 3 segments.")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Download").click()
    text = download.value.path().read_text(encoding="utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["id"] for row in rows] == ["slow", "twice", "twice", "open"]
    assert [rows[2][name] for name in ("translator", "delivered", "excluded")] == [
        "Ben",
        "true",
        "true",
    ]


def test_the_export_page_warns_before_the_download(server, open_page):
    wrong = make_record("dose", "Take 250 ml", "Nimm es", seconds=5, post_edit="Nimm 205 ml")
    blank = make_record("blank", "Shut it", "Zumachen", seconds=5, post_edit="⟦9/⟧\x01")
    make_project(server.db, [wrong, blank], source_lang="en", target_lang="de")
    page = open_page("Export")
    expect(page.get_by_text("Awaiting review: 2 of 2 segments.")).to_be_visible()
    warning = page.get_by_text("The checks warn of 2 segments")
    expect(warning).to_contain_text("205")
    steps.unfold(page, "for a CAT tool")
    with page.expect_download() as download:
        button(page, "Download XLIFF").click()
    assert "Nimm 205 ml" in download.value.path().read_text(encoding="utf-8")
    written = page.get_by_text("About the last download")
    expect(written).to_contain_text("blank")
    expect(written).not_to_contain_text("205")
    expect(written).not_to_contain_text("⟦9/⟧")


def test_a_word_document_goes_in_and_comes_back_translated(server, open_page):
    page = open_page("Import")
    steps.start_project(page)
    steps.pick_file(page, ("report.docx", report()))
    expect(page.get_by_role("cell", name="Traffic rose in spring.")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    assert "9 segments" in steps.finish_import(page, "Harbour", "en", "de")
    done = post_edit(server.db, projects.get_project(server.db, "Harbour"), post_edit="Fertig")
    go_to(page, "Export")
    expect(page.get_by_text("Unfinished: 8 of 9 segments.")).to_be_visible()
    with page.expect_download() as download:
        button(page, "Download the file").click()
    assert download.value.suggested_filename == "report.docx"
    delivered = download.value.path().read_bytes()
    assert "Fertig" in " ".join(sources(delivered)) and done.source not in sources(delivered)
    with server.client(server.invite("Mo", role="manager").token) as manager:
        reply = manager.get("/projects/harbour/export", params={"format": "docx"})
    assert (reply.content, reply.headers["Gpal-Unfinished"]) == (delivered, "8")
