from dataclasses import replace

import numpy as np
from numpy.testing import assert_allclose

from gpal.gp.fitting import log_likelihood, optimise
from gpal.gp.gram import Gram
from gpal.gp.inputs import Inputs
from gpal.gp.kernels import Coregional, Matern52, Product, Sum
from gpal.gp.model import GP
from gpal.gp.noise import ConstantNoise
from gpal.gp.parameters import Parameter, parameters
from gpal.gp.tasks import TaskNoise, Tasks
from gpal.gp.warps import Identity
from tests.gp.models import example_gp, finite_difference, prior, random_inputs, random_rates

TASKS = Tasks("task", ["joy", "fear", "anger"])
L, ALPHA = np.array([[1.0, 0.2], [-0.7, 0.5], [0.1, -0.9]]), np.array([0.3, 0.1, 0.6])
B = L @ L.T + np.diag(ALPHA)
COREGIONAL = Coregional(TASKS, Parameter.real(L), prior(ALPHA))
MATERN = Matern52("x", prior(0.8), prior(1.3))


def test_a_product_with_it_is_the_kronecker_product():
    plain = random_inputs(7)
    every = Inputs.of(x=np.tile(plain["x"], (3, 1)), task=np.repeat(TASKS.names, 7))
    assert_allclose(Product((COREGIONAL, MATERN))(every, every), np.kron(B, MATERN(plain, plain)))


def test_new_tasks_are_independent_and_no_task_has_no_variance():
    inputs = Inputs.of(task=["awe", "awe", "pride", "", "joy"])
    expected = np.diag([0, 0, B.diagonal().mean(), 0, B[0, 0]])
    expected[:2, :2] = B.diagonal().mean()
    assert_allclose(COREGIONAL(inputs, inputs), expected)


def test_the_likelihood_gradient_matches_finite_differences():
    gp, inputs = example_gp(), random_inputs(40)
    noise = TaskNoise(gp.noise, TASKS, prior([0.5, 1.2, 2.0]))
    gp = replace(gp, kernel=Sum((gp.kernel, Product((COREGIONAL, MATERN)))), noise=noise)
    data = Gram(inputs), random_rates(inputs)
    gradient = log_likelihood(gp, *data)[1]
    for parameter in parameters(gp).values():
        expected = finite_difference(lambda m: log_likelihood(m, *data)[0], gp, parameter)
        assert_allclose(gradient[parameter], expected, rtol=1e-4, atol=1e-6)


def test_opposite_targets_and_their_noises_are_recovered():
    rng = np.random.default_rng(0)
    x, tasks = rng.uniform(-5, 5, (120, 1)), Tasks("task", ["joy", "sadness"])
    labels = np.tile([1, -1], 60) * np.sin(x[:, 0]) + rng.normal(0, np.tile([0.1, 0.4], 60))
    icm = Product((Coregional(tasks, Parameter.normal([[0.5], [0.1]]), prior([0.1, 0.1])), MATERN))
    noise = TaskNoise(ConstantNoise(Parameter.positive(1, fixed=True)), tasks, prior([0.1, 0.1]))
    inputs = Inputs.of(x=x, task=np.tile(tasks.names, 60))
    gp = optimise(GP(icm, noise, Identity(), Parameter.real(0)), inputs, labels)
    learned = gp.kernel.factors[0].between(tasks.names)
    assert learned[0, 1] / np.sqrt(learned.diagonal().prod()) < -0.8
    assert_allclose(np.sqrt(gp.noise.scales.value), [0.1, 0.4], rtol=0.3)
