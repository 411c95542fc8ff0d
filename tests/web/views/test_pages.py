"""Every page draws, empty and with data. The sentences are generated and the times synthetic."""

import shutil

import pytest

from gpal.formats import ParsedFile, read_file
from gpal.service import Database, people
from gpal.service.editing import choosing, claims
from gpal.service.importing import import_file
from gpal.service.references import questions
from gpal.web.screens import SCREENS
from tests import comparisons
from tests.projects import make_project, make_record, post_edit, submit, timed_records
from tests.released import stored

NO_PROJECT = "No project yet"
#: What each page says with no project, and in a project where nobody has worked.
EMPTY = {
    "projects": ("Start your first project", "0% of 3"),
    "dashboard": (NO_PROJECT, "Nothing is post-edited yet"),
    "upload": ("Import", "job.tsv"),
    "brief": (NO_PROJECT, "The glossary is empty."),
    "export": (NO_PROJECT, "Unfinished: 3 of 3 segments."),
    "settings": (NO_PROJECT, "with 3 segments, 0 times"),
    "review": (NO_PROJECT, "Review Manual"),
    "questions": (NO_PROJECT, "Nobody has asked anything."),
    "people": ("is invited to a project.", "They post-edit “Manual”"),
    "team": (NO_PROJECT, "Nobody has post-edited anything"),
    "timesheet": (NO_PROJECT, "No time has been recorded"),
    "quote": ("Upload the client's files once", "Unfinished: 3 segments of job.tsv."),
    "compare": ("How many hours does the MT save", "There are none yet."),
    "model": ("Its times are synthetic", "Every time in “Manual”"),
    "simulate": ("Its times are synthetic", "Its times are synthetic"),
}
#: What each page, or tab of Review, says of the `agency`.
BUSY = [
    ("dashboard", {}, ["Post-edited 2 of 4", "1 reviewed", "your answer: 1 question."]),
    ("projects", {}, ["Manual 50% of 4"]),
    ("upload", {}, ["job.tsv", "past.tsv"]),
    ("brief", {}, ["Translation memories"]),
    ("export", {}, ["Unfinished: 2 of 4 segments.", "Awaiting review: 1 of 4"]),
    ("export", {}, ["job.tsv cannot be given back"]),
    ("settings", {}, ["14 times, 1 review, 1 question"]),
    ("review", {"tab": "Warnings"}, ["in 2 finished segments", "Wait 5 seconds."]),
    ("review", {"tab": "Flagged times"}, ["There are no flagged times."]),
    ("review", {"tab": "All times"}, ["Von Grund auf.", "20.0 s for", "Segment 11 · Cy"]),
    ("review", {"tab": "Skips"}, ["Too hard", "skipped by Ana · still unfinished"]),
    ("review", {"tab": "Versions"}, ["There are no segments with several versions."]),
    ("questions", {}, ["1 open, 0 answered.", "Is <b>this</b> formal?", "It has no MT."]),
    ("people", {}, ["Ana Invited just now.", "Rita Invited just now.", "Merging keeps every edit"]),
    ("team", {}, ["Ana 2 10.0 s", "Cy 6"]),
    ("timesheet", {}, ["By person", "Ana", "Rita"]),
    ("quote", {}, ["Unfinished: 2 segments of job.tsv."]),
]
THEN = stored.expected("jobs")


@pytest.fixture(scope="module")
def agency(tmp_path_factory, sqlite_template):
    """A job with labels, a review, a skip, a question, a segment with no MT, and past work."""
    db = Database(str(shutil.copy(sqlite_template, tmp_path_factory.mktemp("agency"))))
    rows = [
        make_record("a", "Wait 5 seconds.", "Warte 6 Sekunden."),
        make_record("b", "It has no MT."),
        make_record("c", "Close the lid.", "Schließe den Deckel."),
        make_record("d", "Open the door.", "Öffne die Tür."),
    ]
    project = make_project(db, rows, "Manual", source_lang="en", target_lang="de")
    past = ParsedFile("past.tsv", timed_records(12, {"Bo": 0.5, "Cy": 0.8}))
    import_file(db, project.slug, past, history=True)
    people.invite(db, "Ana", project, "translator")
    people.invite(db, "Rita", project, "reviewer")
    submit(db, choosing.claim(db, project, "Ana", segment=1))
    bare = choosing.claim(db, project, "Ana", segment=2)
    questions.ask(db, bare.claim, "q", "Is <b>this</b> formal?")
    submit(db, bare, 20, post_edit="Von Grund auf.")
    claims.skip(db, choosing.claim(db, project, "Ana", segment=3).claim, "Too hard")
    review = choosing.claim(db, project, "Rita", "reviewer", segment=2)
    submit(db, review, 5, post_edit="Ganz von vorn.")
    yield db
    db.close()


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    db = Database(str(stored.write_database(tmp_path_factory.mktemp("released"))))
    yield db
    db.close()


def test_no_page_is_left_out():
    assert {screen.name for screen in SCREENS} == {*EMPTY, "edit"}


@pytest.mark.parametrize("page", EMPTY)
def test_a_page_with_no_project_and_with_no_work(page, db, visit):
    tab = visit(db, page)
    assert EMPTY[page][0] in tab.text
    make_project(db, 3, "Manual")
    assert EMPTY[page][1] in tab.run().text
    assert not tab.errors


@pytest.mark.parametrize(("page", "query", "phrases"), BUSY)
def test_a_page_of_a_job_under_way(page, query, phrases, agency, visit):
    tab = visit(agency, page, **query)
    for phrase in phrases:
        assert phrase in tab.text
    assert not tab.errors


def test_a_translator_gets_the_editor_and_their_hours_and_nothing_else(db, visit):
    project = make_project(db, 3, "Manual")
    token = people.invite(db, "Ana", project, "translator").token
    post_edit(db, project, "Ana", 36)
    assert visit(db, "edit", token).components["editor"]["slug"] == "manual"
    assert "0.01 hours" in visit(db, "timesheet", token).text
    assert "your link opens only the editor" in visit(db, "settings", token).text
    assert "Welcome to gpal" in visit(db, "dashboard", token="").text


@pytest.mark.parametrize("name", THEN["pages"])
def test_a_saved_job_shows_its_figures_tables_and_charts(name, released, visit):
    then = THEN["pages"][name]
    page, run = then["address"][1:].split("?project=crew&run=")
    tab = visit(released, page, project="crew", run=run)
    shown = {
        "figures": tab.figures,
        "tables": {label: tab.table(label) for label in then["shown"]["tables"]},
        "charts": {data["name"]: True for data in tab.components.values() if "figure" in data},
    }
    stored.assert_same(stored.as_shown_now(then), shown)


@pytest.mark.parametrize(
    ("run", "score", "verdict"),
    [("4", "NLPD", "Over 3 repeats"), ("5", "NLPD", "Too few"), ("6", "accuracy", "Too few")],
)
def test_a_saved_simulation_shows_its_verdict(run, score, verdict, released, visit):
    text = visit(released, "simulate", project="crew", run=run).text
    assert f"judged by {score}" in text and verdict in text


def test_a_failed_job_says_why(released, visit):
    assert visit(released, "quote", project="crew", run="7").errors == [THEN["failed"]["message"]]


def test_a_quote_is_made_priced_sent_and_followed(db, visit):
    make_project(db, 8, "Manual", source_lang="en", target_lang="de")
    tab = visit(db, "quote").click("Get the quote")
    assert "Post-editing 8 segments" in tab.text
    tab.fill("Hourly rate", "100").run()
    hours, price = tab.figures["Hours to quote"], tab.figures["Price to quote"]
    assert float(price) == pytest.approx(100 * float(hours.removesuffix(" h")))
    assert "marked as sent" in tab.click("Mark as sent").text
    assert f"{hours}, {price}" in visit(db, "dashboard").text
    assert visit(db, "projects").table("Under way")["Quoted"] != ["–"]


def test_a_comparison_is_made_and_shown(db, visit):
    rows = comparisons.trial(60, {"scratch": 1, "deepl": 0.5}, noise=0.1)
    import_file(db, "Trial", read_file("trial.tsv", comparisons.table(rows)))
    tab = visit(db, "compare").click("Compare")
    ratios = tab.table("Ratios")
    assert ratios["Condition"] == ["deepl"]
    assert float(ratios["Ratio of total hours"][0].split()[0]) == pytest.approx(0.5, abs=0.1)
    assert tab.table("By person")["Person"] == list(comparisons.PACES)
    assert "deepl" in tab.components["chart-ratios"]["figure"]
