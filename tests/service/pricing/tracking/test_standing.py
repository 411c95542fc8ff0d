from datetime import date, datetime, timedelta
from types import SimpleNamespace

import numpy as np
import pytest

from gpal.service import projects
from gpal.service.editing import choosing, verdicts
from gpal.service.pricing.terms import PricingTerms
from gpal.service.pricing.tracking import history
from gpal.service.pricing.tracking.chances import deadline_chance
from gpal.service.pricing.tracking.overview import overview
from gpal.service.pricing.tracking.standing import forecasts_of
from gpal.service.projects import lifecycle
from gpal.service.projects.status import project_status
from gpal.service.time_estimate import TimeEstimate
from gpal.service.trainer.stand_in import catch_up
from gpal.store.schema import Forecast, Label
from tests.projects import make_project, submit
from tests.service.pricing.examples import MONDAY, draw_hours, team_quote
from tests.service.pricing.tracking.examples import (
    add_file,
    latest,
    records,
    report_left,
    send,
    timed,
    work,
)

JOB = {"job.tsv": records(20)}


@pytest.fixture
def project(db):
    return make_project(db, JOB["job.tsv"])


def test_flagged_time_is_spent_and_review_overlap_and_exclusions_are_apart(db):
    project = make_project(db, records(3))
    projects.set_overlap(db, project, 1.0, 2)
    for seconds in (10, 400, 7):
        work(db, project, 1, seconds)
    work(db, project, 1, 25, "Ben")
    submit(db, choosing.claim(db, project, "Rita", "reviewer"), 5)
    with db.read() as tx:
        label = tx.query(Label).filter_by(seconds=7).one()
    verdicts.exclude(db, project, label.id)
    spent = {"seconds": 410, "flagged": 400, "excluded": 7, "overlap": 25, "review": 5}
    assert dict(latest(db, project).spent) == spent


@pytest.mark.parametrize(("left", "warnings"), [(80, []), (100, []), (120, ["overrun"])])
def test_the_chance_of_an_overrun_is_that_of_simulated_jobs(db, project, left, warnings):
    send(db, project, JOB, 2000)
    work(db, project, 10, 100)
    add_file(db, project, "extra.tsv", records(30, "extra"))
    report_left(db, project, 40 * left)  # a quarter of it is quoted
    job = latest(db, project)
    spread = np.sqrt(np.log(1.04))
    draws = 1000 + 10 * left * np.random.default_rng(0).lognormal(-(spread**2) / 2, spread, 200_000)
    truth = draws.mean(), *np.quantile(draws, [0.05, 0.95])
    assert list(dict(job.forecast).values()) == pytest.approx(truth, rel=0.003)
    overrun = np.mean(draws > job.quote.editing_seconds)
    assert job.quote.overrun_chance == pytest.approx(overrun, abs=0.004)
    assert job.quote.warnings == warnings


@pytest.mark.parametrize(
    ("day", "hour", "days"), [(1, 15, 4), (2, 0, 4), (4, 12, 1.5), (5, 6, 0.75), (6, 9, 0)]
)
def test_the_deadline_holds_what_is_left_of_each_share_against_the_days_left(day, hour, days):
    quote, share = team_quote(), max(days, 1) / 4
    left = TimeEstimate(
        **{name: share * getattr(quote, name) for name in TimeEstimate.model_fields}
    )
    terms = PricingTerms(deadline=date(2027, 3, 5), hours_a_day=5, own_hours_a_day={"Cy": 2.5})
    job = SimpleNamespace(remaining=left, last_finished_at=0, assigned={})
    now = datetime(2027, 3, day, hour)
    truth = np.all(share * draw_hours() <= days * np.array([5, 5, 2.5]), axis=1).mean()
    assert deadline_chance(job, quote, terms, MONDAY, now) == pytest.approx(truth, abs=0.005)


def test_a_deadline_is_warned_of_until_the_job_ends_or_is_archived(db, project):
    send(db, project, JOB, 2000, deadline=date.today() - timedelta(1), overrun_weight=3)
    assert latest(db, project).quote.warnings == ["deadline"]
    lifecycle.set_archived(db, project, True)
    assert latest(db, project).quote.warnings == []
    lifecycle.set_archived(db, project, False)
    work(db, project, 20, 90)
    quote = latest(db, project).quote
    assert (quote.warnings, quote.deadline_chance, quote.overrun_chance) == ([], 0, 0)
    for hours, chance in ((0.59, 0), (0.61, 1)):
        send(db, project, JOB, 2000, available_hours=hours, allowance=0.2)
        assert latest(db, project).quote.deadline_chance == chance


def test_a_deadline_draws_near_though_nobody_works(db, project, monkeypatch):
    send(db, project, JOB, 2000, deadline=date.today() + timedelta(7))
    assert latest(db, project).quote.warnings == []
    monkeypatch.setattr("time.time", (datetime.now() + timedelta(8)).timestamp)
    assert latest(db, project).quote.warnings == ["deadline"]


def test_forecasts_are_sparse_bounded_and_spread_over_the_job(db, project, monkeypatch):
    clock = SimpleNamespace(now=2e9)
    monkeypatch.setattr("time.time", lambda: clock.now)
    monkeypatch.setattr(history, "MAX_FORECASTS", 8)
    send(db, project, JOB, 2000)
    history.record_forecast(db, project.id)
    assert len(forecasts_of(db, project, latest(db, project))) == 1
    for _ in range(40):
        clock.now += 1000
        history.record_forecast(db, project.id)
    with db.read() as tx:
        moments = np.array([row.created_at for row in tx.query(Forecast).order_by(Forecast.id)])
    assert (len(moments), moments[0], moments[-1]) == (8, 2e9, clock.now)
    assert np.diff(moments).max() <= 10_000


@pytest.mark.slow
def test_the_trainer_records_the_time_left_and_a_quote_for_the_whole_job_inherits_it(db, project):
    work(db, project, 12, 10)
    catch_up(db, project)
    left = project_status(db, project).remaining
    (point,) = forecasts_of(db, project, latest(db, project))
    assert (point.spent, point.forecast.high) == (120, pytest.approx(120 + left.high))
    send(db, project, JOB, 200)
    assert forecasts_of(db, project, latest(db, project))[0] == point
    add_file(db, project, "extra.tsv", records(3, "extra"))
    assert point not in forecasts_of(db, project, latest(db, project))


def test_the_overview_judges_only_finished_quotes_that_compare_like_with_like(db):
    assert (overview(db).projects, overview(db).past.quotes) == ([], 0)
    rows = JOB["job.tsv"]
    done = {
        "inside": timed(rows, 90),
        "above": timed(rows, 150),
        "synthetic": timed(rows, 100, synthetic=True),
        "shortened": timed(rows[:17], 100),
        "untimed": timed(rows, 0),
        "unfinished": timed(rows[:5], 100) + rows[5:],
    }
    for name in done:
        project = projects.create(db, name, None, None)
        send(db, project, JOB, 9000)
        send(db, project, JOB, 2000)
        add_file(db, project, "job.tsv", done[name])
        lifecycle.set_archived(db, project, name == "inside")
    send(db, make_project(db, timed(rows, 100)), JOB, 2000)
    found = overview(db)
    assert [(p.jobs[0].quote.state, p.jobs[0].quote.inside) for p in found.projects] == [
        ("finished", True),
        ("finished", False),
        ("finished", True),
        *[("incomparable", None)] * 2,
        ("open", None),
        ("hindsight", None),
    ]
    quoted = pytest.approx(2 * 2000, rel=0.005)
    past = {"quotes": 2, "inside": 1, "overrun": 1, "quoted_seconds": quoted, "spent_seconds": 4800}
    assert (dict(found.past), found.past_simulated.quotes) == (past, 1)
