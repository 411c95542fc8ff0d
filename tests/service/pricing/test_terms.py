from datetime import date, timedelta

import pytest

from gpal.errors import InputError
from gpal.service import projects
from gpal.service.pricing.amounts import read_number
from gpal.service.pricing.options import TermsOptions
from gpal.service.pricing.saved import change_terms, saved_terms
from gpal.service.pricing.terms import PricingTerms, save_terms, terms_of, usual_terms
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
        usual_terms(db, projects.get_project(db, project.slug))
    )
    assert (changed.hourly_rate, changed.currency, changed.available_hours) == (0, "JPY", None)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"rate": -1}, "Hourly rate must be between"),
        ({"word_price": float("inf")}, "Price per word must be between"),
        ({"tax_percent": "119"}, "Tax, % must be between"),
        ({"rate": "1,250"}, "two readings. Write 1250 or 1.250"),
        ({"rate": "1,2,5"}, "Hourly rate: write a number"),
        ({"client": "x" * 401}, "Client: write at most"),
        ({"risk": 0}, "running over must be between"),
        ({"deadline_hours": float("nan")}, "until the deadline must be between"),
        ({"hours_a_day": ["Ana=25"]}, "hours a day of Ana must be between"),
        ({"currency": "euro"}, "“EURO” is not a currency code"),
        ({"deadline": "2027-03-01", "deadline_hours": 8}, "not as both"),
        ({"deadline": "1 March"}, "as YYYY-MM-DD"),
        ({"hours_a_day": ["Ana"]}, "as 6 or as Ana=4"),
    ],
)
def test_wrong_terms_are_refused(wrong, message):
    with pytest.raises(InputError, match=message):
        TermsOptions(**wrong).terms(PricingTerms())


def test_a_persons_hours_a_day_hold_under_any_spelling():
    terms = PricingTerms(own_hours_a_day={"ana": 4, "Ben": 5})
    assert [terms.hours_a_day_of(name) for name in ("Ana", "BEN", "Cy")] == [4, 5, 8]
    assert terms.changed(own_hours_a_day={"Ana": 6, "ben": None}).own_hours_a_day == {"Ana": 6}
    (warning,) = TermsOptions(hours_a_day=["6", "ANA=4", "Dee=4"]).warnings(["Ana", "Ben"])
    assert warning.startswith("Dee has no share")


@pytest.mark.parametrize(
    ("number", "spellings"),
    [
        (45.5, ["45,50", "45.50", " 45,5 "]),
        (0.085, ["0,085", "0.085", ",085"]),
        (1.25, ["1.250", "1,25"]),
        (1250.5, ["1,250.50", "1.250,50", "1\u00a0250,50", "1'250.50", "1250,500"]),
        (1_250_000, ["1,250,000", "1.250.000", "1 250 000", "1.25e6"]),
    ],
)
def test_a_number_is_read_as_it_is_written_anywhere(number, spellings):
    assert {read_number(text, "Rate") for text in spellings} == {number}


def test_the_agency_is_kept_for_every_project_the_client_for_one_and_the_number_for_none(db):
    project, other = (make_project(db, 2, name) for name in ("One", "Other"))
    job_id = save_quote(db, {"job.tsv": records(2)}, 1000, project)
    change_terms(db, job_id, agency="Lingua Ltd", client="Acme", number="A-7")
    own = usual_terms(db, projects.get_project(db, project.slug))
    assert own == PricingTerms(agency="Lingua Ltd", client="Acme")
    assert saved_terms(db, job_id) == own.changed(number="A-7")
    assert usual_terms(db, other) == PricingTerms(agency="Lingua Ltd")
    assert not usual_terms(db, other).are_set


@pytest.mark.parametrize(("days", "is_kept"), [(-30, False), (0, False), (2, True)])
def test_a_new_quote_never_starts_with_a_deadline_that_has_come(db, days, is_kept):
    project, day = make_project(db, 2), date.today() + timedelta(days)
    save_terms(db, project, PricingTerms(hourly_rate=45, deadline=day))
    terms = terms_of(projects.get_project(db, project.slug))
    assert terms == PricingTerms(hourly_rate=45, deadline=day if is_kept else None)
