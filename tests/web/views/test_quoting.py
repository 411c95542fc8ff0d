"""One way through a job: the Quote page prices the project's own files. Times are synthetic."""

import pytest

from gpal.service.pricing.tracking.standing import track
from tests.projects import make_project, make_record
from tests.service.pricing.tracking.examples import add_file, records, work


@pytest.fixture
def project(db):
    return make_project(db, records(12), "Internal", source_lang="en", target_lang="de")


def send(db, visit):
    """Quote what the page proposes, and mark it as sent."""
    tab = visit(db, "quote").click("Get the quote").click("Mark as sent")
    assert not tab.errors
    return tab


def standings(db, project):
    return [
        (job.quote.name, job.quote.state, job.finished, job.segments, job.spent.seconds)
        for job in track(db, project)
    ]


def test_a_second_file_gets_a_quote_of_its_own_beside_the_first(db, visit, project):
    send(db, visit)
    work(db, project, 2, 10)
    add_file(db, project, "next.tsv", records(5, "next"))
    tab = visit(db, "quote")
    assert (tab.field("Files to quote").value, tab.figures) == (["next.tsv"], {})
    assert "Post-editing 5 segments" in send(db, visit).text
    assert standings(db, project) == [("next.tsv", "open", 0, 5, 0), ("job.tsv", "open", 2, 12, 20)]
    assert visit(db, "dashboard").table("Other quotes")["Outcome"] == ["not finished"]


def test_a_revised_file_is_quoted_for_what_changed_and_the_first_quote_stays_finished(
    db, visit, project
):
    send(db, visit)
    work(db, project, 12, 10)
    add_file(db, project, "job.tsv", records(9) + records(12, "revised")[9:])
    assert "Post-editing 3 segments" in send(db, visit).text
    work(db, project, 1, 7)
    assert standings(db, project) == [
        ("job.tsv", "open", 1, 3, 7),
        ("job.tsv", "finished", 12, 12, 120),
    ]


def test_quoting_unfinished_work_again_replaces_its_quote_and_says_so(db, visit, project):
    tab = send(db, visit)
    assert "A quote was sent for job.tsv" in tab.text and "Sent on these terms" in tab.text
    tab.click("Get the quote").click("Mark as sent")
    assert [job.quote.state for job in track(db, project)] == ["open", "replaced"]


def test_the_latest_quote_opens_until_the_files_change(db, visit, project):
    run = visit(db, "quote").click("Get the quote").app.query_params["run"]
    tab = visit(db, "quote")
    assert "Post-editing 12 segments" in tab.text and "have changed" not in tab.text
    add_file(db, project, "job.tsv", records(14))
    assert not visit(db, "quote").figures
    assert "have changed since this quote" in visit(db, "quote", run=run).text


@pytest.mark.parametrize("as_post_editing", [True, False])
def test_mt_that_was_quoted_is_asked_for_until_it_comes(db, visit, as_post_editing):
    rows = records(12)
    project = make_project(db, [make_record(row.id, row.source) for row in rows])
    tab = visit(db, "quote")
    if as_post_editing:
        tab.fill("Text that has no MT will be", "Machine-translated, then post-edited")
    tab.click("Get the quote").click("Mark as sent")
    reminder = "the MT for 12 segments is still to be fetched"
    assert (reminder in visit(db, "dashboard").text) == as_post_editing
    (job,) = track(db, project)
    assert (job.forecast, job.quote.warnings) == (job.quote.predicted, [])
    add_file(db, project, "job.tsv", rows)
    assert "to be fetched" not in visit(db, "dashboard").text


def test_the_page_says_what_the_clients_page_lacks(db, visit):
    make_project(db, records(12))
    text = visit(db, "quote").click("Get the quote").text
    assert "no currency" in text and "To name its languages" in text
