"""The home page and the dashboard lead through a job."""

import pytest

from gpal.service import people, projects
from gpal.service.editing import claims
from gpal.service.references import questions
from tests.projects import make_project, make_rating_project, post_edit, submit


def main_link(tab):
    found = [each for each in tab.app.main if getattr(each, "key", None) == "main-link"]
    return [link.proto.label for each in found for link in each.get("page_link")]


def test_the_dashboard_names_each_step_of_a_job(db, visit):
    project = make_project(db, 3)
    tab = visit(db, "dashboard")
    assert main_link(tab) == ["Get a price"]
    assert "How well it predicts" not in tab.text
    tried = claims.claim_next(db, project, "Mo")  # the manager tries the editor
    assert main_link(tab.run()) == ["Get a price"]
    people.invite(db, "Ana", project, "translator")
    assert main_link(tab.run()) == ["Invite more translators"]
    post_edit(db, project, "Ana")
    assert main_link(tab.run()) == []
    assert "The curves start once" in tab.text
    assert not [key for key in tab.components if "nlpd" in key]
    unclear = claims.claim_next(db, project, "Ana")
    questions.ask(db, unclear.claim, "q", "Du or Sie?")
    assert main_link(tab.run()) == ["Answer questions"]
    (asked,) = questions.list_questions(db, project).questions
    questions.answer(db, project, asked.question, "Sie.", "Mo")
    for assignment in (tried, unclear):
        submit(db, assignment)
    assert main_link(tab.run()) == ["Export"]


def test_a_rating_project_is_not_sent_for_a_price(db, visit):
    make_rating_project(db, 3, "quality=1..5")
    assert main_link(visit(db, "dashboard")) == ["Invite raters"]


@pytest.mark.parametrize("label", ["Post-edit the sample", "Rate the reviews"])
def test_one_click_from_an_empty_install_opens_the_editor(label, db, visit):
    tab = visit(db, "projects")
    assert main_link(tab) == ["Upload a file"]
    editor = tab.click(label).components["editor"]
    assert [editor["slug"]] == [project.slug for project in projects.list_projects(db)]


def test_a_lost_link_is_replaced_though_it_opens_only_one_project(db, visit):
    project = make_project(db, 3)
    lost = people.invite(db, "Ana", project).token
    shown, *_ = visit(db, "people").click("Replace link").app.code
    found = people.identify(db, [shown.value.partition("token=")[2]])
    assert [link.name for link in found.own_links()] == ["Ana"]
    assert not people.identify(db, [lost]).own_links()
