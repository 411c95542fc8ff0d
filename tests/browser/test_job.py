"""Rows that leave the job under an open editor, and rows with no MT."""

from playwright.sync_api import expect

from gpal.formats import ParsedFile
from gpal.service import projects
from gpal.service.importing import import_file
from gpal.service.projects.status import project_status
from tests.browser.test_review import open_editor
from tests.projects import make_project, make_record, sentence_pairs


def in_order(server, rows):
    project = make_project(server.db, rows, source_lang="en", target_lang="de")
    projects.set_strategy(server.db, project, "document-order")
    return project


def test_a_removed_row_goes_unless_it_was_typed_in(server, new_context):
    rows = [make_record(str(n), *pair) for n, pair in enumerate(sentence_pairs(9))]
    project = in_order(server, rows)
    ana = open_editor(new_context, server.invite("Ana", project).link)

    def keep_from(first):
        ana.prefetched()
        import_file(server.db, project.name, ParsedFile("job.tsv", rows[first:]))
        ana.spend(25)

    keep_from(2)
    expect(ana.page.get_by_text("you had open has been removed from the job")).to_be_visible()
    assert ana.start() == rows[2].source

    ana.append(" more")
    keep_from(4)
    expect(ana.page.get_by_text("This sentence has been removed from the job")).to_be_visible()
    ana.submit()
    expect(ana.page.get_by_text("Your work is kept, but is not delivered.")).to_be_visible()
    expect(ana.source).to_have_text(rows[4].source)
    ana.spend(25)
    expect(ana.page.get_by_text("Project: 0 of 5")).to_be_visible()


def test_a_row_with_no_mt_is_translated_in_an_empty_box(server, new_context):
    project = in_order(server, [("Open the valve.", ""), ("Shut it.", ""), ("Dry it.", "Trockne.")])
    ana = open_editor(new_context, server.invite("Ana", project).link)
    expect(ana.text).to_have_value("")
    ana.spend(2)
    ana.press("Control+Enter")
    expect(ana.page.get_by_text("The translation is empty.")).to_be_visible()
    assert project_status(server.db, project).labelled == 0
    ana.finish("Öffnen Sie das Ventil.")
    ana.saved()
    assert project_status(server.db, project).delivery.post_edited == 1

    ana.button("Document").click()
    rows = ana.page.get_by_role("listbox").get_by_role("option")
    expect(rows).to_have_count(3)
    expect(rows.nth(0)).to_contain_text("Öffnen Sie das Ventil.")
    expect(rows.nth(1)).not_to_contain_text("Hidden")
    rita = open_editor(new_context, server.invite("Rita", project, "reviewer").link)
    expect(rita.page.get_by_test_id("review-notes")).to_have_text("Translated from scratch")
