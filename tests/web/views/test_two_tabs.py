"""A button acts on what its page showed, or is refused once."""

import time
from datetime import date, timedelta

import pytest

from gpal.glossary import GlossaryEntry
from gpal.service import Database, people, projects
from gpal.service.people import grants
from gpal.service.pricing.saved import change_terms, saved_terms
from gpal.service.references import glossary
from gpal.store.schema import Job
from tests.projects import make_project
from tests.released import stored


@pytest.fixture
def released(tmp_path):
    db = Database(str(stored.write_database(tmp_path)))
    yield db
    db.close()


def test_applying_a_simulations_setting(released, visit):
    def strategy():
        return projects.get_project(released, "crew").strategy

    tab = visit(released, "simulate", project="crew", run="4")
    projects.set_strategy(released, projects.get_project(released, "crew"), "document-order")
    assert "Not applied" in tab.click("Apply").errors[0]
    assert "At present it picks by document-order" in tab.text
    assert strategy() == "document-order"
    assert not tab.click("Apply").errors
    assert strategy() == "random"


def test_adding_a_term_that_was_added_elsewhere(db, visit):
    def notes():
        return {term.source: term.note for term in glossary.list_terms(db, project)}

    project = make_project(db, 3)
    tab = visit(db, "brief")
    glossary.add_term(db, project, GlossaryEntry("lid", "Deckel", note="Theirs"))
    tab.fill("Term", "lid").fill("Translation", "Deckel").fill("Note on the term", "Mine")
    assert "Not added" in tab.click("Add the term").errors[0]
    assert notes() == {"lid": "Theirs"}
    assert not tab.click("Add the term").errors
    assert not tab.field("Term").value
    glossary.add_term(db, project, GlossaryEntry("pump", "Pumpe"))
    assert not tab.fill("Term", "cap").fill("Translation", "Kappe").click("Add the term").errors
    assert notes() == {"lid": "Mine", "pump": "", "cap": ""}


def test_revoking_everywhere_a_link_that_has_gained_a_project(db, visit):
    first, second, third = (make_project(db, 3, name) for name in "ABC")
    token = people.invite(db, "Ana", first, "translator").token
    (link,) = people.list_links(db, first)
    grants.add_project(db, link.id, second, "Ana", "translator")
    tab = visit(db, "people", project=first.slug)
    grants.add_project(db, link.id, third, "Ana", "translator")
    assert "Nothing was revoked" in tab.click("Revoke everywhere").errors[0]
    assert len(people.identify(db, [token]).own_links()) == 3
    tab.click("Revoke everywhere")
    assert not people.identify(db, [token]).links


def test_changing_one_term_is_not_seeing_the_others(released, visit):
    tab = visit(released, "quote", project="crew", run="2")
    change_terms(released, 2, hourly_rate=40)
    tab.fill("Price per word", "0.1").run()
    assert "Not marked" in tab.click("Mark as sent").errors[0]
    assert "marked as sent" in tab.click("Mark as sent").text


def test_a_reopened_quote_counts_only_the_days_that_are_left(released, visit):
    with released.write() as tx:
        tx.get(Job, 2).created_at = time.time() - 20 * 86400
    change_terms(released, 2, deadline=date.today() - timedelta(1))
    tab = visit(released, "quote", project="crew", run="2")
    assert tab.figures["Meeting the deadline"] == "under 1%"
    assert "deadline has passed" in tab.text


def test_nothing_is_sent_while_a_term_is_refused(released, visit):
    tab = visit(released, "quote", project="crew", run="2")
    tab.fill("Hourly rate", "45,5,0").click("Download the client's page")
    assert not any("content" in data for data in tab.components.values())
    assert "write a number" in tab.fill("Tax, %", "19").run().errors[0]
    assert tab.field("Hourly rate").value == "45,5,0"
    tab.fill("Hourly rate", "45,50").run().click("Download the client's page")
    assert any("content" in data for data in tab.components.values()) and not tab.errors
    assert saved_terms(released, 2).hourly_rate == 45.5


@pytest.mark.parametrize(("button", "rate"), [("Save mine", 50), ("Keep theirs", 40)])
def test_a_term_that_was_changed_elsewhere(button, rate, released, visit):
    tab = visit(released, "quote", project="crew", run="2")
    assert "write a number" in tab.fill("Hourly rate", "fifty").run().errors[0]
    change_terms(released, 2, hourly_rate=40)
    assert "Hourly rate is now 40" in tab.fill("Hourly rate", "50").run().errors[0]
    assert not tab.click(button).errors
    assert saved_terms(released, 2).hourly_rate == float(tab.field("Hourly rate").value) == rate
