import importlib
import inspect
import pkgutil

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gpal.gp import kernels
from gpal.gp.kernels import Bias, Kernel, Linear, Matern52, Pairs, Sum, linear
from gpal.gp.linalg import inner_products
from gpal.gp.parameters import parameters
from tests.gp.models import finite_difference, prior, random_inputs

TIED = prior(0.4)
KERNELS = {
    "bias": Bias(prior(0.7)),
    "dense linear": Linear("x", prior(0.3)),
    "sparse linear": Linear("grams", prior(0.3)),
    "matern52": Matern52("x", prior(0.8), prior(1.3)),
    "sum with a tie": Sum((Bias(TIED), Matern52("x", TIED, prior(2)), Linear("x", prior(1)))),
}
every_kernel = pytest.mark.parametrize("kernel", KERNELS.values(), ids=KERNELS)


def test_every_kernel_class_is_tested():
    modules = pkgutil.walk_packages(kernels.__path__, f"{kernels.__name__}.")
    classes = {
        member
        for module in modules
        for _, member in inspect.getmembers(importlib.import_module(module.name), inspect.isclass)
        if issubclass(member, Kernel) and not inspect.isabstract(member)
    }
    assert classes == {type(kernel) for kernel in KERNELS.values()}


@every_kernel
def test_gradient_matches_finite_differences(kernel):
    a, b = random_inputs(150), random_inputs(260, seed=1)  # more than one block of rows
    weights = np.random.default_rng(0).normal(size=(len(a), len(b)))
    weights.flags.writeable = False
    gradient = list(kernel.gradient(Pairs(a, b), weights))
    for parameter in parameters(kernel).values():
        expected = finite_difference(lambda k: np.vdot(weights, k(a, b)), kernel, parameter)
        assert_allclose(sum(g for p, g in gradient if p is parameter), expected, rtol=1e-5)


@every_kernel
def test_gram_matrix_is_a_covariance_with_the_stated_diagonal(kernel):
    inputs = random_inputs(30).take([*range(30), 0, 1])
    gram = kernel(inputs, inputs)
    assert_allclose(gram, gram.T, atol=1e-12)
    assert_allclose(gram.diagonal(), kernel.diagonal(inputs), atol=1e-12)
    assert np.linalg.eigvalsh(gram).min() > -1e-10
    assert_allclose(kernel(inputs.take([4]), inputs), gram[[4]], atol=1e-12)


@every_kernel
def test_overwriting_a_matrix_does_not_spoil_what_is_remembered(kernel):
    inputs = random_inputs(8)
    pairs = Pairs(inputs, inputs, remember=True)
    kernel.matrix(pairs).fill(np.nan)
    assert_allclose(kernel.matrix(pairs), kernel(inputs, inputs))


def test_inner_products_are_computed_once_for_all_hyperparameters(monkeypatch):
    calls = []
    monkeypatch.setattr(linear, "inner_products", lambda a, b: calls.append(1) or a @ b.T)
    inputs = random_inputs(8)
    pairs = Pairs(inputs, inputs, remember=True)
    for variance in (1, 2):
        Linear("x", prior(variance)).matrix(pairs)
    assert len(calls) == 1


@pytest.mark.parametrize("sizes", [(1, 90), (90, 3), (60, 90)])
def test_sparse_products_equal_dense_ones(sizes):
    a, b = (random_inputs(size, seed=size)["grams"] for size in sizes)
    assert_allclose(inner_products(a, b), a.toarray() @ b.toarray().T, atol=1e-13)
