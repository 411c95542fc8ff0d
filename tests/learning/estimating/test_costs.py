import numpy as np
import pytest

from gpal.learning.estimating.costs import Cost, Costs
from gpal.learning.estimating.estimate import Estimate, correlations


@pytest.mark.parametrize("size", [10, 40, 300])
def test_a_learned_share_is_unbiased_and_as_uncertain_as_it_says(size):
    rng, stated, errors, scores = np.random.default_rng(0), Cost.stated(0.3), [], []
    for truth in rng.gamma(1 / 0.4**2, 0.3 * 0.4**2, 1500):
        predicted = rng.lognormal(3, 0.5, size)
        cost = stated.given(truth * predicted * rng.lognormal(-0.18, 0.6, size), predicted)
        errors.append(cost.share - truth)
        scores.append(errors[-1] / np.sqrt(cost.variance))
    assert abs(np.mean(errors)) < 0.015
    assert 0.85 < np.mean(np.abs(scores) < 1.645) < 0.96


def test_a_few_times_leave_the_stated_share():
    assert Cost.stated(0.3).given(np.ones(9), np.ones(9)) == Cost.stated(0.3)


def test_the_variance_of_a_total_is_that_of_drawn_shares():
    costs = Costs(np.array([0, 1, 1, 2]), [Cost(0.3, 0.01), Cost(0.8, 0.04), Cost()])
    as_mt = np.array([50.0, 10, 20, 15])
    drawn = np.random.default_rng(0).normal([0.3, 0.8, 1], [0.1, 0.2, 0], (100_000, 3))
    totals = drawn[:, costs.bands] @ as_mt
    expected = totals.var() / totals.mean() ** 2
    assert costs.relative_variance(costs.shares * as_mt) == pytest.approx(expected, rel=0.02)


def test_correlations_are_those_of_a_common_level_and_own_paces():
    rng = np.random.default_rng(0)
    level, paces, noise = (
        rng.normal(0, s, (100_000, n)) for s, n in [(0.2, 1), (0.1, 2), (0.1, 2)]
    )
    expected = 1000 * np.exp(level + paces)
    times = expected * np.exp(noise - 0.005)

    def estimate(drawn, given):
        return Estimate(drawn.mean(), drawn.var() - given.var(), given.var())

    parts = list(map(estimate, times.T, expected.T))
    found = correlations(estimate(times.sum(axis=1), expected.sum(axis=1)), parts)
    assert found == pytest.approx(np.corrcoef(np.log(times).T), abs=0.01)
