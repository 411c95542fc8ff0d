"""One contract for every strategy, with scores from a fresh solve for each candidate."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import ndtr, roots_hermitenorm
from scipy.stats import chisquare, lognorm

from gpal.errors import InputError
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Matern52
from gpal.gp.noise import ConstantNoise
from gpal.gp.parameters import Parameter
from gpal.gp.warps import Identity
from gpal.learning.picking.draws import UNIFORM_SHARE
from gpal.learning.picking.learner import Learner
from gpal.learning.picking.names import STRATEGIES, strategies_for
from gpal.learning.picking.strategies import SCORING
from tests.gp.models import example_gp, prior, random_inputs, random_rates, textbook
from tests.learning.picking.test_learner import points

BY_MODEL = [
    name for name in strategies_for(()) if name not in ("total", "random", "document-order")
]
every_strategy = pytest.mark.parametrize("strategy", strategies_for(()))


def brute_scores(strategy, gp, pool, labelled, rates, pending, reference):
    def variance(*more):
        known = Inputs.concatenate([labelled, pending, *more])
        return textbook(gp, known, np.ones(len(known)), pool)[1]

    rows, before = np.arange(len(pool)), variance()
    mean = textbook(gp, labelled, rates, pool)[0]
    rate = lognorm(np.sqrt(before + gp.noise_variance(pool)), scale=np.exp(mean))
    if strategy == "total":  # by the five-point rule, which leaves out the far tail
        nodes, weights = roots_hermitenorm(5)
        seconds = pool["tokens"] * rate.ppf(ndtr(nodes)[:, None])
        error = np.sqrt(np.cov(seconds.T, aweights=weights, bias=True).diagonal())
        return error / np.sqrt(pool["tokens"] * rate.mean())
    if len(reference) == 0:
        return {
            "uncertainty": before,
            "observed-variance": rate.var(),
            "random": 0 * rows,
            "document-order": -rows,
        }[strategy]
    falls = [(before - variance(pool.take([r])))[reference[reference != r]].mean() for r in rows]
    return falls / (pool["tokens"] * rate.mean()) if strategy == "per-second" else np.array(falls)


def test_every_name_has_a_score():
    assert list(SCORING) == list(STRATEGIES)


def test_the_names_load_no_numerics():
    code = "import sys, gpal.learning.picking.names; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'best'.*uncertainty, variance-reduction"):
        Learner(example_gp(), random_inputs(3), "best")


@every_strategy
def test_scores_and_picks_are_those_of_brute_force_after_any_change(strategy, monkeypatch):
    if SCORING[strategy].reference_size:  # a sample, rather than the whole of so small a pool
        monkeypatch.setitem(SCORING, strategy, replace(SCORING[strategy], reference_size=6))
    gp, world = example_gp(), random_inputs(30)
    pool, rates = world.take(slice(16)), random_rates(world)
    learner, free = Learner(gp, pool, strategy), np.ones(16, dtype=bool)
    tolerance = 0.01 if strategy in ("per-second", "total") else 1e-7  # approximate mean rates

    def check(labelled, pending):
        known = world.take(labelled), rates[labelled], world.take(pending)
        expected = brute_scores(strategy, gp, pool, *known, learner._state.reference)
        assert_allclose(learner.scores(), expected, rtol=tolerance, atol=1e-12)
        return expected

    def pick(labelled, pending):
        expected = check(labelled, pending)
        (row,), _, (probability,), (weight,) = learner.pick(1, free)
        assert free[row]
        if strategy == "total":
            share = expected[row] / expected[free].sum()
            chance = (1 - UNIFORM_SHARE) * share + UNIFORM_SHARE / free.sum()
            assert probability == pytest.approx(chance, tolerance)
            assert weight == pytest.approx(1 / (free.sum() * probability))
        else:
            assert expected[row] == pytest.approx(expected[free].max(), tolerance)
            assert weight == (strategy == "random")
        free[row] = False
        return row

    labelled, pending = [20, 21, 22, 23], [24, 25]
    check([], [])
    learner.teach(world.take(labelled), rates[labelled])
    check(labelled, [])
    learner.set_pending(world.take(pending))
    for _ in range(3):
        pending.append(pick(labelled, pending))
    labelled.append(pending.pop(2))
    learner.teach(world.take(labelled[-1:]), rates[labelled[-1:]])
    check(labelled, pending)
    learner.set_pending(world.take(pending[1:]))
    check(labelled, pending[1:])
    learner.truncate(2)
    check(labelled[:2], pending[1:])


@every_strategy
def test_a_batch_is_its_picks_one_by_one_and_ends_with_the_pool(strategy):
    pool, free = random_inputs(20), np.arange(20) % 4 > 0
    batch = Learner(example_gp(), pool, strategy).pick(99, free).rows
    assert sorted(batch) == np.flatnonzero(free).tolist()
    single = Learner(example_gp(), pool, strategy)
    for row in batch:
        assert single.pick(1, free).rows.tolist() == [row]
        free[row] = False


@every_strategy
@pytest.mark.parametrize("size", [0, 1, 2])
def test_a_tiny_pool(strategy, size):
    learner = Learner(example_gp(), random_inputs(size), strategy)
    learner.teach(random_inputs(2, seed=1), [1.0, 2.0])
    assert sorted(learner.pick(3, [True] * size).rows) == list(range(size))


@pytest.mark.parametrize("strategy", BY_MODEL)
def test_a_batch_spreads_over_clusters(strategy):
    centres = np.repeat(10 * np.eye(5), 20, axis=0)
    pool = points(centres + np.random.default_rng(0).normal(0, 0.05, centres.shape))
    learner = Learner(example_gp(Matern52("x", prior(1), prior(1))), pool, strategy)
    assert sorted(learner.pick(5, [True] * 100).rows // 20) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("strategy", [name for name in strategies_for(()) if name != "total"])
def test_copies_of_a_pending_sentence_wait_except_in_document_order(strategy):
    pool = random_inputs(4).take(np.repeat(np.arange(4), 5))
    rows = Learner(example_gp(), pool, strategy).pick(4, [True] * 20).rows
    assert sorted(rows if strategy == "document-order" else rows // 5) == [0, 1, 2, 3]


@every_strategy
def test_deferred_rows_come_last_where_the_best_score_is_picked(strategy):
    gp, pool, free = example_gp(), random_inputs(12), [True] * 12
    usual = Learner(gp, pool, strategy).pick(12, free).rows.tolist()
    deferred = np.isin(np.arange(12), usual[:3])
    rows = Learner(gp, pool, strategy, deferred=deferred).pick(12, free).rows.tolist()
    assert set(rows[-3:]) == set(usual[:3]) if strategy in BY_MODEL else rows == usual


@pytest.mark.parametrize("strategy", [*BY_MODEL, "total", "random"])
def test_the_seed_breaks_ties_evenly(strategy):
    gp, pool = example_gp(Matern52("x", prior(1), prior(1))), points(np.ones((4, 2)))

    def first(seed):
        return Learner(gp, pool, strategy, seed).pick(1, [True] * 4).rows[0]

    firsts = [first(seed) for seed in range(60)]
    assert firsts[:10] == [first(seed) for seed in range(10)]
    assert chisquare(np.bincount(firsts, minlength=4)).pvalue > 0.01


@every_strategy
def test_a_step_evaluates_one_row_of_the_kernel(strategy, monkeypatch):
    pool, shapes, matrix = random_inputs(40), [], Matern52.matrix
    learner = Learner(example_gp(), pool, strategy)
    learner.teach(pool.take(slice(10)), np.ones(10))

    def counted(kernel, pairs):
        shapes.append((len(pairs.a), len(pairs.b)))
        return matrix(kernel, pairs)

    monkeypatch.setattr(Matern52, "matrix", counted)
    learner.teach(pool.take(learner.pick(1, np.arange(40) >= 10).rows), [2.0])
    assert shapes == [(1, 40)]


def test_a_negative_predicted_rate_does_not_turn_the_scores_over():
    gp = replace(example_gp(), warp=Identity(), mean=Parameter.real(-1.0))
    assert (Learner(gp, random_inputs(10), "per-second").scores() > 0).all()


def test_total_may_draw_any_copy_of_a_pending_sentence():
    pool = random_inputs(2).take([0, 0, 0, 1])
    learner = Learner(example_gp(), pool, "total")
    learner.set_pending(pool.take([0]))
    assert learner.pick(1, [False, True, True, True]).probabilities[0] < 1


def test_a_rebuilt_learner_continues_its_draws():
    gp, pool, free = example_gp(), random_inputs(200), np.ones(200, dtype=bool)
    whole = Learner(gp, pool, "total").pick(6, free).rows
    rebuilt, free[whole[:3]] = Learner(gp, pool, "total"), False
    rebuilt.set_pending(pool.take(whole[:3]))
    assert rebuilt.pick(3, free).rows.tolist() == whole[3:].tolist()


@pytest.mark.parametrize("noise", [0.3, 1e-5])
def test_scores_do_not_drift_over_many_single_labels(noise):
    gp = example_gp(Matern52("x", prior(1), prior(8)))
    gp = replace(gp, noise=ConstantNoise(prior(noise)))
    pool = points(np.random.default_rng(0).normal(size=(150, 2)))
    learner = Learner(gp, pool, "variance-reduction")
    for size in range(1, 141):
        learner.teach(pool.take([size - 1]), [1.0])
        if size % 35 == 0:
            _, covariance = learner.posterior.predict_jointly(pool)
            np.fill_diagonal(covariance, 0)
            falls = (covariance**2).sum(axis=0) / (learner.variance() + gp.noise_variance(pool))
            assert_allclose(learner.scores(), falls / 149, rtol=1e-5)
