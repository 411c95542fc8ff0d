import time
from math import log

import pytest
from scipy.stats import norm

from gpal.errors import ConflictError, InputError, NotFoundError
from gpal.service import jobs, projects
from gpal.service.pricing.terms import PricingTerms, save_terms, terms_of
from gpal.service.pricing.tracking.sending import mark_sent, sent_moments, withdraw
from gpal.service.pricing.tracking.standing import track
from gpal.service.projects import lifecycle
from gpal.store.schema import Job
from tests.projects import make_project
from tests.service.pricing.tracking.examples import (
    add_file,
    latest,
    records,
    save_quote,
    save_rest,
    send,
    timed,
    work,
)

JOB = {"job.tsv": records(12)}


@pytest.fixture
def project(db):
    return make_project(db, JOB["job.tsv"])


def test_a_sent_quote_is_kept_once_and_outlasts_its_saved_quote_and_terms(db, project):
    job_id = save_quote(db, JOB, 36_000)
    for _ in range(2):
        mark_sent(db, job_id, PricingTerms(hourly_rate=50, currency="EUR", allowance=0.1), project)
    quoted_at = jobs.get_job(db, job_id).created_at
    assert sent_moments(db, project) == {quoted_at}
    (before,) = track(db, project)
    assert (before.quote.hours, before.quote.price) == (11, 550)
    assert before.quote.editing_seconds == pytest.approx(36_000)
    # A log-normal exceeds its mean when its normal is over half of its spread.
    assert before.quote.overrun_chance == pytest.approx(norm.sf(log(1.04) ** 0.5 / 2), abs=0.002)
    jobs.delete_job(db, job_id)
    save_terms(db, project, PricingTerms(hourly_rate=1))
    assert track(db, project) == [before]


def test_a_later_quote_replaces_one_for_the_same_file_until_it_is_withdrawn(db, project):
    send(db, project, JOB, 1000)
    send(db, project, JOB, 2000)
    later, earlier = (job.quote for job in track(db, project))
    assert (later.predicted.seconds, later.state, earlier.state) == (2000, "open", "replaced")
    with pytest.raises(NotFoundError):
        withdraw(db, make_project(db, 2), later.id)
    withdraw(db, project, later.id)
    with pytest.raises(NotFoundError, match="withdrawn"):
        withdraw(db, project, later.id)
    assert [(job.quote.id, job.quote.state) for job in track(db, project)] == [(earlier.id, "open")]


def test_quotes_for_different_files_are_each_held_against_their_own_hours(db, project):
    send(db, project, JOB, 100)
    work(db, project, 12, 10)
    add_file(db, project, "next.tsv", records(5, "next"))
    assert latest(db, project).unquoted == 5
    send(db, project, {"next.tsv": records(5, "next")}, 100)
    work(db, project, 2, 7)
    found = [(j.quote.state, j.segments, j.spent.seconds) for j in track(db, project)]
    assert found == [("open", 5, 14), ("finished", 12, 120)]


def test_an_uploaded_file_is_followed_once_it_is_imported_under_its_name(db):
    project = projects.create(db, "New client", None, None)
    send(db, project, JOB, 600)
    add_file(db, project, "past.tsv", timed(JOB["job.tsv"], 99), history=True)
    add_file(db, project, "pilot.tsv", timed(JOB["job.tsv"], 50))
    job = latest(db, project)
    assert (job.not_imported, job.segments, job.finished) == (["job.tsv"], 12, 0)
    assert (job.spent.seconds, job.forecast) == (0, job.quote.predicted)

    add_file(db, project, "job.tsv", JOB["job.tsv"])
    work(db, project, 3, 10)
    job = latest(db, project)
    assert (job.not_imported, job.segments, job.finished, job.spent.seconds) == ([], 12, 3, 30)
    assert job.forecast.seconds == pytest.approx(30 + 600 * 9 / 12)


def standings(db, project):
    return [(j.quote.state, j.finished, j.segments, j.spent.seconds) for j in track(db, project)]


def test_a_quote_for_a_second_file_replaces_none_though_neither_is_imported(db):
    project = projects.create(db, "New client", None, None)
    first = save_quote(db, JOB, 600)
    for job_id in (first, save_quote(db, {"next.tsv": records(5, "next")}, 100), first):
        mark_sent(db, job_id, PricingTerms(), project)
    assert standings(db, project) == [("open", 0, 5, 0), ("open", 0, 12, 0)]


def test_a_quote_for_an_uploaded_new_version_starts_afresh_and_the_first_stays_finished(
    db, project
):
    send(db, project, JOB, 100)
    work(db, project, 12, 10)
    revised = JOB["job.tsv"][:9] + records(12, "revised")[9:]
    send(db, project, {"job.tsv": revised}, 100)
    assert latest(db, project).not_imported == ["job.tsv"]
    assert standings(db, project) == [("open", 0, 12, 0), ("finished", 12, 12, 120)]
    add_file(db, project, "job.tsv", revised)
    work(db, project, 1, 7)
    assert standings(db, project) == [("open", 1, 3, 7), ("finished", 12, 12, 120)]


def test_another_file_of_a_finished_ones_name_is_followed_under_the_name_that_it_gets(db, project):
    work(db, project, 12, 10)
    send(db, project, {"job.tsv": records(5, "other")}, 100)
    add_file(db, project, "job.tsv", records(5, "other"))
    work(db, project, 2, 7)
    assert standings(db, project) == [("open", 2, 5, 14)]


def test_the_rest_leaves_out_the_pilot_however_late_it_is_marked(db, project):
    work(db, project, 2, 100)
    asked_at = time.time()
    work(db, project, 1, 100)  # while the quote's process starts
    rest, whole = save_rest(db, project, 90, asked_at=asked_at), save_quote(db, JOB, 120)
    work(db, project, 4, 10)
    mark_sent(db, rest, PricingTerms(), project)
    job = latest(db, project)
    assert (job.segments, job.finished, job.spent.seconds) == (9, 4, 40)
    mark_sent(db, whole, PricingTerms(), project)
    job = latest(db, project)
    assert (job.segments, job.finished, job.spent.seconds) == (12, 7, 340)


def test_what_cannot_be_marked_leaves_nothing_behind(db, project):
    rest, other = save_rest(db, project, 90), make_project(db, 2)
    with pytest.raises(InputError, match="only in its own project"):
        mark_sent(db, rest, PricingTerms(), other)
    lifecycle.set_archived(db, project, True)
    with pytest.raises(ConflictError, match="archived"):
        mark_sent(db, rest, PricingTerms(), project)
    assert latest(db, project).quote is latest(db, other).quote is None


def test_a_new_project_takes_the_quotes_terms_and_pace(db, project):
    job_id, terms = (
        save_quote(db, JOB, 1000),
        PricingTerms(hourly_rate=45, currency="EUR", allowance=0.2),
    )
    with db.write() as tx:
        tx.get(Job, job_id).params = tx.get(Job, job_id).params | {"words_per_hour": 1200}
    for each in (PricingTerms(), terms, PricingTerms(hourly_rate=1)):
        mark_sent(db, job_id, each, project)
    project = projects.get_project(db, project.slug)
    assert (terms_of(project), projects.model_of(project).words_per_hour) == (terms, 1200)
