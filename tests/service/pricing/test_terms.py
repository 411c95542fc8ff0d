from datetime import date, timedelta

import pytest

from gpal.errors import InputError
from gpal.service import projects
from gpal.service.pricing.saved import change_terms, usual_terms
from gpal.service.pricing.terms import PricingTerms, TermsOptions, save_terms, terms_of
from tests.projects import make_project, make_record
from tests.service.pricing.tracking.examples import records, save_quote


def test_a_project_keeps_its_terms_and_given_ones_override_them(db):
    project = make_project(db, [make_record("1", "der", "red")])
    assert terms_of(project) == terms_of(None) == PricingTerms()
    terms = PricingTerms(
        currency="JPY", hourly_rate=5000, available_hours=9, own_hours_a_day={"Ana": 4}
    )
    save_terms(db, project, terms)
    assert terms_of(projects.get_project(db, project.slug)) == terms

    changed = TermsOptions(rate=0, deadline="2027-03-01").terms(
        projects.get_project(db, project.slug)
    )
    assert (changed.hourly_rate, changed.currency, changed.available_hours) == (0, "JPY", None)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"rate": -1}, "hourly rate must be between"),
        ({"word_price": float("inf")}, "price per word must be between"),
        ({"risk": 0}, "running over must be between"),
        ({"deadline_hours": float("nan")}, "hours available must be between"),
        ({"hours_a_day": ["Ana=25"]}, "hours a day of Ana must be between"),
        ({"currency": "euro"}, "“EURO” is not a currency code"),
        ({"deadline": "2027-03-01", "deadline_hours": 8}, "not as both"),
        ({"deadline": "1 March"}, "as YYYY-MM-DD"),
        ({"hours_a_day": ["Ana"]}, "as 6 or as Ana=4"),
    ],
)
def test_wrong_terms_are_refused(wrong, message):
    with pytest.raises(InputError, match=message):
        TermsOptions(**wrong).terms(None)


def test_a_persons_hours_a_day_hold_under_any_spelling():
    terms = PricingTerms(own_hours_a_day={"ana": 4, "Ben": 5})
    assert [terms.hours_a_day_of(name) for name in ("Ana", "BEN", "Cy")] == [4, 5, 8]
    assert terms.changed(own_hours_a_day={"Ana": 6, "ben": None}).own_hours_a_day == {"Ana": 6}
    (warning,) = TermsOptions(hours_a_day=["6", "ANA=4", "Dee=4"]).warnings(["Ana", "Ben"])
    assert warning.startswith("Dee has no share")


def test_a_quote_with_no_project_starts_from_the_last_ones_terms_but_its_deadline(db):
    project, job = make_project(db, 2), {"job.tsv": records(2)}
    assert usual_terms(db, None) == PricingTerms()
    for owner, rate in ((None, 30), (None, 45), (project, 60)):
        job_id = save_quote(db, job, 1000, owner)
        change_terms(db, job_id, hourly_rate=rate, overrun_weight=2, deadline=date.max)
    assert usual_terms(db, None) == PricingTerms(hourly_rate=45, overrun_weight=2)


@pytest.mark.parametrize(("days", "is_kept"), [(-30, False), (0, False), (2, True)])
def test_a_new_quote_never_starts_with_a_deadline_that_has_come(db, days, is_kept):
    project, day = make_project(db, 2), date.today() + timedelta(days)
    save_terms(db, project, PricingTerms(hourly_rate=45, deadline=day))
    terms = terms_of(projects.get_project(db, project.slug))
    assert terms == PricingTerms(hourly_rate=45, deadline=day if is_kept else None)
