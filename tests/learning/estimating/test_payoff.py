import numpy as np
import pytest
from sklearn.linear_model import Ridge

from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Linear
from gpal.gp.model import GP
from gpal.gp.noise import ConstantNoise
from gpal.gp.parameters import Parameter
from gpal.gp.warps import Identity
from gpal.learning.estimating.payoff import expected_fall, forecast
from gpal.learning.picking.learner import Learner

INPUTS = Inputs.of(x=np.random.default_rng(0).normal(size=(700, 30)))
NO_EVALUATION = INPUTS.take([]), np.zeros(0)


def linear_gp(signal):
    noise = ConstantNoise(Parameter.positive(1.0))
    return GP(Linear("x", Parameter.positive(signal)), noise, Identity(), Parameter.real(0.0))


def after(gp, size, values=None):
    learner = Learner(gp, INPUTS)
    learner.teach(INPUTS.take(slice(size)), np.zeros(size) if values is None else values[:size])
    return learner


def test_the_fall_is_the_one_that_happens_on_draws_from_the_model():
    rng, x = np.random.default_rng(1), INPUTS["x"]
    values = x @ rng.normal(0, 0.05**0.5, (30, 500)) + rng.normal(size=(700, 500))

    def error(size):
        slopes = np.linalg.solve(
            x[:size].T @ x[:size] + 20 * np.eye(30), x[:size].T @ values[:size]
        )
        return np.sqrt(np.mean((x[140:] @ slopes - values[140:]) ** 2))

    found = expected_fall(after(linear_gp(0.05), 40).posterior, INPUTS.take(slice(40, None)), 100)
    assert found == pytest.approx(1 - error(140) / error(40), abs=0.006)


def test_labels_stop_paying_only_when_there_are_enough_and_they_add_little():
    def said(signal, size, left=500):
        unlabelled = INPUTS.take(slice(200, 200 + left))
        return forecast(after(linear_gp(signal), size), unlabelled, NO_EVALUATION, size)

    assert not said(0.05, 150).stopped_paying
    assert said(1e-5, 150).stopped_paying
    assert not said(1e-5, 149).stopped_paying
    assert said(1e-5, 29) is said(1e-5, 150, left=19) is None
    assert (said(0.05, 150).labels, said(0.05, 150, left=60).labels) == (100, 30)


def test_a_model_that_learns_faster_than_it_expects_is_not_stopped():
    x, signal = INPUTS["x"], 0.001
    values = 3 * x[:, 0]
    learner, unlabelled = after(linear_gp(signal), 200, values), INPUTS.take(slice(300, None))
    evaluation = INPUTS.take(slice(200, 260)), values[200:260]

    def error(size):
        ridge = Ridge(1 / signal, fit_intercept=False).fit(x[:size], values[:size])
        return np.linalg.norm(ridge.predict(x[200:260]) - values[200:260])

    assert forecast(learner, unlabelled, NO_EVALUATION, 200).stopped_paying
    found = forecast(learner, unlabelled, evaluation, 200)
    assert not found.stopped_paying
    assert 1 - found.error_fall == pytest.approx((error(200) / error(100)) ** np.log2(1.5), 1e-4)
