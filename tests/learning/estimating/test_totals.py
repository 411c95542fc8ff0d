"""The engine against brute force, on made-up inputs."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from gpal.gp.fitting import optimise
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Bias, Drift, Sum
from gpal.gp.kernels.drift import Spells
from gpal.gp.model import GP
from gpal.gp.noise import LengthNoise
from gpal.gp.parameters import Parameter
from gpal.gp.posterior import condition
from gpal.gp.trend import Trend
from gpal.learning.estimating import quote as engine
from gpal.learning.estimating.calibration import Calibration
from gpal.learning.estimating.shares import shares_so_far
from gpal.learning.models.columns import edited_by, log_order
from gpal.learning.models.components import named_kernel, named_warp
from gpal.learning.models.translators import with_people
from gpal.learning.picking.learner import Learner

ANYONE = {"": 1.0}

AS_IT_IS = Calibration(0.0, 1.0)  # exact for a log warp
make_quote = partial(engine.quote, calibration=AS_IT_IS)


def segments(size, seed, names=("",)):
    rng = np.random.default_rng(seed)
    features, people = rng.normal(size=(size, 3)), np.resize(names, size)
    plain = {"order": np.zeros((size, 1)), "weight": np.ones(size), "translator": people}
    inputs = Inputs.of(features=features, tokens=rng.integers(3, 40, size) * 1.0, **plain)
    slow = 0.7 * (people == "Slow")
    return inputs, np.exp(0.7 + slow + 0.3 * np.sin(features[:, 0]) + rng.normal(0, 0.6, size))


def fitted(size=40, warp="log-tanh2", names=("",)):
    prior = Parameter.log_normal
    kernel = Sum((Bias(prior(1.0)), named_kernel("matern52", "features", 3, 0.1, prior)))
    noise = LengthNoise("tokens", prior(0.3), prior(1.0))
    gp = GP(kernel, noise, named_warp(warp, priors=True), Parameter.normal(0.5))
    inputs, rates = segments(size, 0, names)
    gp = optimise(with_people(gp, [name for name in names if name], 3), inputs, rates)
    return condition(gp, inputs, rates), rates


def drawn_seconds(posterior, rates, job, draws=8000):
    """The textbook's formulas, with a job × job matrix."""
    gp, known = posterior.gp, posterior.inputs
    cross = gp.kernel(job, known)
    weights = cross @ np.linalg.inv(gp.kernel(known, known) + np.diag(gp.noise_variance(known)))
    mean = gp.prior_mean(job) + weights @ (gp.warp.forward(rates) - gp.prior_mean(known))
    covariance = gp.kernel(job, job) - weights @ cross.T + np.diag(gp.noise_variance(job))
    warped = np.random.default_rng(1).multivariate_normal(mean, covariance, draws)
    return gp.warp.inverse(warped) * job["tokens"]


def assert_describes(total, draws, tolerance=0.025):
    expected = draws.mean(), *np.quantile(draws, [0.05, 0.95])
    assert tuple(total.summary().values()) == pytest.approx(expected, rel=tolerance)


@pytest.mark.parametrize("size", [1, 8, 80])
def test_a_total_is_that_of_joint_draws(size):
    (posterior, rates), (job, _) = fitted(warp="log"), segments(size, 1)
    draws = drawn_seconds(posterior, rates, job, 8000 if size > 8 else 60_000)
    quote = make_quote(posterior, job.take, size, ANYONE)
    assert_describes(quote.total, draws.sum(axis=1))
    each = quote.segments.seconds(posterior.gp.warp)
    assert each["q90"] == pytest.approx(np.quantile(draws, 0.9, axis=0), rel=0.06)
    assert each["mean"].sum() == pytest.approx(quote.total.seconds)


def test_the_link_stands_for_a_warp_with_steps():
    (posterior, rates), (job, _) = fitted(300), segments(80, 1)
    total = engine.quote(posterior, job.take, len(job), ANYONE).total
    assert_describes(total, drawn_seconds(posterior, rates, job).sum(axis=1), 0.05)


def test_samples_of_the_covariance_stand_for_the_job_and_its_documents():
    (posterior, rates), (job, _) = fitted(warp="log"), segments(700, 1)
    order = np.argsort(job["features"][:, 0])  # so that a document's segments are alike
    documents = [np.sort(rows) for rows in np.split(order, [40, 120])]
    draws = drawn_seconds(posterior, rates, job)
    quote = make_quote(posterior, job.take, len(job), ANYONE, documents)
    assert_describes(quote.total, draws.sum(axis=1))
    for rows, total in zip(documents, quote.documents, strict=True):
        assert_describes(total, draws[:, rows].sum(axis=1))


def test_each_person_and_a_newcomer():
    (posterior, rates), (job, _) = fitted(80, "log", ("Quick", "Slow")), segments(150, 1)
    team = {"Quick": 0.5, "Slow": 0.25, "New": 0.25}
    quote = make_quote(posterior, job.take, len(job), team)
    for name, alone in quote.alone.items():
        draws = drawn_seconds(posterior, rates, edited_by(job, [name] * len(job)))
        assert_describes(alone.total(), draws.sum(axis=1), 0.03)
    dealt = edited_by(job, np.resize(["Quick", "Slow", "Quick", "New"], len(job)))
    assert_describes(quote.total, drawn_seconds(posterior, rates, dealt).sum(axis=1), 0.05)
    shares = (quote.alone[name].share(share).seconds for name, share in team.items())
    assert sum(shares) == pytest.approx(quote.total.seconds)


def test_a_job_goes_on_from_each_persons_place_in_their_work():
    (blank, rates), (job, _) = fitted(warp="log", names=("",)), segments(400, 1)
    unit = Parameter.positive(1.0, fixed=True)
    kernel = Sum(
        (blank.gp.kernel, Drift("order", "translator", unit, 0.06, 0.1, Spells(0.15, 0.1, 3.0)))
    )
    gp = replace(blank.gp, kernel=kernel, trend=Trend(unit, {"order": -0.08}, "translator", {}))
    posterior = condition(gp, edited_by(blank.inputs, ["Ana"] * 40, np.arange(1, 41)), rates)
    for name, first in (("Ana", 41), ("New", 1)):
        ordered = edited_by(job, [name] * len(job), np.arange(len(job)) + first)
        total = make_quote(posterior, job.take, len(job), {name: 1.0}).total
        assert_describes(total, drawn_seconds(posterior, rates, ordered).sum(axis=1))
    unknown, *known, last, beyond = log_order([np.nan, *range(1, 3001), 10**6]).ravel()
    assert unknown == 0 and all(known) and last == beyond


def test_calibration_is_by_leaving_each_label_out_and_ignores_an_outlier():
    posterior, rates = fitted(warp="log")
    inputs, tokens, rows = posterior.inputs, posterior.inputs["tokens"], np.arange(len(rates))
    others = (condition(posterior.gp, inputs.take(rows != i), rates[rows != i]) for i in rows)
    expected = [each.predict(inputs.take([i])).mean()[0] for i, each in enumerate(others)]
    share = Calibration.of(posterior).intercept / np.log(tokens @ rates / (tokens @ expected))
    assert 0.75 < share < 1
    rates[tokens.argmax()] *= 200
    assert Calibration.of(condition(posterior.gp, inputs, rates)).intercept < 0.1


def from_sample(posterior, job, size, calibration=None):
    """Return the job's total from its first rows, each dealt to one person."""
    whole, shares = (len(job), job["tokens"].sum()), shares_so_far(posterior)
    options = {"job": whole, "calibration": calibration, "by_person": False}
    return engine.quote(posterior, job.take, size, shares, **options).total


def test_picks_count_in_full_and_draws_by_their_weights():
    (blank, _), (inputs, rates), (job, _) = fitted(), segments(400, 2), segments(2000, 3)
    quick = np.arange(400) >= 120
    rates[quick] *= 0.6

    def over_flat(weights, flat_weights, seen=slice(None), held_out=None):
        marked = edited_by(inputs, [""] * 400, weights=weights)
        posterior = condition(blank.gp, marked.take(seen), rates[seen])
        found = from_sample(posterior, job, 300, Calibration.of(posterior, held_out))
        flat = np.average(rates, weights=inputs["tokens"] * flat_weights)
        return found.seconds / (flat * job["tokens"].sum())

    drawn, held_out = np.where(quick, 0.1, 3.0), (inputs.take(~quick), rates[~quick])
    assert over_flat(~quick, 1) == over_flat(np.ones(400), 1) == pytest.approx(1, abs=0.07)
    assert over_flat(drawn, drawn) == pytest.approx(1, abs=0.07)
    assert over_flat(~quick, 1, quick, held_out) == pytest.approx(1, abs=0.07)


def test_spells_join_only_one_persons_neighbouring_places():
    spells = Spells(0.15, 10 / 100.5, end=log_order(3000).item())
    kernel = Drift("order", "translator", Parameter.positive(1.0), 0.0, 0.0, spells)
    places = [5, 15, 5, np.nan, np.nan, 4000, 5000]
    inputs = edited_by(segments(7, 0)[0], list("AABAAAA"), places)
    expected = np.diag([1.0, 1, 1, 0, 0, 0, 0])
    expected[0, 1] = expected[1, 0] = np.exp(-1)
    assert kernel(inputs, inputs) == pytest.approx(0.15**2 * expected)


def test_the_remaining_time_from_a_sample_and_a_live_factor_agrees_with_the_quote():
    (posterior, rates), (job, _) = fitted(300, "log", ("Quick", "Slow")), segments(3000, 1)
    learner = Learner(posterior.gp, job.take(slice(5)))
    learner.teach(posterior.inputs, rates)
    rough = from_sample(learner.posterior, job, 500)
    quote = engine.quote(posterior, job.take, len(job), shares_so_far(posterior))
    assert rough.summary() == pytest.approx(quote.total.summary(), rel=0.04)


def test_more_labels_narrow_the_interval_as_foretold():
    (posterior, rates), (job, times) = fitted(warp="log"), segments(1500, 1)
    before = make_quote(posterior, job.take, len(job), ANYONE).estimate
    inputs = Inputs.concatenate([posterior.inputs, job.take(slice(80))])
    later = condition(posterior.gp, inputs, [*rates, *times[:80]])
    after = make_quote(later, job.take(slice(80, None)).take, len(job) - 80, ANYONE).estimate
    foretold = before.after(before.seconds * 80 / len(job))
    spread = np.sqrt(foretold.own + foretold.shared) / (before.seconds * (1 - 80 / len(job)))
    assert spread == pytest.approx(np.sqrt(after.own + after.shared) / after.seconds, rel=0.15)
