"""One Save writes what was changed on the page, and nothing else."""

import pytest

from gpal.learning.models.choice import ModelChoice
from gpal.learning.simulation.plan import SimulationPlan
from gpal.service import lab, projects
from gpal.service.editing import time_rule
from gpal.service.estimating import priors
from tests.projects import make_project, make_rating_project

PACE = "Your team's usual words an hour"


@pytest.fixture
def project(db):
    return make_project(db, 4, "Manual")


@pytest.fixture
def stored(db, project):
    return lambda: projects.get_project(db, project.slug)


def test_one_save_writes_every_change(db, stored, visit):
    tab = visit(db, "settings").fill("Share the work among them", True).run()
    tab.fill("Project name", "Guide").fill("Target language", "de").fill(PACE, 700)
    tab.fill("Strategy", "random").fill("Share of scratch, %", 12.5)
    tab.fill("Share of sentences, %", 10).fill("Limit, in seconds", 45)
    assert not tab.click("Save").errors
    now = stored()
    assert (now.name, now.target_lang, priors.usual_pace(now)) == ("Guide", "de", 700)
    assert (now.strategy, now.conditions["scratch"]) == ("random", 0.2)
    assert (now.overlap_share, now.idle_limit) == (0.1, 45)
    assert "nothing to save" in tab.click("Save").text
    assert stored().revision == now.revision

    tab.fill("Share the work among them", False).fill("Start from", "No prior").click("Save")
    assert (stored().conditions, projects.model_of(stored()).prior) == ({}, "none")


def test_a_save_undoes_nothing_that_it_did_not_change(db, project, stored, visit):
    projects.set_overlap(db, project, 0.125)  # which its field shows as 12
    tab = visit(db, "settings")
    time_rule.set_time_rule(db, project, 300, False)
    assert "Saved: the name." in tab.fill("Project name", "Guide").click("Save").text
    assert (stored().idle_limit, stored().overlap_share) == (300, 0.125)
    assert tab.field("Limit, in seconds").value == 300


def test_a_clash_is_refused_once_and_holds_up_nothing_else(db, project, stored, visit):
    tab = visit(db, "settings")
    time_rule.set_time_rule(db, project, 300, True)
    tab.fill("Limit, in seconds", 45).fill("Project name", "Guide").click("Save")
    (refusal,) = tab.errors
    assert "changed elsewhere" in refusal
    assert "now 300 seconds" in refusal
    assert (stored().name, stored().idle_limit) == ("Guide", 300)
    assert tab.field("Limit, in seconds").value == 45
    assert not tab.click("Save").errors
    assert stored().idle_limit == 45


def test_a_bad_value_is_named_and_stays_on_screen(db, stored, visit):
    tab = visit(db, "settings").fill("Limit, in seconds", 5).fill(PACE, 700).click("Save")
    assert tab.errors == [
        "Not saved: the rule for pauses. The limit must be from 10 to 3600 s, not 5."
    ]
    assert "Saved: the usual pace." in tab.text
    assert (tab.field("Limit, in seconds").value, stored().idle_limit) == (5, 120)
    assert not tab.fill("Limit, in seconds", 50).click("Save").errors
    assert stored().idle_limit == 50
    assert "Choose a prior file" in tab.fill("Start from", "A prior file").click("Save").errors[0]


def simulated(db, model):
    plan = SimulationPlan((model,), ("random",), initial=10, budget=11, repeats=1)
    return str(lab.start_simulation(db, lab.PoolRequest(), plan))


@pytest.mark.parametrize(("before", "run_with"), [(None, "none"), ("none", None)])
def test_apply_takes_the_prior_that_was_run(before, run_with, db, project, stored, visit):
    priors.set_words_per_hour(db, project, 700)
    priors.set_prior(db, project, before)
    make_rating_project(db, 3, "quality=1..5")
    tab = visit(db, "simulate", run=simulated(db, ModelChoice(prior=run_with)))
    assert tab.field("Apply to").options == ["Manual"]
    assert not tab.click("Apply").errors
    assert (stored().strategy, projects.model_of(stored()).prior) == ("random", run_with)
    assert priors.usual_pace(stored()) == 700


def test_apply_asks_again_if_the_prior_was_changed_elsewhere(db, project, stored, visit):
    tab = visit(db, "simulate", run=simulated(db, ModelChoice()))
    priors.set_prior(db, project, "none")
    assert "Not applied" in tab.click("Apply").errors[0]
    assert projects.model_of(stored()).prior == "none"
