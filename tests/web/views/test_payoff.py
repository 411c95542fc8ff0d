from gpal.service import projects
from gpal.store import models
from tests.projects import make_project, make_rating_project


def report(db, project, error_fall, stopped_paying):
    found = {"labels": 100, "error_fall": error_fall, "stopped_paying": stopped_paying}
    with db.write() as tx:
        models.save_report(tx, project.id, {"payoff": found})


def test_one_click_finishes_in_reading_order_once_labels_stop_paying(db, visit):
    project = make_project(db, 5)
    report(db, project, 0.04, False)
    tab = visit(db, "dashboard")
    assert "100 more labels would lower the model's error by about 4.0%." in tab.text
    assert "the rest in order" not in tab.text
    report(db, project, 0.004, True)
    assert "Labels have stopped paying" in tab.run().text
    assert "is being finished in reading order" in tab.click("Finish in reading order").text
    assert projects.get_project(db, project.slug).strategy == "document-order"


def test_a_rating_project_is_pointed_to_the_export(db, visit):
    project = make_rating_project(db, 5)
    report(db, project, 0.04, False)
    assert "Carry on" in visit(db, "dashboard", project=project.slug).text
    report(db, project, 0.004, True)
    text = visit(db, "dashboard", project=project.slug).text
    assert "Labels have stopped paying" in text and "The export has the model's value" in text
    assert "reading order" not in text


def test_the_setting(db, visit):
    project = make_project(db, 5)
    tab = visit(db, "settings")
    tab.fill("Finish in reading order without asking", True).click("Save")
    stored = projects.get_project(db, project.slug)
    assert (stored.auto_finish, stored.strategy) == (True, "uncertainty")
