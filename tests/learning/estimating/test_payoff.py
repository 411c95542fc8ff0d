import numpy as np
import pytest

from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Linear
from gpal.gp.model import GP
from gpal.gp.noise import ConstantNoise
from gpal.gp.parameters import Parameter
from gpal.gp.posterior import condition
from gpal.gp.warps import Identity
from gpal.learning.estimating.payoff import error_fall, forecast

INPUTS = Inputs.of(x=np.random.default_rng(0).normal(size=(700, 30)))


def linear_gp(signal):
    noise = ConstantNoise(Parameter.positive(1.0))
    return GP(Linear("x", Parameter.positive(signal)), noise, Identity(), Parameter.real(0.0))


def after(gp, size):
    return condition(gp, INPUTS.take(slice(size)), np.zeros(size))


def test_the_fall_is_the_one_that_happens_on_draws_from_the_model():
    rng, x = np.random.default_rng(1), INPUTS["x"]
    values = x @ rng.normal(0, 0.05**0.5, (30, 500)) + rng.normal(size=(700, 500))

    def error(size):
        slopes = np.linalg.solve(
            x[:size].T @ x[:size] + 20 * np.eye(30), x[:size].T @ values[:size]
        )
        return np.sqrt(np.mean((x[140:] @ slopes - values[140:]) ** 2))

    found = error_fall(after(linear_gp(0.05), 40), INPUTS.take(slice(40, None)), 100)
    assert found == pytest.approx(1 - error(140) / error(40), abs=0.006)


def test_labels_stop_paying_only_when_there_are_enough_and_they_add_little():
    def said(signal, size, left=500):
        return forecast(after(linear_gp(signal), size), INPUTS.take(slice(200, 200 + left)), size)

    assert not said(0.05, 100).stopped_paying
    assert said(1e-5, 100).stopped_paying
    assert not said(1e-5, 99).stopped_paying
    assert said(1e-5, 29) is said(1e-5, 100, left=19) is None
    assert (said(0.05, 100).labels, said(0.05, 100, left=60).labels) == (100, 30)
