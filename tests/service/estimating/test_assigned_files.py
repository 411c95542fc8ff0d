"""An assigned file goes at its translator's pace, and nobody helps them to meet the deadline."""

from datetime import date, datetime
from types import SimpleNamespace

import numpy as np
import pytest

from gpal.learning.estimating.shares import with_assigned
from gpal.learning.sentences import ANYONE
from gpal.service import people, projects
from gpal.service.estimating.quotes.computing import prepare
from gpal.service.estimating.quotes.request import QuoteRequest
from gpal.service.people.assigning import assign
from gpal.service.pricing.terms import PricingTerms
from gpal.service.pricing.tracking.chances import deadline_chance
from gpal.service.projects.status import project_status
from gpal.service.trainer.stand_in import catch_up
from tests.projects import make_project, post_edit
from tests.service.estimating.test_one_rule import rest
from tests.service.pricing.examples import MONDAY, draw_hours, team_quote
from tests.service.pricing.tracking.examples import add_file, latest, records

THIRDS = dict.fromkeys(("Ana", "Ben", "Cy"), 1 / 3)


@pytest.mark.parametrize(
    ("usual", "assigned", "shares"),
    [
        (THIRDS, {"Ana": 0.2}, THIRDS),
        (THIRDS, {"Ana": 0.6}, {"Ana": 0.6, "Ben": 0.2, "Cy": 0.2}),
        (THIRDS, {"Ana": 0.6, "Ben": 0.3}, {"Ana": 0.6, "Ben": 0.3, "Cy": 0.1}),
        (THIRDS, {"Di": 0.4}, {"Ana": 0.2, "Ben": 0.2, "Cy": 0.2, "Di": 0.4}),
        (THIRDS, {"Ana": 0.1 + 0.2, "Di": 0.7}, {"Ana": 0.3, "Di": 0.7}),
        ({ANYONE: 1.0}, {"Ana": 0.1}, {"Ana": 1}),
    ],
)
def test_people_do_their_own_part_and_then_share_the_rest(usual, assigned, shares):
    assert with_assigned(usual, assigned) == pytest.approx(shares)


@pytest.mark.slow
def test_the_quote_and_the_time_left_go_at_the_pace_of_the_one_who_has_the_file(db):
    project, noise = make_project(db, 120), np.random.default_rng(0)
    for name, seconds in [("Ana", 20), ("Ben", 80)] * 15:
        post_edit(db, project, name, seconds * noise.lognormal(0, 0.1))
    people.invite(db, "Ben", project)
    catch_up(db, project)
    shared, request = project_status(db, project).remaining, QuoteRequest(team=["Ben"])
    alone = prepare(request, projects.model_of(project), (db, project)).quick_quote().seconds
    assign(db, project, "job.tsv", "Ben")
    catch_up(db, project)
    quote = rest(db, project)
    assert [(each.name, each.share) for each in quote.translators] == [("Ben", 1)]
    assert quote.seconds == pytest.approx(alone, rel=0.02)
    assert quote.seconds > 1.3 * shared.seconds
    assert project_status(db, project).remaining.seconds == pytest.approx(alone, rel=0.15)


def test_a_job_knows_how_much_of_it_each_person_has(db):
    project = make_project(db, records(10))
    add_file(db, project, "own.tsv", records(30, "own"))
    people.invite(db, "Ana", project)
    assign(db, project, "own.tsv", "Ana")
    assert latest(db, project).assigned == {"Ana": 0.75}


@pytest.mark.parametrize(("name", "share"), [("ana", 0.9), ("Di", 0.7)])
def test_a_deadline_waits_for_the_one_who_has_most_of_the_job(name, share):
    quote, terms = team_quote(), PricingTerms(deadline=date(2027, 3, 5), hours_a_day=7)

    def chance(assigned):
        job = SimpleNamespace(remaining=quote, last_finished_at=0, assigned=assigned)
        return deadline_chance(job, quote, terms, MONDAY, datetime(2027, 3, 1, 12))

    hours = draw_hours()
    alone = hours[:, 0] / 0.5 if name == "ana" else hours.sum(axis=1)
    assert chance({name: share}) == pytest.approx(np.mean(share * alone <= 28), abs=0.02)
    assert chance({name: 0.01}) == chance({}) > 0.95
