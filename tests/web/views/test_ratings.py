"""The pages of a rating project, empty and with ratings. The texts are generated."""

import re
import shutil

import pytest

from gpal.service import Database, people, projects
from gpal.service.editing import claims
from gpal.service.projects.status import project_status
from gpal.service.projects.tasks import targets_of
from gpal.service.references import questions
from gpal.web.screens import SCREENS
from tests.projects import make_rating_project, rate

TARGETS = "quality=1:poor..5:good", "topic=news,sport"
UNSUITED = ["brief", "team", "quote", "compare", "model"]
#: What each page says before and after Ana has rated two texts and asked a question.
SAYS = {
    "projects": ("0% of 6", "33% of 6"),
    "upload": ("Texts Rated texts.tsv just now 6 0", "texts.tsv just now 6 2"),
    "export": ("Rated: 0 of 6 texts.", "Rated: 2 of 6 texts."),
    "settings": ("with 6 texts and 0 ratings", "with 6 texts and 2 ratings"),
    "review": ("Nobody has asked anything.", "Is <b>this</b> news?"),
    "questions": ("Nobody has asked anything.", "Is <b>this</b> news?"),
    "people": ("They rate “Headlines”", "Ana Invited just now."),
    "timesheet": ("No time has been recorded", "Ana 0:00:04"),
}
OF_POST_EDITING = re.compile(r"translator|sentence|segment|post-edit", re.IGNORECASE)


@pytest.fixture(scope="module")
def stages(tmp_path_factory, sqlite_template):
    """Two databases with the same project: nobody has worked in the first."""
    dbs = [Database(str(shutil.copy(sqlite_template, tmp_path_factory.mktemp(n)))) for n in "ab"]
    for db in dbs:
        project = make_rating_project(db, 6, *TARGETS, name="Headlines")
    people.invite(db, "Ana", project, "translator")
    rate(db, project, {"quality": 4, "topic": "news"})
    rate(db, project, {"quality": 2, "topic": "sport"})
    questions.ask(db, claims.claim_next(db, project, "Ana").claim, "q", "Is <b>this</b> news?")
    yield dbs
    for db in dbs:
        db.close()


def test_no_page_is_left_out():
    elsewhere = {"dashboard", "edit", "simulate"}
    assert {screen.name for screen in SCREENS} == {*SAYS, *UNSUITED, *elsewhere}


@pytest.mark.parametrize("page", SAYS)
def test_a_page_speaks_of_raters_and_texts(page, stages, visit):
    for db, phrase in zip(stages, SAYS[page], strict=True):
        tab = visit(db, page)
        assert phrase in tab.text
        assert not tab.errors
        if page not in ("projects", "upload"):  # they serve the other projects too
            assert OF_POST_EDITING.findall(tab.text) == []


@pytest.mark.parametrize("page", UNSUITED)
def test_a_page_for_post_editing_says_so(page, stages, visit):
    assert "and “Headlines” is for rating." in visit(stages[1], page).text


def test_a_simulation_starts_from_the_projects_ratings(stages, visit):
    assert "Every rating of quality in “Headlines”" in visit(stages[1], "simulate").text


def test_a_raters_ratings_are_excluded_and_restored(db, visit):
    rows = [{"text": f"Text {n}", "quality": 3, "rater": ["Ana", "Ben"][n > 1]} for n in range(5)]
    project = make_rating_project(db, rows)
    first, second = (visit(db, "people").fill("Rater", "Ben").run() for _ in range(2))
    assert "Ben has 0 ratings in use, and 3 excluded." in first.click("Exclude").text
    second.click("Exclude")  # on a stale page, it does not undo the first
    assert visit(db, "dashboard", project=project.slug).figures["Texts rated"] == "2 of 5"
    assert "Ben has 3 ratings in use" in first.click("Restore").text


def test_a_rater_gets_the_rating_form(db, visit):
    token = people.invite(db, "Ana", make_rating_project(db, 3), "translator").token
    assert visit(db, "edit", token).components["editor"]["rating"] is True
    assert "signed in as a rater" in visit(db, "settings", token).text


def test_the_ends_are_reworded_but_not_over_a_newer_wording(db, visit):
    project = make_rating_project(db, 3, *TARGETS)
    first, second = visit(db, "settings"), visit(db, "settings")
    first.fill("5 means", " flawless ").click("Save")
    second.fill("1 means", "unusable").click("Save")
    assert "“poor” to “flawless”" in second.errors[0]
    quality, topic = targets_of(projects.get_project(db, project.slug))
    assert (quality.low_label, quality.high_label) == ("poor", "flawless")
    assert topic.classes == ("news", "sport")


@pytest.mark.parametrize(
    ("target", "texts", "has_margin"),
    [("quality=1..5", ("source", "mt"), False), ("topic=a,b", ("text",), True)],
)
def test_only_suitable_strategies_and_models_are_offered(target, texts, has_margin, db, visit):
    make_rating_project(db, 3, target, texts=texts)
    tab = visit(db, "settings")
    strategies, models = tab.field("Strategy").options, tab.field("Model").options
    assert ("margin" in strategies, "per-second" in strategies) == (has_margin, False)
    assert ("aligned" in models, "thesis" in models) == (len(texts) == 2, False)
    tab.fill("Strategy", "random").click("Save")
    assert projects.list_projects(db)[0].strategy == "random"


def test_the_sample_is_offered_to_rate(db, visit):
    tab = visit(db, "projects").click("Rate the reviews")
    (project,) = projects.list_projects(db)
    status = project_status(db, project)
    assert "model-written" in project.name
    assert (status.segments, status.labelled) == (300, 0)
    assert tab.components["editor"]["slug"] == project.slug
