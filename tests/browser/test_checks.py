"""Warnings and glossary terms in the editor."""

from playwright.sync_api import expect

from gpal.glossary import GlossaryEntry
from gpal.service.checks import reports
from gpal.service.references import glossary

pytest_plugins = ["tests.browser.editor_job"]

PAIRS = [(f"😀 Las ⟦1/⟧ facturas cuestan {n}50.", "Bills ⟦1/⟧ cost 99.") for n in range(1, 5)]


def open_with_glossary(new_job, **options):
    job = new_job(PAIRS, **options)
    for term in (
        GlossaryEntry("factura", "invoice", note="<b>Tax</b>"),
        GlossaryEntry("factura", "bill", True),
    ):
        glossary.add_term(job.server.db, job.project, term)
    tab = job.open()
    return job, tab, tab.sentence()


def submit(tab):
    tab.spend(3)
    tab.press("Control+Enter")


def test_warnings_and_terms_are_worked_by_keyboard(new_job):
    job, tab, source = open_with_glossary(new_job)
    warnings = tab.page.get_by_test_id("warnings").get_by_role("listitem")
    expect(tab.source.locator("mark.term")).to_have_text("facturas")
    expect(tab.page.get_by_test_id("terms")).to_have_text("facturainvoice<b>Tax</b>not bill")
    expect(warnings).to_contain_text(["has become 99", "“bill” is a forbidden", "as “invoice”"])

    tab.text.evaluate("area => area.setSelectionRange(0, 4)")
    tab.press("Shift+F9")
    tab.press("1")
    expect(tab.text).to_have_value("invoices ⟦1/⟧ cost 99.")
    expect(warnings).to_have_count(1)
    submit(tab)
    expect(tab.page.get_by_role("alert").filter(has_text="Not submitted")).to_contain_text("99")
    submit(tab)
    second = tab.sentence(other_than=source)
    job.edits(1)

    tab.text.fill("Invoices ⟦1/⟧ cost 98.")
    expect(warnings).to_contain_text(["has become 98"])
    tab.press("Shift+F8")
    with tab.page.expect_response("**/dismissals/*"):
        tab.press("1")
    submit(tab)
    tab.sentence(other_than=second)
    job.edits(2)
    for dismissed, wanted in ((False, source), (True, second)):
        report = reports.check_project(job.server.db, job.project, dismissed=dismissed)
        assert [warning.source for warning in report.warnings] == [wanted]
    expect(tab.page.get_by_test_id("late-warnings")).to_be_hidden()


def test_a_late_warning_offers_its_sentence_again_and_a_lost_one_holds_nothing_up(new_job):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
    job, tab, source = open_with_glossary(new_job, **phone)
    expect(tab.page.get_by_test_id("warnings")).to_be_visible()
    held = []
    tab.page.route("**/warnings", lambda route: held.append(route))
    tab.text.fill("Invoices ⟦1/⟧ cost 77.")
    submit(tab)
    tab.spend(3)
    second = tab.sentence(other_than=source)
    held[0].continue_()
    late = tab.page.get_by_test_id("late-warnings")
    expect(late).to_contain_text("has become 77")
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 360

    tab.page.route("**/warnings", lambda route: route.abort())
    late.get_by_role("button", name="Reopen").tap()
    assert tab.sentence(other_than=second) == source
    expect(late).to_be_hidden()
    tab.text.fill("")
    tab.page.get_by_test_id("terms").get_by_role("button", name="invoice").tap()
    tab.append("s ⟦1/⟧")
    submit(tab)
    assert tab.sentence(other_than=source) == second
    assert job.edits(2)[1]["post_edit"] == "invoices ⟦1/⟧"


def test_a_repeat_is_warned_of_once_and_its_quotation_keeps_its_direction(new_job):
    job = new_job([("Open the lid.", "افتح الباب.")] * 2, languages=("en", "ar"))
    tab = job.open()
    tab.sentence()
    tab.text.fill("افتح الغطاء.")
    submit(tab)
    expect(tab.page.get_by_test_id("badge")).to_contain_text("Repeat")
    job.edits(1)
    tab.press("F4")
    expect(tab.page.get_by_test_id("warnings")).to_be_visible()
    submit(tab)
    expect(tab.page.get_by_role("alert").locator("bdi")).to_have_text("افتح الغطاء.")

    # This time the warning comes after the sentence has gone.
    held = []
    tab.page.route("**/warnings", lambda route: held.append(route))
    tab.text.fill("ارفع الغطاء.")
    submit(tab)
    tab.spend(3)
    expect(tab.button("Show them")).to_be_visible()
    with tab.page.expect_response("**/warnings") as late:
        held[0].continue_()
    assert [warning["check"] for warning in late.value.json()["warnings"]] == ["consistency"]
    tab.button("Leave them").click()
    expect(tab.page.get_by_test_id("late-warnings")).to_be_hidden()
