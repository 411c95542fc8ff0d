from datetime import date, timedelta
from runpy import run_path

import numpy as np
import pytest

from gpal.paths import APP_DIR
from gpal.service.pricing.deadlines import deadline_chance, working_days
from gpal.service.pricing.terms import PricingTerms
from tests.service.pricing.examples import MONDAY, draw_hours, team_quote

QUOTE, HOURS = team_quote(), draw_hours()


def test_working_days_are_the_weekdays_after_the_quote_up_to_the_deadline():
    for start in (MONDAY + timedelta(n) for n in range(7)):
        for ahead in range(-9, 20):
            days = (start + timedelta(n) for n in range(1, ahead + 1))
            weekdays = sum(day.weekday() < 5 for day in days)
            assert working_days(start, start + timedelta(ahead)) == weekdays


@pytest.mark.parametrize(("day", "days"), [(4, 3), (5, 4), (7, 4), (8, 5), (10, 7)])
def test_the_slowest_share_decides_as_in_simulated_jobs(day, days):
    own = {"Ben": 6, "Cy": 2.5}
    terms = PricingTerms(
        deadline=date(2027, 3, day), hours_a_day=5, own_hours_a_day=own, allowance=0.1
    )
    truth = np.all(days * np.array([5, 6, 2.5]) >= 1.1 * HOURS, axis=1).mean()
    assert deadline_chance(QUOTE, terms, MONDAY) == pytest.approx(truth, abs=0.004)

    migration = run_path(str(APP_DIR / "db" / "versions" / "0009_saved_jobs.py"))
    released = QUOTE.model_copy(
        update={"correlations": migration["_correlations"](QUOTE.model_dump())}
    )
    assert deadline_chance(released, terms, MONDAY) == pytest.approx(truth, abs=0.03)


def test_the_teams_hours_are_divided_among_its_people():
    chance = deadline_chance(QUOTE, PricingTerms(available_hours=54), MONDAY)
    assert chance == pytest.approx(np.all(HOURS <= 18, axis=1).mean(), abs=0.004)
    assert chance < 0.5 < 0.9 < np.mean(HOURS.sum(axis=1) <= 54)


def test_with_nobody_named_one_person_does_it_all():
    terms, alone = (
        PricingTerms(deadline=date(2027, 3, 8)),
        team_quote(translators=[], correlations=[]),
    )
    truth = np.mean(HOURS.sum(axis=1) <= 40)
    assert deadline_chance(alone, terms, MONDAY) == pytest.approx(truth, abs=0.005)


def test_no_deadline_a_past_one_and_a_distant_one():
    deadlines = None, date.min, MONDAY, date.max
    chances = [deadline_chance(QUOTE, PricingTerms(deadline=day), MONDAY) for day in deadlines]
    assert chances == [None, 0, 0, 1]
